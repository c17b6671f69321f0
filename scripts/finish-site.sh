#!/bin/sh
# Trunk's post-build hook.
set -eu
sh scripts/setup.sh site
. ./scripts/env.sh

# Threads need a standard library built with atomics, which only unstable flags can ask for.
flags="-Ctarget-feature=+simd128,+atomics,+bulk-memory"
for argument in --shared-memory --import-memory --max-memory=2147483648 \
    --export=__wasm_init_tls --export=__tls_size --export=__tls_align --export=__tls_base --export=__heap_base; do
    flags="$flags -Clink-arg=$argument"
done
target="${CARGO_TARGET_DIR:-target}/threads"
RUSTC_BOOTSTRAP=1 CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$flags" \
    cargo build -Zbuild-std=std,panic_abort --locked --profile web --target wasm32-unknown-unknown \
    --target-dir "$target" --no-default-features --features web,threads --bin prover
wasm-bindgen --target web --no-typescript --out-dir "$TRUNK_STAGING_DIR" --out-name prover-threads \
    "$target/wasm32-unknown-unknown/web/prover.wasm"

node scripts/finish-site.js "$TRUNK_STAGING_DIR"
