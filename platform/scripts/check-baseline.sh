#!/usr/bin/env bash
# check-baseline.sh LEVEL OBJECT...: fails if an object has an instruction that is newer than LEVEL.
# An emulator cannot show this: qemu runs some instructions that the CPU it plays would refuse.
set -euo pipefail

level=$1
shift
objdump=${OBJDUMP:-objdump}

instructions() {
    "$objdump" -d --no-show-raw-insn "$@" | sed -nE 's/^ *[0-9a-f]+:\t//p' | sort -u
}

# The assembler knows which CPU brought each instruction, so it is given the disassembly back.
# Branches and padding do not reassemble; tzcnt is a harmless bsf, and CPUID guards xgetbv.
reassemble() {
    instructions "${@:3}" | sed 's/ *#.*//' |
        grep -Ev '^((notrack |bnd )?(j|call)|.*nop|endbr|tzcnt|xgetbv)|%[er]iz' |
        "${objdump%objdump}as" "$1" -march="$2" -o /dev/null
}

refuse() {
    local all
    all=$(instructions "${@:2}")
    ! grep -E "$1" <<<"$all"
}

neon='\bq[0-9]+|^v[a-z0-9]+\.([ius]?(8|16)|i32|i64)\s|^v(ld|st)[1-4]|^[su]div'
armv6='^(v|[su]xt|rev|ldrex|strex|[su]sat|pkh|mov[wt]|[su]bfx|bf[ic]|mls|rbit|dmb|[su]div)'
case $level in
pentium3) reassemble --32 pentiumiii "$@" ;;
x86-64) reassemble --64 generic64 "$@" ;;
armv5) refuse "$armv6" "$@" ;;
armv7) refuse "$neon" "$@" ;;
powerpc) refuse '^\.long' -M ppc "$@" ;;
*) false ;;
esac || {
    echo "$0: code for every CPU uses instructions newer than $level" >&2
    exit 1
}
echo "Nothing newer than $level in $# objects."
