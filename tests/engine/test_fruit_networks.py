from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import hamming as share_that_differs

from nndgui.engine.dynamics.settling_classifiers import UNDECIDED, hamming, hopfield

PROTOTYPES = np.array([[1.0, -1, -1], [1, 1, -1], [-1, -1, 1]])


def test_the_hamming_network_picks_the_one_prototype_at_the_least_hamming_distance():
    network = hamming(PROTOTYPES, 0.4)
    for p in np.array(list(product((-1.0, 1.0), repeat=3))):
        distances = np.array([3 * share_that_differs(p, prototype) for prototype in PROTOTYPES])
        states, settled = network.settle(p, 200)
        assert settled and states[0] == pytest.approx(6 - 2 * distances)
        alone = (distances == distances.min()).sum() == 1
        assert network.judge(states[-1]) == (distances.argmin() if alone else UNDECIDED)


@pytest.mark.parametrize("texture_weight", [1.2, -1.2, 0.99])
def test_many_inputs_at_once_end_as_each_does_alone(texture_weight):
    network = hopfield(np.diag([0.2, texture_weight, 0.2]), np.array([0.9, 0, -0.9]), PROTOTYPES)
    points = np.random.default_rng(0).uniform(-1, 1, (30, 3))
    alone = [network.judge(a[-1]) if settled else UNDECIDED for a, settled in (network.settle(p, 12) for p in points)]
    assert network.classify(points, 12).tolist() == alone
