name: evmgate
description: Fail a pull request on the Solidity security findings that it introduces.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: What to check, one path a line, all in one repository.
    default: .
  base:
    description: >-
      What to compare with. `auto` is the base of the pull request or merge group, and on other events the baseline
      alone. `none` is always the baseline alone. Anything else is a branch or commit that the checkout has.
    default: auto
  fail-on:
    description: "`error`, `warning`, `note` or `never`. By default the settings decide."
    default: ""
  min-level:
    description: "`error`, `warning` or `note`. By default the settings decide."
    default: ""
  config:
    description: The settings file. By default the nearest evmgate.toml.
    default: ""
  baseline:
    description: The baseline file. By default the nearest .evmgate-baseline.json.
    default: ""
  build:
    description: "`false` runs none of the project's code, and needs fresh artifacts."
    default: "true"
  plugins:
    description: Detector libraries to load, one path a line. Name none that the change under check can write.
    default: ""
  args:
    description: Further arguments for `evmgate check`, one a line.
    default: ""
  upload-sarif:
    description: "`false` leaves out the upload to code scanning."
    default: "true"
  category:
    description: The code scanning category. By default `evmgate/` and the paths.
    default: ""
  version:
    description: >-
      The release to install, such as `v1.2.3`, or `source` to build the action's own checkout. By default the release
      that the action's ref names, and otherwise `source`.
    default: ""
  releases-url:
    description: Where releases are, as in `URL/VERSION/SHA256SUMS`. By default in the action's own repository.
    default: ""
  sha256:
    description: The checksum that the release archive must have. By default the one that the release publishes.
    default: ""
  binary:
    description: An evmgate that is already installed. Nothing is then downloaded or built.
    default: ""

outputs:
  status:
    description: evmgate's exit status. 0 passed, 1 has new findings that fail, 2 is not complete.
    value: ${{ steps.check.outputs.status }}
  new-findings:
    description: How many new findings are reported.
    value: ${{ steps.check.outputs.new-findings }}
  sarif-file:
    description: The SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}
  json-file:
    description: The JSON report.
    value: ${{ steps.check.outputs.json-file }}
  markdown-file:
    description: The Markdown summary.
    value: ${{ steps.check.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - name: Install evmgate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_RELEASES_URL: ${{ inputs.releases-url }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}

    - name: Restore an earlier build
      id: restore
      if: steps.install.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      continue-on-error: true
      with:
        key: ${{ steps.install.outputs.cache-key }}
        path: ${{ steps.install.outputs.folder }}

    - name: Build evmgate
      id: build
      if: steps.install.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
      env:
        FOLDER: ${{ steps.install.outputs.folder }}

    # Saved now, before the project's build can touch it, and whether or not the gate passes.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      continue-on-error: true
      with:
        key: ${{ steps.install.outputs.cache-key }}
        path: ${{ steps.install.outputs.folder }}

    - name: Check
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
      env:
        EVMGATE: ${{ steps.install.outputs.program }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_CATEGORY: ${{ inputs.category }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_LEVEL: ${{ inputs.min-level }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_PLUGINS: ${{ inputs.plugins }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}

    # Not for an incomplete check, a merge_group, or a report that is not the ref's own: see check.sh.
    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.may-upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      continue-on-error: true
      with:
        category: ${{ steps.check.outputs.category }}
        sarif_file: ${{ steps.check.outputs.sarif-file }}

    - name: Decide
      shell: bash
      run: exit "${STATUS:-2}"
      env:
        STATUS: ${{ steps.check.outputs.status }}
