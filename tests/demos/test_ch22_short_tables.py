"""By default, `fit` learns a short table that is smooth, and learns nothing from one that is noise."""

import numpy as np
import pytest

import nndgui
from nndgui.model.problems import problems

SHAPES = {
    "parabola": (10, 1, lambda x: x**2),
    "two waves": (18, 1, lambda x: np.sin(2 * np.pi * x)),
    "three waves": (40, 1, lambda x: np.sin(3 * np.pi * x)),
    "saddle": (5, 2, lambda x, y: x * y),
    "bump": (9, 2, lambda x, y: np.exp(-6 * (x**2 + y**2))),
}
"""The points along each axis of a grid, the number of inputs, and the function."""


def table(p, t):
    return [[*"abcde"[: p.shape[1]], "t"], *np.column_stack([p, t]).tolist()]


def unexplained(rows, seed, **values):
    """The training error, as a share of that of guessing the mean."""
    results = nndgui.run("fit", table=rows, seed=seed, **values)
    return results["rmse"][0] / results["guess_rmse"][0]


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_smooth_table_is_fitted(shape, noise):
    points, inputs, function = SHAPES[shape]
    p = np.reshape(np.meshgrid(*[np.linspace(-1, 1, points)] * inputs), (inputs, -1)).T
    for seed in range(6):
        t = function(*p.T) + np.random.default_rng(seed).normal(0, noise, len(p))
        assert unexplained(table(p, t), seed) < 0.2, seed


def test_the_peaks_of_p13_4_are_fitted_where_the_unlimited_estimate_gives_a_plane():
    rows = next(one for one in problems() if one.number == "P13.4").parameters["table"]
    assert max(unexplained(rows, seed) for seed in range(8)) < 0.5
    assert unexplained(rows, 3, bound_noise=False) > 0.9


@pytest.mark.parametrize(("rows", "inputs"), [(25, 1), (50, 2), (170, 2), (60, 5)])
def test_noise_is_not_fitted(rows, inputs):
    """A few rows of noise can have a trend by chance."""
    left = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        left.append(unexplained(table(rng.uniform(-1, 1, (rows, inputs)), rng.normal(size=rows)), seed))
    assert np.median(left) > 0.95 and min(left) > 0.6
