#!/usr/bin/env bash
source tests/support/check.sh

scene=docs/lessons/table.ini

exits_with() {
    local status=0
    "${@:2}" >/dev/null 2>&1 || status=$?
    [[ $status == "$1" ]]
}

the_json_ends_in_the_colour_that_render_stores() {
    local options=(--size 96x54 --aa 2 --break gamma)
    "$FIXEL" explain $scene "${options[@]}" --pixel 50,34 --json -o "$scratch/seen.png" >"$scratch/out"
    "$FIXEL" render $scene "${options[@]}" -o "$scratch/drawn.png"
    cmp "$scratch/seen.png" "$scratch/drawn.png"
    python3 - "$scratch/out" <<'PYTHON'
import json, sys
history = json.load(open(sys.argv[1]))
assert history["color"] == bytes(history["stages"][-1]["numbers"]["level"]["raw"]).hex()
assert [f["node"] for f in history["fragments"] if f["fate"] == "seen"] == ["ball", "ball"]
for stage in history["stages"]:
    for number in stage["numbers"].values():
        bits, _, divisor = number["format"][1:].partition("/")
        for raw, value in zip(number["raw"], number["value"]):
            assert abs(raw / 2 ** float(bits) / int(divisor or 1) - value) <= 1e-4 * abs(value)
PYTHON
}

the_text_names_the_pixel_and_its_fragments() {
    "$FIXEL" explain $scene --size 96x54 --pixel 50,34 >"$scratch/out"
    grep -qE '^Pixel 50,34 of 96x54 is [0-9a-f]{6}\.$' "$scratch/out"
    grep -qE 'back-facing .* ball \(glaze\)$' "$scratch/out"
    "$FIXEL" explain $scene --size 96x54 --pixel 0,0 | grep 'No triangle covers it' >/dev/null
}

wrong_command_lines_say_what_is_right() {
    local command pixel
    for command in explain inspect; do
        for pixel in 96,0 0,54 -1,0 1e30,0; do
            fails_with 'from 0 to 95, and Y from 0 to 53' \
                "$FIXEL" $command $scene --size 96x54 --pixel $pixel
            exits_with 2 "$FIXEL" $command $scene --size 96x54 --pixel $pixel
        done
    done
    fails_with 'needs --pixel' "$FIXEL" explain $scene
    fails_with 'two whole numbers' "$FIXEL" explain $scene --pixel 1.5,2
    fails_with 'no --step' "$FIXEL" explain $scene --pixel 1,2 --step 3
    fails_with 'one of affine, .*1995' "$FIXEL" explain $scene --pixel 1,2 --break mips,warp
    fails_with 'NAME=VALUE' "$FIXEL" inspect $scene --split depth -o "$scratch/no.png"
    fails_with 'one of lit' "$FIXEL" inspect $scene --split view=x -o "$scratch/no.png"
    [[ ! -e $scratch/no.png ]]
}

run_cases the_json_ends_in_the_colour_that_render_stores \
    the_text_names_the_pixel_and_its_fragments wrong_command_lines_say_what_is_right
