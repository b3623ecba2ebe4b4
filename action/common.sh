# shellcheck shell=bash
set -euo pipefail

# fail MESSAGE
fail() {
  local message=${1//%/%25}
  echo "::error title=evmgate::${message//[$'\r\n']/ }"
  exit 2
}

# output NAME VALUE. A line break in the value would set further outputs.
output() {
  echo "$1=${2//[$'\r\n']/ }" >>"$GITHUB_OUTPUT"
}

# Whether a stranger cannot start this run with the repository's secrets and default branch. They can under
# pull_request_target, workflow_run, issue_comment and the like, so an event that is not listed is not trusted.
is_trusted_event() {
  case $GITHUB_EVENT_NAME in
    pull_request | pull_request_review | pull_request_review_comment) ;;
    push | merge_group | create | release | deployment | schedule | workflow_dispatch | repository_dispatch) ;;
    *) return 1 ;;
  esac
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -c1-64
}
