"""The plots on screen are pyqtgraph items, and scripts can add their own."""

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from nndgui.kit.stage import painting
from nndgui.kit.stage.repainting import CachedLayer
from nndgui.kit.theme import theme
from nndgui.model.changes import ENLARGED
from nndgui.picture.marks import Rect, Rounded, Text
from nndgui.shell.export.rendering import paint

MAGENTA = (255, 0, 255)
VISIBLY = 8
"""Of 255."""


def rgb(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 2::-1].astype(int)


def on_screen(driver):
    """What repainting has left in the window. Grabbing a widget would paint all of it anew, and hide stale pixels."""
    for _ in range(2):  # the scene asks for a repaint one turn after a change
        QApplication.processEvents()
    viewport, window = driver.view.viewport(), driver.window
    corner = viewport.mapTo(window, viewport.rect().topLeft())
    return rgb(window.screen().grabWindow(window.winId(), corner.x(), corner.y(), *viewport.size().toTuple()).toImage())


def exported(driver, like):
    """The export's painter, on the marks that are on screen."""
    image = QImage(like.shape[1], like.shape[0], QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(driver.view.devicePixelRatioF())
    size = driver.view.viewport().size().toTuple()
    with QPainter(image) as painter:
        paint(painter, driver.page.session.moment(), *size, theme().dark, False, driver.view.stage)
    return rgb(image)


def differing(a, b):
    return int((np.abs(a - b).max(axis=2) > VISIBLY).sum())


def items(box, kind):
    return [item for item in box.allChildItems() if isinstance(item, kind)]


def plot_with(driver, kind):
    return next(box for box in driver.window.plots.values() if items(box, kind))


def magenta(driver):
    """The stage's (x, y) of each magenta pixel."""
    rows, columns = np.nonzero((on_screen(driver) == MAGENTA).all(axis=2))
    return (np.column_stack([columns, rows]) + 0.5) / driver.view.devicePixelRatioF()


def dot(x, y):
    return pg.ScatterPlotItem([x], [y], size=12, pen=None, brush=MAGENTA)


def assert_dot_at(driver, name, point):
    assert len(found := magenta(driver)) > 50
    assert found.mean(axis=0) == pytest.approx(driver.panel(name).px(point)[0], abs=1)


KINDS = [
    ("nnd9sdq", pg.PlotCurveItem),
    ("nnd4db", pg.ScatterPlotItem),
    ("playground", pg.ImageItem),
    ("nnd4db", pg.AxisItem),
]


@pytest.mark.parametrize(("demo", "kind"), KINDS)
def test_the_pixels_go_with_their_items(drive, demo, kind):
    d = drive(demo)
    d.view.rest()
    box, before = plot_with(d, kind), on_screen(d)
    chosen = items(box, kind)
    for item in chosen:
        item.hide()
    hidden = on_screen(d)
    assert differing(before, hidden) > 100
    d.view.rest()
    assert not differing(on_screen(d), hidden)
    for item in chosen:
        item.show()
    assert not differing(on_screen(d), before)
    for item in chosen:
        box.removeItem(item)
    assert not differing(on_screen(d), hidden)


def test_a_curve_is_painted_from_its_data_and_pen(drive):
    d = drive("nnd9sdq")
    curve = items(d.window.plots["contours"], pg.PlotCurveItem)[-1]
    curve.setData([0.1, 0.3], [-0.4, -0.4], pen=pg.mkPen(MAGENTA, width=4))
    ends = d.panel("contours").px([(0.1, -0.4), (0.3, -0.4)])
    assert magenta(d).min(axis=0) == pytest.approx(ends[0], abs=3)
    assert magenta(d).max(axis=0) == pytest.approx(ends[1], abs=3)


def test_curves_hold_the_numbers_of_the_run(drive):
    d = drive("nnd9sdq", steps=3, x0=[0.5, 0.5], learning_rate=0.01)
    steps = np.arange(4)[:, None]
    path = 0.5 * (1 - 0.01 * np.array([2, 50])) ** steps
    curves = [np.column_stack(c.getData()) for c in items(d.window.plots["contours"], pg.PlotCurveItem)]
    assert any(xy.shape == path.shape and np.allclose(xy, path, rtol=1e-14, atol=0) for xy in curves)

    name, box = "distance", d.window.plots["distance"]
    logarithms = np.log10(path[:, 0])
    curves = [curve.getData()[1] for curve in items(box, pg.PlotCurveItem)]
    assert any(y.shape == logarithms.shape and np.allclose(y, logarithms) for y in curves)
    (left,) = [axis for axis in items(box, pg.AxisItem) if axis.orientation == "left"]
    assert left.logMode and left.range == pytest.approx(d.panel(name).view[2:])


def test_markers_hold_the_points(drive):
    d = drive("nnd4db")
    d.drag(("plane", d.parameters["points"][0]), (-1.5, -2))
    held = {
        xy for item in items(d.window.plots["plane"], pg.ScatterPlotItem) for xy in zip(*item.getData(), strict=True)
    }
    assert held >= {tuple(point) for point in d.parameters["points"]} >= {(-1.5, -2)}


@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize("demo", ["nnd4db", "nnd9sdq", "nnd11fa", "nnd14fir", "playground", "dl8cv"])
def test_a_repainted_picture_is_the_exported_one(drive, demo, mode):
    """An export paints every mark in order and keeps nothing, so this checks the stacking and finds stale pixels."""
    theme().apply(mode)
    d = drive(demo)

    def check():
        d.settle()
        d.view.rest()
        screen = on_screen(d)
        d.view.stage.at_rest = True
        assert differing(screen, exported(d, screen)) <= 4

    check()
    for k in (0, 1, 2, 7, 3) if d.page.session.demo.has_steps() else ():
        d.seek(k)
        check()
    for grip in [grip for grip in d.view.stage.grips if grip.move and grip.kind == "point" and len(grip.px)][:2]:
        d.drag(grip.name, by=np.array([23, -17]))
        check()
    for name in list(d.window.plots)[:1]:
        area = d.panel(name).area
        d.wheel((name, d.panel(name).locate(area.x + 30, area.y + 30)), 3)
        check()
    d.window.resize(1100, 700)
    check()


def test_linked_plots_hold_still_during_a_drag_and_rescale_after_it(drive):
    d = drive("least-squares", points=[[0, 30], [1, 1], [2, 3]])
    dragged = d.grip("point of the best fit").panel
    (other,) = [panel for panel in d.view.stage.shown if panel.link == dragged.link and panel is not dragged]
    d.drag("point of the best fit", (0, 2), release=False)
    assert d.panel(other.name).view == other.view
    d.release(dragged.px((0, 2))[0])
    assert d.panel(other.name).view[3] < other.view[3] / 2


def test_what_stands_still_is_not_painted_again(drive, monkeypatch):
    d = drive("nnd9sdq", steps=1)
    painted, paint_curve = [], pg.PlotCurveItem.paint
    monkeypatch.setattr(pg.PlotCurveItem, "paint", lambda *given: painted.append(given[0]) or paint_curve(*given))
    for k in range(2, 7):
        painted.clear()
        d.seek(k)
    contour_lines, *_, path = items(d.window.plots["contours"], pg.PlotCurveItem)
    assert path in painted and contour_lines not in painted


def test_a_run_that_flies_off_is_drawn_as_it_is_exported(drive):
    d = drive("nnd9sdq", steps=10_000, learning_rate=1)
    d.view.rest()
    assert max(np.nanmax(np.abs(c.getData())) for c in items(d.window.plots["contours"], pg.PlotCurveItem)) > 1e5
    screen = on_screen(d)
    assert differing(screen, exported(d, screen)) <= 4


@pytest.mark.parametrize(
    "view",
    [(-1e14, 1e14, -1e280, 1e280), (-1e-150, 1e-150, -1e-190, 1e-190), (1, 1 + 1e-8, 1, 1 + 1e-8), (2, -2, 2, -2)],
)
@pytest.mark.parametrize(("demo", "kind"), [("nnd11fa", pg.PlotCurveItem), ("playground", pg.ImageItem)])
def test_extreme_ranges_are_drawn_as_they_are_exported(drive, demo, kind, view):
    d = drive(demo)
    d.set(**d.panel(plot_with(d, kind).objectName()).zoom_to(view))
    d.view.rest()
    screen = on_screen(d)
    d.view.stage.at_rest = True
    assert differing(screen, exported(d, screen)) <= 4


def test_an_added_item_stays_at_its_coordinates(drive):
    d = drive("nnd4db")
    box, point = d.window.plots["plane"], tuple(d.parameters["w"])  # on a handle, which it must cover
    box.addItem(dot(*point))
    assert_dot_at(d, "plane", point)
    for change in (
        lambda: d.set(b=-2),
        lambda: d.window.resize(1050, 720),
        lambda: d.wheel(("plane", (1, 1)), 2),
        lambda: box.setRange(xRange=(-1, 4), yRange=(-1, 4)),
        lambda: theme().apply("dark"),
    ):
        change()
        d.settle()
        assert d.window.plots["plane"] is box
        assert_dot_at(d, "plane", point)


def test_an_added_item_is_cut_to_its_plot_and_repaints_itself(drive):
    d = drive("nnd4db")
    d.view.rest()
    box, bare, area = d.window.plots["plane"], on_screen(d), d.panel("plane").area
    curve = pg.PlotDataItem([-99, 99], [1, 1], pen=pg.mkPen(MAGENTA, width=3))
    box.addItem(curve)
    assert (magenta(d)[:, 0].min(), magenta(d)[:, 0].max()) == pytest.approx((area.x, area.right), abs=0.51)
    curve.setData([0, 0], [-99, 99])
    assert (magenta(d)[:, 1].min(), magenta(d)[:, 1].max()) == pytest.approx((area.y, area.bottom), abs=0.51)
    assert np.ptp(magenta(d)[:, 0]) < 4
    box.addItem(pg.TextItem("mine", MAGENTA))
    box.addItem(pg.InfiniteLine(1, pen=MAGENTA))
    on_screen(d)
    box.clear()
    assert not differing(on_screen(d), bare)


def test_an_added_item_stays_with_its_demo(drive):
    d = drive("nnd4db")
    d.window.plots["plane"].addItem(dot(-1, 1))
    d.window.open_demo("nnd4pr")
    d.settle()
    assert "plane" in d.window.plots and not len(magenta(d))
    d.window.go_home()
    assert d.window.plots == {}
    d.window.open_demo("nnd4db")
    d.settle()
    assert_dot_at(d, "plane", (-1, 1))


@pytest.mark.parametrize("touch", ["addItem", "setLimits", "hide an item"])
def test_a_box_that_was_found_in_the_scene_and_changed_goes_to_no_other_demo(drive, touch):
    d = drive("nnd4db")
    (box,) = [item for item in d.view.scene().items() if isinstance(item, pg.ViewBox)]
    if touch == "addItem":
        box.addItem(dot(-1, 1))
    elif touch == "setLimits":
        box.setLimits(xMin=0)
    else:
        items(box, pg.AxisItem)[0].hide()
    d.window.open_demo("nnd9sdq")
    d.settle()
    assert box not in d.window.plots.values()


def test_an_untouched_box_serves_the_next_demo_and_shows_nothing_of_the_last(drive):
    d = drive("nnd9sdq")
    before = set(d.view.boxes.values())
    theme().apply("dark")
    d.window.open_demo("nnd14fir")
    d.settle()
    d.view.rest()
    screen = on_screen(d)
    assert before & set(d.view.boxes.values())
    d.view.stage.at_rest = True
    assert differing(screen, exported(d, screen)) <= 4


def test_markers_are_painted_from_their_data(drive):
    d = drive("nnd4db")
    d.view.rest()
    markers, before = items(d.window.plots["plane"], pg.ScatterPlotItem), on_screen(d)
    markers = max(markers, key=lambda item: len(item.getData()[0]))
    x, y = markers.getData()
    assert [spot.pos().x() for spot in markers.points()] == list(x)
    markers.setData(x - 0.5, y)
    assert differing(on_screen(d), before) > 50
    markers.setData(x, y)
    assert not differing(on_screen(d), before)


def test_only_plots_on_screen_have_a_box(drive):
    d = drive("nnd9sdq")
    first, second, *_ = d.window.plots
    d.window.plots[second].addItem(dot(*d.window.plots[second].viewRect().center().toTuple()))
    d.set(**{ENLARGED: first})
    assert [item for item in d.view.scene().items() if isinstance(item, pg.ViewBox)] == [d.window.plots[first]]
    assert list(d.window.plots) == [first] and not len(magenta(d))
    d.set(**{ENLARGED: None})
    assert len(magenta(d))


def test_a_box_maps_coordinates_as_the_picture_does(drive):
    d = drive("nnd9sdq")
    box = d.window.plots["contours"]
    for _ in range(2):  # the second time, the picture answers with the range that it already has
        box.setRange(xRange=(0, 0.1), yRange=(0, 1))
        at = d.view.mapFromScene(box.mapViewToScene(QPointF(0.05, 0.25)))
        assert at.toTuple() == pytest.approx(d.panel("contours").px((0.05, 0.25))[0], abs=0.51)


def test_the_scene_renders_as_the_screen_shows_it(drive):
    d = drive("nnd9sdq")
    d.view.rest()
    ratio, screen = d.view.devicePixelRatioF(), on_screen(d)
    image = QImage(screen.shape[1], screen.shape[0], QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(theme().color("window"))
    with QPainter(image) as painter:
        d.view.scene().render(painter, QRectF(d.view.viewport().rect()))
    assert differing(rgb(image), screen) <= 4


def test_a_changed_weight_repaints_its_own_number_and_not_a_distant_one(drive, monkeypatch):
    d = drive("nnd11nf")
    d.slide("w1", 0.3)
    painted = []
    monkeypatch.setattr(painting, "paint_text", lambda _painter, mark, _dark: painted.append(mark.text))
    d.set(w1=[[7], d.parameters["w1"][1]])
    assert "$w¹₁,₁ = 7$" in painted
    assert "$w²₁,₂ = 1$" in d.texts("network") and "$w²₁,₂ = 1$" not in painted


def test_an_item_that_a_script_fades_is_painted_so(drive):
    d = drive("nnd9sdq")
    d.view.rest()
    opaque, pictures = on_screen(d), []
    for opacity in (0.5, 0):
        for curve in items(d.window.plots["contours"], pg.PlotCurveItem):
            curve.setOpacity(opacity)
        pictures.append(on_screen(d))
    faded, gone = pictures
    assert differing(faded, opaque) > 1000
    assert differing(faded, gone) > 1000


def test_a_mark_may_give_way_to_one_of_another_kind(qapp):
    cell = Rect(0, 0, 200, 100)
    layer, chip = CachedLayer(cell), Rounded(Rect(150, 60, 20, 20), 2, "ink")
    layer.replace([chip])
    changed = layer.replace([Text(np.float64(10), 10, "1", 12)])
    assert changed.contains(QPoint(160, 70)) and changed.contains(QPoint(12, 15))
    assert not changed.contains(QPoint(90, 40))
