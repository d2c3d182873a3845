#!/usr/bin/env bash
# The real window, on a display of its own, driven through the X server.
if [[ -z ${FIXEL_TEST_DISPLAY:-} ]]; then
    # By default the server restarts whenever its last client leaves, which turns away a window
    # that is just connecting, and repeats a key that a busy machine is slow to release.
    FIXEL_TEST_DISPLAY=yes exec xvfb-run -a -s '-screen 0 800x600x24 -noreset -r' "$0"
fi
source tests/support/check.sh

program=$(realpath "$FIXEL")
export SDL_VIDEODRIVER=x11

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "never came true: $*" && return 1; }
        sleep 0.05
    done
}

find_window() {
    window=$(xdotool search --onlyvisible --name ' - Fixel$')
}

open_viewer() {
    env --default-signal=HUP "$program" "$@" >out 2>err &
    viewer=$!
    trap 'kill $viewer ${display:-} 2>/dev/null || true' EXIT
    eventually find_window || { cat err && false; }
    xdotool mousemove --window "$window" 100 60 windowfocus --sync "$window"
}

quit_viewer() {
    xdotool key ctrl+q
    wait "$viewer"
}

# Whether a screenshot equals what the view's own command line draws.
copied_view_matches() {
    xdotool key F12 c
    eventually awk "END { exit NR != $1 }" out
    local line
    line=$(tail -n 1 out)
    [[ $line == *' -o '* ]] || line+=' -o view.png'
    eval "\"\$program\" ${line#fixel }"
    cmp view.png "fixel-000$1.png"
}

has_size() {
    xdotool getwindowgeometry "$window" | grep -q "$1"
}

mouse_keys_and_resizing_reach_the_picture() {
    cd "$(mktemp -d -p "$scratch")"
    cp "$OLDPWD/data/models/dancer-low.glb" "it's me.glb"
    open_viewer "it's me.glb" --size 320x240 --time 0.5
    copied_view_matches 1
    xdotool mousedown 1 mousemove_relative 40 10 mouseup 1 click 4 key x Next
    copied_view_matches 2
    tail -n 1 out | grep -q -- '--size 320x240 .*--clip .*--eye .*--shadows off'
    xdotool windowsize "$window" 401 301
    eventually has_size 401x301
    xdotool key v
    copied_view_matches 3
    tail -n 1 out | grep -q -- '--size 401x301 .*--view albedo'
    quit_viewer
}

a_damaged_file_is_reported_and_the_window_stays() {
    cd "$(mktemp -d -p "$scratch")"
    cp "$OLDPWD/data/models/lantern.glb" model.glb
    open_viewer model.glb --size 320x240
    echo nonsense >model.glb
    eventually grep -q 'model.glb: ' err
    quit_viewer
}

each_page_of_the_inspector_copies_as_a_command_that_draws_it() {
    cd "$(mktemp -d -p "$scratch")"
    open_viewer "$OLDPWD/docs/lessons/table.ini" --size 640x360
    xdotool key i mousemove --window "$window" 320 220 click 1 key Left j j
    copied_view_matches 1
    tail -n 1 out | grep -q -- '^fixel inspect .* --pixel 319,220 --stage 3'
    xdotool key 2 Home Down Right Right
    copied_view_matches 2
    tail -n 1 out | grep -q -- '--step [0-9][0-9][0-9]'
    xdotool key 3 y v mousedown 1 mousemove_relative -- -160 0 mouseup 1
    copied_view_matches 3
    tail -n 1 out | grep -q -- "--view albedo .*--split-at 0.25 --split 'view=lit'"
    xdotool key y shift+v 4 9
    copied_view_matches 4
    tail -n 1 out | grep -q -- '--break 1995'
    xdotool key 5 mousedown 1 mousemove_relative 40 10 mouseup 1
    copied_view_matches 5
    tail -n 1 out | grep -- --outside | grep -qv -- --eye
    quit_viewer
}

has_title() {
    [[ $(xdotool getwindowname "$window") == "$1 - Fixel" ]]
}

# copies PATTERN: whether the view, as a command line, has come to match.
copies() {
    xdotool key c
    tail -n 1 out | grep -qE -- "$1"
}

the_tour_hands_over_its_camera_and_its_menu_changes_the_scene() {
    cd "$(mktemp -d -p "$scratch")"
    open_viewer --size 320x240 --quality high # or a busy machine would get the low forms
    has_title harbour
    xdotool key ctrl+c
    eventually grep -q 'render harbour' out
    fails_with '' grep -- --eye out
    xdotool mousedown 1 mousemove_relative 40 10 mouseup 1
    eventually copies 'render harbour .*--eye'
    xdotool key m
    eventually choose_second_scene
    eventually copies 'render ritual '
    xdotool key l
    eventually has_title acolyte.glb
    xdotool key Return
    eventually shows_a_stop_of_the_tour
    quit_viewer
}

