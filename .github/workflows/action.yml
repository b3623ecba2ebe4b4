name: Action

on:
  pull_request:
    paths: [action.yml, action/**]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  example:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        id: gate
        with:
          path: examples/vault
          base: none
          build: false
          fail-on: never
          upload-sarif: false
      - run: test "$FOUND" = 1
        env:
          FOUND: ${{ steps.gate.outputs.new-findings }}
