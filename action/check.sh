#!/usr/bin/env bash
# Finds the base, runs the gate and writes its reports. The action's last step decides, after the upload.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

paths=()
while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<<"$INPUT_PATH"
[ ${#paths[@]} -gt 0 ] || paths=(.)
folder=${paths[0]}
[ -d "$folder" ] || folder=$(dirname -- "$folder")

repository() { git -C "$folder" "$@"; }
has_commit() { repository cat-file -e "$1^{commit}" 2>/dev/null; }
is_shallow() { [ "$(repository rev-parse --is-shallow-repository)" = true ]; }
fetch() { repository fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# Fetches no more than it takes to see where HEAD left the commit. If that fails, evmgate says what is missing.
fetch_history() {
  local depth
  if ! is_shallow; then
    has_commit "$1" || fetch origin "$1" || true
    return
  fi
  for depth in --depth=2 --depth=100 --unshallow; do
    repository merge-base "$1" HEAD >/dev/null 2>&1 && return
    fetch "$depth" origin "$(repository rev-parse HEAD)" "$1" || return 0
  done
}

base=$INPUT_BASE
case $base in
  none) base= ;;
  auto | "")
    base=$PULL_REQUEST_BASE$MERGE_GROUP_BASE
    if [ -n "$base" ]; then
      # The test merge is made from the branch's present tip, which may be later than the event's.
      read -r first second <<<"$(repository cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
      [ -n "$PULL_REQUEST_HEAD" ] && [ "$second" = "$PULL_REQUEST_HEAD" ] && base=$first
      fetch_history "$base"
    fi
    ;;
esac

reports=$(mktemp -d "$RUNNER_TEMP/evmgate-XXXXXX")
args=(--format github "--report=sarif=$reports/evmgate.sarif" "--report=json=$reports/evmgate.json"
  "--report=markdown=$reports/evmgate.md" "--report=text=$reports/evmgate.txt")
[ -z "$base" ] || args+=("--base=$base")
[ -z "$INPUT_FAIL_ON" ] || args+=("--fail-on=$INPUT_FAIL_ON")
[ -z "$INPUT_MIN_LEVEL" ] || args+=("--min-level=$INPUT_MIN_LEVEL")
[ -z "$INPUT_CONFIG" ] || args+=("--config=$INPUT_CONFIG")
[ -z "$INPUT_BASELINE" ] || args+=("--baseline=$INPUT_BASELINE")
[ "$INPUT_BUILD" = true ] || args+=(--no-build)
while IFS= read -r line; do [ -z "$line" ] || args+=("--plugin=$line"); done <<<"$INPUT_PLUGINS"
while IFS= read -r line; do [ -z "$line" ] || args+=("$line"); done <<<"$INPUT_ARGS"

status=0
"$EVMGATE" check "${args[@]}" -- "${paths[@]}" || status=$?
# A crash, or a refused flag, leaves no report.
if [ "$status" -gt 2 ] || [ ! -e "$reports/evmgate.md" ]; then
  output status 2
  fail "evmgate did not run to its end."
fi
cat "$reports/evmgate.txt"
cat "$reports/evmgate.md" >>"$GITHUB_STEP_SUMMARY"

# An upload closes each alert of the run's ref that it lacks, so the report must be whole, and be about that ref.
may_upload() {
  [ "$status" != 2 ] && is_trusted_event || return 1
  # A merge queue's branch may be gone before the upload ends, and nobody sees its alerts.
  [ "$GITHUB_EVENT_NAME" != merge_group ] && [[ ${GITHUB_REF:-} != refs/heads/gh-readonly-queue/* ]] || return 1
  # What the base already had is left out, which is right only for a pull request.
  [ -z "$base" ] || [[ $GITHUB_EVENT_NAME == pull_request* ]]
}
if may_upload; then output may-upload true; fi

output status "$status"
output new-findings "$(grep -c '^ *"ruleId": ' "$reports/evmgate.sarif" || true)"
output sarif-file "$reports/evmgate.sarif"
output json-file "$reports/evmgate.json"
output markdown-file "$reports/evmgate.md"
output category "${INPUT_CATEGORY:-evmgate/${paths[*]}}"
