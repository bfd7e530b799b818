import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression, SGDRegressor

from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.supervised.lms import Statistics, lms, scores, tapped
from nndgui.engine.supervised.noise_cancellation import amplitude_spectrum, correlated, hum_statistics, suppression

RNG = np.random.default_rng(0)
P, T, V = RNG.normal(size=(30, 3)), RNG.normal(size=30), RNG.normal(size=300)


def test_lms_is_stochastic_gradient_descent_at_twice_the_rate():
    *_, last = lms(np.zeros(4), [(z, t, 0.02) for z, t in zip(with_ones(P), T, strict=True)])
    peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.04, shuffle=False).partial_fit(P, T)
    assert last.w == pytest.approx([*peer.coef_, *peer.intercept_])


def test_momentum_filters_the_changes():
    steps = list(lms(np.zeros(3), [(z, t, 0.05) for z, t in zip(P, T, strict=True)], gamma=0.8))
    raw = [0.1 * step.e * z for step, z in zip(steps[1:], P, strict=True)]
    assert np.diff([step.w for step in steps], axis=0) == pytest.approx(lfilter([0.2], [1, -0.8], raw, axis=0))


def test_the_optimum_is_weighted_regression():
    chances = np.arange(30) / 435
    statistics, peer = Statistics.of(with_ones(P), T, chances), LinearRegression().fit(P, T, chances)
    assert statistics.optimum == pytest.approx([*peer.coef_, peer.intercept_])
    assert statistics.surface.value(statistics.optimum) == pytest.approx(chances @ (T - peer.predict(P)) ** 2)


def test_delay_lines_agree_with_scipys_filter():
    assert tapped(V, 2) @ [2, -1, 3] == pytest.approx(lfilter([2, -1, 3], [1], V))
    assert correlated(V, 0.6) == pytest.approx(lfilter([0.8], [1, -0.6], V))


def test_the_hums_statistics_are_its_long_run_averages():
    theta, k = 2 * np.pi * 25 / 180, np.arange(181)
    z, m = tapped(1.5 * np.sin(theta * k), 1)[1:], 0.6 * np.sin(theta * k[1:] - 1)
    for exact, mean in zip(
        hum_statistics(theta, 1.5, 0.4, -1, 0), Statistics.of(z, m, np.full(180, 1 / 180)), strict=True
    ):
        assert exact == pytest.approx(mean)


def test_a_tone_of_120_hz_shows_its_amplitude_at_80():
    spectrum = amplitude_spectrum(0.45 * np.sin(2 * np.pi * 120 / 200 * np.arange(333)), 200)
    assert spectrum.argmax() == 80 and spectrum.max() == pytest.approx(0.45, abs=1e-3)


def test_suppression_looks_at_the_latest_hundred_samples():
    assert suppression(V, V * np.repeat([1, 0.1, 0], 100))[[99, 199, 299]] == pytest.approx([0, 20, 100])
    assert np.isnan(suppression(0 * V, V)).all()


def test_scores_of_many_layers_at_once():
    layers, points, targets = np.array([[[3, 4, 0]], [[0, 0, 1]]]), np.array([[1, 1], [2, 0]]), np.array([[1], [-1]])
    errors, margins = scores(layers, points, targets)
    assert errors.tolist() == [1, 1] and margins == pytest.approx([-1.2, np.nan], nan_ok=True)
