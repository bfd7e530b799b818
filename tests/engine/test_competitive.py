from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from nndgui.engine.unsupervised import feature_map as maps
from nndgui.engine.unsupervised.competitive import (
    competitive_learning,
    kohonen,
    lvq,
    net_inputs,
    shuffled_passes,
    winner,
)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_winners_and_error_agree_with_scipy(rng):
    w, points = rng.normal(size=(7, 3)), rng.normal(size=(50, 3))
    codes, distances = vq(points, w)
    assert net_inputs(w, points) == pytest.approx(-cdist(points, w))
    assert (winner(net_inputs(w, points)) == codes).all()
    assert maps.quantization_error(w + 1e8, points + 1e8) == pytest.approx(distances.mean(), abs=1e-6)


def test_a_tie_within_rounding_goes_to_the_lowest_index():
    assert winner(np.array([0.0, 0.3, 0.1 + 0.2])) == 1
    assert winner(np.array([0.0, 0.3, 0.3 + 1e-8])) == 2


def test_each_pass_presents_every_point_once(rng):
    passes = shuffled_passes(6, 20, rng)
    assert len(passes) == 20
    assert (np.sort(passes[:18].reshape(3, 6)) == range(6)).all()
    assert (passes[:6] != passes[6:12]).any()


def test_a_lone_prototype_is_a_moving_average(rng):
    points = rng.normal(size=(9, 2))
    *_, last = competitive_learning(np.zeros((1, 2)), points, range(9), 0.3)
    assert last.w[0] == pytest.approx(0.3 * 0.7 ** np.arange(8, -1, -1) @ points)


def test_lvq2_pulls_the_nearest_of_the_right_class_and_only_pushes_without_one():
    w, p = np.array([[1.0, 0], [2, 0], [4, 0], [3, 0]]), np.zeros((1, 2))
    *_, last = lvq(w, np.array([0, 0, 1, 1]), p, np.array([1]), [0], 0.5, True)
    assert (last.second, last.w[:, 0].tolist()) == (3, [1.5, 2, 4, 1.5])
    *_, last = lvq(w, np.array([0, 0, 1, 1]), p, np.array([2]), [0], 0.5, True)
    assert (last.second, last.w[:, 0].tolist()) == (None, [1.5, 2, 4, 3])


@pytest.mark.parametrize("kind", ["inner", "distance"])
def test_replay_from_checkpoints_equals_the_rule_neuron_by_neuron(rng, kind):
    w, points, order = rng.normal(size=(12, 3)), rng.normal(size=(30, 3)), rng.integers(30, size=70)
    rates, radii = maps.annealed(0.8, 0.01, 0.97, 70), maps.annealed(3, 1, 0.9, 70)
    training = maps.MapTraining(w, points, order, maps.grid_distances(3, 4), rates, radii, 0.5, kind)
    history, alpha, d = [w], 0.8, 3
    for p in points[order]:
        i = winner(net_inputs(w, p, kind))
        for j in range(12):
            if np.hypot(i // 4 - j // 4, i % 4 - j % 4) <= d:
                w = kohonen(w, j, p, alpha if j == i else alpha / 2)
        history.append(w)
        alpha, d = 0.01 + (alpha - 0.01) * 0.97, 1 + (d - 1) * 0.9
    for k in (70, 0, 41, 20, 19):
        assert training.weights(k) == pytest.approx(history[k])


def test_crossings_agree_with_solving_for_each_intersection(rng):
    xy, links = rng.normal(size=(12, 2)), maps.grid_links(3, 4)
    found = []
    for (i, (a, b)), (j, (c, d)) in combinations(enumerate(links), 2):
        if len({a, b, c, d}) == 4:
            shares = np.linalg.solve(np.column_stack([xy[b] - xy[a], xy[c] - xy[d]]), xy[c] - xy[a])
            found += [[i, j]] * bool(((shares > 0) & (shares < 1)).all())
    assert found and maps.crossings(xy, links).tolist() == found
    assert not len(maps.crossings(np.zeros((12, 2)), links))
    assert not len(maps.crossings(np.zeros((1, 2)), maps.grid_links(1, 1)))