shows_a_stop_of_the_tour() {
    grep -qE "^$(xdotool getwindowname "$window" | cut -d' ' -f1)( |$)" "$OLDPWD/data/tour.txt"
}

# The menu lists the tour's scenes in order, in two columns, at the top right.
choose_second_scene() {
    xdotool mousemove --window "$window" 270 30 click 1
    ! has_title harbour
}

is_saved_anew() {
    [[ -f hill.terrain.png && $(stat -c %i hill.terrain.png) != "$1" ]]
}

# Saves, and keeps a copy under this name.
save_terrain_as() {
    local old
    old=$(stat -c %i hill.terrain.png 2>/dev/null || echo none)
    xdotool key ctrl+s
    eventually is_saved_anew "$old"
    cp hill.terrain.png "$1"
}

# dab_at X Y LINES: copying the view prints a line, which shows that the click has been taken.
dab_at() {
    xdotool mousemove --window "$window" "$1" "$2" click 1 key c
    eventually awk "END { exit NR != $3 }" out
}

# Leaves the heights before and after in untouched.png and one.png.
open_a_hill_and_dab_it() {
    cd "$(mktemp -d -p "$scratch")"
    printf '[scene]\nversion = 1\n[terrain]\nchunks = 3\n' >hill.ini
    open_viewer hill.ini --size 480x240
    xdotool key k
    save_terrain_as untouched.png
    dab_at 230 125 1
    save_terrain_as one.png
}

terrain_is_sculpted_undone_saved_and_reloaded() {
    open_a_hill_and_dab_it
    fails_with differ cmp untouched.png one.png
    dab_at 250 115 2
    save_terrain_as two.png
    fails_with differ cmp one.png two.png
    xdotool key ctrl+z
    save_terrain_as undone.png
    cmp one.png undone.png
    quit_viewer

    open_viewer hill.ini --size 480x240
    xdotool key k
    save_terrain_as reloaded.png
    cmp one.png reloaded.png
    dab_at 250 115 1
    xdotool key ctrl+q c
    eventually awk "END { exit NR != 2 }" out
    xdotool key s
    wait "$viewer"
    fails_with differ cmp one.png hill.terrain.png
}

has_ended() {
    ! kill -0 "$viewer"
}

# end_with SIGNAL
end_with() {
    kill "-$1" "$viewer"
    eventually has_ended
    wait "$viewer"
}

a_signal_ends_the_program_and_keeps_the_sculpting_apart() {
    open_a_hill_and_dab_it
    xdotool key ctrl+z ctrl+q c
    eventually awk "END { exit NR != 2 }" out
    end_with TERM
    grep -q 'is in hill.terrain.unsaved-1.png' err
    cmp one.png hill.terrain.png
    cmp untouched.png hill.terrain.unsaved-1.png

    open_viewer hill.ini --size 480x240
    xdotool key k
    dab_at 250 115 1
    end_with HUP
    cmp untouched.png hill.terrain.unsaved-1.png
    fails_with differ cmp one.png hill.terrain.unsaved-2.png
}

# Whether the window's thread goes a while without being woken.
is_asleep() {
    local before
    before=$(grep ctxt_switches "/proc/$viewer/status")
    sleep 0.4
    [[ $(grep ctxt_switches "/proc/$viewer/status") == "$before" ]]
}

it_is_small_sleeps_when_paused_and_loads_no_opengl() {
    cd "$(mktemp -d -p "$scratch")"
    open_viewer courtyard --size 640x480 --threads 2
    xdotool key space
    eventually is_asleep
    fails_with '' grep -E 'libE?GL|_dri' "/proc/$viewer/maps"
    awk '/^VmHWM/ { print; exit $2 >= 32 * 1024 }' "/proc/$viewer/status"
    quit_viewer
}

a_hidden_window_sleeps_and_plays_on_when_it_is_shown() {
    cd "$(mktemp -d -p "$scratch")"
    open_viewer dunes-low --quality low --size 320x240
    eventually is_awake
    xdotool windowunmap "$window"
    eventually is_asleep
    xdotool windowmap --sync "$window" windowfocus --sync "$window"
    eventually is_awake
    quit_viewer
}

is_awake() {
    ! is_asleep
}

# In this window the picture is enlarged to 640x480, and starts at 70,10.
the_pointer_is_mapped_into_an_enlarged_picture() {
    cd "$(mktemp -d -p "$scratch")"
    open_viewer "$OLDPWD/docs/lessons/table.ini" --size 780x500 --resolution 320x240
    xdotool key i mousemove --window "$window" 380 230 click 1
    eventually copies ' --pixel 310,220'
    quit_viewer
}

