#!/usr/bin/env bash
# checksums.sh PROGRAM: the checksums of a few moments of the tour, at the highest quality and the
# lowest, and of each built-in scene that is not in the tour, or a smaller form of one that is.
set -euo pipefail

program=$1

# checksum NAME ARGUMENT...
checksum() {
    local sum
    sum=$("$program" bench --json --checksum --size 203x115 "${@:2}" |
        grep -oE '"checksum":\s*"[0-9a-fx]+"' | cut -d '"' -f 4)
    echo "$1 $sum"
}

checksum tour --frames 15
checksum tour-low --frames 15 --quality low
scenes=$("$program" scenes | awk '{ print $1 }')
for scene in $scenes; do
    grep -q "^${scene%-low}\b" data/tour.txt || checksum "$scene" "$scene" --frames 3 --fps 0.37
done
