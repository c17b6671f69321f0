name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# The page is built with unstable flags, which another Rust may refuse.
env:
  RUSTUP_TOOLCHAIN: "1.100.1"
  CARGO_INCREMENTAL: "0"

jobs:
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make test lint-features

  rust:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked
