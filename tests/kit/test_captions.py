"""Mathematics in controls, and markers in the dark theme."""

import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from nndgui.kit.controls.basic import simple_control
from nndgui.kit.stage.painting import Painting
from nndgui.model.parameters import Choice, Switch, Text
from nndgui.picture.marks import Markers, Rect
from nndgui.picture.sketch import packed

MARKUP, PLAIN = r"rate $\alpha_1$", "rate α₁"


@pytest.mark.parametrize(
    "make",
    [
        lambda text: Text("", text),
        lambda text: Switch(True, text),
        lambda text: Choice(1, "rule", {1: text}),
        lambda text: Choice(1, "rule", {1: text}, place="stage"),
    ],
)
def test_a_control_is_typeset_but_speaks_plain_text(qapp, make):
    def built(text):
        parameter = make(text)
        parameter.name = "x"
        assert "$" not in str(parameter.describe())
        control = simple_control(parameter, None)
        control.resize(240, 60)
        return control

    control = built(MARKUP)
    texts = [one.text() for kind in (QLabel, QAbstractButton) for one in control.findChildren(kind)]
    assert PLAIN in texts + [one.currentText() for one in control.findChildren(QComboBox)]
    assert control.grab().toImage() == built("rate $α₁$").grab().toImage() != built(PLAIN).grab().toImage()


@pytest.mark.parametrize("dark", [False, True])
def test_a_filled_marker_is_neither_white_nor_the_color_of_the_paper(qapp, dark):
    def lightness(hollow):
        image = QImage(20, 20, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            Painting(painter, dark).paint(Rect(0, 0, 20, 20), [Markers(packed(10, 10), "circle", 14, "ink", 1, hollow)])
        return image.pixelColor(10, 10).lightnessF()

    assert lightness(False) < 0.7 and abs(lightness(False) - lightness(True)) > 0.4
