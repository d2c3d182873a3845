#!/usr/bin/env bash
# packages.sh check|install GROUP...: names the missing packages of platform/packages.txt's groups,
# and with `install` gets them through apt.
set -euo pipefail

action=$1
shift
groups=" $* "
table=$(dirname "$0")/../packages.txt

is_present() {
    case $1 in
    run:*) command -v "${1#*:}" ;;
    pc:*) "${PKG_CONFIG:-pkg-config}" --exists "${1#*:}" ;;
    file:*) compgen -G "${1#*:}" ;;
    esac >/dev/null 2>&1
}

is_any_present() {
    local probes probe
    IFS='|' read -ra probes <<<"$1"
    for probe in "${probes[@]}"; do
        is_present "$probe" && return
    done
    return 1
}

# Prints the missing packages, as the system in the table's column $1 (from 0) names them.
missing() {
    local row
    while read -ra row; do
        if [[ $groups == *" ${row[0]:-#} "* ]] && ! is_any_present "${row[1]}"; then
            echo "${row[$1 + 2]:--}"
        fi
    done <"$table" | tr , '\n' | sort -u | { grep -vx -- - || true; } | xargs
}

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@" >/dev/null
}

read -ra packages <<<"$(missing 0)"
[[ ${#packages[@]} == 0 ]] && exit
echo "Missing system packages: ${packages[*]}"

if [[ $action == install ]] && command -v apt-get >/dev/null; then
    echo "Installing them with apt-get."
    if [[ ${packages[*]} == *:i386* ]]; then
        echo "Enabling i386 packages, for 32-bit Wine."
        as_root dpkg --add-architecture i386
    fi
    apt_get update || true # one dead source need not stop the others
    apt_get install -y --no-install-recommends "${packages[@]}" && [[ -z $(missing 0) ]] && exit
    echo "That did not work."
fi

cat <<END
Install them with one of:
  Debian, Ubuntu:  sudo apt-get install $(missing 0)
  Fedora:          sudo dnf install $(missing 1)
  Arch:            sudo pacman -S $(missing 2)
  Homebrew:        brew install $(missing 3)
END
[[ $action == install ]] || echo "Where there is apt, 'make packages' does it for you."
exit 1
