import numpy as np
import pytest
from scipy.optimize import linprog

from nndgui.engine.supervised.perceptron import separable


def feasible(points, targets, use_bias):
    """n ≥ 0 for class 1 and n ≤ −1 for class 0, as a linear programme."""
    z = np.column_stack([points, np.ones(len(points))]) if use_bias else points
    signs = np.where(targets > 0, -1, 1)[:, None]
    return linprog(np.zeros(z.shape[1]), signs * z, np.where(targets > 0, 0, -1), bounds=(None, None)).success


@pytest.mark.parametrize("use_bias", [True, False])
@pytest.mark.parametrize("columns", [2, 3])
def test_separability_agrees_with_linear_programming(use_bias, columns):
    rng, answers = np.random.default_rng(columns), []
    for _ in range(120):  # a coarse grid gives many coincident and collinear points
        points = rng.integers(-2, 3, (rng.integers(1, 8), columns)) / 2
        targets = rng.integers(0, 2, len(points))
        answers.append(separable(points, targets, use_bias))
        assert answers[-1] == feasible(points, targets, use_bias), (points, targets)
    assert 20 < sum(answers) < 110
