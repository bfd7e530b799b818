"""After a control has been used with the mouse, the keys still belong to the timeline."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider

Key = Qt.Key


def step(d):
    return d.page.session.moment().k


def test_a_clicked_slider_leaves_the_keys_to_the_timeline(drive):
    d = drive("nnd9sdq")
    d.slide("learning_rate", 0.3)
    alpha = d.parameters["learning_rate"]
    d.key(Key.Key_Home)
    d.key(Key.Key_Right)
    assert (step(d), d.parameters["learning_rate"]) == (1, alpha)
    d.control("learning_rate").findChild(QSlider).setFocus(Qt.FocusReason.TabFocusReason)
    d.key(Key.Key_Right)
    assert step(d) == 1 and d.parameters["learning_rate"] > alpha


@pytest.mark.parametrize(("key", "alpha"), [(Key.Key_Return, 0.02), (Key.Key_Escape, 0.035)])
def test_a_clicked_field_gives_the_keys_back(drive, key, alpha):
    d = drive("nnd9sdq")
    field = d.control("learning_rate").findChild(QLineEdit)
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    field.selectAll()
    QTest.keyClicks(field, "0.02")
    d.key(key)
    d.key(Key.Key_Space)
    assert d.page.player.playing and d.parameters["learning_rate"] == alpha and field.text() == str(alpha)


def test_a_field_keeps_the_keys_while_its_text_is_refused(drive):
    d = drive("nnd9sdq")
    field = d.control("learning_rate").findChild(QLineEdit)
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    QTest.keyClicks(field, "x")
    d.key(Key.Key_Return)
    assert d.window.focusWidget() is field
