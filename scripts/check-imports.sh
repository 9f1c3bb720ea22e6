#!/bin/sh
# Fails if a library uses a function that the portable build's glibc lacks. The linker lets that pass, and leaves the
# symbol without a version, so that auditwheel overlooks it too. Python's own functions come from the interpreter.
set -eu

symbols=$("$NM" --dynamic --undefined-only --print-file-name "$@")
if echo "$symbols" | grep ' U ' | grep -Ev '@| _?Py' >&2; then
    echo "glibc 2.28 does not have these." >&2
    exit 1
fi
