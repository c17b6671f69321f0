#!/bin/sh
# Installs the committed crate, from its package and from its git URL, and proves and verifies
# with each binary in a folder that holds nothing else.
set -eu
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="$repository/target"

cargo package --locked --no-verify
cd "$scratch"
tar xzf "$CARGO_TARGET_DIR"/package/zkwnn-*.crate
cargo install --locked --root from-package --path zkwnn-*
cargo install --locked --root from-git --git "file://$repository" zkwnn
rm -r zkwnn-*

for source in from-package from-git; do
    echo '{"strokes": [[[0, 0], [60, 0], [20, 100]]]}' | "$source/bin/zkwnn" prove - -o "$source.proof" >/dev/null
    "$source/bin/zkwnn" verify "$source.proof" --class 7
done

# The Python package likewise, as a wheel and from its git URL, each in an environment of its own.
(cd "$repository" && maturin build --out "$scratch/wheel")
for source in "$scratch"/wheel/*.whl "git+file://$repository"; do
    python3 -m venv --clear environment
    environment/bin/pip install --quiet "$source"
    environment/bin/python -c '
import zkwnn
zkwnn.verify(zkwnn.prove({"strokes": [[[0, 0], [60, 0], [20, 100]]]}).link, label="7")'
    environment/bin/zkwnn verify from-git.proof --class 7
done
