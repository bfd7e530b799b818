"""The workbench's mathematics against scikit-learn, SciPy and finite differences."""

from itertools import islice

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn import decomposition, metrics, preprocessing

from nndgui.engine.network import Network
from nndgui.engine.workbench import assessment, batch_map, guessing, simulated
from nndgui.engine.workbench.losses import BLOCK, Loss, TallNetwork
from nndgui.engine.workbench.methods import Method, moves
from nndgui.engine.workbench.narx import closed_loop
from nndgui.engine.workbench.preprocessing import Components, Scaling, encode, split, stratified_split
from nndgui.engine.workbench.scaled_cg import scaled_conjugate_gradient
from nndgui.engine.workbench.training import initial_weights


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def finished(generator):
    try:
        while True:
            next(generator)
    except StopIteration as end:
        return end.value


def test_scaling_and_pca_match_scikit_learn(rng):
    p = rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5)) + 3
    assert np.allclose(Scaling.of(p, "minmax")(p), preprocessing.minmax_scale(p, (-1, 1)))
    assert np.allclose(Scaling.of(p, "zscore")(p), preprocessing.scale(p) * np.sqrt(39 / 40))
    theirs, ours = decomposition.PCA(0.9, svd_solver="full").fit(p), Components.of(p).keeping(0.9)
    assert np.allclose(ours(p), theirs.transform(p))
    assert np.allclose(ours.explained, decomposition.PCA().fit(p).explained_variance_ratio_)
    for kind in ("minmax", "zscore"):
        assert Scaling.of(np.full((3, 1), 0.1), kind)(np.array([[2.1]])) == pytest.approx(2)


def test_splits_and_codes(rng):
    assert split(10, [0.6, 0.2, 0.2], "interleaved", rng).tolist() == [0, 0, 2, 1, 0, 0, 0, 2, 1, 0]
    assert split(10, [0.7, 0.15, 0.15], "blocks", rng).tolist() == [0] * 6 + [1, 1, 2, 2]
    assert encode(np.array([0, 1, 4]), 5, "binary").T.tolist() == [[0, 0, 0], [0, 0, 1], [1, 0, 0]]


def test_confusion_roc_and_regression_match_the_libraries(rng):
    outputs, targets = rng.integers(0, 3, (2, 60))
    assert (assessment.confusion(outputs, targets, 3) == metrics.confusion_matrix(targets, outputs).T).all()
    tied = (rng.random(60) + 0.3 * (targets == 0)).round(1)
    assert assessment.roc(tied, targets == 0).area == pytest.approx(metrics.roc_auc_score(targets == 0, tied))
    assert np.isnan(assessment.roc(tied, targets == 7).area)
    assert assessment.regression(1.0 * targets, tied)[:3] == pytest.approx(stats.linregress(targets, tied)[:3])
    assert np.bincount(assessment.bins_of(tied, 7)[1]).tolist() == np.histogram(tied, 7)[0].tolist()


@pytest.mark.parametrize(("kind", "last"), [("mse", "softmax"), ("minkowski", "tansig"), ("cross_entropy", "softmax")])
def test_gradients_with_gaps_emphasis_and_penalties(rng, kind, last):
    network, rows = TallNetwork((2, 3, 3), ("logsig", last)), BLOCK + 5
    t = np.where(rng.random((rows, 3)) < 0.1, np.nan, rng.dirichlet([1, 1, 1], rows))
    loss = Loss(network, rng.normal(size=(rows, 2)), t, kind, 1.5, rng.random(rows), 0.01, 0.02)
    x = rng.normal(size=network.count)
    if kind == "cross_entropy":
        loss = Loss(network, loss.p, np.nan_to_num(np.eye(3)[rng.integers(0, 3, rows)]), kind, 2, loss.emphasis, 0.01)
    assert np.allclose(loss.evaluate(x)[1], optimize.approx_fprime(x, loss.value, 1e-7), atol=1e-6)
    assert np.allclose(loss.in_single_precision().evaluate(x)[1], loss.gradient(x), atol=1e-5)


def test_cross_entropy_matches_scikit_learn_and_survives_saturation(rng):
    network, p, labels = TallNetwork((2, 3), ("softmax",)), rng.normal(size=(30, 2)), np.arange(30) % 3
    loss, x = Loss(network, p, np.eye(3)[labels], "cross_entropy"), rng.normal(size=9)
    assert loss.value(x) == pytest.approx(metrics.log_loss(labels, network.output(x, p)))
    assert loss.value(2e4 * x) == pytest.approx(2 * loss.value(1e4 * x))


