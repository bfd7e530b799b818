"""Mends the text that is copied from a PDF of Qt's.

Where several characters share a glyph, Qt's ToUnicode map names the lowest of them. A space so comes out as a tab, and
many a Chinese character as the radical that looks like it.
"""

from __future__ import annotations

import re
import unicodedata

_MAP = re.compile(rb"beginbfrange.*?endbfrange", re.DOTALL)
_LIST = re.compile(rb"\[[^\]]*\]")
_CODE = re.compile(rb"<([0-9A-Fa-f]{4})>")
_RADICALS = range(0x2E80, 0x2FE0)


def _true_code(found: re.Match[bytes]) -> bytes:
    character = chr(int(found[1], 16))
    if character == "\t":
        character = " "
    elif ord(character) in _RADICALS:
        character = unicodedata.normalize("NFKC", character)
    return b"<%04X>" % ord(character)


def with_true_characters(pdf: bytes) -> bytes:
    """Each code is replaced by one of the same length, so the file's offsets stay right."""

    def mended_list(codes: re.Match[bytes]) -> bytes:
        return _CODE.sub(_true_code, codes[0])

    return _MAP.sub(lambda ranges: _LIST.sub(mended_list, ranges[0]), pdf)
