"""The deep learning demos against their equations, written out plainly, on inputs that no preset uses."""

import math

import numpy as np
import pytest

import nndgui
from nndgui.model.session import Session

F = {
    "poslin": lambda n: np.maximum(n, 0),
    "tansig": np.tanh,
    "logsig": lambda n: 1 / (1 + np.exp(-n)),
}


def close(got, want, tol=1e-7):
    return np.array(got, dtype=float) == pytest.approx(np.array(want, dtype=float), rel=tol, abs=tol)


def slopes(f, x, h=1e-6):
    return np.array([(f(x + h * e) - f(x - h * e)) / (2 * h) for e in np.eye(len(x))])


@pytest.mark.parametrize(
    ("surface", "f"),
    [
        ("valley", lambda x: (2 * x[0] ** 2 + 4 * x[0] * x[1] + 9 * x[1] ** 2) / 2),
        ("saddle", lambda x: x[0] ** 2 / 2 + (x[1] ** 2 - 1) ** 2 / 4),
        ("banana", lambda x: (1 - x[0]) ** 2 / 10 + (x[1] - x[0] ** 2) ** 2),
    ],
)
def test_the_six_update_rules(surface, f):
    rates, ends = [0.03, 0.1, 0.4, 0.07, 2, 0.2], []
    for i, rate in enumerate(rates):
        x, dx, s, u, m = np.array([1.2, -0.7]), 0, 0, 0, 0
        for k in range(9):
            g, alpha = slopes(f, x), rate * (0.1 + 0.9 * (1 - abs(2 * (k / 4 % 1) - 1))) * min(1, (k + 1) / 3)
            s = s + g * g if i == 2 else 0.95 * s + 0.05 * g * g if i == 5 else 0.8 * s + 0.2 * g * g
            d, m = -g * np.sqrt((u + 1e-4) / (s + 1e-4)), 0.6 * m + 0.4 * g
            u, scaled = 0.8 * u + 0.2 * d * d, -alpha * g / (np.sqrt(s) + 1e-8)
            adam = -alpha * m / (1 - 0.6 ** (k + 1)) / (np.sqrt(s / (1 - 0.95 ** (k + 1))) + 1e-8)
            dx = [-alpha * g, 0.7 * dx - 0.3 * alpha * g, scaled, scaled, alpha * d, adam][i]
            x = x + dx
        ends.append(x)
    memory = {"momentum": 0.7, "rho": 0.8, "beta1": 0.6, "beta2": 0.95, "schedule": "cyclic", "period": 4, "warmup": 3}
    shape = {"hessian": [[2, 1], [3, 9]]} if surface == "valley" else {}
    got = nndgui.run("optimizers", steps=9, surface=surface, x0=[1.2, -0.7], learning_rates=rates, **shape, **memory)
    assert close(got["x"], ends) and close(got["f"], list(map(f, ends)))


def test_switchable_and_group_normalization():
    x, logits = np.random.default_rng(0).normal(2, 3, (3, 6, 2, 3)), np.array([1.0, -2, 0.5])
    gamma, share = np.arange(6.0), np.exp(logits) / np.exp(logits).sum()
    pools = (2, 3), (1, 2, 3), (0, 2, 3)
    mean = sum(w * x.mean(axes, keepdims=True) for w, axes in zip(share, pools, strict=True))
    variance = sum(w * x.var(axes, keepdims=True) for w, axes in zip(share[::-1], pools, strict=True))
    got = nndgui.run(
        "normalization", x=x, mode="switchable", mean_logits=logits, variance_logits=logits[::-1], gamma=gamma, beta=1
    )
    assert close(got["y"], gamma[:, None, None] * (x - mean) / np.sqrt(variance + 1e-5) + 1)
    got = nndgui.run("normalization", x=x, mode="group", groups=3)
    assert close(got["variance"], x.reshape(3, 3, -1).var(axis=2).repeat(2, axis=1))


def test_cyclic_minibatches_with_a_decaying_rate():
    rng = np.random.default_rng(1)
    u, t, x = rng.normal(size=(5, 2)), rng.normal(size=5), np.array([-1.0, -3])
    for k in range(7):
        x = x + 2 * 0.05 / (1 + 0.3 * k) * sum((t[q % 5] - x @ u[q % 5]) * u[q % 5] for q in range(3 * k, 3 * k + 3))
    how = {"mode": "stochastic", "order": "cyclic", "batch_size": 3, "rate_decay": 0.3, "learning_rate": 0.05}
    got = nndgui.run("dl3gd", steps=7, points=u, targets=t, **how)
    assert close(got["x"], x) and close(got["f"], ((t - u @ x) ** 2).sum())


