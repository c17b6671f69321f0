# Builds all that a release ships, as the run's artifacts. It publishes nothing.
name: Build a release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# The page is built with unstable flags, which another Rust may refuse.
env:
  RUSTUP_TOOLCHAIN: "1.100.1"

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path . --root out
      # An artifact does not keep a file's right to run.
      - run: tar -czf "out/zkwnn-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C out/bin .
      - uses: PyO3/maturin-action@v1
        with:
          args: --out out
          manylinux: "2_28"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: pip install out/*.whl && zkwnn prove tests/fixtures/seven.png -o seven.proof && out/bin/zkwnn verify seven.proof
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: |
            out/*.tar.gz
            out/*.whl

  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make package && npm pack ./pkg
      - uses: actions/upload-artifact@v6
        with:
          name: npm
          path: zkwnn-*.tgz