def test_normal_equations_match_the_plain_network(rng):
    shape = (3, 4, 2), ("tansig", "softmax")
    p, t, x = rng.normal(size=(5000, 3)), rng.random((5000, 2)), rng.normal(size=26)
    layers = Network(*shape).forward(x, p)
    j = Network(*shape).jacobian(layers)
    jtj, jte = finished(Loss(TallNetwork(*shape), p, t).normal_equations(x))
    assert np.allclose(jtj, j.T @ j) and np.allclose(jte, -j.T @ (t - layers[-1].a).ravel())


@pytest.mark.parametrize(
    ("name", "steps", "batch", "tolerance"),
    [
        ("sdbp", 200, 0, 1e-6),
        ("sdbp", 30, 10, 0.2),
        ("mobp", 400, 0, 1e-6),
        ("vlbp", 300, 0, 1e-3),
        ("cg", 4, 0, 1e-3),
        ("scg", 4, 0, 1e-4),
        ("lm", 3, 0, 1e-8),
        ("br", 5, 0, 0.03),
        ("ekf", 1, 0, 1e-3),
        ("adam", 400, 0, 1e-6),
    ],
)
def test_every_method_finds_the_least_squares_plane(rng, name, steps, batch, tolerance):
    p = rng.normal(size=(40, 3))
    t = p @ [1.0, -2.0, 0.5] + 0.3 + rng.normal(0, 0.2, 40)
    loss, method = Loss(TallNetwork((3, 1), ("purelin",)), p, t[:, None]), Method(name, 0.1, 0.9, batch, 0.01, 0.0)
    last = next(islice(filter(None, moves(method, loss, np.zeros(4), rng)), steps, None))
    assert np.allclose(last.x, np.linalg.lstsq(np.column_stack([p, np.ones(40)]), t)[0], atol=tolerance)


def test_the_kalman_filter_follows_its_matrix_equations(rng):
    network, p, t = TallNetwork((1, 2, 2), ("tansig", "purelin")), rng.normal(size=(1, 1)), rng.normal(size=(1, 2))
    x, covariance = rng.normal(size=10), 100 * np.eye(10)
    for move in islice(filter(None, moves(Method("ekf", process_noise=0.01), Loss(network, p, t), x, rng)), 4):
        assert np.allclose(move.x, x)
        j = network.jacobian(layers := network.forward(x, p))
        gain = covariance @ j.T @ np.linalg.inv(j @ covariance @ j.T + np.eye(2))
        x, covariance = x + gain @ (t - layers[-1].a)[0], covariance - gain @ j @ covariance + 0.01 * np.eye(10)


def test_nguyen_widrow_lengths(rng):
    network = Network((3, 8, 1), ("tansig", "purelin"))
    (w1, b1), (w2, _) = network.unpack(initial_weights(network, "nguyen_widrow", rng))
    assert np.allclose(np.linalg.norm(w1, axis=1), 1.4) and 0.5 < np.abs(b1).max() <= 1.4 and np.abs(w2).max() <= 0.5


def test_sensitivity_of_a_committee_before_pca(rng):
    network, members = TallNetwork((2, 3, 2), ("tansig", "softmax")), rng.normal(size=(2, 17))
    p, vectors = rng.normal(size=(9, 3)), rng.normal(size=(2, 3))

    def mean(p):
        return np.mean([network.output(x, p @ vectors.T) for x in members], axis=0)

    slopes = [assessment.rms((mean(p + 1e-6 * unit) - mean(p - 1e-6 * unit)) / 2e-6) for unit in np.eye(3)]
    assert np.allclose(assessment.sensitivity(network, members, p @ vectors.T, vectors), slopes)


def test_coverage_holds_its_rows_but_not_the_hole_in_a_ring(rng):
    ring = np.column_stack([np.cos(turn := rng.uniform(0, 7, 200)), np.sin(turn)])
    coverage = assessment.Coverage.of(ring, rng)
    assert not coverage.beyond(ring).any() and coverage.beyond(np.zeros((1, 2)))[0]


