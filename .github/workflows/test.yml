name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # .ci/run installs Debian's packages, which differ from Ubuntu's.
  linux:
    runs-on: ubuntu-24.04
    container:
      image: node:20-bookworm
      options: --privileged # the tests of faults mount small disks in namespaces of their own
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: |
          apt-get update -qq
          apt-get install -y -qq python3-venv default-jdk-headless rustc cargo
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # Without CI set, a test that lacks its program is skipped and named.
  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: env -u CI go run ./scripts/test

  # Much of the suite calls Unix programs. These are the tests that scripts/wine runs.
  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go vet ./...
      - run: go run ./scripts/test -run Windows ./e2e
