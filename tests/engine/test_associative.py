import numpy as np
import pytest
from scipy.signal import lfilter

from nndgui.engine.unsupervised.associative import acceptance_angle, ceiling, hebb, instar, outstar


def test_hebb_with_decay_is_a_first_order_filter_that_ends_at_its_ceiling():
    w = [step.w for step in hebb(0, [(0, 0), (1, 1)] * 200, 0.7, 0.1, 1, -0.5)]
    assert w[1:] == pytest.approx(lfilter([0.7], [1, -0.9], [0, 1] * 200))
    assert w[-1] == pytest.approx(ceiling(0.7, 0.1, alternating=True))


def test_rounding_does_not_keep_a_neuron_from_firing():
    *_, last = hebb(0, [(1, 1)] * 8 + [(0, 1)], 0.1, 0, 1, -0.8)
    assert last.a == 1 and last.n < 0


def test_an_active_instar_closes_in_geometrically_along_the_chord():
    w, p = np.array([1, -0.5]), np.array([0.5, 1])
    for q, step in enumerate(instar(w, [(None, p)] * 5, 0.3, 3, -2)):
        assert step.w == pytest.approx(p + 0.7**q * (w - p))


def test_an_input_at_the_acceptance_angle_lies_on_the_boundary():
    theta = np.radians(acceptance_angle(np.array([2.0, 0]), -1.5, 3))
    assert 2 * 3 * np.cos(theta) - 1.5 == pytest.approx(0)
    assert acceptance_angle(np.array([0.1, 0]), -1.5, 3) is None


def test_an_outstar_chases_its_output_so_half_a_measurement_saturates():
    *_, last = outstar(np.zeros(2), [(np.array([0.5, 0]), 1)] * 40, 0.5)
    assert last.w == pytest.approx([1, 0])
