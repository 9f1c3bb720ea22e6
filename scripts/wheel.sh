#!/bin/sh
# Builds the wheel into dist/, and checks that it needs nothing newer than its tag says. Run it through portable.sh.
set -eu
cd "$(dirname "$0")/.."

tag=manylinux_2_28
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python -m pip wheel . --verbose --no-deps --no-build-isolation --wheel-dir "$scratch" \
    --config-settings "build-args=--compatibility $tag --auditwheel check"

# maturin has looked only at the module.
auditwheel show "$scratch"/*.whl | tr '\n' ' ' | grep -Eo "consistent with the following platform tag: +\"${tag}_x86_64\""
python -m zipfile --extract "$scratch"/*.whl "$scratch/files"
scripts/check-imports.sh "$scratch"/files/*/*.so

mkdir -p dist
mv "$scratch"/*.whl dist
ls -l dist/*.whl
