"""Labels keep off lines and markers at rest, and hold still while the picture moves."""

import numpy as np

from nndgui.picture import Axis, Stage
from nndgui.picture.marks import Rect, Text


def label_among(stage, draw):
    stage.clear()
    stage._room = Rect(0, 0, 400, 400)
    plot = stage.plot("plot", "", ("x", -1, 1), ("y", -1, 1))
    draw(plot)
    plot.label((0, 0), "origin")
    text = next(mark for mark in plot.finish() if isinstance(mark, Text) and mark.text == "origin")
    return plot, Rect(text.x, text.y, *stage.size_of(text))


def test_a_label_leaves_its_side_for_a_line_or_a_marker_only():
    plot, free = label_among(Stage(), lambda plot: plot.line([(0, 0), (-1, -0.4)]))
    x, y = plot.px((0, 0))[0]
    assert free.x > x and free.bottom < y
    line = np.linspace((0, 0), (1, 0.4), 500)
    assert free.mask(plot.px(line)).any()
    assert not label_among(Stage(), lambda plot: plot.line(line[[0, -1]]))[1].mask(plot.px(line)).any()
    marker = plot.locate(free.x + free.w / 2, free.y + free.h / 2)
    assert not label_among(Stage(), lambda plot: plot.dots(marker))[1].mask(plot.px(marker)).any()
    assert label_among(Stage(), lambda plot: plot.line(line, color="faint"))[1] == free


def test_a_label_goes_further_out_rather_than_hide_text():
    def crowd(plot):
        for y in (-0.12, -0.04, 0.04, 0.12):
            plot.text((0, y), "a line of text that is wider than the label")

    stage = Stage()
    plot, place = label_among(stage, crowd)
    texts = [Rect(mark.x, mark.y, *stage.size_of(mark)) for mark in plot.marks]
    assert not any(map(place.overlap, texts))


def test_a_label_stays_put_while_the_picture_moves():
    stage = Stage()
    rested = label_among(stage, lambda plot: plot.line([(0, 0), (1, 0.4)]))[1]
    stage.at_rest = False
    assert label_among(stage, lambda plot: None)[1] == rested
    stage.at_rest = True
    assert label_among(stage, lambda plot: None)[1] != rested


def test_a_window_moves_a_label_off_the_path_once_it_is_at_rest(drive, qtbot):
    d = drive("nnd9sdq")

    def place():
        marks = d.view.layers["contours"].marks
        text = next(mark for mark in marks if isinstance(mark, Text) and mark.plate and "50" in mark.text)
        return text.x, text.y

    d.set(learning_rate=0.041)
    hurried = place()
    qtbot.waitUntil(lambda: place() != hurried)


def test_the_arrow_for_a_path_that_has_left_stands_where_it_left():
    def tip(points):
        plot, _ = label_among(Stage(), lambda plot: plot.pointer_to(points))
        return plot.locate(*np.frombuffer(plot.marks[-1].xy)[:2])

    assert np.allclose(tip([(0, 0), (0.5, 0.8), (1.5, 0.8), (9, -9)]), (1, 0.8), atol=0.03)
    assert np.allclose(tip((9, 0)), (1, 0), atol=0.03)


def test_ticks_that_would_be_long_share_a_power_of_ten():
    def ticks_times_factor(lo, hi):
        stage = Stage()
        stage._room = Rect(0, 0, 400, 150)
        marks = stage.plot("plot", "", Axis(ticks={}), ("", lo, hi)).finish()
        return [mark.text for mark in marks if isinstance(mark, Text)]

    assert ticks_times_factor(-5e-11, 5e-11) == ["−50", "0", "50", "×10⁻¹²"]
    assert ticks_times_factor(0, 2e6) == ["0", "0.5", "1", "1.5", "2", "×10⁶"]
    assert ticks_times_factor(-0.5, 0.5) == ["−0.5", "0", "0.5"]
