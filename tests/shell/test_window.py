import gc

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QGraphicsView, QSlider, QTextBrowser, QWidget

from driver import LEFT, NO_BUTTON, PLAIN
from nndgui.kit.theme import theme
from nndgui.model.changes import END
from nndgui.model.registry import cards

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def step(d):
    return d.page.session.moment().k


def test_a_demo_is_picked_from_the_gallery(drive):
    d = drive()
    home = d.window.focusWidget()
    item = next(home.item(k) for k in range(home.count()) if home.item(k).text() == "Decision boundaries")
    home.scrollToItem(item)
    QTest.mouseClick(home.viewport(), LEFT, PLAIN, home.visualItemRect(item).center())
    assert d.results["errors"] == 2


@pytest.mark.parametrize(
    ("query", "demo"),
    [("decision bound", "nnd4db"), ("NND13UH", "nnd15uh"), ("nnd12sd", "nnd12sd1"), ("nnd9sd", "nnd9sd")],
)
def test_search_by_title_or_any_code(drive, query, demo):
    d = drive("nnd2n1", size=(1024, 768))
    d.key(Key.Key_F, CTRL)
    QTest.keyClicks(d.window.focusWidget(), query)
    assert d.window.sidebar.contents.items["nnd2n2"].isHidden()
    d.key(Key.Key_Return)
    assert d.page.session.demo.card.id == demo


def test_every_printed_code_is_unique():
    codes = [code for card in cards().values() for code in (card.id, *card.also)]
    assert len(codes) == len(set(codes))


def test_play_pause_rewind_and_step_by_keys(drive, qtbot):
    d = drive("nnd11fa", steps=0)
    first = d.results["mse"]
    d.key(Key.Key_Space)
    qtbot.waitUntil(lambda: step(d) >= 2)
    d.key(Key.Key_Space)
    assert not d.page.player.playing and d.results["mse"] < first
    d.key(Key.Key_Home)
    assert d.results["mse"] == first
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Left):
        d.key(key)
    assert d.results["iterations"] == d.page.timeline.slider.value() == 1
    d.key(Key.Key_End)
    assert d.results["status"] == "converged"
    QTest.mouseClick(d.page.timeline.play, LEFT)
    assert d.page.player.playing and step(d) <= 1


def test_an_edit_keeps_the_position_and_the_end_stays_the_end(drive):
    d = drive("nnd9sdq", steps=END)
    d.set(learning_rate=0.01)
    assert d.results["status"] == "converged" and step(d) > 400
    d.seek(7)
    d.set(learning_rate=0.02)
    assert step(d) == 7


def test_read_outs_follow_playback(drive):
    d = drive("nnd9sdq", steps=0)
    d.page.player.play()
    d.page.player.advance(1.0)
    d.settle()
    assert step(d) > 0 and f"step {step(d)}," in d.texts("")
    assert f"step {step(d)} /" in d.page.timeline.count.text()


def test_leaving_pauses_and_coming_back_finds_it_as_it_was(drive):
    d = drive("nnd9sdq", steps=5, learning_rate=0.02)
    d.set(c=1)
    d.page.player.play()
    for other in ("nnd4db", "nnd2n1", "nnd2n2", "nnd8qf", "nnd9sdq"):
        d.window.open_demo(other)
    d.settle()
    assert not d.page.player.playing and step(d) in (5, 6) and d.parameters["c"] == 1
    d.key(Key.Key_Z, CTRL)
    assert (d.parameters["c"], d.parameters["learning_rate"]) == (0, 0.02)


def test_presets_reset_undo_and_redo(drive):
    d = drive("nnd4db")
    d.page.side.presets.setFocus()
    d.key(Key.Key_Down)
    assert d.parameters["b"] == -3
    d.key(Key.Key_R, CTRL)
    assert d.parameters["b"] == -1 and not d.page.session.ticks.earned
    d.key(Key.Key_Z, CTRL)
    assert d.parameters["b"] == -3
    d.key(Key.Key_Y, CTRL)
    assert d.parameters["b"] == -1


def test_theme_and_scale_change_while_it_plays(drive):
    d = drive("nnd9sdq", steps=0)
    d.page.player.play()
    scale = d.view.stage.scale
    d.key(Key.Key_D, CTRL)
    d.key(Key.Key_Equal, CTRL)
    assert d.page.player.playing and theme().zoom == 1.1 and d.view.stage.scale > scale
    image = d.window.grab().toImage()
    assert np.median(np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3]) < 60


def test_a_demo_that_raises_shows_the_error_and_the_rest_carries_on(drive, monkeypatch):
    d = drive("nnd4db")
    kind = type(d.page.session.demo)
    draw = kind.draw
    monkeypatch.setattr(kind, "draw", lambda self, stage, at: 1 / (self.b - 2) and draw(self, stage, at))
    d.page.player.edit({"b": 2})
    assert d.page.fault.isVisible() and "ZeroDivisionError" in d.page.fault.message.text()
    d.window.open_demo("nnd2n1")
    assert d.results["n"] == 1
    d.window.open_demo("nnd4db")
    d.page.player.refresh()
    QTest.qWait(1)
    d.button("Reset")
    assert d.view.isVisible() and d.parameters["b"] == -1


