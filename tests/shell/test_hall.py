"""Presenter mode from the back of a hall: the step's equation, the size of type, and room for the picture."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPushButton, QSlider

from nndgui.model.changes import FIGURES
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
    [
        ("nnd11gn", None),
        ("nnd18gl1", None),
        ("nnd18aw", None),
        ("nnd5gs", "P5.5"),
        ("nnd10lc", "P10.8"),
        ("nnd7sh", "P7.2"),
    ],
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


@pytest.mark.parametrize("demo", ["worksheet", "lddn"])
def test_a_calculation_is_not_repeated_beside_itself(drive, demo):
    d = presented(drive, demo)
    assert EQUATION not in d.view.stage.panels
    d.set(**{FIGURES: [name for name in d.view.stage.figures if name != "sheet"]})
    assert EQUATION in d.view.stage.panels


def test_a_page_is_laid_out_in_the_type_that_it_gets(drive):
    d = drive("bptt-rtrl")
    d.page.show_details()
    controls, _working, challenges = d.page.side.parts.sizes()
    d.window.present()
    d.window.presenter.rehearse(QSize(1920, 1080))
    d.settle()
    assert all(button.width() >= button.sizeHint().width() for button in d.page.bar.findChildren(QPushButton))
    d.window.stop_presenting()
    d.settle()
    d.page.show_details()
    assert d.page.side.parts.sizes()[::2] == [controls, challenges]


def test_the_type_follows_a_change_between_two_small_screens(drive):
    d = presented(drive, "nnd4db")
    large = d.view.stage.scale
    d.window.presenter.rehearse(QSize(800, 600))
    d.settle()
    assert d.view.stage.scale / large == pytest.approx(600 / 768, abs=0.04)


def test_the_sliders_of_a_vector_take_two_rows(drive):
    d = presented(drive, "dl12lstm")
    sliders = d.page.side.findChildren(QSlider)
    assert len(sliders) == 4
    assert len({slider.y() for slider in sliders}) == 2


@pytest.mark.parametrize("demo", ["nnd3pc", "nnd3hamc", "nnd3hopc"])
def test_the_belt_can_be_read(drive, demo):
    d = presented(drive, demo)
    assert min(mark.size for mark in d.panel("belt").marks if isinstance(mark, Text)) > 9
