#!/bin/sh
# Runs piglit's GLSL tests, and fails if one fails that known-failures.txt does not list.
#
#   conformance/run.sh [--backend NAME] [--sample N]
#
# --sample N runs every Nth test. LANEPIPE names the binary, and PIGLIT a folder with tests/ and generated_tests/.
set -eu
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
lanepipe=$(realpath "${LANEPIPE:-$here/../target/release/lanepipe}")
piglit=${PIGLIT:-${XDG_CACHE_HOME:-$HOME/.cache}/lanepipe/piglit}
backend=cranelift
sample=1
while [ $# -gt 0 ]; do
    case $1:${2:-} in
    --backend:?*) backend=$2 ;;
    --sample:[1-9]*) sample=$2 ;;
    *) echo "usage: $0 [--backend NAME] [--sample N]" >&2 && exit 2 ;;
    esac
    shift 2
done
[ -x "$lanepipe" ] || { echo "$lanepipe is missing: run \`cargo build --release\` first" >&2 && exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The package is unpacked, not installed. Its GLSL 4 tests, which are most of it, are left out.
fetch() {
    echo "Fetching Debian's piglit into $piglit" >&2
    (cd "$work" && apt-get download -qq -o APT::Sandbox::User=root piglit)
    dpkg-deb --fsys-tarfile "$work"/piglit*.deb |
        tar -x -C "$work" --wildcards '*tests/spec/glsl-[13].*' '*tests/spec/glsl-es-*'
    mkdir -p "$(dirname "$piglit")"
    mv "$work"/usr/lib/*/piglit "$piglit.partial"
    mv "$piglit.partial" "$piglit"
}

# Lists the tests with these `find` conditions that have vertex and fragment stages only and need no extension.
chosen() {
    find tests/spec generated_tests/spec -regextype posix-extended \
        -regex '[^/]*/spec/glsl-(1\.[1-5]0|3\.30|es-[13]\.00)/.*' \( "$@" \) -exec grep -aLE \
        -e '^\[(geometry|tessellation|compute|vertex program|fragment program)' \
        -e '^\s*GL_[A-Z]+_[a-z]\w+\s*$' \
        -e 'require_extensions:\s*GL_|check_link:\s*true' {} + | sort
}

sampled() {
    awk -v n="$sample" 'NR % n == 0'
}

[ -d "$piglit" ] || fetch
cd "$piglit"
chosen -name '*.shader_test' | sampled >"$work/run"
chosen -name '*.vert' -o -name '*.frag' | xargs grep -al expect_result | sampled >"$work/compile"

# A test counts only if it is seen to pass, so a crash or a time-out fails it.
# shellcheck disable=SC2016
xargs -n 20 -P "$(nproc)" sh -c '
    lanepipe=$1 backend=$2 && shift 2
    for test; do
        case $test in
        *.shader_test) timeout 60 "$lanepipe" test --backend "$backend" "$test" 2>&1 | grep -q ^PASS ;;
        *)
            grep -aqE "expect_result:\s*pass" "$test"
            expected=$?
            timeout 60 "$lanepipe" check "$test" >/dev/null 2>&1
            [ $? -eq $expected ]
            ;;
        esac && echo "$test"
    done
    true' sh "$lanepipe" "$backend" <<END | sort >"$work/passed"
$(cat "$work/run" "$work/compile")
END

for set in run compile; do
    [ -s "$work/$set" ] || { echo "no $set tests found in $piglit" >&2 && exit 1; }
    echo "piglit $set: $(comm -12 "$work/$set" "$work/passed" | wc -l) of $(wc -l <"$work/$set") pass"
done
grep -v -e '^#' -e '^$' "$here/known-failures.txt" | sort >"$work/known"
comm -12 "$work/known" "$work/passed" | sed 's/^/passes now, so take it out of known-failures.txt: /'
sort "$work/run" "$work/compile" | comm -23 - "$work/passed" | comm -23 - "$work/known" >"$work/new"
sed "s|^|FAIL $piglit/|" "$work/new"
[ ! -s "$work/new" ]
