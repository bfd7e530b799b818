"""Makes the text in an SVG of Qt's look elsewhere as it does here.

Qt names the font that was asked for, such as “Sans Serif”, which no viewer knows. Each piece of text gets the font that
really drew it, then like ones of other systems, and its width, so that it keeps its place in whichever of them is used.
"""

from __future__ import annotations

import html
import re
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QTextLayout

from nndgui.kit.typeset import font

SANS = ("Segoe UI", "Helvetica Neue", "DejaVu Sans", "Arial")
SERIF = ("Cambria", "Charter", "DejaVu Serif", "Times New Roman")
CHINESE = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei")
THICKENING, SLANT_DEGREES = 1 / 24, 12
"""How Qt makes up a bold or italic face that a font lacks. Not every viewer would."""

_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w:-]+)="([^"]*)"')
_HAN = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def _family_in_use(text: str, asked: QFont) -> str:
    """Qt has already cut the text wherever the font changes."""
    layout = QTextLayout(text.strip(), asked)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return next((run.rawFont().familyName() for run in layout.glyphRuns()), asked.family())


@cache
def _faces(family: str) -> tuple[bool, bool]:
    """Whether a family has a bold and an italic face. One that the system hides is left to the viewer."""
    styles = QFontDatabase.styles(family)
    has_bold = any(QFontDatabase.bold(family, style) for style in styles)
    has_italic = any(QFontDatabase.italic(family, style) for style in styles)
    return has_bold or not styles, has_italic or not styles


def _families(used: str, text: str, serif: bool) -> str:
    alike = CHINESE if _HAN.search(text) else SERIF if serif else SANS
    named = [f"'{html.escape(name)}'" for name in dict.fromkeys((used, *alike))]
    return ", ".join([*named, "serif" if serif else "sans-serif"])


def _mended(element: re.Match[str]) -> str:
    attributes, text = dict(_ATTRIBUTE.findall(element[1])), html.unescape(element[2])
    if not text.strip():
        return ""
    size = round(float(attributes["font-size"]))
    bold, italic = attributes["font-weight"] != "400", attributes["font-style"] != "normal"
    serif = attributes["font-family"] == font((size, bold, italic, True)).family()
    asked = font((size, bold, italic, serif))
    used = _family_in_use(text, asked)
    attributes["font-family"] = _families(used, text, serif)
    if len(text) > 1:
        attributes["textLength"] = f"{QFontMetricsF(asked).horizontalAdvance(text):.2f}"
        attributes["lengthAdjust"] = "spacingAndGlyphs"
    has_bold, has_italic = _faces(used)
    if bold and not has_bold:
        attributes |= {"font-weight": "400", "stroke": attributes["fill"], "stroke-width": f"{size * THICKENING:.2f}"}
    if italic and not has_italic:
        y = float(attributes["y"])
        slanted = f"translate(0 {y:g}) skewX({-SLANT_DEGREES}) translate(0 {-y:g})"
        attributes |= {"font-style": "normal", "transform": slanted}
    written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"<text {written}>{element[2]}</text>"


def with_real_fonts(svg: bytes) -> bytes:
    return _TEXT.sub(_mended, svg.decode()).encode()
