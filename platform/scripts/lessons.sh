#!/usr/bin/env bash
# lessons.sh PROGRAM FOLDER: runs every command in the lessons, with no window. One that follows a
# figure draws it into FOLDER.
set -euo pipefail

program=$1 folder=$2
spare=$(mktemp -d)
trap 'rm -rf "$spare"' EXIT
mkdir -p "$folder"

run() {
    local figure=$1 words
    mapfile -t words < <(xargs -n 1 printf '%s\n' <<<"$2")
    if [[ ${words[0]} == inspect ]]; then
        [[ $2 == *--size* ]] || words+=(--size 480x270)
        words+=(-o "$figure")
    fi
    "$program" "${words[@]}" >/dev/null || { echo "failed: fixel $2" && return 1; }
}

for page in docs/lessons/*.md docs/inspector.md; do
    figure=$spare/view.png
    while IFS= read -r line; do
        if [[ $line =~ ^!\[.*\]\(figures/(.*)\)$ ]]; then
            figure=$folder/${BASH_REMATCH[1]}
        elif [[ $line == '    fixel '* ]]; then
            run "$figure" "${line#    fixel }"
            figure=$spare/view.png
        fi
    done <"$page"
done
