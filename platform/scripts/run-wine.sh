#!/bin/sh
# run-wine.sh PREFIX PROGRAM ARGUMENT...: runs a Windows program, away from the user's own prefix.
export WINEPREFIX="$1" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
shift
# Parallel tests must not all make the prefix at once.
flock --close "$WINEPREFIX.lock" sh -c "[ -d '$WINEPREFIX' ] || wineboot --init" >/dev/null 2>&1
exec wine "$@"
