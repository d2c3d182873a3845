#!/usr/bin/env bash
# The tour with no window: the timedemo and the contact sheet.
source tests/support/check.sh

program=$(realpath "$FIXEL")
read -ra stops <<<"$(awk '/^[a-z]/ { printf "%s ", $1 }' data/tour.txt)"

# values NAME: those of that key, wherever it is in the JSON on standard input.
values() {
    tr -d ' \t\n"' | grep -oE "[{,]$1:[^],}]*" | cut -d: -f2 | xargs
}

timedemo() {
    "$program" bench --size 48x32 --json "$@"
}

the_checksum_is_the_same_on_every_instruction_set_and_thread_count() {
    local isa threads=1 expected
    expected=$(timedemo --frames 15 | values checksum)
    [[ ${#expected} == 16 ]]
    for isa in $("$program" --version | sed -n 's/^instruction sets: //p' | tr -d ,); do
        [[ $(timedemo --frames 15 --isa "$isa" --threads $threads | values checksum) == "$expected" ]]
        threads=$((threads + 1))
    done
    ((threads > 1))
    [[ $(timedemo --frames 15 --runs 2 | values checksum) == "$expected" ]]
    [[ $(timedemo --frames 15 --shadows off | values checksum) != "$expected" ]]
}

frames_are_shared_among_the_scenes_and_the_last_is_what_render_draws() {
    local count=${#stops[@]}
    timedemo --frames $((2 * count + 1)) --fps 0.25 -o "$scratch/last.png" >"$scratch/json"
    [[ $(values name <"$scratch/json") == "${stops[*]}" ]]
    [[ $(values frames <"$scratch/json") == "$((2 * count + 1)) 3 2"* ]]
    [[ $(values ms_p99 <"$scratch/json" | wc -w) == $((count + 1)) ]]
    "$program" render "${stops[-1]}" --size 48x32 --time 4 -o - | cmp - "$scratch/last.png"
    [[ $(timedemo --frames 1 | values name) == "${stops[0]}" ]]
}

with_no_display_the_tour_is_a_contact_sheet() {
    cd "$(mktemp -d -p "$scratch")"
    "$program" --size 32x18 --aa 1 -o sheet.png
    echo 'not a scene' >"${stops[0]}"
    SDL_VIDEODRIVER=dummy "$program" --size 32x18 --aa 1 2>err
    grep -q 'contact sheet of the tour is in fixel-0001.png' err
    cmp sheet.png fixel-0001.png
    fails_with 'that of one picture' "$program" --size 4000x3000 -o sheet.png
}

run_cases the_checksum_is_the_same_on_every_instruction_set_and_thread_count \
    frames_are_shared_among_the_scenes_and_the_last_is_what_render_draws \
    with_no_display_the_tour_is_a_contact_sheet
