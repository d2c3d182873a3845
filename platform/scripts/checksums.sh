#!/usr/bin/env bash
# checksums.sh PROGRAM: a line for each built-in scene, with the checksum of a few moments of it.
set -euo pipefail

scenes=$("$1" scenes | awk '{ print $1 }')
[[ -n $scenes ]]
for scene in $scenes; do
    checksum=$("$1" bench "$scene" --json --checksum --size 203x115 --frames 3 --fps 0.37 |
        grep -oE '"checksum":\s*"[0-9a-fx]+"')
    echo "$scene $checksum"
done
