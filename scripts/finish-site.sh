#!/bin/sh
# Trunk's post-build hook.
set -eu
sh scripts/setup.sh site
. ./scripts/env.sh

# Builds the prover under a name, with more arguments for cargo.
prover() {
    name=$1
    shift
    cargo build --locked --profile web --bin prover \
        --config profile.web.package.zkwnn.opt-level=3 --config profile.web.package.pasta_curves.opt-level=3 \
        --target wasm32-unknown-unknown --no-default-features "$@"
    wasm-bindgen --target web --no-typescript --out-dir "$TRUNK_STAGING_DIR" --out-name "$name" \
        "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/prover.wasm"
}

prover prover --features web

# Threads need a standard library built with atomics, which only unstable flags can ask for.
flags="-Ctarget-feature=+simd128,+atomics,+bulk-memory"
for argument in --shared-memory --import-memory --max-memory=2147483648 \
    --export=__wasm_init_tls --export=__tls_size --export=__tls_align --export=__tls_base --export=__heap_base; do
    flags="$flags -Clink-arg=$argument"
done
export RUSTC_BOOTSTRAP=1 CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$flags"
prover prover-threads --features web,threads -Zbuild-std=std,panic_abort

node scripts/snapshot.js "$TRUNK_STAGING_DIR/verifier_bg.wasm"
# Every byte of these comes before an opened link's verdict.
(cd "$TRUNK_STAGING_DIR" && esbuild --minify --log-level=warning --allow-overwrite --outdir=. \
    boot.js page.js verifier.js worker.js style.css)
node scripts/finish-site.js "$TRUNK_STAGING_DIR"
