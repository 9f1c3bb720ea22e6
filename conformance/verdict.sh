#!/bin/sh
# Prints a verdict and the name of each piglit test given, for run.sh. Each test gets a process of its own.
set -u

# Whether `lanepipe check` accepts or rejects a file as its `expect_result` says.
compiles_as_expected() {
    grep -aqE 'expect_result:\s*pass' "$1"
    expected=$?
    timeout 60 "$LANEPIPE" check "$1" >/dev/null 2>&1
    [ $? -eq $expected ]
}

for test; do
    case $test in
    *.shader_test) line=$(timeout 60 "$LANEPIPE" test --backend "$BACKEND" "$test" 2>/dev/null) ;;
    *) compiles_as_expected "$test" && line=PASS || line=FAIL ;;
    esac
    echo "${line%% *} $test"
done
