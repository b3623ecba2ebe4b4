#!/usr/bin/env bash
# Installs a release, or says under which key a build from source is cached.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

[[ $INPUT_BUILD =~ ^(true|false)$ ]] || fail "The input 'build' must be true or false."
if [ "$INPUT_BUILD" = true ] && ! is_trusted_event; then
  fail "evmgate refuses to build under $GITHUB_EVENT_NAME, where a stranger's code could run with this repository's secrets. Use the pull_request event."
fi
if [ -n "$INPUT_BINARY" ]; then
  output program "$INPUT_BINARY"
  exit
fi

version=$INPUT_VERSION
if [ -z "$version" ]; then
  version=source
  [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] && version=$ACTION_REF
fi
folder=$RUNNER_TEMP/evmgate-program
output folder "$folder"
output program "$folder/bin/evmgate"

if [ "$version" = source ]; then
  cd "$GITHUB_ACTION_PATH"
  sources=$(find . \( -name .git -o -name target -o -name .tools -o -path ./models/work \) -prune -o -type f -print |
    LC_ALL=C sort | git hash-object --no-filters --stdin-paths | sha256)
  output cache-key "evmgate-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$sources"
  exit
fi

[[ $version =~ ^[A-Za-z0-9._+-]+$ ]] || fail "The input 'version' must be a release's tag, or 'source'."
case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) fail "There is no release for $RUNNER_OS on $RUNNER_ARCH. Set 'version: source'." ;;
esac
[ -n "$INPUT_RELEASES_URL$ACTION_REPOSITORY" ] || fail "A local action has no releases. Set 'releases-url', or 'version: source'."
url=${INPUT_RELEASES_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}/$version
archive=evmgate-$target.tar.gz

download() {
  curl --fail --silent --show-error --location --retry 3 --output "$1" --url "$url/$1" ||
    fail "Cannot download $1 of $version. Check the inputs 'version' and 'releases-url'."
}
rm -rf "$folder"
mkdir -p "$folder/bin"
cd "$folder"
download "$archive"
expected=$INPUT_SHA256
if [ -z "$expected" ]; then
  download SHA256SUMS
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
fi
actual=$(sha256 <"$archive")
[ "$actual" = "$expected" ] || fail "The checksum of $archive is $actual, not ${expected:-listed}."
tar -xzf "$archive" -C bin
