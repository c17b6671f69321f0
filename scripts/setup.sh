#!/bin/sh
# Installs what `site` (building the page) or `test` lacks, into .tools/ where it can.
#
# Each tool is taken from conda-forge if micromamba is there, or else as its maker's own build. Only then
# is it compiled, or asked of the system.
set -eu
. ./scripts/env.sh

RUST=1.100
NODE=26.15.1
PYTHON=3.11
TRUNK=0.21.14
ACTIONLINT=1.7.12
WASM=wasm32-unknown-unknown

# This machine, as each maker spells it.
case "$(uname -s) $(uname -m)" in
"Linux x86_64") TRIPLE=x86_64-unknown-linux-musl NODE_KIND=linux-x64 GO_KIND=linux_amd64 MOZILLA_KIND=linux64 ;;
"Linux aarch64") TRIPLE=aarch64-unknown-linux-gnu NODE_KIND=linux-arm64 GO_KIND=linux_arm64 MOZILLA_KIND=linux64-aarch64 ;;
"Darwin x86_64") TRIPLE=x86_64-apple-darwin NODE_KIND=darwin-x64 GO_KIND=darwin_amd64 MOZILLA_KIND= ;;
"Darwin arm64") TRIPLE=aarch64-apple-darwin NODE_KIND=darwin-arm64 GO_KIND=darwin_arm64 MOZILLA_KIND= ;;
*) TRIPLE='' NODE_KIND='' GO_KIND='' MOZILLA_KIND='' ;;
esac

has() { command -v "$1" >/dev/null 2>&1; }

stop() {
    printf 'Set-up cannot go on: %s\n' "$1" >&2
    exit 1
}

# A download that cannot come must not hang the build. macOS has no `timeout`, and Fedora may have no Perl.
within() { if has timeout; then timeout "$@"; else perl -e 'alarm shift; exec @ARGV' "$@"; fi; }

conda() {
    prefix=".tools/$1"
    shift
    has micromamba || return 1
    if [ -d "$prefix" ]; then action=install; else action=create; fi
    within 600 micromamba "$action" --yes --quiet --prefix "$PWD/$prefix" --override-channels --channel conda-forge "$@"
    installed=$?
    hash -r
    return $installed
}

# prebuilt KIND ADDRESS PROGRAM...: unpacks a maker's build, if it has one of that kind that runs here.
prebuilt() {
    kind=$1 address=$2 folder=$PWD/.tools/$3
    shift 2
    { [ -n "$kind" ] && has curl; } || return 1
    rm -rf "$folder" && mkdir -p "$folder" .tools/bin
    curl --fail --silent --location --proto =https --connect-timeout 10 --max-time 600 \
        --output "$folder.archive" "$address" || return 1
    { tar -xf "$folder.archive" -C "$folder" && rm "$folder.archive"; } || return 1
    for program; do
        found=$(find "$folder" -maxdepth 3 -name "$program" ! -type d | head -n 1)
        "$found" --version >/dev/null 2>&1 || return 1
        ln -sf "$found" ".tools/bin/$program"
    done
    hash -r
}

# system WHAT DEBIAN FEDORA HOMEBREW: installs the system's packages, or says how.
system() {
    if has apt-get; then
        command="apt-get install -y $2"
    elif has dnf; then
        command="dnf install -y $3"
    elif has brew; then
        stop "run \`brew install $4\`, and then this again"
    else
        stop "install $1, and then run this again"
    fi
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root=sudo
    else
        stop "run \`sudo $command\`, and then this again"
    fi
    if has apt-get; then $as_root apt-get update -qq; fi
    # shellcheck disable=SC2086 # The command is several words.
    $as_root env DEBIAN_FRONTEND=noninteractive $command >/dev/null || stop "\`$command\` failed; install $1"
}

rust_is_recent() { [ "$(rustc --version 2>/dev/null | cut -d . -f 2)" -ge "${RUST#1.}" ] 2>/dev/null; }

rust_is_complete() {
    rust_is_recent && root=$(rustc --print sysroot) && [ -d "$root/lib/rustlib/$WASM" ] &&
        [ -d "$root/lib/rustlib/src/rust/library" ] && [ -x "$root/bin/cargo-clippy" ] && [ -x "$root/bin/rustfmt" ]
}

