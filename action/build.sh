#!/usr/bin/env bash
# Builds evmgate from the action's own checkout.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

command -v cargo >/dev/null || fail "Building evmgate needs Rust. Install it first, or set 'version' to a release."
# The checked project's own Rust settings must not apply.
cd "$RUNNER_TEMP"
cargo install --locked --force --bin evmgate --path "$GITHUB_ACTION_PATH" --root "$FOLDER" \
  --target-dir "${CARGO_TARGET_DIR:-$RUNNER_TEMP/evmgate-target}"
