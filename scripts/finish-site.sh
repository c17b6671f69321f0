#!/bin/sh
# Trunk's post-build hook.
set -eu
. ./scripts/env.sh

sh scripts/build-prover.sh prover
node scripts/snapshot.js "$TRUNK_STAGING_DIR/verifier_bg.wasm"
# Every byte of these comes before an opened link's verdict.
(cd "$TRUNK_STAGING_DIR" && esbuild --minify --log-level=warning --allow-overwrite --outdir=. \
    boot.js page.js verifier.js worker.js style.css)
node scripts/finish-site.js "$TRUNK_STAGING_DIR"
