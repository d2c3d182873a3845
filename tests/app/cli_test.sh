#!/usr/bin/env bash
# The program as a script meets it: files, pipes, signals and exit statuses.
source tests/support/check.sh

program=$(realpath "$FIXEL")
model=builtin:models/dancer-low.glb

in_empty_folder() {
    cd "$(mktemp -d -p "$scratch")" || exit
}

render() {
    "$program" render "$model" --size 64x48 "$@"
}

# refuses STATUS PATTERN ARGUMENT...: with one line on standard error, and nothing else.
refuses() {
    local status=0
    timeout 60 "$program" "${@:3}" >"$scratch/out" 2>"$scratch/err" || status=$?
    if [[ $status != "$1" || -s $scratch/out || $(wc -l <"$scratch/err") != 1 ]] ||
        ! grep -qE -- "$2" "$scratch/err"; then
        echo "fixel ${*:3}: status $status, $(cat "$scratch/err")"
        return 1
    fi
}

wrong_command_lines_give_status_2() {
    in_empty_folder
    refuses 2 "unknown command 'rendr'" rendr "$model"
    refuses 2 'no file given' render -o a.png
    refuses 2 'no output given' render "$model"
    refuses 2 'a.jpg: .*png' render "$model" -o a.jpg
    refuses 2 '3 frames need' render "$model" -o a.png --frames 3
    refuses 2 'info does not take --size' info "$model" --size 8x8
    refuses 2 "dancer-low.glb: .*no such clip.* 1 '" render "$model" -o a.png --clip juggle
    refuses 2 'dancer-low.glb: ' render "$model" -o a.png --eye 1,1,1 --target 1,1,1
    [[ -z $(ls -A) ]]
}

bad_input_gives_status_1_and_keeps_the_old_output() {
    in_empty_folder
    echo old >out.png
    echo '{' >cut.gltf
    mkfifo pipe.glb
    refuses 1 'cut.gltf: ' render cut.gltf -o out.png
    refuses 1 'pipe.glb: .*pipe' render pipe.glb -o out.png
    refuses 1 '/dev/zero: .*device' render /dev/zero -o out.png
    refuses 1 'nowhere: .*built-in scene' render nowhere -o out.png
    refuses 1 '^fixel: \?\[2J\?.glb: ' render $'\e[2J\n.glb' -o out.png
    refuses 1 'no/out.png: cannot write' render "$model" --size 8x8 -o no/out.png
    (
        ulimit -f 1
        refuses 1 'out.png: cannot write' render "$model" --size 200x200 -o out.png
    )
    [[ $(cat out.png) == old && $(ls -A) == $'cut.gltf\nout.png\npipe.glb' ]]
}

output_goes_through_links_and_keeps_its_mode() {
    in_empty_folder
    echo old >real.png
    chmod 600 real.png
    ln -s real.png link.png
    render -o link.png
    render -o - | cmp - real.png
    [[ -L link.png && -n $(find real.png -perm 600) ]]
}

an_interrupt_leaves_nothing_half_written() {
    in_empty_folder
    echo old >film.y4m
    local signal
    ulimit -c 0
    set -m # or a background job would ignore INT and QUIT
    for signal in INT TERM HUP QUIT XCPU; do
        "$program" render "$model" --size 64x48 --frames 1000000 -o film.y4m &
        until compgen -G '.fixel-*' >/dev/null; do
            kill -0 $!
            sleep 0.02
        done
        kill -s "$signal" $!
        wait $! || true
        [[ $(cat film.y4m) == old && $(ls -A) == film.y4m ]]
    done
}

saved_terrain_that_cannot_be_read_is_not_taken_for_none() {
    in_empty_folder
    printf '[scene]\nversion = 1\n[terrain]\nchunks = 1\n' >land.ini
    "$program" info land.ini >/dev/null
    ln -s land.terrain.png land.terrain.png # a loop, which not even root can read
    refuses 1 'land.terrain.png' info land.ini
}

shards_equal_one_run() {
    in_empty_folder
    mkdir whole shards
    render --frames 6 --fps 7 -o whole/%03d.png
    seq 0 2 5 | HOME=$PWD parallel --joblog log --resume-failed --retries 3 --quote \
        "$program" render "$model" --size 64x48 --fps 7 --threads 1 \
        --frames 2 --first-frame {} -o shards/%03d.png
    diff -r whole shards
    fails_with differ cmp whole/000.png whole/005.png
}

frame_i_is_drawn_at_i_over_fps() {
    in_empty_folder
    render --frames 1 --first-frame 3 --fps 8 -o f%d.png
    render --time 0.375 -o time.png
    "$program" bench "$model" --size 64x48 --frames 4 --fps 8 -o bench.png >/dev/null
    cmp f3.png time.png
    cmp bench.png time.png
}

video_goes_to_a_file_or_a_pipe() {
    in_empty_folder
    render --frames 3 -o film.y4m
    render --frames 3 -o - | cmp - film.y4m
    head -n 1 film.y4m | grep -q '^YUV4MPEG2 W64 H48 F30:1'
    [[ $(grep -ao FRAME film.y4m | wc -l) == 3 ]]
    { render --frames 1 -o - && render --frames 2 --first-frame 1 -o - | tail -n +2; } | cmp - film.y4m
}

bench_and_info_print_json() {
    in_empty_folder
    local bench=("$program" bench "$model" --size 64x48 --json --checksum)
    "${bench[@]}" --frames 5 --stages --threads 3 >fast.json
    "${bench[@]}" --frames 5 --isa scalar --threads 1 >slow.json
    "${bench[@]}" --frames 4 >short.json
    "$program" info "$model" --json >info.json
    python3 - <<'PYTHON'
import json
fast, slow, short, info = (json.load(open(f"{n}.json")) for n in ("fast", "slow", "short", "info"))
assert fast["checksum"] == slow["checksum"] != short["checksum"]
assert fast["frames"] == 5 and 0 < fast["ms_min"] <= fast["ms_median"] <= fast["ms_p99"]
assert fast["stage_ms"]["geometry"] > 0 and "stage_ms" not in slow and slow["isa"] == "scalar"
assert info["skins"] == 1 and all(clip["seconds"] > 0 for clip in info["clips"])
PYTHON
}

threads_follow_the_affinity_mask() {
    command -v taskset >/dev/null || return 0
    local cpu
    cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    taskset -c "$cpu" "$program" bench "$model" --size 8x8 --frames 1 | grep -q ', 1 thread$'
}

every_option_is_in_the_manual() {
    local option
    for option in $("$program" --help | grep -oE -- '--[a-z-]+' | sort -u); do
        grep -qE -- "${option}[ \`]" docs/cli.md || { echo "docs/cli.md lacks $option" && false; }
    done
}

with_no_display_the_viewer_saves_a_new_picture() {
    in_empty_folder
    echo old >fixel-0001.png
    SDL_VIDEODRIVER=dummy refuses 0 'picture is in fixel-0002.png' "$model" --size 64x48
    render --floor -o - | cmp - fixel-0002.png
    [[ $(cat fixel-0001.png) == old ]]
}

run_cases wrong_command_lines_give_status_2 bad_input_gives_status_1_and_keeps_the_old_output \
    output_goes_through_links_and_keeps_its_mode an_interrupt_leaves_nothing_half_written \
    saved_terrain_that_cannot_be_read_is_not_taken_for_none \
    shards_equal_one_run frame_i_is_drawn_at_i_over_fps video_goes_to_a_file_or_a_pipe \
    bench_and_info_print_json threads_follow_the_affinity_mask every_option_is_in_the_manual \
    with_no_display_the_viewer_saves_a_new_picture