rust() {
    if rust_is_complete; then return; fi
    if rust_is_recent; then
        advice="run \`rustup target add $WASM && rustup component add rust-src clippy rustfmt\`"
        has rustup && within 180 rustup target add $WASM && within 180 rustup component add rust-src clippy rustfmt && return
    else
        advice="install Rust $RUST or later with rustup, from https://rustup.rs, or run \`rustup update\`"
    fi
    conda conda "rust>=$RUST" "rust-std-$WASM" rust-src || stop "$advice"
}

node_is_recent() { [ "$(node --version 2>/dev/null | tr -d v | cut -d . -f 1)" -ge "${NODE%%.*}" ] 2>/dev/null; }

site() {
    rust
    # Distributions' own Node.js is too old.
    node_is_recent || conda extra "nodejs>=${NODE%%.*}" ||
        prebuilt "$NODE_KIND" "https://nodejs.org/dist/v$NODE/node-v$NODE-$NODE_KIND.tar.gz" node npm ||
        stop "install Node.js ${NODE%%.*} or later, from https://nodejs.org"

    releases=https://github.com/trunk-rs/trunk/releases
    has trunk || conda extra "trunk=$TRUNK" ||
        prebuilt "$TRIPLE" "$releases/download/v$TRUNK/trunk-$TRIPLE.tar.gz" trunk ||
        cargo install --locked --root .tools trunk --version $TRUNK ||
        stop "Trunk could be neither downloaded nor compiled; put Trunk $TRUNK on your PATH, from $releases"

    releases=https://github.com/wasm-bindgen/wasm-bindgen/releases
    bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    # It runs for seconds, so an optimised build would cost more than it saves.
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen" ] ||
        prebuilt "$TRIPLE" "$releases/download/$bindgen/wasm-bindgen-$bindgen-$TRIPLE.tar.gz" wasm-bindgen ||
        CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --force \
            --root .tools wasm-bindgen-cli --version "$bindgen" --no-default-features --bin wasm-bindgen ||
        stop "put wasm-bindgen $bindgen on your PATH, from $releases"

    [ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] || npm ci
}

browsers() {
    if ! node scripts/browsers.js chromium; then
        { [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; } ||
            within 600 playwright-core install --no-shell chromium || true
        node scripts/browsers.js chromium || system Chromium chromium chromium "--cask google-chrome"
    fi
    # Ubuntu has no firefox-esr.
    if apt-cache show firefox-esr >/dev/null 2>&1; then package="firefox-esr"; else package="firefox"; fi
    node scripts/browsers.js firefox || conda extra firefox ||
        prebuilt "$MOZILLA_KIND" "https://download.mozilla.org/?product=firefox-latest-ssl&os=$MOZILLA_KIND" firefox ||
        system Firefox $package firefox "--cask firefox"
}

python_tools() {
    if [ -n "$(find .tools/python/installed -newer pyproject.toml 2>/dev/null)" ]; then return; fi
    [ "$(python3 --version 2>/dev/null | cut -d . -f 2)" -ge "${PYTHON#3.}" ] 2>/dev/null ||
        conda extra "python>=$PYTHON" || stop "install Python $PYTHON or later, from https://www.python.org"
    python3 -m venv .tools/python || { system "Python's venv" python3-venv python3 python && python3 -m venv .tools/python; }
    .tools/python/bin/pip install --quiet --upgrade pip
    .tools/python/bin/pip install --quiet --group test
    touch .tools/python/installed
}

tests() {
    has curl || system curl curl curl curl
    has shellcheck || conda extra shellcheck || system ShellCheck shellcheck ShellCheck shellcheck
    has cargo-deny || conda extra cargo-deny || cargo install --locked --debug --root .tools cargo-deny
    releases=https://github.com/rhysd/actionlint/releases
    has actionlint || conda extra actionlint ||
        prebuilt "$GO_KIND" "$releases/download/v$ACTIONLINT/actionlint_${ACTIONLINT}_$GO_KIND.tar.gz" actionlint ||
        stop "put actionlint on your PATH, from $releases"
    browsers
    python_tools
    if [ "$(uname -s)" = Linux ]; then
        has parallel || conda extra parallel || system "GNU parallel" parallel parallel parallel
        # Without a GPU, the GPU tests run on Mesa's software adapter.
        ls /usr/share/vulkan/icd.d/lvp_icd*.json >/dev/null 2>&1 ||
            system "Mesa's Vulkan drivers" "mesa-vulkan-drivers libvulkan1" "mesa-vulkan-drivers vulkan-loader" mesa
    fi
}

site
[ "${1:-}" = site ] || tests
