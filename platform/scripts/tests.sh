#!/usr/bin/env bash
# tests.sh run LOG COMMAND...: runs one test program, keeping its output and exit status in LOG.
# tests.sh report LOG...:      shows the failures, and counts the cases in cmocka's output.
set -uo pipefail

run() {
    local log=$1 start=$SECONDS status verdict=ok
    shift
    timeout "${TEST_TIMEOUT:-600}" "$@" </dev/null >"$log" 2>&1
    status=$?
    printf '\nexit status %d\n' "$status" >>"$log"
    [[ $status == 0 ]] || verdict=FAILED
    local name=tests/${log##*/tests/}
    printf '  %-6s %s (%d s)\n' "$verdict" "${name%.log}" $((SECONDS - start))
}

report() {
    local passed=0 failed=0 log started good skipped bad
    for log; do
        started=$(grep -acF '[ RUN      ]' "$log")
        good=$(grep -acF '[       OK ]' "$log")
        skipped=$(grep -aF '[  SKIPPED ]' "$log" | grep -av 'test(s)\|SKIPPED TEST' | sort -u | wc -l)
        bad=$((started - good - skipped))
        # A program can also fail between its cases: a leak, a crash in a fixture, no case at all.
        if [[ $bad -le 0 && ($(tail -n 1 "$log") != "exit status 0" || $started == 0) ]]; then
            bad=1
        fi
        if [[ $bad -gt 0 ]]; then
            printf '\n---- %s\n' "$log"
            grep -av '^\[\( RUN      \|       OK \|==========\)\]' "$log" | tail -n 60
            failed=$((failed + bad))
        fi
        passed=$((passed + good))
    done
    [[ $# -gt 0 ]] || echo "No test matches."
    echo "$passed passed, $failed failed"
    [[ $failed == 0 && $# -gt 0 ]]
}

"$@"
