"""The step's equation in presenter mode."""

import pytest
from PySide6.QtCore import QSize

from nndgui.picture.equation import EQUATION
from nndgui.picture.marks import Text


def presented(drive, demo, **values):
    d = drive(demo, **values)
    d.window.present()
    d.window.presenter.rehearse(QSize(1366, 768))
    d.settle()
    return d


@pytest.mark.parametrize(
    ("demo", "preset"),
    [("nnd11gn", None), ("nnd18gl1", None), ("nnd18aw", None), ("nnd5gs", "P5.5"), ("nnd10lc", "P10.8")],
)
def test_it_is_whole_without_scrolling(drive, demo, preset):
    d = presented(drive, demo, preset=preset)
    panel = d.panel(EQUATION)
    lines = [mark for mark in panel.marks if isinstance(mark, Text)]
    assert lines and not panel.grips
    assert all(line.y + d.view.stage.size_of(line)[1] <= panel.area.bottom + 1 for line in lines)


def test_its_room_does_not_shrink_from_step_to_step(drive):
    d = presented(drive, "nnd4pr", preset="Orange and apple, Eq. (4.40)", steps=0)
    heights = []
    for k in (0, 1, 0):
        d.seek(k)
        heights.append(d.panel(EQUATION).cell.h)
    assert heights[0] < heights[1] == heights[2]
