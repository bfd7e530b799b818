"""List text in the pictures that overlaps other text, is cut off or is tiny, in real windows.

    python scripts/check_text.py [ID…] [--size 1280x720] [--presenter]

It goes through each demo's presets and the views in its bar, at the start, middle and end of the run.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from itertools import combinations
from typing import Any

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QSize, qInstallMessageHandler
from PySide6.QtWidgets import QApplication
from screenshot import arrange

from nndgui.kit.stage.repainting import CachedLayer
from nndgui.kit.typeset import measure
from nndgui.model.changes import STEP
from nndgui.model.parameters import Choice
from nndgui.model.registry import cards
from nndgui.picture.marks import Clip, Rect, Text
from nndgui.shell.window import Window

SMALLEST = 8.5
"""Pixels of type size."""


def faults(layer: CachedLayer) -> Iterator[str]:
    clip, seen = layer.cell, []
    for mark in layer.marks:
        if isinstance(mark, Clip):
            clip = mark.rect
        elif isinstance(mark, Text) and mark.text.strip():
            w, h = measure(mark.text, mark.size, mark.bold, mark.wrap)[:: -1 if mark.upright else 1]
            ink = Rect(mark.x, mark.y, w, h).grown(-0.18 * mark.size)
            if shown := ink.overlap(clip):
                seen.append((ink, mark.text))
                if shown < 0.9 * ink.w * ink.h:
                    yield f"cut: {mark.text}"
                if mark.size < SMALLEST:
                    yield f"{mark.size:.0f} px: {mark.text}"
    for (a, one), (b, other) in combinations(seen, 2):
        if a.overlap(b) > 4 and (a, one) != (b, other):
            yield f"overlap: {one} | {other}"


def states(window: Window) -> Iterator[str]:
    """Put the window into one state after another, and name each."""
    assert window.page
    page, demo = window.page, window.page.session.demo
    switches = [p for p in demo.parameters.values() if p.place == "stage" and isinstance(p, Choice)]
    views: list[dict[str, Any]] = [{}, *({p.name: key} for p in switches for key in p.options if key != p.default)]
    for preset in ("", *demo.presets):
        for view in views:
            page.side.load_preset(preset) if preset else page.reset()
            if page.player.edit(view):
                continue
            page.player.settle()
            last = len(page.session.run.steps) - 1
            for k in sorted({0, last // 2, last}):
                page.player.edit({STEP: k})
                page.player.settle()
                QApplication.processEvents()
                page.view.rest()
                if page.player.error:
                    raise page.player.error
                yield f"{':' * bool(preset)}{preset}{''.join(f'+{name}={key}' for name, key in view.items())}@{k}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demos", nargs="*", metavar="ID")
    parser.add_argument("--size", default="1024x768")
    parser.add_argument("--presenter", action="store_true")
    arguments = parser.parse_args()
    app, size, total = QApplication([]), QSize(*map(int, arguments.size.split("x"))), 0
    qInstallMessageHandler(lambda *_: None)
    window = Window()
    window.show()
    for demo in arguments.demos or cards():
        window.open_demo(demo)
        arrange(window, size, arguments.presenter)
        app.processEvents()
        found: dict[tuple[str, str], tuple[str, str]] = {}
        for state in states(window):
            assert window.page
            total += 1
            for name, layer in window.page.view.layers.items():
                for fault in faults(layer):
                    found.setdefault((name, fault.partition(":")[0]), (state, fault))
        for (name, _), (state, fault) in found.items():
            print(f"{demo}{state} [{name}] {fault}"[:200], flush=True)
    print(f"{total} pictures")


if __name__ == "__main__":
    main()
