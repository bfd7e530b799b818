"""Finds where a line may break in a script that sets no spaces between its words, such as Chinese."""

from __future__ import annotations

import re

from PySide6.QtCore import QTextBoundaryFinder

from nndgui.model.markup.parser import Kind, Look, Node, Row

UNSPACED = re.compile("[\u0e00-\u17ff\u2e80-\ud7ff\uff00-\uffef]")
"""From Thai to Khmer, and the scripts of East Asia."""
_NO_SPACE = Node(Kind.SPACE, "", Look())
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
"""Qt counts such a character as two."""


def _is_prose(node: Node) -> bool:
    return node.kind in (Kind.TEXT, Kind.SPACE) and not node.look.maths


def with_boundaries(nodes: Row) -> Row:
    """The same row, with a space of no width wherever Qt would break its text. A formula counts as one word."""
    texts = [node.text if _is_prose(node) else "x" for node in nodes]
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, _TWO_UNITS.sub("x", "".join(texts)))
    split: list[Node] = []
    start, boundary = 0, finder.toNextBoundary()
    for node, text in zip(nodes, texts, strict=True):
        done = 0
        while 0 <= boundary < start + len(text):
            if boundary > start:
                split.append(node._replace(text=text[done : boundary - start]))
                done = boundary - start
            if split[-1].kind != Kind.SPACE:
                split.append(_NO_SPACE)
            boundary = finder.toNextBoundary()
        split.append(node._replace(text=text[done:]) if done else node)
        start += len(text)
    return tuple(split)
