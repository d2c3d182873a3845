#!/usr/bin/env bash
source tests/support/check.sh

every_command_runs_and_draws_every_figure() {
    platform/scripts/lessons.sh "$FIXEL" "$scratch/figures"
    diff <(ls docs/lessons/figures) <(ls "$scratch/figures")
}

has_heading() {
    sed -n 's/^#* //p' "$1" | tr -d "'.,:" | tr 'A-Z ' 'a-z-' | grep -qx -- "$2"
}

# A link whose text is a name in code must lead to a file that defines that function.
check_link() {
    local page=$1 text=$2 path=${3%%#*} file
    file=$(dirname "$page")/${path:-$(basename "$page")}
    [[ -f $file ]] || return 1
    [[ $3 != *#* ]] || has_heading "$file" "${3#*#}" || return 1
    [[ $text != \`*\` ]] || grep -qE "^[A-Za-z].*[ *]${text//\`/}\(" "$file"
}

every_link_leads_somewhere() {
    local page link broken=0
    for page in docs/lessons/*.md docs/inspector.md; do
        while read -r link; do
            [[ $link =~ ^\[(.*)\]\((.*)\)$ ]]
            check_link "$page" "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" ||
                { echo "$page: broken link $link" && broken=1; }
        done < <(grep -oE '\[[^][]*\]\([^)]*\)' "$page")
    done
    ((!broken))
}

every_lesson_has_its_parts() {
    local page part
    for page in docs/lessons/[0-9]*.md; do
        for part in '](figures/' '    fixel inspect ' '](../../src/' '**Exercise.**'; do
            grep -qF -- "$part" "$page" || { echo "$page lacks $part" && false; }
        done
        grep -qF "($(basename "$page"))" docs/lessons/README.md
    done
}

run_cases every_command_runs_and_draws_every_figure every_link_leads_somewhere \
    every_lesson_has_its_parts
