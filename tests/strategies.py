"""Random values for any declared parameter, and random input events for any page."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QSlider

from driver import LEFT, NO_BUTTON, PLAIN, RIGHT, SHIFT
from nndgui.model import parameters as kinds

Key = Qt.Key
TEXTS = ["", "0", "-1", "0,5", "1e308", "1e9", "-1e9", "1e-300", "abc", "nan", "3", "1/3", "[]", "−2", "12"]
KEYS = [Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Tab, Key.Key_Return, Key.Key_Delete]
KEYS += [Key.Key_Tab, Key.Key_Escape, Key.Key_Space]
EVENTS = ["drag"] * 4 + ["click", "key"] * 2 + ["right", "double", "hover", "type", "slide", "button", "menu", "undo"]
EVENTS += ["switch"]


def numbers(parameter):
    least, most = parameter.bounds
    if getattr(parameter, "among", ()):
        return st.sampled_from(parameter.among)
    if parameter.whole:
        return st.integers(int(parameter.lo), int(parameter.hi))
    edges = [value for value in (parameter.lo, parameter.hi, 0.0, least, most) if least <= value <= most]
    return st.floats(parameter.lo, parameter.hi) | st.sampled_from(edges)


def values(parameter):
    if isinstance(parameter, kinds.Numbers):
        sizes = st.tuples(*(st.integers(least, min(most, least + 4)) for least, most in parameter.shape))
        return arrays(float, st.just(parameter.default.shape) | sizes, elements=numbers(parameter))
    if isinstance(parameter, kinds.Scalar):
        return numbers(parameter) | st.none() if parameter.optional else numbers(parameter)
    if isinstance(parameter, kinds.Switch):
        return st.booleans()
    if isinstance(parameter, kinds.Choices):
        return st.lists(st.sampled_from(list(parameter.options)), max_size=3)
    if isinstance(parameter, kinds.Choice):
        return st.sampled_from(list(parameter.options))
    examples = getattr(parameter, "examples", ())
    return st.sampled_from([parameter.default, *(examples.values() if isinstance(examples, dict) else examples)])


@st.composite
def edits(draw, demo):
    """A preset, and new values for a few parameters."""
    names = draw(st.lists(st.sampled_from(list(demo.parameters)), min_size=1, max_size=5, unique=True))
    preset = draw(st.sampled_from([None, *demo.presets]))
    return preset, {name: draw(values(demo.parameters[name])) for name in names}


def random_event(driver, rng):
    """One gesture, key, typed value or click on a control, aimed mostly at things that answer."""
    view, page = driver.view, driver.page

    def pick(items):
        return items[rng.integers(len(items))]

    def anywhere():
        return rng.uniform(-20, (view.width() + 20, view.height() + 20))

    def somewhere():
        grips = [grip for grip in view.stage.grips if len(grip.px)]
        if not grips or rng.random() < 0.15:
            return anywhere()
        ends = pick(pick(grips).px).reshape(-1, 2)
        return np.nan_to_num(ends[0] + rng.random() * (ends[-1] - ends[0]))

    def usable(kind):
        return [widget for widget in page.findChildren(kind) if widget.isVisible() and widget.isEnabled()]

    kind = pick(EVENTS)
    xy = somewhere()
    if kind in ("drag", "click", "right", "double"):
        button = RIGHT if kind == "right" else LEFT
        driver.press(xy, button)
        for _ in range(2 * (kind == "drag")):
            xy = pick([xy + rng.normal(0, 40, 2), xy + rng.normal(0, 40, 2), somewhere(), anywhere()])
            driver.move(xy, pick([PLAIN, PLAIN, SHIFT]))
        if kind == "double":
            driver.mouse(QEvent.Type.MouseButtonRelease, xy, LEFT, NO_BUTTON)
            driver.mouse(QEvent.Type.MouseButtonDblClick, xy)
        driver.mouse(QEvent.Type.MouseButtonRelease, xy, button, NO_BUTTON)
    elif kind == "hover":
        driver.mouse(QEvent.Type.MouseMove, xy, NO_BUTTON, NO_BUTTON)
    elif kind == "key":
        view.setFocus()
        for _ in range(3):
            QTest.keyClick(view, pick(KEYS))
    elif kind == "type" and (fields := usable(QLineEdit)):
        (field := pick(fields)).setText(pick(TEXTS))
        QTest.keyClick(field, Qt.Key.Key_Return)
    elif kind == "slide" and (sliders := usable(QSlider)):
        QTest.mouseClick(slider := pick(sliders), LEFT, PLAIN, QPoint(int(rng.integers(slider.width())), 8))
    elif kind == "button":
        playback = page.timeline.buttons.values() if page.timeline else ()
        QTest.mouseClick(pick([*page.buttons.values(), *playback, page.pin]), LEFT)
    elif kind == "switch" and (switches := [one for one in usable(QAbstractButton) if one.isCheckable()]):
        QTest.mouseClick(pick(switches), LEFT)
    elif kind == "menu" and (menu := pick(usable(QComboBox))).count():
        menu.setCurrentIndex(int(rng.integers(menu.count())))
        menu.textActivated.emit(menu.currentText())
    elif kind == "undo":
        page.player.change(page.session.undo)
    QApplication.processEvents()
    for dialog in driver.window.findChildren(QDialog):
        dialog.reject()
    if page.player.error:
        raise page.player.error
