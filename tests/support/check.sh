# shellcheck shell=bash
# For test scripts: a scratch folder, and cases that are reported as cmocka reports them.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A make that a case starts is not part of the one that runs the tests.
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD TEST

# run_cases FUNCTION...: a case fails at its first command that fails.
run_cases() {
    local name status failures=0
    for name; do
        echo "[ RUN      ] $name"
        (
            set -e
            "$name"
        )
        status=$?
        if [[ $status == 0 ]]; then
            echo "[       OK ] $name"
        else
            echo "[  FAILED  ] $name"
            failures=$((failures + 1))
        fi
    done
    [[ $failures == 0 ]]
}

# fails_with PATTERN COMMAND...
fails_with() {
    local output
    if output=$("${@:2}" 2>&1) || ! grep -qE -- "$1" <<<"$output"; then
        printf 'Expected "%s" to fail with /%s/, but got:\n%s\n' "${*:2}" "$1" "$output"
        return 1
    fi
}