# A tablet, or a virtual machine's pointer, jumps to where a mouse would travel.
a_pointer_that_jumps_turns_the_camera_as_far_as_one_that_travels() {
    cd "$(mktemp -d -p "$scratch")"
    local model=$OLDPWD/data/models/lantern.glb
    open_viewer "$model" --size 320x240 --resolution 160x120
    xdotool mousedown 1 mousemove_relative 20 5 mousemove_relative 20 5 mouseup 1
    eventually copies --eye
    quit_viewer
    tail -n 1 out >travelled
    open_viewer "$model" --size 320x240 --resolution 160x120
    xdotool mousemove --window "$window" 200 150 mousedown 1 mousemove --window "$window" 240 160 \
        mouseup 1
    eventually copies --eye
    quit_viewer
    tail -n 1 out | diff - travelled
}

# open_display DEPTH: another display, of 640x480, whose pixels are the end of a file.
open_display() {
    Xvfb -displayfd 3 -screen 0 "640x480x$1" -fbdir . -noreset -r -nocursor 3>display 2>/dev/null &
    display=$!
    eventually grep -q . display
    DISPLAY=:$(<display)
}

# middle_rows BYTES_A_PIXEL: 16 of them, which the interface leaves alone.
middle_rows() {
    tail -c $((640 * 240 * $1)) Xvfb_screen0 | head -c $((640 * 16 * $1))
}

# Each channel lies between two of the display's levels, so only a dither has the right mean.
has_dithered_color() {
    middle_rows 2 | od -An -v -tu2 -w2 | awk '
        function is_near(sum, steps, level) { return (sum / NR - level * steps / 255) ^ 2 < 0.04 }
        { r += int($1 / 2048); g += int($1 / 32) % 64; b += $1 % 32 }
        END { exit !(is_near(r, 31, 135) && is_near(g, 63, 131) && is_near(b, 31, 70)) }'
}

a_display_of_16_bits_gets_a_dithered_picture() {
    cd "$(mktemp -d -p "$scratch")"
    printf '[scene]\nversion = 1\nbackground = #878346\n' >flat.ini
    open_display 16
    open_viewer flat.ini --size 640x480
    eventually has_dithered_color
    quit_viewer
}

shows_rows() {
    middle_rows 4 | cmp - "$1"
}

keeps_rows() {
    for _ in {1..20}; do
        shows_rows "$1" && sleep 0.1 || return
    done
}

has_left() {
    ! shows_rows "$1"
}

# The clock runs, but the picture stays the same. With a normal map every pixel meets every lamp,
# so no CPU draws it in time at a better quality.
auto_steps_down_to_low_and_stays_there() {
    local bumps=$PWD/data/textures/flagstones-normal.jpg
    cd "$(mktemp -d -p "$scratch")"
    cp "$bumps" bumps.jpg
    {
        printf '[scene]\nversion = 1\nlength = 600\n[camera]\nposition = 0 2 2\n[plane floor]\n'
        printf 'size = 50 50\nmaterial = stone\n[material stone]\nnormal_map = bumps.jpg\n'
        printf '[sphere unseen]\nposition = 0 0 9\nrotation = 0 0 0, spin 0 10 0\n'
        printf '[light lamp%s]\nposition = 0 1 0\ncolor = 0.1 0.1 0.1\n' {1..16}
    } >still.ini
    local options=(still.ini --size 640x480 --resolution 640x480 --isa scalar --threads 1)
    open_display 24
    open_viewer "${options[@]}" --quality low
    head -c $((640 * 16 * 4)) /dev/zero >black
    eventually has_left black
    eventually copies render
    middle_rows 4 >low
    quit_viewer
    open_viewer "${options[@]}"
    # A fast machine tries the level above once, after a second, before it bars it.
    eventually keeps_rows low
    xdotool key space
    eventually has_left low
    quit_viewer
}

run_cases mouse_keys_and_resizing_reach_the_picture \
    a_damaged_file_is_reported_and_the_window_stays \
    each_page_of_the_inspector_copies_as_a_command_that_draws_it \
    the_tour_hands_over_its_camera_and_its_menu_changes_the_scene \
    terrain_is_sculpted_undone_saved_and_reloaded \
    a_signal_ends_the_program_and_keeps_the_sculpting_apart \
    a_hidden_window_sleeps_and_plays_on_when_it_is_shown \
    the_pointer_is_mapped_into_an_enlarged_picture \
    a_pointer_that_jumps_turns_the_camera_as_far_as_one_that_travels \
    a_display_of_16_bits_gets_a_dithered_picture \
    auto_steps_down_to_low_and_stays_there \
    it_is_small_sleeps_when_paused_and_loads_no_opengl
