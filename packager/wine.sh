#!/usr/bin/env bash
# Builds the Windows app under Wine, tries it, and runs some of the tests there. See docs/installing.md.
#
#   packager/wine.sh [PYTEST'S ARGUMENTS]
#
# It needs .venv with the test tools, and micromamba. From Debian it needs
# wine, wine64, xvfb, xauth, xdotool and fonts-liberation.
# All that it fetches stays in build/wine. Delete that folder to start afresh.
set -euo pipefail
[[ ${IN_XVFB:-} ]] || IN_XVFB=1 exec xvfb-run --auto-servernum --server-args "-screen 0 1440x900x24" "$0" "$@"
cd "$(dirname "$0")/.."

work=$PWD/build/wine
python=$work/python
export WINEPREFIX=$work/prefix WINEARCH=win64 WINEDEBUG=-all LANG=C.UTF-8
# NumPy calls functions that Wine's own C library lacks, so Python's copy of Microsoft's is used.
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b"

set_up() {
    rm -rf "$work"
    # From 3.12 on, Python copies files with a function that Wine 8 lacks.
    micromamba create --quiet --yes --prefix "$python" --platform win-64 --channel conda-forge python=3.11
    rm -rf "$python/lib"  # micromamba puts pip here, and to Windows this folder hides Lib

    .venv/bin/python -c 'from packager import project; print(*project()["dependencies"], sep="\n")' > "$work/needs.txt"
    # Later versions of Qt need icuuc.dll, which Wine 8 lacks. pip does not add what only Windows needs, so we do.
    .venv/bin/python -m pip install --quiet --target "$python/Lib/site-packages" --no-compile \
        --platform win_amd64 --python-version 3.11 --only-binary :all: --requirement "$work/needs.txt" \
        PySide6-Essentials==6.8.3 pip "setuptools>=77" pyinstaller pefile pywin32-ctypes colorama \
        pytest pytest-qt hypothesis pypdf openpyxl

    wine wineboot --init
    wine winecfg -v win10
    cp /usr/share/fonts/truetype/dejavu/*.ttf "$WINEPREFIX/drive_c/windows/Fonts"  # where the tests look for fonts
    windows_python -m pip install --quiet --no-warn-script-location --no-index --no-deps --no-build-isolation --editable .
    touch "$work/ready"
}

# Python refuses a file as its standard stream under Wine, but takes a pipe.
windows_python() {
    : | WINEPATH="$python;$python/Library/bin" wine "$python/python.exe" "$@" 2>&1 | cat
}

trap 'wineserver --kill' EXIT  # the one of our own prefix
[[ -e $work/ready ]] || set_up

windows_python -m packager packager/under_wine.py
.venv/bin/python tests/packaged.py dist/nndgui-*-windows.zip "$work/window.png" 2>&1 | cat

(($#)) || set -- tests/test_systems.py tests/test_commands.py tests/kit/test_touch.py tests/shell/test_{export,lecture}.py
windows_python -m pytest -q -rsf -p packager.under_wine -p no:cacheprovider "$@"
