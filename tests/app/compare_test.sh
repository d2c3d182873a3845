#!/usr/bin/env bash
# fixel compare and the animation options, as a script meets them.
source tests/support/check.sh

model=builtin:models/dancer-low.glb

compare() {
    "$FIXEL" compare "$model" --clip walk --size 48x48 --angles 2 --sprite-size 32 "$@"
}

every_report_has_all_five() {
    compare --json >"$scratch/json"
    compare --csv >"$scratch/csv"
    DISPLAY='' WAYLAND_DISPLAY='' compare >"$scratch/table"
    for name in sprite rigid vertex morph skinned; do
        grep -qE "\"name\":\s*\"$name\"" "$scratch/json"
        grep -qE "^${name},[0-9]+," "$scratch/csv"
        grep -qE "^$name .*[kM]B" "$scratch/table"
    done
    compare -o "$scratch/sheet.png" >/dev/null
    [[ -s $scratch/sheet.png ]]
}

the_atlas_names_its_sheet_and_every_frame() {
    compare --sprite-fps 3 --sprites "$scratch/walk.png"
    [[ -s $scratch/walk.png ]]
    grep -qE '"image":\s*"walk.png"' "$scratch/walk.json"
    [[ $(grep -c '"sourceSize"' "$scratch/walk.json") == 6 ]]
    grep -q '"walk_180_002"' "$scratch/walk.json"
}

a_borrowed_clip_plays_as_the_models_own() {
    "$FIXEL" render "$model" --time 1 --size 64x64 -o "$scratch/own.png"
    "$FIXEL" render "$model" --time 1 --size 64x64 --clips "$model" -o "$scratch/borrowed.png"
    cmp "$scratch/own.png" "$scratch/borrowed.png"
}

what_cannot_be_done_says_why() {
    local render=("$FIXEL" render -o "$scratch/a.png" --size 8x8)
    fails_with 'no animation' "$FIXEL" compare builtin:models/cellar.glb --json
    fails_with 'no animation' "${render[@]}" builtin:models/cellar.glb --technique rigid
    fails_with 'not a scene file' "$FIXEL" compare courtyard --json
    fails_with 'turn sprite-size down' compare --json --angles 64 --sprite-size 1024
    fails_with 'needs --technique vertex' "${render[@]}" "$model" --bits 5
    fails_with "no such morph target.*'smile'" "${render[@]}" builtin:models/dancer.glb --morph grin=1
    fails_with 'cellar.glb: it has no animation' "${render[@]}" "$model" --clips builtin:models/cellar.glb
}

run_cases every_report_has_all_five the_atlas_names_its_sheet_and_every_frame \
    a_borrowed_clip_plays_as_the_models_own what_cannot_be_done_says_why
