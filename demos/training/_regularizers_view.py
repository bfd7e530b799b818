"""The five panels of the demo of bias, variance and regularization."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebval

from nndgui.engine.arrays import Array
from nndgui.engine.penalties import Regression
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Changes
from nndgui.model.notation import sub
from nndgui.picture import Axis, Plot, Stage, extent, series, span
from nndgui.picture.editing import edit_points
from nndgui.picture.sketch import pairs

AXES = {
    "strength": Axis("$λ$", 1e-5, 10, log=True),
    "decay": Axis("decay $d$", 1e-5, 0.5, log=True),
    "degree": Axis("degree", 1, 20, whole=True),
}


class Ensemble(NamedTuple):
    """The fit to each data set, as a column."""

    fits: Array
    bias_squared: float
    variance: float


class Sweep(NamedTuple):
    """A row of results for each value of a parameter."""

    values: Array
    rows: Array


class Setting(NamedTuple):
    """A parameter that is dragged along a horizontal axis."""

    name: str
    value: float
    change: Callable[[float], Changes]

    def place(self, plot: Plot) -> float:
        return min(max(self.value, plot.left), plot.right)


def draw_fits(
    stage: Stage, p: Array, ensemble: Ensemble | None, x: Array, plain: Array | None, points: Array, extra: Array
) -> None:
    def edited(rows: Array) -> Changes | None:
        return {"points": np.clip(rows, (-1, -np.inf), (1, np.inf))} if len(rows) else None

    plot = stage.plot("fits", "", ("$p$", -1.05, 1.05), ("$a$", *span(points[:, 1], least=(-2, 2))))
    if ensemble:
        fits = np.vstack([ensemble.fits[::2], np.full(ensemble.fits.shape[1], np.nan)])
        plot.line(pairs(np.append(p[::2], np.nan), fits.T), "faint", 1 / plot.scale, alpha=0.35)
        plot.curve(p, ensemble.fits.mean(axis=1), "purple", 2.2, name="mean fit")
    plot.curve(p, np.sin(np.pi * p), "ink", 1.4, dash="dash", name="truth")
    if plain is not None:
        plot.curve(p, chebval(p, plain), "second", 1.4, dash="dot", name="no penalty")
    plot.curve(p, chebval(p, x), "accent", 2.6, name="this fit", pin=True)
    plot.dots(extra[:: len(extra) // 600 + 1], "green", 4.5, alpha=0.6, name=f"{len(extra)} added" * bool(len(extra)))
    plot.dots(points, "ink", 8, hollow=True)
    edit_points(plot, "point", points, edited)


def draw_trade(stage: Stage, sweep: Sweep | None, now: Ensemble | None, noise: float, setting: Setting) -> None:
    """Bias², variance and their sum with the noise."""
    colors = ("purple", "second", "ink")
    bottom, top = span(sweep.rows if sweep else 0, 2 * noise, least=(1e-3, 1), log=True)
    plot = stage.plot("trade", "", AXES[setting.name], Axis("", max(bottom, 1e-4), min(top, 1e3), log=True))
    plot.hline(noise, label="noise $σ²$")
    for k, (color, name) in enumerate(zip(colors, ("bias²", "variance", "expected error"), strict=True)):
        plot.key(name, color, "")
        if sweep:
            errors = sweep.rows[:, k] if k < 2 else sweep.rows.sum(axis=1) + noise
            plot.curve(sweep.values, errors, color, 2.2, pin=k == 2)
    plot.background("place the setting", place=lambda point: setting.change(point[0]))
    plot.probe("setting", setting.place(plot), setting.change, "accent")
    if now:
        plot.dots(pairs(setting.place(plot), [*now[1:], sum(now[1:]) + noise]), colors, 9)


def draw_weights(stage: Stage, w: Array, other: int) -> None:
    k = np.arange(1, len(w) + 1)
    plot = stage.plot("weights", "Weights", Axis("$k$", 0.3, len(w) + 0.7, whole=True), ("", *extent(w, least=0.8)))
    plot.boxes(pairs([0.5, other + 0.5], plot.bottom), pairs([1.5, other + 1.5], plot.top), "faint", 0.15)
    plot.bars(k, w, [series(i) for i in range(len(w))])
    if (zero := np.abs(w) < 1e-8).any():
        plot.dots(pairs(k[zero], 0), "bad", 8, shape="cross", name="exactly 0")
    corners = pairs(k - 0.5, plot.bottom), pairs(k + 0.5, plot.top)
    plot.grip_areas("weight", *corners, click=lambda i, _: {"@weight": max(i, 1)})


def draw_paths(stage: Stage, sweep: Sweep | None, w: Array, setting: Setting) -> None:
    reach = extent(w, sweep.rows.clip(-1.5, 1.5) if sweep else 0, least=0.8)
    plot = stage.plot("paths", "Weights by penalty", AXES[setting.name], ("", *reach))
    if sweep:
        for i, path in enumerate(sweep.rows.T):
            plot.curve(sweep.values, path, series(i), 1.5)
    plot.vline(setting.place(plot), "accent")
    plot.background("place the penalty", place=lambda point: setting.change(point[0]))


def draw_touching(stage: Stage, problem: Regression, x: Array, other: int, method: str) -> None:
    """The error over w₁ and one other weight, with the rest held. Its contour through the fit touches the penalty's."""
    if not other:
        stage.canvas("touching", "", 200, 150).note("Contours need two weights.")
        return
    g, w = problem.g[:, [1, other + 1]], x[[1, other + 1]]
    rest = problem.t[:, 0] - problem.g @ x + g @ w
    error = Quadratic(2 * g.T @ g, -2 * rest @ g)
    reach = extent(1.2 * np.abs(w).sum(), 1.2 * error.centre, least=0.2)
    plot = stage.plot(
        "touching",
        "Error meets penalty" if method != "none" else "Error",
        ("$w₁$", *reach),
        (f"$w{sub(other + 1)}$", *reach),
        equal=True,
    )
    key = (error.a.tobytes(), error.d.tobytes())
    plot.contours(error, 6, cells=40, key=key)
    if method == "l1":
        plot.polygon(np.abs(w).sum() * pairs([1, 0, -1, 0], [0, 1, 0, -1]), "second", 0.2, outline="second")
    elif method != "none":
        plot.circle((0, 0), float(np.hypot(*w)), "second", 1.5, fill=0.2)
    plot.contours(error, [error.value(w)], "accent", 2, fill="", cells=40, key=key)
    plot.dots(error.centre, "ink", 10, shape="star")
    plot.dots(w, "accent", 9)
