"""Photograph demos in real windows, several to a sheet.

    python scripts/screenshot.py OUT.png nnd9sdq@0 "nnd9sdq:P9.1@3" "nnd9sdq+show_surface=true" [--dark]

A shot is ID[:PRESET][+NAME=VALUE…][@STEP], where STEP may be `end`, `mid` or a fraction such as 2.5, which is on the
way from step 2 to step 3. `ID:*` is one shot per preset, and `all` is every demo. An ID may be a problem.
"""

from __future__ import annotations

import argparse
import math
import os
from collections.abc import Iterator

os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")

from PySide6.QtCore import QSize, qInstallMessageHandler
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from nndgui.api import card_of, open_session
from nndgui.cli.arguments import settings
from nndgui.kit.theme import theme
from nndgui.model.changes import ASK, END
from nndgui.model.registry import cards
from nndgui.model.session import Session
from nndgui.shell.window import Window


def sessions(shot: str) -> Iterator[Session]:
    rest, _, step = shot.partition("@")
    head, *pairs = rest.split("+")
    demo, _, preset = head.partition(":")
    for one in cards() if demo == "all" else [demo]:
        for name in card_of(one).load().presets if preset == "*" else [preset or None]:
            session = open_session(one, name, None, settings(pairs), in_window=True)
            session.work()
            if step:
                time = END if step == "end" else len(session.run.steps) // 2 if step == "mid" else float(step)
                session.position, session.phase = math.ceil(time), time % 1 or 1.0
            yield session


def arrange(window: Window, size: QSize, presenting: bool) -> None:
    """Make the window look as it would on a screen of this size."""
    if presenting:
        window.present()
    (window.presenter.rehearse if window.presenter else window.resize)(size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output")
    parser.add_argument("shots", nargs="+")
    parser.add_argument("--size", default="1024x768")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--presenter", action="store_true")
    parser.add_argument("--ask", action="store_true", help="hide the steps to come")
    parser.add_argument("--all", action="store_true", help="show every figure")
    parser.add_argument("--stage", action="store_true", help="leave out all but the picture")
    parser.add_argument("--columns", type=int, default=2)
    arguments = parser.parse_args()
    app = QApplication([])
    qInstallMessageHandler(lambda _, __, text: "plugin does not support" in text or print(text))
    theme().apply("dark" if arguments.dark else "light")
    images, size = [], QSize(*map(int, arguments.size.split("x")))
    for session in (session for shot in arguments.shots for session in sessions(shot)):
        if arguments.ask:
            session.edit({ASK: True})
        window = Window(session)
        arrange(window, size, arguments.presenter)
        window.show()
        assert window.page
        if arguments.all:
            window.page.player.settle()
            window.page.figures.toggle_all()
        for _ in range(3):
            app.processEvents()
            window.page.player.settle()
            window.page.show_details()
        window.page.view.rest()
        if window.page.player.error:
            raise window.page.player.error
        images.append((window.page.view if arguments.stage else window).grab().toImage())
        window.close()
    width, height = max(image.width() for image in images) + 6, max(image.height() for image in images) + 6
    columns = min(arguments.columns, len(images))
    sheet = QImage(columns * width - 6, math.ceil(len(images) / columns) * height - 6, QImage.Format.Format_RGB32)
    sheet.fill(0x808080)
    with QPainter(sheet) as painter:
        for number, image in enumerate(images):
            painter.drawImage(number % columns * width, number // columns * height, image)
    sheet.save(arguments.output)


if __name__ == "__main__":
    main()
