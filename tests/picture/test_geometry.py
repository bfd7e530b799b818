import numpy as np
import pytest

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