def test_a_map_without_neighbours_is_k_means(rng):
    grid, p = batch_map.Grid.of(3, 3, True), rng.normal(size=(50, 2))
    assert np.bincount(grid.links.ravel())[4] == 6
    h, w = grid.neighborhood(0, True), p[:9]
    found = finished(batch_map.survey(grid, w, p, h))
    nearest, distances = metrics.pairwise_distances_argmin_min(p, w)
    assert (found.winners == nearest).all() and found.distortion == pytest.approx(distances @ distances)
    assert np.allclose(batch_map.batch_update(w, p, nearest, h), [p[nearest == i].mean(axis=0) for i in range(9)])


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize(("hidden", "given"), [((), 1), ((4,), 1), ((4,), 0), ((4,), 3), ((4, 2, 5), 1)])
def test_the_closed_loop_feeds_back_its_own_outputs(rng, hidden, given, members):
    network = Network((3, *hidden, 1), ["tansig"] * len(hidden) + ["purelin"])
    x, u, past = rng.normal(size=(members, network.count)), rng.normal(size=(6, given)), rng.normal(size=3 - given)
    for row, y in zip(u, closed_loop(network, x, u, past), strict=True):
        assert y == pytest.approx(np.mean([network.output(one, np.array([[*row, *past]])) for one in x]))
        past = np.append(y, past)[:-1]


def test_the_magnet_follows_its_differential_equation(rng):
    def slope(t, state):
        return state[1], -9.8 + 5 * 4 / state[0] - 4 * state[1]

    exact = integrate.solve_ivp(slope, (0, 2), (1, 0), t_eval=0.05 * np.arange(40), rtol=1e-8).y[0]
    magnet = simulated.Maglev(0.05, np.array([2, 2]), rng, 100)
    for rows in (7, 40, 12):
        assert np.allclose(magnet.rows(rows)[:, 1], exact[:rows], atol=5e-3)


@pytest.mark.parametrize("sizes", [(196, 4), (50, 50, 50), (1, 2, 3, 90), (2,) * 12, (1, 1)])
def test_a_stratified_split_gives_each_class_its_share(rng, sizes):
    labels, sizes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes)), np.array(sizes)
    sets = stratified_split(labels, [0.7, 0.15, 0.15], rng)
    training, _, test = (np.bincount(labels[sets == s], minlength=len(sizes)) for s in range(3))
    assert training.all() and np.array_equal(test > 0, sizes > 1) and np.abs(test - 0.15 * sizes).max() < 2
    assert not (stratified_split(labels, [0.8, 0.2, 0], rng) == 2).any()


@pytest.mark.parametrize("rows", [4, 10, 30, 300])
def test_a_clear_lead_in_classes_is_unlikely_by_the_binomial_distribution(rows):
    labels, leads = np.arange(rows) % 2, []
    for right in range(rows + 1):
        decided = np.where(np.arange(rows) < right, labels, 1 - labels)
        if guessing.lead_in_classes(decided, labels) is guessing.Lead.CLEAR:
            leads.append(stats.binom.sf(right - 1, rows, 0.5))
    assert bool(leads) == (0.5**rows < guessing.LUCK) and all(chance < guessing.LUCK for chance in leads)


@pytest.mark.parametrize("rows", [1, 2, 3, 5, 20])
def test_unrelated_outputs_hardly_ever_have_a_clear_lead(rng, rows):
    leads = [guessing.lead_in_numbers(*rng.normal(size=(2, rows))) for _ in range(1000)]
    assert leads.count(guessing.Lead.CLEAR) <= 1


def test_copies_match_a_comparison_of_whole_rows(rng):
    rows, learned = rng.choice([-1.0, 1.0, 0.0, -0.0], (900, 7)), rng.random(900) < 0.5
    known = set(map(tuple, rows[learned]))
    expected = [tuple(row) in known and not own for row, own in zip(rows, learned, strict=True)]
    assert guessing.copies(rows[:, :-1], rows[:, -1:], learned).tolist() == expected and any(expected)


def test_scaled_conjugate_gradient_moves_on_soon_after_a_rejected_step(rng):
    p = rng.uniform(-1, 1, (60, 2))
    network = TallNetwork((2, 6, 2), ("tansig", "softmax"))
    loss = Loss(network, p, np.eye(2)[1 * (p.prod(axis=1) > rng.normal(0, 0.1, 60))], "cross_entropy")

    def longest_wait(**rule):
        waits = []
        for x in np.random.default_rng(1).normal(size=(10, network.count)):
            kept = [step.kept for step in islice(scaled_conjugate_gradient(loss, x, **rule), 60)]
            waits.append(np.diff(np.flatnonzero([*kept, True])).max())
        return max(waits)

    assert longest_wait() <= 5 < longest_wait(fourfold=True)
