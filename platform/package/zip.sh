#!/usr/bin/env bash
# zip.sh FOLDER PROGRAM STRIP DOCUMENT...: packs a Windows build as FOLDER.zip.
set -euo pipefail

folder=$1
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder/licenses"
"$3" "$2" -o "$folder/fixel.exe"
cp --parents "${@:4}" "$folder"

# The libraries are linked in, so their notices travel with the program.
for package in cjson libinih libdeflate libsdl2; do
    cp "$(dirname "$folder")/../sources/$package/debian/copyright" "$folder/licenses/$package.txt"
done
for package in libcglm-dev libstb-dev mingw-w64-common; do
    cp "/usr/share/doc/$package/copyright" "$folder/licenses/$package.txt"
done

cd "$(dirname "$folder")"
zip -qr9 "${folder##*/}.zip" "${folder##*/}"
echo "Wrote $folder.zip"
