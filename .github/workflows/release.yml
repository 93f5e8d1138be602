name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # Each system builds for itself, since the grammars and SQLite are C.
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      GOFLAGS: -trimpath
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install hatchling
      - run: go run ./scripts/release -version "$GITHUB_REF_NAME"
        shell: bash
      # What is too slow for each change: the real packages, a git URL and a
      # 90-second call. On arm64 this is also the only run of the scripts.
      - if: runner.os == 'Linux'
        run: |
          . .ci/env
          npm install --prefix "$PITH_CI_TOOLS/node" @anthropic-ai/mcpb@2.1.2 @modelcontextprotocol/sdk@1.32.2
          mkdir "$RUNNER_TEMP/built"
          tar -xzf dist/pith_*.tar.gz -C "$RUNNER_TEMP/built" --strip-components=1
          export PITH_TEST_BINARY="$RUNNER_TEMP/built/pith"
          go test -timeout 20m ./e2e -run Packages -packages "$PWD/dist"
          env -u CI go test ./e2e -run Script
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/pith[_-]*
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      # One at a time, since each system brings its copy of npm's launcher.
      - run: |
          gh run download "$GITHUB_RUN_ID" --dir built
          mkdir dist
          for system in built/*; do cp "$system"/* dist/; done
          go run ./scripts/release -version "$GITHUB_REF_NAME" -index
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --draft dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
