#!/usr/bin/env bash
# What `make install` leaves, used as a stranger would use it.
source tests/support/check.sh

prefix="$scratch/a prefix"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
# With DESTDIR, the system's cache of libraries is left alone.
where=(BUILD="$(dirname "$FIXEL")" PREFIX="$prefix" DESTDIR=/)

the_program_needs_nothing_from_the_checkout() {
    make install "${where[@]}"
    cp data/models/dancer-low.glb "$scratch"
    cd "$scratch"
    "$prefix/bin/fixel" render dancer-low.glb --size 32x24 -o model.png
    grep -q PNG model.png
    [[ $(uname) != Linux || $(ldd "$prefix/bin/fixel") != *libSDL2* ]]
    for scene in $("$prefix/bin/fixel" scenes | awk 'NR == 1 { print $1 }'); do
        "$prefix/bin/fixel" render "$scene" --size 32x24 -o scene.png
    done
}

both_libraries_show_only_what_the_header_declares() {
    local shared static name
    shared=$(nm -D --defined-only "$prefix/lib/libfixel.so" | awk '{ print $3 }' | sort)
    static=$(nm -g --defined-only "$prefix/lib/libfixel.a" | awk '$3 !~ /^$|thunk/ { print $3 }' | sort)
    [[ $shared == "$static" && $shared == *fx_render* ]]
    for name in $shared; do
        [[ $name == fx_* ]]
        grep -qw "$name" "$prefix"/include/fixel{,_inspect}.h
    done
}

a_program_links_with_either_library() {
    cd "$scratch"
    cat >guest.c <<'END'
#include <fixel.h>
int fx_arena_alloc; /* a name of the library's own, which must not clash */
int main(void)
{
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){.isa = FX_ISA_SCALAR}, NULL);
    return !renderer || fx_renderer_isa(renderer) != FX_ISA_SCALAR;
}
END
    pkg-config --cflags --libs fixel | xargs cc -Wall -Werror guest.c -o shared
    ./shared
    pkg-config --cflags --libs --static fixel | sed 's/-lfixel/-l:libfixel.a/' | xargs cc guest.c -o static
    LD_LIBRARY_PATH='' ./static
}

the_examples_build_and_run() {
    local example examples=$PWD/docs/examples
    cp data/models/dancer-low.glb "$scratch"
    cd "$scratch"
    for example in draw_model moving_mesh game_loop; do
        pkg-config --cflags --libs fixel sdl2 |
            xargs cc -std=c11 -Wall -Wextra -Werror "$examples/$example.c" -o $example -lm
    done
    ./draw_model dancer-low.glb >model.ppm
    [[ $(wc -c <model.ppm) == $((15 + 640 * 480 * 3)) ]]
    [[ $(./moving_mesh | sort -u | wc -l) == 8 ]]
    SDL_VIDEODRIVER=dummy ./game_loop 3
}

the_header_works_from_cpp() {
    cd "$scratch"
    echo '#include <fixel.h>
int main() { return !fx_isa_available(FX_ISA_SCALAR); }' >guest.cpp
    pkg-config --cflags --libs fixel | xargs c++ -std=c++11 -Wall -Wextra -pedantic -Werror guest.cpp -o cpp
    ./cpp
}

the_manual_page_has_every_option() {
    local option
    for option in $("$FIXEL" --help | grep -oE -- '--[a-z-]+'); do
        grep -qF -- "${option//-/\\-}" "$prefix/share/man/man1/fixel.1"
    done
}

uninstalling_leaves_no_file() {
    make uninstall "${where[@]}"
    [[ -z $(find "$prefix" ! -type d) ]]
}

run_cases the_program_needs_nothing_from_the_checkout \
    both_libraries_show_only_what_the_header_declares a_program_links_with_either_library \
    the_examples_build_and_run the_header_works_from_cpp \
    the_manual_page_has_every_option uninstalling_leaves_no_file
