import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QSlider, QToolButton

from driver import LEFT
from nndgui.kit.typeset import measure
from nndgui.picture import Stage
from nndgui.picture.marks import Text
from strategies import random_event


@pytest.fixture(params=["de_DE", "sv_SE", "en_US"])
def locale(request):
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(QLocale.system())


def test_a_field_reads_the_same_in_any_locale(drive, locale):
    d = drive("nnd9sdq")
    field = d.control("c").findChild(QLineEdit)
    for text, value in (("0.02", 0.02), ("0,03", 0.03), ("4e-2", 0.04), ("−1234,5", -1234.5), ("1/8", 0.125)):
        d.type("c", text)
        assert d.parameters["c"] == value
        d.type("c", field.text() + " ")
        assert d.parameters["c"] == value


@pytest.mark.parametrize(
    ("text", "cause"), [("abc", "not a number"), ("", "a number"), ("1e308", "at most"), ("1,000", "1000")]
)
@pytest.mark.parametrize("name", ["learning_rate", "hessian"])
def test_nonsense_gets_a_message_and_the_last_good_value_stays(drive, name, text, cause):
    d = drive("nnd9sdq")
    before = d.parameters
    d.type(name, text)
    message = d.control(name).findChild(QLabel, "message")
    assert message.isVisible() and cause in message.text()
    assert d.parameters == before
    d.type(name, "0.01")
    assert not message.isVisible()


def test_leaving_a_field_untouched_does_not_round_its_value(drive):
    d = drive("nnd4db", b=1 / 3)
    d.control("b").findChild(QLineEdit).setFocus()
    d.key(Qt.Key.Key_Return)
    assert d.parameters["b"] == 1 / 3


def test_a_slider_hits_round_values_and_widens_for_a_typed_one(drive):
    d = drive("nnd9sdq")
    slider = d.control("learning_rate").findChild(QSlider)
    assert {0.039, 0.04, 0.041} <= {slider.number_at(k) for k in range(slider.maximum() + 1)}
    d.slide("learning_rate", 0.5)
    assert d.parameters["learning_rate"] == pytest.approx(0.03, abs=5e-4)
    d.type("learning_rate", "0.5")
    assert slider.number_at(slider.value()) == d.parameters["learning_rate"] == 0.5


def test_a_thick_path_to_infinity_is_a_line_and_no_flood(drive):
    d = drive("nnd9sdq", learning_rate=1e6, x0=[0.5, 0.5])
    assert "diverged at step 1" in d.texts("")
    d.wheel(("contours", (0.5, 0.5)), 40)
    area = d.panel("contours").area
    image = d.pixels().copy(*area)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
    assert 0.001 < np.mean(pixels[:, 2] - pixels[:, 0] > 80) < 0.02


@pytest.mark.parametrize("demo", ["nnd4db", "nnd9sdq", "nnd11bc", "nnd15is", "nnd8qf"])
def test_repainting_only_what_changed_leaves_no_stale_pixels(drive, demo):
    d, rng = drive(demo), np.random.default_rng(1)

    def pixels(pixmap):
        image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32)
        return np.frombuffer(image.constBits(), np.uint8).astype(int)

    for _ in range(25):
        random_event(d, rng)
        d.page.player.pause()
        d.view.setFocus()
        d.settle()
        viewport = d.view.viewport()
        corner = viewport.mapTo(d.window, viewport.rect().topLeft())
        on_screen = d.window.screen().grabWindow(d.window.winId(), *corner.toTuple(), *viewport.size().toTuple())
        stale = np.abs(pixels(on_screen) - pixels(viewport.grab())) > 40
        assert stale.sum() < 200  # painting inside a cut shifts a few edge pixels


def test_a_group_with_nothing_to_show_has_no_heading(drive):
    d = drive("nnd12sd1")

    def headings():
        return {one.text() for one in d.page.side.controls.findChildren(QToolButton) if one.isVisible()}

    assert "More: the network" in headings() and "More: the quadratic" not in headings()
    d.set(surface="quadratic")
    assert "More: the quadratic" in headings() and "More: the network" not in headings()


@pytest.mark.parametrize(("demo", "group"), [("nnd7sh", "More"), ("fit", "More: training")])
def test_a_group_that_is_unfolded_comes_into_view(drive, demo, group):
    d = drive(demo, size=(1024, 768))
    panel = d.page.side.controls
    before = set(panel.controls)
    QTest.mouseClick(next(one for one in panel.findChildren(QToolButton) if one.text() == group), LEFT)
    d.settle()
    first = next(one for one in panel.controls if one not in before and one.isVisible())
    assert first.visibleRegion().boundingRect() == first.rect()


def test_text_that_is_cut_to_a_width_stays_within_it(qapp):
    stage = Stage(measure)
    assert stage.size_of(stage.fitted(Text(0, 0, "W" * 12 + "i" * 30, 13), 70))[0] <= 70
