#!/bin/sh
# Builds `prover` or `prover-threads` into Trunk's staging folder.
set -eu
. ./scripts/env.sh

name=$1
target=${CARGO_TARGET_DIR:-target}
set -- --features web

if [ "$name" = prover-threads ]; then
    # Threads need a standard library built with atomics, which only unstable flags can ask for.
    flags="-Ctarget-feature=+simd128,+atomics,+bulk-memory"
    for argument in --shared-memory --import-memory --max-memory=2147483648 \
        --export=__wasm_init_tls --export=__tls_size --export=__tls_align --export=__tls_base --export=__heap_base; do
        flags="$flags -Clink-arg=$argument"
    done
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$flags"
    set -- --features web,threads -Zbuild-std=std,panic_abort
    # Cargo runs only one build at a time in a folder.
    target=$target/threads
fi

cargo build --locked --profile web --bin prover --target-dir "$target" \
    --config profile.web.package.zkwnn.opt-level=3 --config profile.web.package.pasta_curves.opt-level=3 \
    --target wasm32-unknown-unknown --no-default-features "$@"
wasm-bindgen --target web --no-typescript --out-dir "$TRUNK_STAGING_DIR" --out-name "$name" \
    "$target/wasm32-unknown-unknown/web/prover.wasm"
