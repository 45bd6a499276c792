# Sourced by the other scripts. `need EXTRA` makes .venv and installs the checkout into it,
# unless that was done since pyproject.toml last changed.
venv="$root/.venv"
bin="$venv/bin"
# Modules are compiled when first used, and once: the tests start many processes.
unset PYTHONDONTWRITEBYTECODE

need() {
    stamp="$venv/installed-${1:-base}"
    if [ ! -x "$bin/python" ]; then
        python="${PYTHON:-python3}"
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "wowprobe needs Python 3.11 or newer. Set PYTHON to one." >&2
            exit 2
        fi
        "$python" -m venv "$venv" >&2 || { rm -rf "$venv"; exit 2; }
    fi
    # The extra `dev` holds `test`.
    [ "$1" = test ] && cmp -s "$root/pyproject.toml" "$venv/installed-dev" && return
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing wowprobe into $venv" >&2
        "$bin/python" -m pip install --quiet --no-compile --disable-pip-version-check -e "$root${1:+[$1]}" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
}
