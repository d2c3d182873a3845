#!/usr/bin/env bash
# check-no-float.sh OBJECT...: fails if an object computes with floating point, whether by an
# instruction, a soft-float helper or libm. Moving bits through a float register is not computing.
set -euo pipefail

objdump=${OBJDUMP:-objdump}
with_code=() # llvm-objdump refuses a wasm object that is all data
for object; do
    [[ $("$objdump" -h "$object" 2>&1) == *CODE* ]] && with_code+=("$object")
done

moves='^$'
case $("$objdump" -f "${with_code[0]}" 2>&1) in
*x86-64* | *i386*)
    floats='^(f|v?cvt|v?[a-z0-9]+[sp][sdh]$)'
    moves='^(v?(p|mov|shuf|unpck|blend|and|or|xor|insert|extract|broadcast|maskmov|gather|test)|fs$)'
    ;;
*aarch64*) floats='^(f|[su]cvtf)' moves='^fmov' ;;
*arm*) floats='\.f(16|32|64)' moves='^vmov' ;;
*powerpc*) floats='^f' moves='^fmr' ;;
*riscv*) floats='^f' moves='^(fence|fmv|f[ls][wd]$)' ;;
*wasm*) floats='f(32|64)' moves='select' ;; # which has no type, though it is shown with one
*)
    echo "$0: cannot read the instructions of $1" >&2
    exit 1
    ;;
esac
helpers='__aeabi_([fd]|u?[il]2[fd])|__[a-z]+[sdtx]f[a-z0-9]*$'
libm='(sqrt|cbrt|pow|exp2?|log(2|10)?|a?(sin|cos|tan)2?|floor|ceil|l*round|l*rint|fmod|ldexp|frexp)f?$'

"$objdump" -drt --no-show-raw-insn "${with_code[@]}" | floats=$floats moves=$moves \
    calls="^_?($helpers|$libm)" awk -v objects=$# '
function refuse(what) {
    if (!seen[object place what]++)
        printf "%s %s uses floating point: %s\n", object, place, what
    failed = 1
}
/file format/ { object = $1; place = "its symbol table" }
/^[0-9a-f]+ <.*>:$/ { place = $2 }
/\*UND\*/ && $NF ~ ENVIRON["calls"] { refuse($NF) }
/^ *[0-9a-f]+:[ \t]/ {
    instructions++
    if ($2 ~ ENVIRON["floats"] && $2 !~ ENVIRON["moves"])
        refuse($2)
}
END {
    if (!failed && instructions)
        printf "No floating point in %d instructions of %d objects.\n", instructions, objects
    exit failed || !instructions
}'
