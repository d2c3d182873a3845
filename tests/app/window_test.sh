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
    "$program" "$@" >out 2>err &
    viewer=$!
    trap 'kill $viewer 2>/dev/null || true' EXIT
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
    open_viewer --size 320x240
    has_title harbour
    xdotool key ctrl+c
    eventually grep -q 'render harbour' out
    fails_with '' grep -- --eye out
    xdotool mousedown 1 mousemove_relative 40 10 mouseup 1
    eventually copies 'render harbour .*--eye'
    xdotool key m
    eventually choose_second_scene
    eventually copies "render $("$program" scenes | awk 'NR == 2 { print $1 }') "
    xdotool key l
    eventually has_title dancer.glb
    xdotool key Return
    eventually shows_a_stop_of_the_tour
    quit_viewer
}

shows_a_stop_of_the_tour() {
    grep -qE "^$(xdotool getwindowname "$window" | cut -d' ' -f1)( |$)" "$OLDPWD/data/tour.txt"
}

# The menu lists the scenes in two columns, at the top right.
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

terrain_is_sculpted_undone_saved_and_reloaded() {
    cd "$(mktemp -d -p "$scratch")"
    printf '[scene]\nversion = 1\n[terrain]\nchunks = 3\n' >hill.ini
    open_viewer hill.ini --size 480x240
    xdotool key k
    save_terrain_as untouched.png
    dab_at 230 125 1
    save_terrain_as one.png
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

run_cases mouse_keys_and_resizing_reach_the_picture \
    a_damaged_file_is_reported_and_the_window_stays \
    each_page_of_the_inspector_copies_as_a_command_that_draws_it \
    the_tour_hands_over_its_camera_and_its_menu_changes_the_scene \
    terrain_is_sculpted_undone_saved_and_reloaded \
    it_is_small_sleeps_when_paused_and_loads_no_opengl
