"""The workbench's quick ways against the plain network and against eigenvalues."""

from itertools import islice

import numpy as np
import pytest

from nndgui.engine.network import Network
from nndgui.engine.workbench import methods
from nndgui.engine.workbench.gauss_newton import effective_count, outweighs_rounding
from nndgui.engine.workbench.losses import Loss, TallNetwork


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("rows", [1, 1100])
@pytest.mark.parametrize("hidden", ["tansig", "logsig", "poslin", "purelin"])
@pytest.mark.parametrize("last", ["purelin", "tansig", "softmax"])
def test_storage_by_column_changes_no_number(rng, rows, hidden, last):
    plain, tall = (kind((3, 5, 1, 2), (hidden, hidden, last)) for kind in (Network, TallNetwork))
    p, x = rng.normal(size=(rows, 3)), rng.normal(size=plain.count)
    assert np.allclose(tall.output(x, p), plain.output(x, p))
    assert np.allclose(tall.jacobian(tall.forward(x, p)), plain.jacobian(plain.forward(x, p)))


@pytest.mark.parametrize("rho", [1e-12, 1e-5, 1.0, 1e20])
@pytest.mark.parametrize("rows", [30, 200])
def test_gamma_matches_the_singular_values(rng, rho, rows):
    j = rng.normal(size=(rows, 71)) * np.logspace(-4, -1, 71)
    values = np.linalg.svd(j, compute_uv=False) ** 2
    assert effective_count(j.T @ j, rho) == pytest.approx((values / (values + rho)).sum(), rel=1e-4, abs=0)


def test_single_precision_is_refused_for_nearly_equal_columns_unless_damped(rng):
    j = rng.normal(size=(50, 1)) + 1e-5 * rng.normal(size=(50, 2))
    assert outweighs_rounding(j.T @ j, 0.01) and not outweighs_rounding(j.T @ j, 1e-9)


@pytest.mark.parametrize("name", ["lm", "br"])
@pytest.mark.parametrize("noise", [0.1, 1e-7])
def test_a_single_precision_matrix_leads_to_the_same_fit(rng, monkeypatch, name, noise):
    network, p = TallNetwork((2, 3, 2), ("tansig", "purelin")), rng.uniform(-1, 1, (400, 2))
    truth = rng.normal(size=network.count)
    t = network.output(truth, p) + rng.normal(0, noise, (400, 2))
    t[::7, 0] = np.nan
    loss, x, ends = Loss(network, p, t, emphasis=rng.random(400)), truth + rng.normal(0, 0.1, len(truth)), []
    for costly in (0, np.inf):
        monkeypatch.setattr(methods, "COSTLY", costly)
        ends.append(next(islice(filter(None, methods.moves(methods.Method(name), loss, x, rng)), 25, None)))
    assert ends[0].f == pytest.approx(ends[1].f, rel=1e-3, abs=0)
    assert ends[0].gamma == pytest.approx(ends[1].gamma, abs=0.01, nan_ok=True)


@pytest.mark.parametrize("emphasised", [False, True])
def test_the_blocks_of_a_long_table_add_up(rng, emphasised):
    network, p = TallNetwork((2, 4, 3), ("tansig", "softmax")), rng.normal(size=(9000, 2))
    t, x, factor = np.eye(3)[rng.integers(0, 3, len(p))], rng.normal(size=27), 1 + emphasised * rng.random((len(p), 1))
    layers = network.forward(x, p)
    s = network.sensitivities(layers, factor * (layers[-1].a - t) / len(p), at_net_input=True)
    loss = Loss(network, p, t, "cross_entropy", emphasis=factor[:, 0] if emphasised else None)
    for f, g in (loss.evaluate(x), loss.in_single_precision().evaluate(x)):
        assert f == pytest.approx(-(factor * t * np.log(layers[-1].a)).sum() / len(p))
        assert np.allclose(g, network.gradient(layers, s), atol=1e-6)
