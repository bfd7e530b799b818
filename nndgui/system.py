"""What Qt needs from a Linux system. `start.py` reads this too, before anything is installed."""

from __future__ import annotations

import ctypes
import sys

LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
"""Each shared library, and the package that holds it on Debian and Ubuntu."""

CHINESE_FONT = "fonts-wqy-microhei"
FONTS = {"zh": CHINESE_FONT, "ja": "fonts-noto-cjk", "ko": "fonts-noto-cjk"}
OTHER_FONTS = "fonts-noto-core"


def install_command(packages: list[str]) -> str:
    return "sudo apt-get install " + " ".join(packages)


def missing_font(language: str) -> str | None:
    """The package to install, if no font here can write a language such as `zh`. Windows and macOS have them all."""
    if sys.platform != "linux":
        return None
    tag = "zh-cn" if language == "zh" else language.lower().replace("_", "-")
    try:
        fontconfig = ctypes.CDLL("libfontconfig.so.1")
        lacking = _lacks_font(fontconfig, tag.encode())
    except OSError:
        lacking = True
    return FONTS.get(tag.partition("-")[0], OTHER_FONTS) if lacking else None


def _lacks_font(fontconfig: ctypes.CDLL, tag: bytes) -> bool:
    """Qt finds its fonts with this library, whose command `fc-list` may not be installed."""
    fontconfig.FcLangGetCharSet.restype = fontconfig.FcNameParse.restype = ctypes.c_void_p
    fontconfig.FcFontList.restype = ctypes.POINTER(ctypes.c_int)  # a set of fonts starts with their number
    if not fontconfig.FcLangGetCharSet(tag):  # it does not know the letters of this language
        return False
    pattern = ctypes.c_void_p(fontconfig.FcNameParse(b":lang=" + tag))
    fonts = fontconfig.FcFontList(None, pattern, None)
    count = fonts.contents.value
    fontconfig.FcFontSetDestroy(fonts)
    fontconfig.FcPatternDestroy(pattern)
    return count == 0
