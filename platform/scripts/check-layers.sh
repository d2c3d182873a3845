#!/usr/bin/env bash
# check-layers.sh FILE...: fails if a file includes a header of a layer that it must not know.
set -euo pipefail

awk '
function layer_of(path) {
    sub(/^src\//, "", path)
    sub(/\/.*/, "", path)
    return path
}
function may_include(from, to) {
    if (from == to || from == "tests")
        return 1
    if (from == "app" || from == "platform")
        return to == "platform"
    return (to in rank) && rank[to] < rank[from]
}
BEGIN {
    count = split("asm base raster scene anim effects inspect io api", layers)
    for (i = 1; i <= count; i++)
        rank[layers[i]] = i
}
/^#[ ]*include "[^"]*\// {
    split($0, quoted, "\"")
    from = layer_of(FILENAME)
    if (!may_include(from, layer_of(quoted[2])) || quoted[2] ~ /\.\./) {
        printf "%s:%d: %s may not include %s\n", FILENAME, FNR, from, quoted[2]
        failed = 1
    }
}
END { exit failed }
' "$@"
