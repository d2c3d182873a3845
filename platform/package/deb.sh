#!/usr/bin/env bash
# deb.sh FOLDER VERSION: packs what is installed in FOLDER/debian/fixel, and puts it beside FOLDER.
set -euo pipefail
umask 022

cd "$1"
root=debian/fixel
binaries=("$root"/usr/bin/fixel "$root"/usr/lib/*/libfixel.so.*)
strip --strip-unneeded "${binaries[@]}"
strip --strip-debug "$root"/usr/lib/*/libfixel.a
gzip -9n "$root"/usr/share/man/man1/fixel.1
mv "$root"/usr/share/doc/fixel/{LICENSE,copyright}

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo 'Source: fixel' >debian/control
# It cannot see SDL and Assimp, which are loaded on demand.
depends=$(dpkg-shlibdeps --warnings=0 -O "${binaries[@]}")
cat >"$root/DEBIAN/control" <<END
Package: fixel
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: The Fixel authors
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${depends#*=}, libsdl2-2.0-0
Recommends: libassimp5
Section: graphics
Priority: optional
Description: fixed-point SIMD software renderer
 Fixel draws normal maps, stencil shadows and animated models on the CPU alone.
 This package has the viewer and its demo, the library and its header.
END
dpkg-deb --root-owner-group --build "$root" ..
