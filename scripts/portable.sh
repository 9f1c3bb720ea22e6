#!/bin/sh
# Runs a command in which Cargo builds for any Linux with glibc 2.28, with LLVM and the C++ library linked in.
# The first run fetches 1.5 GB of tools from conda-forge into target/portable.
set -eu
cd "$(dirname "$0")/.."

packages="llvmdev=22.1 sysroot_linux-64=2.28 gxx_impl_linux-64=14 zlib zstd-static python=3.12 pip maturin auditwheel"
tools=$PWD/target/portable/tools

if [ "$(uname -sm)" != "Linux x86_64" ]; then
    echo "The portable build is for x86-64 Linux. Use \`pip install .\` or \`make install\` here." >&2
    exit 1
fi

if [ "$(cat "$tools/packages" 2>/dev/null)" != "$packages" ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "The portable build needs micromamba, mamba or conda, to fetch its compiler and LLVM." >&2
        exit 1
    }
    echo "Installing from conda-forge in $tools: $packages" >&2
    rm -rf "$tools"
    # shellcheck disable=SC2086 # one word for each package
    "$conda" create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge $packages

    # These would write the tools' folder into each library's search path.
    rm -f "$tools"/lib/gcc/*/*/specs
    # A linker takes an archive if it finds one before any shared library. No part of LLVM that we use needs libxml2.
    mkdir "$tools/static"
    cp "$tools/lib/libz.a" "$tools/lib/libzstd.a" "$tools"/lib/gcc/*/*/libstdc++.a "$tools/static"
    echo '!<arch>' >"$tools/static/libxml2.a"
    cat >"$tools/bin/link-portably" <<'END'
#!/bin/sh
bin=$(dirname "$0")
exec "$bin/x86_64-conda-linux-gnu-gcc" -L"$bin/../static" "$@"
END
    chmod +x "$tools/bin/link-portably"
    echo "$packages" >"$tools/packages"
fi

export PATH="$tools/bin:$PATH"
export CC=x86_64-conda-linux-gnu-gcc NM=x86_64-conda-linux-gnu-nm STRIP=x86_64-conda-linux-gnu-strip
export LLVM_SYS_221_PREFIX="$tools"
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER="$tools/bin/link-portably"
export CARGO_TARGET_DIR="$PWD/target/portable"
exec "$@"