def test_adam_and_dropout_from_a_given_start():
    x = np.random.default_rng(2).normal(size=17)
    p, t = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]
    start = {"w1": x[:6].reshape(3, 2), "b1": x[6:9], "w2": x[9:15].reshape(2, 3), "b2": x[15:]}

    def loss(x, factors=1.0):
        n = factors * np.tanh(p @ x[:6].reshape(3, 2).T + x[6:9]) @ x[9:15].reshape(2, 3).T + x[15:]
        return np.mean(np.log(np.exp(n).sum(axis=1)) - n[range(4), t])

    def adam(x, masks):
        m = v = 0
        for k, mask in enumerate(masks, 1):
            g = slopes(lambda x, mask=mask: loss(x, mask), x)
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            x = x - 0.03 * m / (1 - 0.9**k) / (np.sqrt(v / (1 - 0.999**k)) + 1e-8)
        return x

    assert close(nndgui.run("dl3aa", steps=6, adam_rate=0.03, **start)["x_adam"], adam(x, [1] * 6))
    values = start | {"points": p, "targets": t, "transfer": "tansig", "keep": 0.6, "max_steps": 6}
    session = Session.open("dl4do", steps=6)
    session.edit(values)
    masks, got = [step.mask for step in session.moment(whole=True).steps[:6]], nndgui.run("dl4do", **values)
    assert close(got["plain_train_loss"], loss(adam(x, [1] * 6)))
    assert close(got["dropout_train_loss"], loss(adam(x, masks), 0.6))


@pytest.mark.parametrize("transfer", F)
def test_the_four_explanations_of_a_softmax_network(transfer):
    rng, f = np.random.default_rng(3), F[transfer]
    w, b = [rng.normal(size=shape) for shape in ((5, 2), (4, 5), (3, 4))], [rng.normal(size=s) for s in (5, 4, 3)]
    p, base = np.array([0.7, -1.1]), np.array([-0.4, 0.3])

    def nets(q):
        n1 = w[0] @ q + b[0]
        n2 = w[1] @ f(n1) + b[1]
        return n1, n2, w[2] @ f(n2) + b[2]

    n, n0 = nets(p), nets(base)
    c = n[2].argmax()
    held, back = np.eye(3)[c] * n[2], w[2][c]
    for m, a in ((2, f(n[1])), (1, f(n[0])), (0, p)):
        held = sum(r * row * a / (0.1 + row @ a) for r, row in zip(held, w[m], strict=True))
    for m in (1, 0):
        back = back * (f(n[m]) - f(n0[m])) / (n[m] - n0[m]) @ w[m]
    path = [slopes(lambda q: nets(q)[2][c], q) for q in np.linspace(base, p, 7)]
    weights = {f"{name}{m + 1}": part[m] for name, part in (("w", w), ("b", b)) for m in range(3)}
    got = nndgui.run("dl9lnr", p=p, baseline=base, transfer=transfer, epsilon=0.1, path_points=7, **weights)
    assert got["winner"] == c and close(got["saliency"], path[-1] * p) and close(got["lrp"], held)
    assert close(got["integrated"], np.mean(path, axis=0) * (p - base)) and close(got["deeplift"], back * (p - base))
    assert close(got["gradient"], slopes(lambda q: math.exp(nets(q)[2][c]) / np.exp(nets(q)[2]).sum(), p))


def test_bends_slopes_and_area_of_random_poslin_networks():
    rng = np.random.default_rng(4)
    w, b, v = rng.normal(size=(6, 2)), rng.normal(size=6), rng.normal(size=6)
    got = nndgui.run("dl2pnf", w1=w[:, :1], b1=b, w2=v)
    bends = np.sort(-b / w[:, 0])
    inside = np.convolve([bends[0] - 1, *bends, bends[-1] + 1], [0.5, 0.5], "valid")
    assert close(got["breakpoints"], bends)
    assert close(got["slopes"], [(v * w[:, 0])[w[:, 0] * p + b > 0].sum() for p in inside])
    middles = -2 + 5 * (np.arange(200) + 0.5) / 200
    n2 = np.maximum(np.dstack(np.meshgrid(middles, middles)) @ w.T + b, 0) @ v + 0.3
    assert close(nndgui.run("dl2pdr", w1=w, b1=b, w2=v, b2=0.3, limits=[-2, 3])["area"], 25 * np.mean(n2 >= 0))