def test_scripts_reach_a_plot_as_a_view_box(drive):
    from pyqtgraph import ViewBox

    d = drive("nnd4db")
    view = d.window.findChild(QGraphicsView)
    (box,) = [item for item in view.scene().items() if isinstance(item, ViewBox)]
    for point in ((-2, 1), (1, -2)):
        at = view.mapFromScene(box.mapViewToScene(QPointF(*point)))
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, at)
        assert d.parameters["points"][-1] == list(point)
        box.setRange(xRange=(0, 2), yRange=(-3, -1))
    assert d.panel("plane").left > -1


def test_pins_are_labelled_ghosts_and_at_most_five(drive):
    d = drive("nnd9sdq")
    for rate in (0.01, 0.015, 0.02, 0.025, 0.03, 0.039):
        d.set(learning_rate=rate)
        QTest.mouseClick(d.page.pin, LEFT)
    assert "α = 0.015" in d.texts("contours") and "α = 0.01 " not in d.texts("contours")
    assert len(d.page.session.display["pins"]) == 5
    QTest.mouseClick(d.page.unpin, LEFT)
    assert "α =" not in d.texts("contours")


def test_a_double_click_on_a_title_enlarges_its_plot(drive):
    d = drive("nnd2n1")
    for shown in (1, 3):
        cell = d.panel("response").cell
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease, QEvent.Type.MouseButtonDblClick):
            d.mouse(kind, (cell.x + 40, cell.y + 14), LEFT, NO_BUTTON if "Release" in kind.name else LEFT)
        assert len(d.view.stage.shown) == shown


def test_tab_reaches_every_handle_and_control(drive):
    d = drive("nnd4db")
    handles, widgets = set(), set()
    for _ in range(100):
        QTest.keyClick(d.window.focusWidget(), Key.Key_Tab)
        handles.add(d.view.accessibleDescription().split(",")[0])
        widgets.add(d.window.focusWidget())
    assert {"handle 1", "handle 2", "weight vector", "boundary", "point 4", "add a point"} <= handles
    assert {b for b in d.page.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()} <= widgets


def test_the_list_of_keys(drive):
    d = drive("nnd4db")
    d.key(Key.Key_F1)
    text = d.window.findChild(QDialog).findChild(QTextBrowser).toPlainText()
    assert "F5" in text and "Blank the screen" in text


def test_undo_keeps_pins_and_takes_back_a_reset_that_cleared_them(drive):
    d = drive("nnd9sdq")
    d.set(learning_rate=0.02)
    for key in (Key.Key_P, Key.Key_Z, Key.Key_R, Key.Key_Z):
        d.key(key, CTRL)
        assert ("α = 0.02" in d.texts("contours")) == (key != Key.Key_R)


def test_a_screen_reader_gets_values_and_the_verdict(drive):
    d = drive("nnd9sdq", steps=END)
    assert d.control("learning_rate").findChild(QSlider).accessibleDescription() == "0.035"
    assert d.view.accessibleName().endswith("It converged in 127 steps.")


def test_a_fault_in_a_mouse_handler_does_not_end_the_application(drive, monkeypatch):
    d = drive("nnd4db")
    monkeypatch.setattr(d.view.gestures, "up", lambda x, y: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        d.click("point")
    assert d.page.fault.isVisible()


def test_going_from_demo_to_demo_leaves_no_widgets_behind(drive):
    d = drive("nnd2n1")

    def after_a_tour():
        for demo in ("nnd4db", "nnd2n1"):
            d.window.open_demo(demo)
            d.settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return sum(isinstance(one, QWidget) for one in gc.get_objects())

    assert after_a_tour() >= after_a_tour()


def test_the_next_page_is_painted_before_the_last_is_deleted(drive, qtbot):
    d = drive("nnd4db")
    with qtbot.waitSignal(d.page.destroyed):
        d.window.open_demo("nnd2n1")
        assert d.page.isVisible()  # or the window would be painted empty first
    assert d.view.paint_seconds


def test_the_next_page_is_painted_once(drive, qtbot):
    d, paints = drive("nnd4db"), []
    with qtbot.waitSignal(d.page.destroyed):
        d.window.open_demo("nnd2n1")
        d.view.painted.connect(lambda: paints.append(True))
    d.settle()
    assert len(paints) == 1


def test_ask_is_off_again_after_a_click_that_a_fault_has_refused(drive, monkeypatch):
    d = drive("nnd9sdq")
    with monkeypatch.context() as broken:
        broken.setattr(d.page.session, "moment", lambda: 1 / 0)
        d.page.player.redraw()
        QTest.mouseClick(d.page.ask, LEFT)
    d.page.reset()
    assert not d.page.session.moment().asking and not d.page.ask.isChecked()


def test_a_notices_cross_is_light_after_a_change_to_the_dark_theme(drive):
    d = drive("nnd4db")
    theme().apply("dark")
    d.window.notice.say("A message")
    d.settle()
    picture = d.window.notice.findChild(QAbstractButton).grab().toImage()
    assert picture.pixelColor(picture.width() // 2, picture.height() // 2).lightness() > 128


def test_a_closed_window_frees_its_pixels_and_can_be_shown_again(drive, qtbot):
    d = drive("nnd4db")
    d.window.close()
    qtbot.waitUntil(lambda: d.window.backingStore() is None)
    assert d.results["errors"] == 2
    d.window.show()
    d.settle()
    assert d.view.paint_seconds and d.view.layers
