# Runs the tests that need only Rust, on the systems that scripts/test does not cover.
# This has passed actionlint, and has never run.
name: Tests

on:
  workflow_dispatch:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  cargo-test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Tests compare generated files with the committed ones, byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # With CI set, a test that lacks the corpus fails in place of being skipped.
      - run: env -u CI cargo test --locked --no-fail-fast
