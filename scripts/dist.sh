#!/bin/sh
# Builds an archive of the command and its driver into dist/. Run it through portable.sh.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The Python module is selected only so that the wheel's build is reused, with the same features.
cargo build --release --locked -p lanepipe-cli -p lanepipe-gl-abi -p lanepipe-python
built=$CARGO_TARGET_DIR/release
scripts/check-imports.sh "$built/liblanepipe_gl_abi.so"

name=$("$built/lanepipe" --version | tr ' ' -)-linux-x86_64
mkdir -p "$scratch/$name" dist
for file in lanepipe liblanepipe_gl_abi.so; do
    "$STRIP" -o "$scratch/$name/$file" "$built/$file"
done
cp scripts/install.sh LICENSE-APACHE LICENSE-MIT "$scratch/$name"
tar --create --gzip --owner=0 --group=0 --file "dist/$name.tar.gz" --directory "$scratch" "$name"
ls -l "dist/$name.tar.gz"
