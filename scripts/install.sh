#!/bin/sh
# Installs the command and its OpenGL driver. It runs from a folder that holds both, or from the source with FROM set.
set -eu

usage() {
    echo "Usage: $0 [--register] PREFIX

Puts lanepipe in PREFIX/lib/lanepipe, with a link in PREFIX/bin. All goes under DESTDIR, if that is set.
--register also makes it a vendor for libglvnd's EGL, behind this machine's own drivers." >&2
    exit 2
}

register=
if [ "${1:-}" = --register ]; then
    register=yes
    shift
fi
[ $# -eq 1 ] || usage
case $1 in
    '' | -*) usage ;;
    /*) prefix=$1 ;;
    # Not every shell expands the tilde in `make install PREFIX=~/.local`.
    \~ | \~/*) prefix=$HOME${1#\~} ;;
    *) prefix=$PWD/$1 ;;
esac
from=${FROM:-$(dirname "$0")}
root=${DESTDIR:-}
home=${prefix%/}/lib/lanepipe
driver=liblanepipe_gl_abi.so
# libglvnd tries the vendors in /etc, and then these in the order of their names. NVIDIA's is 10 and Mesa's is 50.
vendor_file=/usr/share/glvnd/egl_vendor.d/90_lanepipe.json

# `install` replaces a file rather than overwriting it, so programs that are running keep theirs.
install -d "$root$home" "$root$prefix/bin"
install -m 755 "$from/lanepipe" "$from/$driver" "$root$home"
ln -sf ../lib/lanepipe/lanepipe "$root$prefix/bin/lanepipe"
# This writes the small libraries beside the driver, where other users cannot.
[ -n "$root" ] || "$home/lanepipe" env >/dev/null
echo "Installed $root${prefix%/}/bin/lanepipe"

if [ -n "$register" ]; then
    quoted=$(printf '%s' "$home/$driver" | sed 's/[\\"]/\\&/g')
    printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s"}}\n' "$quoted" |
        install -D -m 644 /dev/stdin "$root$vendor_file"
    echo "Registered it in $root$vendor_file"
fi
