from itertools import count, islice

import numpy as np
import pytest

from nndgui.engine.network import Network, SquaredError
from nndgui.engine.optimization.optimizers import incremental
from nndgui.engine.supervised.curve_fitting import CurveError, initial_weights


@pytest.mark.parametrize("transfer", ["logsig", "tansig", "poslin"])
@pytest.mark.parametrize("hidden", [1, 4])
def test_incremental_training_in_place_is_that_of_the_general_network(transfer, hidden):
    network, p = Network((1, hidden, 1), (transfer, "purelin")), np.linspace(-2, 2, 9)
    x, order = initial_weights("spread", hidden, np.random.default_rng(0)), np.random.default_rng(1)
    general = SquaredError(network, p[:, None], np.sin(p)[:, None], 1 / 9)
    wanted = list(islice(incremental(general, x, 0.002, (order.permutation(9) for _ in count())), 5))
    found = list(islice(CurveError(network, p, np.sin(p)).incremental(x, 0.002, np.random.default_rng(1)), 5))
    for one, other in zip(found, wanted, strict=True):
        assert [*one.x, one.f] == pytest.approx([*other.x, other.f], rel=1e-10)
