import numpy as np
import pytest

from nndgui.picture import Stage
from nndgui.picture.axes import span, ticks
from nndgui.picture.clipping import clip_polygon, clip_segments
from nndgui.picture.colors import INKS, rgb
from nndgui.picture.marks import Rect

BOX = Rect(0, 0, 100, 50)


def test_segments_are_cut_exactly_even_from_very_far():
    a = np.array([[50, 25], [-10, 10], [1e15, 1e15], [200, 0], [np.nan, 0], [10, 60]], dtype=float)
    b = np.array([[50, 1e15], [110, 10], [10, 10], [300, 40], [5, 5], [90, 60]], dtype=float)
    cut = np.hstack(clip_segments(a, b, BOX))
    assert cut == pytest.approx(np.array([[50, 25, 50, 50], [0, 10, 100, 10], [50, 50, 10, 10]]))
    singly = [np.hstack(clip_segments(a[[k]], b[[k]], BOX)) for k in range(len(a))]
    assert np.vstack(singly) == pytest.approx(cut)


def test_a_polygon_around_the_box_becomes_the_box():
    cut = clip_polygon(np.array([[-1e6, -1e6], [1e6, -1e6], [0, 1e6]]), BOX)
    assert sorted(map(tuple, cut.round(3) + 0.0)) == [(0, 0), (0, 50), (100, 0), (100, 50)]


@pytest.mark.parametrize("values", [[], [np.nan], [3, 3], [0], [1e300, -np.inf, 2], [-7.3, 12.1], [1e-9, 2e-9]])
def test_a_range_is_always_drawable(values):
    lo, hi = span(values)
    assert lo < hi and len(ticks(lo, hi, 2, False, False)) >= 2
    assert all(lo <= value <= hi for value in values if abs(value) < 1e290)


def luminance(color, dark):
    channels = np.array(rgb(color, dark)) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ (
        0.2126,
        0.7152,
        0.0722,
    )


@pytest.mark.parametrize("dark", [False, True])
def test_every_colour_of_text_has_a_contrast_of_4_5(dark):
    for ink in INKS:
        for ground in ("paper", "window", "field"):
            low, high = sorted((luminance(ink, dark), luminance(ground, dark)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (ink, ground)


def test_a_surface_is_parted_exactly_at_the_plane_that_cuts_it():
    stage = Stage()
    stage._room = Rect(0, 0, 400, 400)
    box = stage.space("box", "", ("", -1, 1), ("", -1, 1), ("", -3, 3))
    box.surface(lambda p: p[..., 0] + 0.5 * p[..., 1], cells=7, cut=0.2)
    behind, *plane, before = box.marks
    origin, *axes = box.px([(0, 0, 0), (1, 0, 1), (0, 1, 0.5)])
    for part, side, area in ((behind, -1, 2.4), (before, 1, 1.6)):
        x, y = ((np.frombuffer(part.xy).reshape(-1, 4, 2) - origin) @ np.linalg.inv(axes - origin)).T
        assert (side * (x + 0.5 * y - 0.2)).min() == pytest.approx(0, abs=1e-9)
        assert np.abs((x * np.roll(y, 1, 0) - y * np.roll(x, 1, 0)).sum(axis=0)).sum() / 2 == pytest.approx(area)
    assert plane
