"""The Hopfield memory, the Boltzmann machine and the travelling salesman against plain, slow versions."""

import itertools
import math

import numpy as np
import pytest
import scipy.special

from nndgui.engine.dynamics.binary_energy import (
    distribution,
    final_overlap,
    learn,
    log_likelihood,
    memory_weights,
    recall,
    sample,
)
from nndgui.engine.optimization import salesman


def nth(run, k):
    return next(itertools.islice(run, k, None))


def machine(units, seed=0):
    rng = np.random.default_rng(seed)
    w = np.triu(rng.normal(0, 1.2, (units, units)), 1)
    return w + w.T, rng.normal(size=units), rng


def enumerated(w, b, temperature, keep=lambda a: True):
    states = map(np.array, itertools.product((0, 1), repeat=len(b)))
    weights = np.array([keep(a) * math.exp((a @ w @ a / 2 + b @ a) / temperature) for a in states])
    return weights / weights.sum()


@pytest.mark.parametrize(("temperature", "free"), [(1, range(5)), (3, range(5)), (0.8, [1, 2, 4])])
def test_sampling_matches_the_exact_distribution(temperature, free):
    w, b, rng = machine(5)
    exact = enumerated(w, b, temperature, lambda a: len(free) == 5 or (a[0], a[3]) == (1, 0))
    counts = nth(sample(w, b, temperature, None, 0b10000, free, 1000, rng), 60).counts
    assert np.abs(counts / counts.sum() - exact).sum() / 2 < 0.015
    assert distribution(w, b, temperature, exact > 0) == pytest.approx(exact)


def test_learning_climbs_the_gradient_of_the_likelihood():
    (w, b, rng), patterns = machine(4), np.array([[0, 1, 1], [1, 0, 1], [0, 0, 0]])
    marginal = enumerated(w, b, 2).reshape(8, 2).sum(axis=1)
    assert log_likelihood(w, b, 2, patterns) == pytest.approx(np.log(marginal[[3, 5, 0]]).mean())
    exact = nth(learn(w, b, 2, 0, patterns, 0.5, 1, None), 1)
    for i, j in itertools.combinations(range(4), 2):
        nudge = np.zeros((4, 4))
        nudge[i, j] = nudge[j, i] = 1e-6
        slope = (log_likelihood(w + nudge, b, 2, patterns) - log_likelihood(w - nudge, b, 2, patterns)) / 2e-6
        assert exact.w[i, j] - w[i, j] == pytest.approx(0.5 * slope, abs=1e-7)
    sampled = nth(learn(w, b, 2, 0, patterns, 0.5, 10_000, rng), 1)
    assert sampled.correlations == pytest.approx(exact.correlations, abs=0.02)


def test_asynchronous_recall_never_raises_the_energy():
    rng = np.random.default_rng(0)
    patterns = rng.choice([-1.0, 1.0], (8, 40))
    w, b = memory_weights(patterns, "outer"), rng.normal(0, 0.1, 40)
    steps = list(recall(w, b, rng.choice([-1, 1], 40), False, rng))
    assert (np.diff([step.energy for step in steps]) <= 0).all() and steps[-1].energy < steps[0].energy
    assert (np.sign(w @ steps[-1].a + b) == steps[-1].a).all()
    assert (np.sign(patterns @ memory_weights(patterns, "pseudoinverse")) == patterns).all()


def test_the_capacity_experiment_is_plain_recall_from_each_pattern():
    patterns = np.random.default_rng(0).choice([-1.0, 1.0], (15, 50))
    w = memory_weights(patterns, "outer")
    plain = np.mean([list(recall(w, np.zeros(50), p, False, None))[-1].a * p for p in patterns])
    with pytest.raises(StopIteration) as end:
        experiment = final_overlap(patterns, w)
        while True:
            next(experiment)
    assert end.value.value == pytest.approx(plain) and plain < 0.95


def test_metropolis_visits_tours_by_their_boltzmann_weight_and_greedy_gets_stuck():
    rng = np.random.default_rng(0)
    d = salesman.distances(rng.random((5, 2)))
    lengths = np.array([salesman.length(d, [0, *rest]) for rest in itertools.permutations(range(1, 5))])
    steps = list(itertools.islice(salesman.anneal(d, range(5), 0.3, 1.0, 10, rng), 3000))
    expected = np.average(lengths, weights=np.exp(-lengths / 0.3))
    assert np.mean([step.length for step in steps]) == pytest.approx(expected, abs=0.02)
    assert steps[-1].best_length == pytest.approx(lengths.min())
    greedy = list(steps[-1].greedy)
    for i, j in itertools.combinations(range(1, 5), 2):
        change = salesman.length(d, greedy[:i] + greedy[i : j + 1][::-1] + greedy[j + 1 :]) - steps[-1].greedy_length
        assert salesman.reversal(d, greedy, i, j) == pytest.approx(change, abs=1e-12) and change > -1e-12


@pytest.mark.parametrize("iterations", [30, 8000])
def test_hopfield_tank_follows_its_update_rule_until_it_rests(iterations):
    rng = np.random.default_rng(0)
    d = salesman.distances(rng.random((6, 2)))
    network = salesman.hopfield_tank(d, 0.6, rng)
    v = next(network)
    u = 0.02 * np.log(v / (1 - v))
    for _ in range(iterations):
        tour = 0.6 * d / d.max() @ (np.roll(v, 1, axis=1) + np.roll(v, -1, axis=1))
        u = u - 0.01 * (v.sum(axis=1, keepdims=True) + v.sum(axis=0) - 2 + 0.1 * (1 - 2 * v) + tour)
        v = scipy.special.expit(u / 0.02)
        assert np.allclose(last := next(network), v, rtol=1e-6, atol=1e-12 if iterations == 30 else 1e-8)
    assert (next(network) is last) == (iterations == 8000)
