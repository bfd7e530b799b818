"""Drives a real window with real mouse and key events. Points are in a panel's own coordinates."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QSlider

import nndgui
from nndgui.kit.controls.basic import Control
from nndgui.model.asking import headline_of
from nndgui.picture.marks import Text

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_BUTTON, PLAIN, SHIFT = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def send_mouse(widget, kind, xy, button=LEFT, buttons=LEFT, modifiers=PLAIN):
    at = QPointF(float(xy[0]), float(xy[1]))
    QApplication.sendEvent(widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, buttons, modifiers))


def difference(a, b):
    """The share of two images' bytes that differ visibly."""
    first, second = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in (a, b))
    return np.mean(np.abs(first - second) > 8)


def tone(driver):
    """That of the headline on screen."""
    return headline_of(driver.page.session.moment()).tone


class Driver:
    def __init__(self, demo=None, size=(1280, 800), window=None, **values):
        self.window = window or nndgui.show(demo, **values)
        self.window.resize(*size)
        QTest.qWaitForWindowExposed(self.window)
        self.window.activateWindow()
        self.settle()

    @property
    def page(self):
        return self.window.page

    @property
    def view(self):
        return self.page.view

    @property
    def parameters(self):
        return self.window.parameters

    @property
    def results(self):
        return self.window.results

    def settle(self):
        """Finish all computing and painting, and raise what the demo has raised."""
        QApplication.processEvents()
        if self.page:
            self.page.player.settle()
            self.page.show_details()
            QApplication.processEvents()
            if self.page.player.error:
                raise self.page.player.error

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # Looking

    def panel(self, name):
        return self.view.stage.panels[name]

    def grip(self, name):
        grips = {grip.name: grip for grip in self.view.stage.grips}
        assert name in grips, f"no grip {name!r} among {list(grips)}"
        return grips[name]

    def texts(self, panel=None):
        """All text in the picture or one panel of it, as markup. The verdict is the panel `""`."""
        layers = self.view.layers
        chosen = layers.values() if panel is None else [layers[panel]]
        return " | ".join(mark.text for layer in chosen for mark in layer.marks if isinstance(mark, Text))

    def pixels(self):
        self.view.rest()
        return self.view.viewport().grab().toImage()

    def where(self, target, index=0):
        """The pixel of a grip's name, or of (panel, point)."""
        if not isinstance(target, str):
            return self.panel(target[0]).px(target[1])[0]
        grip = self.grip(target)
        px = grip.px[index].reshape(-1, 2)
        for share in (0.5, 0.3, 0.7, 0.15, 0.85, 0.05):  # the middle of a line may lie under a handle
            spot = px[0] + share * (px[-1] - px[0])
            if np.isfinite(spot).all() and (held := self.view.gestures.grip_at(*spot)) and held[0] is grip:
                return spot
        raise AssertionError(f"grip {target!r} is out of view or under another one")

    # The mouse

    def mouse(self, kind, xy, button=LEFT, buttons=LEFT, modifiers=PLAIN):
        send_mouse(self.view.viewport(), kind, xy, button, buttons, modifiers)

    def hover(self, target, index=0):
        self.mouse(QEvent.Type.MouseMove, self.where(target, index), NO_BUTTON, NO_BUTTON)
        self.settle()

    def press(self, xy, button=LEFT):
        self.mouse(QEvent.Type.MouseMove, xy, NO_BUTTON, NO_BUTTON)
        self.mouse(QEvent.Type.MouseButtonPress, xy, button, button)

    def move(self, xy, modifiers=PLAIN):
        self.mouse(QEvent.Type.MouseMove, xy, NO_BUTTON, LEFT, modifiers)

    def release(self, xy, button=LEFT):
        self.mouse(QEvent.Type.MouseButtonRelease, xy, button, NO_BUTTON)
        self.settle()

    def click(self, target, index=0, button=LEFT):
        self.press(xy := self.where(target, index), button)
        self.release(xy, button)

    def double_click(self, target, index=0):
        self.press(xy := self.where(target, index))
        self.release(xy)
        self.mouse(QEvent.Type.MouseButtonDblClick, xy)
        self.release(xy)

    def drag(self, target, *way, index=0, by=None, modifiers=PLAIN, release=True):
        """Drag a grip or (panel, point) through points of the same panel, or `by` pixels."""
        xy = self.where(target, index)
        panel = self.grip(target).panel if isinstance(target, str) else self.panel(target[0])
        stops = [xy + by] if by is not None else [panel.px(point)[0] for point in way]
        self.press(xy)
        for stop in stops:
            for share in (0.5, 1.0):
                self.move(xy + share * (stop - xy), modifiers)
            xy = stop
        self.release(xy) if release else self.settle()

    def wheel(self, target, notches):
        at, viewport = QPointF(*self.where(target)), self.view.viewport()
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, viewport.mapToGlobal(at), QPoint(), turn, NO_BUTTON, PLAIN, phase, False)
        QApplication.sendEvent(viewport, event)
        self.settle()

    # Keys and controls

    def key(self, key, modifiers=PLAIN):
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifiers)
        self.settle()

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        field.insert(text) if text else field.del_()
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def type_in_place(self, grip, text, index=0):
        """Click a number in the picture and type over it."""
        self.click(grip, index)
        self.enter(next(f for f in self.view.findChildren(QLineEdit) if f.isVisible()), text)

    def control(self, name):
        self.page.side.controls.unfold()
        return next(control for control in self.page.findChildren(Control) if control.parameter.name == name)

    def type(self, name, text, index=0):
        """Type into a parameter's field."""
        control = self.control(name)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.enter(control.findChildren(QLineEdit)[index], text)

    def slide(self, name, share, index=0):
        """Press a parameter's slider at a share of its length."""
        slider = self.control(name).findChildren(QSlider)[index]
        self.settle()
        QTest.mouseClick(slider, LEFT, PLAIN, QPoint(round(slider.x_at(share)), 8))
        self.settle()

    def button(self, text):
        """Click an action, or an option in the bar above the stage."""
        found = [b for b in self.page.findChildren(QPushButton) if b.text() == text and b.isVisible()]
        assert found and found[0].isEnabled(), f"no enabled button {text!r}"
        QTest.mouseClick(found[0], LEFT)
        self.settle()

    def set(self, **changes):
        """An edit as a control makes it."""
        assert not (message := self.page.player.edit(changes)), message
        self.settle()

    def show_all(self):
        """Show every figure, with the switch above the picture."""
        if not self.page.figures.all.isChecked():
            QTest.mouseClick(self.page.figures.all, LEFT)
        self.settle()

    def seek(self, k):
        self.page.timeline.slider.setValue(k)
        self.settle()

    def play_out(self):
        """Let playback, which something has started, run to its end without waiting for the clock."""
        for _ in range(10_000):
            if not self.page.player.playing:
                break
            self.page.player.advance(1.0)
        self.settle()
