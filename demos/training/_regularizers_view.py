"""The panels of the demo of bias, variance and regularization."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebval

from nndgui.demo import Array, Axis, Changes, DisplayState, Plot, Stage, _, edit_points, extent, pairs, span, sub
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.supervised.linear_penalties import Regression
from nndgui.picture.sketch import Side

WEIGHT = DisplayState("weight", 1)
"""The index of the weight that the contours show beside w₁."""
THIS_FIT, BIAS, VARIANCE, PENALTY = "accent", "purple", "second", "green"
MOST_FITS_DRAWN = 30
MOST_ADDED_DRAWN = 600
AXES = {
    "strength": Axis(_("strength $λ$ of the penalty"), 1e-5, 10, log=True),
    "decay": Axis(_("decay $d$"), 1e-5, 0.5, log=True),
    "degree": Axis(_("degree"), 1, 20, whole=True),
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


def draw_fits(stage: Stage, p: Array, ensemble: Ensemble | None, x: Array, points: Array, added: Array) -> None:
    """The fit x to the `points`, among the fits to other data sets. Augmentation has `added` more points."""

    def edited(rows: Array) -> Changes | None:
        return {"points": np.clip(rows, (-1, -np.inf), (1, np.inf))} if len(rows) else None

    up = Axis("$a$", *span(points[:, 1], least=(-1.6, 1.6)))
    plot = stage.plot("fits", _("Other noisy data give other fits"), ("$p$", -1.05, 1.05), up)
    if ensemble:
        some = ensemble.fits[::2, :MOST_FITS_DRAWN]
        separated = np.vstack([some, np.full(some.shape[1], np.nan)])
        plot.line(
            pairs(np.append(p[::2], np.nan), separated.T),
            color=VARIANCE,
            width=1 / plot.scale,
            alpha=0.35,
            name=_("other fits"),
        )
        plot.curve(p, ensemble.fits.mean(axis=1), color=BIAS, width=3, name=_("mean of the fits"))
    plot.curve(p, np.sin(np.pi * p), color="ink", width=2, dash="dash", name=_("true function"))
    plot.curve(p, chebval(p, x), color=THIS_FIT, width=3, name=_("fit to these points"), pin=True)
    if len(added):
        plot.dots(added[:: len(added) // MOST_ADDED_DRAWN + 1], color="muted", size=4.5, name=_("added points"))
    plot.dots(points, color="ink", size=10, hollow=True)
    edit_points(plot, "point", points, edited)


def draw_trade(stage: Stage, sweep: Sweep | None, now: Ensemble | None, noise: float, setting: Setting) -> None:
    """Bias², variance and their sum with the noise."""
    colors, names = (BIAS, VARIANCE, "ink"), (_("bias²"), _("variance"), _("expected error"))
    bottom, top = span(sweep.rows if sweep else 0, 2 * noise, least=(1e-3, 1), log=True)
    up = Axis("", max(bottom, 1e-4), min(top, 1e3), log=True)
    plot = stage.plot("trade", _("The best setting balances bias and variance"), AXES[setting.name], up)
    plot.hline(noise, label=_("noise $σ²$"))
    if sweep:
        curves = [*sweep.rows.T, sweep.rows.sum(axis=1) + noise]
        for errors, color, name in zip(curves, colors, names, strict=True):
            plot.curve(sweep.values, errors, color=color, width=3, pin=color == "ink")
            k = len(errors) // 4
            side: Side = "below" if color == VARIANCE else "above"
            spot = (sweep.values[k], min(max(errors[k], plot.bottom), plot.top))
            plot.label(spot, name, color=color, size=1.2, side=side, bold=True)
    place = setting.place(plot)
    plot.background("place the setting", place=lambda point: setting.change(point[0]))
    plot.probe("setting", place, setting.change, color=THIS_FIT)
    plot.prompt(plot.offset((place, plot.bottom), 0, 14), _("Drag the line"), side="right")
    if now:
        errors = [now.bias_squared, now.variance, now.bias_squared + now.variance + noise]
        plot.dots(pairs(place, errors), color=colors, size=11)


def draw_weights(stage: Stage, w: Array, other: int) -> None:
    k = np.arange(1, len(w) + 1)
    across = Axis("$k$", 0.3, len(w) + 0.7, whole=True)
    plot = stage.plot("weights", _("The weights of this fit"), across, ("$wₖ$", *extent(w, least=0.8)))
    plot.bars(k, w, color=THIS_FIT)
    if (zero := np.abs(w) < 1e-8).any():
        plot.dots(pairs(k[zero], 0), color="ink", size=9, hollow=True, name=_("exactly 0"))
    if "touching" in stage.shown_figures:
        on_contours = np.array([1, other + 1])
        plot.boxes(pairs(on_contours - 0.5, plot.bottom), pairs(on_contours + 0.5, plot.top), color="faint", alpha=0.15)
        corners = pairs(k - 0.5, plot.bottom), pairs(k + 0.5, plot.top)
        plot.grip_areas("weight", *corners, click=lambda i, point: {WEIGHT: max(i, 1)})


def draw_paths(stage: Stage, sweep: Sweep | None, w: Array, setting: Setting) -> None:
    reach = extent(w, sweep.rows.clip(-1.5, 1.5) if sweep else 0, least=0.8)
    plot = stage.plot("paths", _("A stronger penalty shrinks every weight"), AXES[setting.name], ("$wₖ$", *reach))
    if sweep:
        for path in sweep.rows.T:
            plot.curve(sweep.values, path, color="muted", width=1.5)
    plot.vline(setting.place(plot), color=THIS_FIT)
    plot.background("place the penalty", place=lambda point: setting.change(point[0]))


def draw_touching(stage: Stage, problem: Regression, x: Array, other: int, method: str) -> None:
    """The error over w₁ and one other weight, with the rest held. Its contour through the fit touches the penalty's."""
    if not other:
        stage.canvas("touching", _("Contours of the error"), 200, 150).note(_("Contours need two weights."))
        return
    g, w = problem.g[:, [1, other + 1]], x[[1, other + 1]]
    rest = problem.t[:, 0] - problem.g @ x + g @ w
    error = Quadratic(2 * g.T @ g, -2 * rest @ g)
    reach = extent(1.2 * np.abs(w).sum(), 1.2 * error.centre, least=0.2)
    plot = stage.plot(
        "touching",
        _("The fit is where the two contours touch") if method != "none" else _("Contours of the error"),
        ("$w₁$", *reach),
        (f"$w{sub(other + 1)}$", *reach),
        equal=True,
    )
    key = (error.a.tobytes(), error.d.tobytes())
    plot.contours(error, levels=6, cells=40, key=key)
    if method == "l1":
        plot.polygon(
            np.abs(w).sum() * pairs([1, 0, -1, 0], [0, 1, 0, -1]),
            color=PENALTY,
            alpha=0.2,
            outline=PENALTY,
            name=_("penalty"),
        )
    elif method != "none":
        plot.circle((0, 0), float(np.hypot(*w)), color=PENALTY, width=1.5, fill=0.2, name=_("penalty"))
    plot.contours(error, levels=[error.value(w)], color="accent", width=2, fill="", cells=40, key=key)
    plot.dots(error.centre, color="ink", size=10, shape="star")
    plot.dots(w, color="accent", size=9)
