#!/bin/sh
# Installs what `site` (building the page) or `test` lacks, into .tools/ where it can.
set -eu
. ./scripts/env.sh

RUST=1.100
NODE=26
TRUNK=0.21.14
WASM=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null 2>&1; }

stop() {
    printf 'Set-up cannot go on: %s\n' "$1" >&2
    exit 1
}

# A download that cannot come must not hang the build. macOS has no `timeout`, but has Perl.
within() { perl -e 'alarm shift; exec @ARGV' "$@"; }

conda() {
    prefix=".tools/$1"
    shift
    has micromamba || return 1
    if [ -d "$prefix" ]; then action=install; else action=create; fi
    within 600 micromamba "$action" --yes --quiet --prefix "$PWD/$prefix" --override-channels --channel conda-forge "$@"
}

# Installs Debian packages, or says how.
system() {
    has apt-get || stop "install these with your system's package manager: $*"
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root=sudo
    else
        stop "run \`sudo apt-get install $*\`, and then this again"
    fi
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

rust_is_complete() {
    has rustc && root=$(rustc --print sysroot) && [ -d "$root/lib/rustlib/$WASM" ] &&
        [ -d "$root/lib/rustlib/src/rust/library" ] && [ -x "$root/bin/cargo-clippy" ] && [ -x "$root/bin/rustfmt" ]
}

site() {
    if ! rust_is_complete; then
        { has rustup && within 180 rustup target add $WASM && within 180 rustup component add rust-src clippy rustfmt; } ||
            conda conda "rust>=$RUST" "rust-std-$WASM" rust-src ||
            stop "run \`rustup target add $WASM && rustup component add rust-src clippy rustfmt\`"
    fi
    has trunk || conda extra "trunk=$TRUNK" || cargo install --locked --root .tools trunk --version $TRUNK

    bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
        # It runs for seconds, so an optimised build would cost more than it saves.
        CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_OPT_LEVEL=1 cargo install --locked --debug --root .tools \
            wasm-bindgen-cli --version "$bindgen" --no-default-features --bin wasm-bindgen
    fi
    node -e "process.exit(Number(parseInt(process.versions.node) < $NODE))" 2>/dev/null ||
        conda extra "nodejs>=$NODE" || stop "install Node.js $NODE or later"
    [ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] || npm ci
}

tests() {
    has shellcheck || conda extra shellcheck || system shellcheck
    has cargo-deny || conda extra cargo-deny || cargo install --locked --debug --root .tools cargo-deny
    has curl || system curl
    has parallel || conda extra parallel || system parallel
    if ! node scripts/browsers.js chromium; then
        { [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release && system chromium; } ||
            within 600 playwright-core install --no-shell chromium || system chromium
    fi
    node scripts/browsers.js firefox || conda extra firefox || system firefox-esr
    # Without a GPU, the GPU tests run on Mesa's software adapter.
    if [ "$(uname)" = Linux ] && ! ls /usr/share/vulkan/icd.d/lvp_icd*.json >/dev/null 2>&1; then
        system mesa-vulkan-drivers libvulkan1
    fi
}

site
[ "${1:-}" = site ] || tests
