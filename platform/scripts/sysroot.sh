#!/usr/bin/env bash
# sysroot.sh FOLDER CC AR SDL: builds Fixel's dependencies for a cross compiler, from the source
# packages of the system's apt, and describes them to pkg-config. It needs no root.
set -euo pipefail

mkdir -p "$1"
sysroot=$(realpath "$1")
read -ra cc <<<"$2"
ar=$3
sources=$(dirname "$sysroot")/../sources
mkdir -p "$sources"

# download PACKAGE [RELEASE]: from the system's own mirror, with package lists of our own.
download() {
    local state=$PWD/apt-${2:-own} release=\$\(RELEASE\) archives='Debian|Debian-Security|Ubuntu'
    [[ $# == 1 ]] || release=$2 archives=Debian
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$state" -o Dir::Cache="$state/cache" -o APT::Sandbox::User="$(id -un)")
    if ! compgen -G "$state/*Sources*" >/dev/null; then
        mkdir -p "$state"/{partial,cache}
        apt-get indextargets --format "\$(LABEL) deb-src \$(REPO_URI) $release \$(COMPONENT)" \
            'Identifier: Packages' | sed -nE "s/^($archives) //p" | sort -u >"$state.list"
        "${apt[@]}" update
    fi
    rm -f "$1"_*
    "${apt[@]}" source --download-only "$1"
}

# Unpacks a source package into $sources/NAME. Several targets may ask at once.
fetch() (
    cd "$sources"
    exec 9>lock
    flock 9
    [[ -d $1 ]] && return
    echo "Fetching the source of $1."
    # Some mirrors keep only part of an older release's sources.
    download "$1" &>/dev/null || download "$1" trixie >/dev/null
    rm -rf "$1.partial"
    dpkg-source --no-check -q -x "$1"_*.dsc "$1.partial" >/dev/null
    mv "$1.partial" "$1"
)

# describe MODULE LIBS: written last, so that it marks the module as complete.
describe() {
    printf 'Name: %s\nDescription:\nVersion: 0\nCflags: -I%s\nLibs: %s\n' \
        "$1" "$sysroot/include" "$2" >"$sysroot/$1.pc"
}

# one_file MODULE PACKAGE SOURCE HEADER INSTALLED_HEADER FLAG...
one_file() {
    [[ -f $sysroot/$1.pc ]] && return
    fetch "$2"
    install -D -m 644 "$sources/$2/$4" "$sysroot/include/$5"
    "${cc[@]}" -w "${@:6}" -I"$(dirname "$sources/$2/$4")" -c "$sources/$2/$3" -o "$sysroot/$1.o"
    "$ar" rcs "$sysroot/$1.a" "$sysroot/$1.o"
    describe "$1" "$sysroot/$1.a"
}

# The system's own headers serve every target, once they are apart from its libc's.
headers_only() {
    [[ -f $sysroot/$1.pc ]] && return
    mkdir -p "$sysroot/include"
    ln -sfn "/usr/include/$1" "$sysroot/include/$1"
    describe "$1" ""
}

build_libdeflate() {
    [[ -f $sysroot/libdeflate.pc ]] && return
    fetch libdeflate
    install -D -m 644 "$sources/libdeflate/libdeflate.h" "$sysroot/include/libdeflate.h"
    mkdir -p "$sysroot/libdeflate"
    for source in "$sources"/libdeflate/lib/{,*/}*.c; do
        local object=${source#"$sources"/libdeflate/lib/}
        "${cc[@]}" -w -I"$sources/libdeflate" -c "$source" -o "$sysroot/libdeflate/${object//\//-}.o"
    done
    "$ar" rcs "$sysroot/libdeflate.a" "$sysroot"/libdeflate/*.o
    describe libdeflate "$sysroot/libdeflate.a"
}

# For Windows, and with only what a window surface needs.
build_sdl() {
    [[ -f $sysroot/sdl2.pc ]] && return
    fetch libsdl2
    echo "Building SDL2, which takes a minute or two."
    local off=(SHARED TEST AUDIO RENDER JOYSTICK HAPTIC HIDAPI POWER SENSOR LOCALE DIRECTX OPENGL
        OPENGLES VULKAN XINPUT WASAPI)
    off=("${off[@]/#/-DSDL_}")
    {
        MAKEFLAGS='' cmake -S "$sources/libsdl2" -B "$sysroot/sdl2" -DCMAKE_SYSTEM_NAME=Windows \
            -DCMAKE_C_COMPILER="${cc[0]}" -DCMAKE_CXX_COMPILER="${cc[0]}" -DCMAKE_CXX_COMPILER_WORKS=1 \
            -DCMAKE_RC_COMPILER="${cc[0]%gcc}windres" -DCMAKE_C_FLAGS="-O1 -DNDEBUG" \
            -DSDL_SSE2=OFF -DSDL_SSE3=OFF "${off[@]/%/=OFF}" &&
            MAKEFLAGS='' cmake --build "$sysroot/sdl2" --target SDL2-static --parallel "$(nproc)"
    } >"$sysroot/sdl2.log" 2>&1 || { tail "$sysroot/sdl2.log" && false; }
    find "$sysroot"/sdl2/include* -name '*.h' -exec cp -t "$sysroot/include" {} +
    find "$sysroot/sdl2" -maxdepth 1 -regex '.*SDL2.*\.\(a\|lib\)' -exec cp {} "$sysroot/sdl2.a" \;
    describe sdl2 "$sysroot/sdl2.a -lgdi32 -lwinmm -limm32 -lole32 -loleaut32 -lversion -luuid"
}

build_libdeflate
[[ $4 == no ]] || build_sdl
# MinGW's own sscanf allocates, and crashes if that fails.
one_file libcjson cjson cJSON.c cJSON.h cjson/cJSON.h -DENABLE_LOCALES -D__USE_MINGW_ANSI_STDIO=0
ln -sf cjson/cJSON.h "$sysroot/include/cJSON.h"
one_file inih libinih ini.c ini.h ini.h
# cmocka needs setjmp, which WASI lacks.
[[ $2 == *wasi* ]] || one_file cmocka cmocka src/cmocka.c include/cmocka.h cmocka.h -DHAVE_SIGNAL_H -DHAVE_INTTYPES_H
headers_only stb
ln -sf stb/stb_image.h "$sysroot/include/stb_image.h"
headers_only cglm
