#!/usr/bin/env bash
# check-baseline.sh LEVEL OBJECT...: fails if an object has an instruction that is newer than LEVEL.
# An emulator cannot show this: qemu runs some instructions that the CPU it plays would refuse.
set -euo pipefail

level=$1
shift
objdump=${OBJDUMP:-objdump}

instructions() {
    "$objdump" -d --no-show-raw-insn "$@" | sed -nE 's/^ *[0-9a-f]+:\t//p' |
        sed -E 's/\s+(# |@ |\/\/ ).*//' | LC_ALL=C sort -u
}

# The assembler knows which CPU brought each instruction, so it is given the disassembly back.
# reassemble FIRST_LINE LEFT_OUT FLAG...: what names an address does not reassemble.
reassemble() {
    { echo "$1" && grep -Ev "<|$2" <<<"$code"; } | "${objdump%objdump}as" -W "${@:3}" -o /dev/null
}

# Padding does not reassemble either; tzcnt is a harmless bsf, and CPUID guards xgetbv.
x86='^((notrack |bnd )?(j|call)|.*nop|endbr|tzcnt|xgetbv)|%[er]iz'
# Sorting parts an `it` from its block, and a float constant is shown by its encoding.
thumb='^(\.|it[te]*\s|vmov[a-z]*\.f(32|64)\s.*#)'
code=$(instructions "$@")
[[ -n $code ]] || { echo "$0: found no instructions" >&2 && exit 1; }
case $level in
pentium3) reassemble '' "$x86" --32 -march=pentiumiii ;;
x86-64) reassemble '' "$x86" --64 -march=generic64 ;;
armv5) reassemble '.syntax unified' '^\.' -march=armv5te -mfpu=softvfp ;;
armv7) reassemble '.syntax unified' "$thumb" -march=armv7-a -mfpu=vfpv3-d16 -mthumb \
    -mimplicit-it=always ;;
armv8) reassemble '' '^\.' -march=armv8-a ;;
rv64gc) reassemble '' '^$' -march=rv64gc ;;
powerpc) code=$(instructions -M ppc "$@") && ! grep '^\.long' <<<"$code" ;; # what it cannot decode
*) false ;;
esac || {
    echo "$0: code for every CPU uses instructions newer than $level" >&2
    exit 1
}
echo "Nothing newer than $level in $# objects."
