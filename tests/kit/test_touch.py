"""A finger, a pen and a trackpad. The events go in where the system's do, so that Qt makes its mouse events of them."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QInputDevice, QMouseEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea, QSlider, QToolButton, QToolTip

from driver import LEFT, NO_BUTTON, PLAIN
from nndgui.picture import Plot
from nndgui.picture.listing import Listing

LONG_MS = 400
Phase, Gesture = Qt.ScrollPhase, Qt.NativeGestureType


def pixel(widget, xy):
    return widget.mapTo(widget.window(), QPoint(round(xy[0]), round(xy[1])))


class Finger:
    def __init__(self, screen):
        self.screen = screen

    def touch(self, widget, *acts):
        """Each act is (what, finger, pixel of the widget)."""
        window = widget.window().windowHandle()
        sequence = QTest.touchEvent(window, self.screen, False)
        for what, finger, xy in acts:
            getattr(sequence, what)(finger, pixel(widget, xy), window)
        sequence.commit()

    def send(self, what, widget, xy):
        self.touch(widget, (what, 0, xy))


class Pen:
    """Qt makes such mouse events of the tablet events that nobody takes."""

    def __init__(self):
        can, kind = QInputDevice.Capability.Position, QPointingDevice.PointerType.Pen
        self.device = QPointingDevice("pen", 7, QInputDevice.DeviceType.Stylus, kind, can, 1, 2)
        self.clock = 0

    def send(self, what, widget, xy):
        kind, button, buttons = {
            "press": (QEvent.Type.MouseButtonPress, LEFT, LEFT),
            "move": (QEvent.Type.MouseMove, NO_BUTTON, LEFT),
            "release": (QEvent.Type.MouseButtonRelease, LEFT, NO_BUTTON),
        }[what]
        window, at = widget.window().windowHandle(), QPointF(pixel(widget, xy))
        event = QMouseEvent(kind, at, at, window.mapToGlobal(at), button, buttons, PLAIN, self.device)
        self.clock += 20
        event.setTimestamp(self.clock)
        QApplication.sendEvent(window, event)


@pytest.fixture(scope="module")
def finger(qapp):
    return Finger(QTest.createTouchDevice())


@pytest.fixture(scope="module")
def pen(qapp):
    return Pen()


@pytest.fixture(params=["finger", "pen"])
def hand(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def long_press(qapp):
    """Call it to wait until a press is a long one."""
    hints = QGuiApplication.styleHints()
    usual = hints.mousePressAndHoldInterval()
    hints.setMousePressAndHoldInterval(LONG_MS)
    yield lambda: QTest.qWait(LONG_MS + 50)
    hints.setMousePressAndHoldInterval(usual)


@pytest.fixture(autouse=True)
def taps_of_two_tests_are_no_double_tap(qapp):
    usual = qapp.doubleClickInterval()
    qapp.setDoubleClickInterval(0)
    yield
    qapp.setDoubleClickInterval(usual)


def stroke(hand, widget, start, by=(0, 0), wait=None, before_lifting=None):
    start, by = np.array(start, float), np.array(by, float)
    hand.send("press", widget, start)
    if wait:
        wait()
    for share in (0.25, 0.5, 0.75, 1) if by.any() else ():
        hand.send("move", widget, start + share * by)
    if before_lifting:
        before_lifting()
    hand.send("release", widget, start + by)


def scrolls_past(qtbot, area, place):
    return lambda: qtbot.waitUntil(lambda: area.verticalScrollBar().value() > place)


def main_plot(driver):
    return next(panel for panel in driver.view.stage.shown if isinstance(panel, Plot))


def middle(panel):
    return np.array([panel.area.x + panel.area.w / 2, panel.area.y + panel.area.h / 2]).round()


def empty_spot(driver):
    plot = main_plot(driver)
    spots = (middle(plot) + (across, down) for across in (-150, -70, 70, 150) for down in (-150, -70, 70, 150))
    return next(spot for spot in spots if driver.view.gestures.grip_at(*spot)[0].pans)


def test_a_tap_that_wobbles_adds_a_point_and_does_not_pan(drive, hand):
    d = drive("nnd4db")
    count, view = len(d.parameters["points"]), main_plot(d).view
    stroke(hand, d.view.viewport(), empty_spot(d), by=(6, 5))
    d.settle()
    assert len(d.parameters["points"]) == count + 1
    assert main_plot(d).view == view


def test_so_does_a_smart_board_that_calls_itself_a_mouse(drive):
    d = drive("nnd4db")
    count = len(d.parameters["points"])
    d.press(spot := empty_spot(d))
    d.move(spot + 4)
    d.release(spot + 4)
    assert len(d.parameters["points"]) == count + 1


def test_a_drag_moves_a_point_even_after_a_rest(drive, hand, long_press):
    d = drive("nnd4db")
    plot, start = main_plot(d), np.array(d.parameters["points"][0])
    by = plot.px(start + (-0.5, -0.5))[0] - plot.px(start)[0]
    stroke(hand, d.view.viewport(), plot.px(start)[0], by, wait=long_press)
    assert d.parameters["points"][0] == pytest.approx(start - 0.5, abs=0.06)


def test_a_long_press_is_a_right_click(drive, hand, long_press):
    d = drive("nnd4db")
    points = d.parameters["points"]
    stroke(hand, d.view.viewport(), main_plot(d).px(points[0])[0], wait=long_press)
    assert d.parameters["points"] == points[1:]
    d.window.editor.travel(back=True)
    assert d.parameters["points"] == points


def test_a_double_tap_is_a_double_click(drive, finger, qapp):
    d = drive("nnd4db")
    before, spot = d.parameters, main_plot(d).px(d.parameters["points"][0])[0]
    stroke(finger, d.view.viewport(), spot, by=(4, 0))
    qapp.setDoubleClickInterval(60_000)
    stroke(finger, d.view.viewport(), spot + 2)
    assert d.parameters["targets"][0] != before["targets"][0]
    assert d.parameters["points"] == before["points"]


def test_one_finger_hovers_where_the_picture_follows_the_pointer(drive, hand):
    d = drive("nnd6eg")
    name = next(iter(d.view.stage.tracked))
    before, view, start = d.parameters, d.panel(name).view, middle(d.panel(name))
    start = next(s for s in (start + (k, 0) for k in range(0, 200, 5)) if d.view.gestures.grip_at(*s)[0].pans)
    stroke(hand, d.view.viewport(), start, by=(-40, 40))
    d.settle()
    assert d.view.stage.hand.pointer == pytest.approx(start + (-40, 40))
    assert (d.parameters, d.panel(name).view) == (before, view)


def test_what_is_under_two_fingers_stays_under_them(drive, finger):
    d = drive("nnd4db")
    before, viewport = d.parameters, d.view.viewport()
    first = main_plot(d).px(before["points"][0])[0].round()
    second = first + (60, -40)
    held = [main_plot(d).locate(*spot) for spot in (first, second)]
    finger.touch(viewport, ("press", 0, first))
    finger.touch(viewport, ("move", 0, first + 30))  # which drags the point, until the second finger comes
    finger.touch(viewport, ("move", 0, first), ("press", 1, second))
    for ends in ((first + (-10, 10), second + (20, -10)), (first + (-10, 30), second + (50, -10))):
        finger.touch(viewport, ("move", 0, ends[0]), ("move", 1, ends[1]))
    finger.touch(viewport, ("release", 0, ends[0]), ("release", 1, ends[1]))
    d.settle()
    assert main_plot(d).px(held) == pytest.approx(np.array(ends), abs=1)
    assert d.parameters == before


def slide(driver, xy, pixels, angle, phase=Phase.ScrollUpdate, modifiers=PLAIN):
    at, viewport = QPointF(*xy), driver.view.viewport()
    event = QWheelEvent(
        at, viewport.mapToGlobal(at), QPoint(*pixels), QPoint(*angle), NO_BUTTON, modifiers, phase, False
    )
    QApplication.sendEvent(viewport, event)


@pytest.mark.parametrize(
    ("system", "pixels", "angle", "phase"),
    [
        ("darwin", (3, -6), (6, -12), Phase.ScrollUpdate),
        ("linux", (3, -6), (6, -12), Phase.NoScrollPhase),
        ("win32", (0, 0), (6, -12), Phase.NoScrollPhase),
    ],
)
def test_two_fingers_on_a_trackpad_pan_and_do_not_zoom(drive, monkeypatch, system, pixels, angle, phase):
    d = drive("nnd4db")
    before = main_plot(d).px([[0, 0], [1, 1]])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        for _ in range(10):
            slide(d, middle(main_plot(d)), pixels, angle, phase)
    d.settle()
    assert main_plot(d).px([[0, 0], [1, 1]]) == pytest.approx(before + (30, -60), abs=1)


def test_a_pinch_on_a_trackpad_zooms_about_the_pointer(drive):
    d = drive("nnd4db")
    at, viewport = QPointF(*main_plot(d).px([1, 1])[0]), d.view.viewport()
    before = main_plot(d).px([[1, 1], [0, 0]])
    for kind, value in [(Gesture.BeginNativeGesture, 0), *[(Gesture.ZoomNativeGesture, 0.1)] * 3]:
        device = QPointingDevice.primaryPointingDevice()
        event = QNativeGestureEvent(kind, device, 2, at, at, viewport.mapToGlobal(at), value, QPointF())
        QApplication.sendEvent(viewport, event)
    d.settle()
    assert main_plot(d).px([[1, 1], [0, 0]]) == pytest.approx(before[0] + (before - before[0]) * 1.1**3, abs=1)


def test_a_slide_with_ctrl_zooms(drive):
    d = drive("nnd4db")
    width = np.ptp(main_plot(d).view[:2])
    slide(d, middle(main_plot(d)), (0, 250), (0, 500), modifiers=Qt.KeyboardModifier.ControlModifier)
    d.settle()
    assert np.ptp(main_plot(d).view[:2]) == pytest.approx(width / 2)


def test_a_table_in_the_picture_scrolls_by_hand(drive, hand):
    d = drive("nnd9sdq", steps=100)
    d.show_all()
    table = next(panel for panel in d.view.stage.shown if isinstance(panel, Listing))
    before = d.texts(table.name)
    stroke(hand, d.view.viewport(), middle(table), by=(0, 80))
    d.settle()
    assert d.texts(table.name) != before
    assert d.results == drive("nnd9sdq", steps=100).results


def test_the_gallery_scrolls_by_hand_and_a_tap_opens_a_demo(drive, hand, qtbot):
    d = drive()
    gallery = d.window.frame.content
    stroke(hand, gallery.viewport(), (150, 500), by=(3, -300), before_lifting=scrolls_past(qtbot, gallery, 200))
    assert not d.page
    stroke(hand, gallery.viewport(), (150, 500))  # which only stops it, if it still glides
    if not d.page:
        gallery.scrollToTop()
        first = next(row for row, tile in enumerate(gallery.tiles) if tile.demo)
        stroke(hand, gallery.viewport(), gallery.visualItemRect(gallery.item(first)).center().toTuple(), by=(4, 4))
    assert d.page


def test_the_list_of_contents_scrolls_by_hand(drive, hand, qtbot):
    d = drive()
    tree = d.window.sidebar.contents.tree
    tree.expandAll()
    d.settle()
    stroke(hand, tree.viewport(), (60, 400), by=(0, -300), before_lifting=scrolls_past(qtbot, tree, 0))
    assert not d.page


def test_a_stroke_over_a_slider_scrolls_the_panel_or_moves_the_slider_by_its_direction(drive, hand, qtbot):
    d = drive("playground", size=(1024, 500))
    d.page.side.controls.unfold()
    d.settle()
    area = next(one for one in d.page.findChildren(QScrollArea) if one.findChild(QSlider))
    slider = next(one for one in area.findChildren(QSlider) if one.isVisible() and one.isEnabled())
    area.ensureWidgetVisible(slider)
    before, top = d.parameters, area.verticalScrollBar().value()
    stroke(hand, slider, (slider.x_at(0.4), 8), by=(slider.x_at(0.9) - slider.x_at(0.4), 3))
    d.settle()
    moved = d.parameters
    assert moved != before and area.verticalScrollBar().value() == top
    stroke(hand, slider, (slider.x_at(0.2), 8), by=(2, -80), before_lifting=scrolls_past(qtbot, area, top))
    assert d.parameters == moved


def test_a_long_press_on_a_button_shows_its_tip_and_a_tap_clicks_it(drive, hand, long_press):
    d = drive("nnd4db")
    add = next(one for one in d.page.findChildren(QToolButton) if one.toolTip() == "Add to lesson")
    tips = []
    stroke(hand, add, (9, 9), wait=lambda: (long_press(), tips.append(QToolTip.text())))
    assert tips == [add.toolTip()] and not d.window.documents.lesson.slides
    stroke(hand, add, (9, 9))
    assert len(d.window.documents.lesson.slides) == 1
