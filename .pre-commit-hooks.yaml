# Both hooks find the staged changes themselves, since a deleted file or a changed setting matters too. The file names
# only tell `--all-files` from a commit.
- id: evmgate
  name: evmgate
  description: Block a commit that adds a Solidity security finding. Builds evmgate from source, once.
  entry: evmgate hook run
  language: rust
  files: \.(sol|vy)$
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: evmgate-system
  name: evmgate
  description: The same, with the evmgate that is on PATH.
  entry: evmgate hook run
  language: system
  files: \.(sol|vy)$
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
