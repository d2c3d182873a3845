#!/usr/bin/env bash
# bundle.sh MODULE SOURCES: prints the page as one file, which works from any host or from a disk.
# SOURCES is the folder with the libraries' source packages.
set -euo pipefail

here=$(dirname "$0")

# The page's modules become one, so their top-level names must all differ.
join_modules() {
    (cd "$here" && sed -E '/^import /d; s/^export //' "$@")
}

# The libraries are linked in, so their notices travel with the program.
licenses() {
    cat LICENSE "$1"/{cjson,libinih,libdeflate}/debian/copyright \
        /usr/share/doc/{libcglm-dev,libstb-dev,wasi-libc}/copyright
}

while IFS= read -r line; do
    case $line in
    @style) cat "$here/page.css" ;;
    @worker) join_modules worker.js ;;
    @program) gzip -9n <"$1" | base64 -w 0 ;;
    @page) join_modules drop.js input.js program.js page.js ;;
    @licenses) licenses "$2" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$here/index.html"
