# shellcheck shell=bash
# Sourced by the other scripts: moves to the checkout's root and installs only what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

VENV=${HAMWISE_VENV:-$PWD/.venv}
# Debian keeps dovecot in /usr/sbin, which is not on an ordinary user's PATH.
PATH=$PATH:/usr/sbin

# What PySide6's wheel links against on X11 and Wayland, and a font for it to draw with.
QT_PACKAGES=(
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-client0
    libwayland-cursor0 libwayland-egl1 libx11-6 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0
    libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1
    libxcb-util1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0 libxkbcommon0
)
# A mail server, a screen and a keyring, to try an installed Hamwise against.
SMOKE_PACKAGES=(dbus-daemon dovecot-imapd gnome-keyring xauth xdotool xvfb)

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "There is no sudo. Run this as root, then try again: $*"
    fi
}

# Other systems than Debian's and Ubuntu's are left as they are.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local installed package missing=()
    # What a package provides counts too: newer releases renamed libglib2.0-0, for one.
    installed=$(dpkg-query -Wf '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed//p' | tr ',\n' '  ')
    for package; do
        [[ "$installed " == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    as_root apt-get update -qq || echo "Carrying on with the package lists that could be read." >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
    # Dovecot's package starts a mail server for the whole network. The tests run their own, on loopback.
    if [[ ${missing[*]} == *dovecot* && "$installed " != *" dovecot-core "* && -d /run/systemd/system ]]; then
        as_root systemctl disable --now dovecot.service
    fi
}

need_test_programs() {
    need_packages "${QT_PACKAGES[@]}" "${SMOKE_PACKAGES[@]}" dovecot-pop3d mutt procmail
    if [[ ! -d /usr/lib/thunderbird && $(apt-cache policy thunderbird 2>/dev/null) == *Candidate:*snap* ]]; then
        say "NOT TESTING the add-on in Thunderbird: here that is a snap, which the test cannot drive"
        export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:-} --ignore tests/plugin/clients/test_addon.py"
    else
        need_packages thunderbird
    fi
}

find_python() {
    local python
    for python in python3 python3.{15,14,13,12,11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "Hamwise needs Python 3.11 or later. Install it, then try again."
}

new_venv() {
    local python
    python=${PYTHON:-$(find_python)}
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        need_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    "$python" -m venv --clear "$1"
}

# Puts an environment with this checkout, and the extra named if any, first on PATH.
need_hamwise() {
    local stamp="$VENV/installed-${1:-app}" wanted
    wanted=$(echo "$PWD" && cat pyproject.toml)
    "$VENV/bin/pip" --version >/dev/null 2>&1 || new_venv "$VENV"
    if [[ $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
        say "Installing Hamwise and its libraries in $VENV"
        "$VENV/bin/pip" install --quiet --disable-pip-version-check --editable ".${1:+[$1]}"
        echo "$wanted" >"$stamp"
    fi
    PATH="$VENV/bin:$PATH"
}

# Sets SCRATCH to a folder outside the checkout that goes when the script ends.
need_scratch() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
}

# Tries the given `hamwise` program, from outside the checkout.
smoke_test() {
    HAMWISE_PROGRAM=$1 pytest -q tests/desktop/test_installed.py
}
