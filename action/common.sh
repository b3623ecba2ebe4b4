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

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -c1-64
}
