from itertools import islice, pairwise

import numpy as np
import pytest

from nndgui.engine.optimization.gradient_free import genetic_search, random_search
from nndgui.engine.optimization.landscapes import Ripples

NO_MOVES = np.empty((0, 2))


def test_trials_taken_in_bulk_are_those_of_a_plain_loop():
    f, rng = Ripples(1.0), np.random.default_rng(1)
    moves = np.column_stack([rng.integers(2, size=60), rng.normal(0, 3, 60)])
    x, accepted = np.array([4.4, -3.8]), 0
    last = list(islice(random_search(f, x, 20, 1, 0, rng, moves), 4))[-1]
    for i, change in moves:
        trial = np.clip(x + change * np.eye(2)[int(i)], -6, 6)
        if f(trial) < f(x):
            x, accepted = trial, accepted + 1
    assert (last.x.tolist(), last.accepted) == (x.tolist(), accepted)


def test_a_warm_walk_samples_the_boltzmann_distribution():
    """On F = 0.1‖x‖², exp(−F/T) is a normal distribution of variance 5T."""
    walk = random_search(Ripples(0.0), np.zeros(2), 4, 2.0, 0.2, np.random.default_rng(0), NO_MOVES)
    assert np.var([step.here for step in islice(walk, 2000)]) == pytest.approx(1.0, abs=0.12)


@pytest.mark.parametrize("size", [1, 12])
def test_the_best_survives_and_children_only_mix_their_parents(size):
    run = list(islice(genetic_search(Ripples(1.0), np.array([4.0, 4]), size, 1, 0, np.random.default_rng(0)), 15))
    for old, new in pairwise(run):
        assert new.f <= old.f
        assert all(np.isin(new.members[:, i], old.members[:, i]).all() for i in range(2))
    assert (run[-1].f < run[0].f) == (size > 1)
