"""The playground's network: a live thumbnail for each feature and neuron, and links that can be edited."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.training import Epoch
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num, sub, sup
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage, series, sign_color
from nndgui.picture.contours import grid
from nndgui.picture.grips import LINE, POINT
from nndgui.picture.sketch import pairs

from ._common import corner

if TYPE_CHECKING:
    from .playground import Playground

FEATURES: dict[str, tuple[str, Callable[[Array, Array], Array]]] = {
    "p1": ("$p₁$", lambda p1, p2: p1),
    "p2": ("$p₂$", lambda p1, p2: p2),
    "p1_squared": ("$p₁²$", lambda p1, p2: p1 * p1),
    "p2_squared": ("$p₂²$", lambda p1, p2: p2 * p2),
    "p1_p2": ("$p₁p₂$", lambda p1, p2: p1 * p2),
    "sin_p1": ("$sin πp₁$", lambda p1, p2: np.sin(np.pi * p1)),
    "sin_p2": ("$sin πp₂$", lambda p1, p2: np.sin(np.pi * p2)),
}
REACH, PIXELS, DASHES = 1.2, 40, 4
MOST_THICK = 200
"""More links than this are all thin, and stand still."""
THUMBNAIL = grid(np.linspace(-REACH, REACH, PIXELS), np.linspace(REACH, -REACH, PIXELS)).reshape(-1, 2)
FEATURE_IMAGES = {name: f(*THUMBNAIL.T).reshape(PIXELS, PIXELS) for name, (_, f) in FEATURES.items()}
Neuron = tuple[int, int]
"""A layer from 1 and a neuron from 0. Layer 0 holds all seven features."""


def _limit(values: Array) -> tuple[float, float]:
    largest = max(float(np.nan_to_num(np.abs(values).max())), 1.0)
    return -largest, largest


def _edited(demo: Playground, x: Array, index: int, value: float) -> Changes:
    """The weights on screen, with one changed, become the start."""
    layers = demo.network.unpack(replaced(x, index, value))
    return {"start_weights": [w for w, _ in layers], "start_biases": [b for _, b in layers], STEP: 0}


def _flowing(lines: Array, time: float) -> Array:
    """Dashes that have moved along each line as far as fits this step. Playback speeds up, so they slow down."""
    a, way = lines[:, :2], lines[:, 2:] - lines[:, :2]
    moved = 2 * np.log1p(time / 2) + time / 30
    starts = (np.arange(-1, DASHES) + (moved + 0.37 * np.arange(len(lines)))[:, None] % 1) / DASHES
    shares = np.clip(starts[..., None] + (0, 0.6 / DASHES), 0, 1)
    return (a[:, None, None] + shares[..., None] * way[:, None, None]).reshape(len(lines), -1, 4)


def _draw_links(demo: Playground, canvas: Canvas, at: Moment[Epoch], columns: list[Array], size: float) -> None:
    """Links graded by weight, which flow during training. A hover labels one, and a click lets it be edited."""
    network, stage, side, x = demo.network, canvas.stage, np.array([size / 2, 0]), at.step.state.x
    ends, names, where = [], [], []
    for m, (w, _) in enumerate(network.unpack(np.arange(network.count))):
        i, j = np.indices(w.shape).reshape(2, -1)
        ends.append(np.hstack([columns[m][j] + side, columns[m + 1][i] - side]))
        names += [(m, a, b) for a, b in zip(i.tolist(), j.tolist(), strict=True)]
        where.append(w.ravel())
    lines, index = np.vstack(ends), np.concatenate(where)
    weights = np.nan_to_num(x[index])
    grade = np.sign(weights) * np.ceil(4 * np.sqrt(np.abs(weights) / max(np.abs(weights).max(), 2.0)))
    flows = at.k > 0 and at.status == "running" and len(lines) < MOST_THICK
    drawn = _flowing(lines, at.k - 1 + at.phase) if flows else lines
    if flows:
        canvas.segments(lines[:, :2], lines[:, 2:], "faint", 1 / canvas.scale, alpha=0.3)
    for one in sorted(np.unique(grade), key=abs):
        width = max((abs(one) - 1) * (1.1 if len(lines) < MOST_THICK else 0.0), 1 / canvas.scale)
        part, alpha = drawn[grade == one].reshape(-1, 4), 0.12 + 0.16 * abs(one) + 0.2 * flows if one else 0.4
        canvas.segments(part[:, :2], part[:, 2:], sign_color(one), width, alpha=alpha)
    middles, picked = (lines[:, :2] + lines[:, 2:]) / 2, stage.display.get("weight")
    px = np.hstack([canvas.px(lines[:, :2]), canvas.px(lines[:, 2:])])
    canvas.add(
        "link", "line", px, middles, LINE, click=lambda k, _: {"@weight": None if picked == index[k] else int(index[k])}
    )
    for k in {stage.lit("link"), *np.flatnonzero(index == picked).tolist()}:
        if k is not None and k < len(index):
            (m, i, j), n = names[k], int(index[k])
            text = f"$w{sup(m + 1)}{sub(i + 1, j + 1)} = {num(x[n], 3)}$"
            canvas.line(lines[k].reshape(2, 2), "purple", 3.5)
            if n == picked:
                canvas.number("weight", middles[k], x[n], partial(_edited, demo, x, n), "purple", text=text)
            else:
                canvas.label(middles[k], text, "ink", 1.1, "above", bold=True)


def _draw_buttons(demo: Playground, canvas: Canvas, xs: Array) -> None:
    hidden, top = demo.hidden.tolist(), canvas.height - 10
    for m, (x, n) in enumerate(zip(xs[1:-1], hidden, strict=True)):
        counted = xs[1] - xs[0] >= 74
        canvas.text((x, top), str(n) if counted else "", "ink", 1.0, bold=True)
        for by, text in ((-1, "−"), (1, "+")):
            changes = {"hidden": [*hidden[:m], *[n + by] * (n + by > 0), *hidden[m + 1 :]], "@weight": None}
            canvas.button(
                f"{text} neuron in layer {m + 1}",
                (x + (24 if counted else 12) * by, top),
                text,
                changes,
                "accent" if n + by <= 12 else "faint",
            )
    more = [*hidden, hidden[-1] if hidden else 4]
    for text, across, layers in (("− layer", 104, hidden[:-1]), ("+ layer", 40, more)):
        canvas.button(text, corner(canvas, across, 16), text, {"hidden": layers, "@weight": None})


def _draw_thumbnails(demo: Playground, canvas: Canvas, x: Array, columns: list[Array], half: float) -> None:
    for centre, (name, (label, _)) in zip(columns[0], FEATURES.items(), strict=True):
        on = name in demo.features
        canvas.image(FEATURE_IMAGES[name], centre - half, centre + half, alpha=1.0 if on else 0.22, smooth=True)
        canvas.text(centre - (half, 0), label, "ink" if on else "muted", 0.95, "left", fit=43)
    for centres, layer in zip(columns[1:], demo.network.forward(x, demo.featured(THUMBNAIL)), strict=True):
        for i, (centre, a) in enumerate(zip(centres, layer.a.T.reshape(-1, PIXELS, PIXELS), strict=True)):
            corners = centre - half, centre + half
            if centres is not columns[-1] or demo.regressing:
                canvas.image(a, *corners, "signed", _limit(a), smooth=True)
            else:  # a class's probability, in its own colour
                canvas.box(*corners, "paper", radius=0)
                for level in (0.2, 0.4, 0.6, 0.8):
                    canvas.image((a > level) - 1.0, *corners, [series(i)], alpha=0.35, smooth=True)


def _draw_probe_values(demo: Playground, canvas: Canvas, at: Moment[Epoch], columns: list[Array], half: float) -> None:
    """A frame for each neuron in use, the probe's place in it, and its value there."""
    every = np.vstack(columns)
    square = half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])
    canvas.line((every[:, None] + square).reshape(-1, 2), "muted", 1 / canvas.scale)
    canvas.dots(every + np.clip(demo.p / REACH, -1, 1) * half, "ink", 3.5)
    for centres, values in zip(columns, demo.responses(at), strict=True):
        roomy = np.abs(np.diff(centres[:, 1])).min(initial=np.inf) >= 2 * half + 11
        for centre, value in zip(centres, values.tolist(), strict=True):
            text = f"{value:z.2f}".replace("-", "−") if abs(value) < 100 else num(value, 2)
            if roomy:
                canvas.text(centre - (0, half), text, "muted", 0.78, "below", gap=0.5)
            else:
                canvas.text(centre + (half, 0), text, "ink", 0.72, "right", gap=2, plate=True)


def _clickable(demo: Playground, canvas: Canvas, x: Array, columns: list[Array], half: float) -> Neuron | None:
    """A click switches a feature, or shows a neuron's bias for editing. Returns the neuron under the pointer."""
    neurons = [(m, i) for m, centres in enumerate(columns) for i in range(len(centres))]
    biases = [b.tolist() for _, b in demo.network.unpack(np.arange(len(x)))]
    centres, picked = np.vstack(columns), canvas.stage.display.get("weight")

    def click(k: int, _: Array) -> Changes:
        m, i = neurons[k]
        if m:
            return {"@weight": None if picked == biases[m - 1][i] else biases[m - 1][i]}
        name = list(FEATURES)[i]
        return {"features": [one for one in FEATURES if (one in demo.features) != (one == name)], "@weight": None}

    labels = [f"neuron {i + 1} of layer {m}" if m else f"feature {list(FEATURES)[i]}" for m, i in neurons]
    canvas.grip_areas("neuron", centres - half, centres + half, click=click, labels=labels)
    canvas.grips[-1].rank = POINT  # above the links that end in it
    for (m, i), centre in zip(neurons, centres, strict=True):
        if m and picked == (n := biases[m - 1][i]):
            where = min(centre[0], canvas.width - 42), max(centre[1] - half - 8, 8)
            text = f"$b{sup(m)}{sub(i + 1)} = {num(x[n], 3)}$"
            canvas.number("bias", where, x[n], partial(_edited, demo, x, n), "purple", text=text)
    hovered = canvas.stage.lit("neuron")
    return neurons[hovered] if hovered is not None and hovered < len(neurons) else None


def _draw_scale(canvas: Canvas) -> None:
    """What the colors of thumbnails and links mean."""
    right = canvas.width - 12
    canvas.image(np.linspace(-1, 1, 32)[None], (right - 40, 5), (right, 11), smooth=True)
    canvas.text((right - 40, 8), "−", "muted", 0.85, "left", gap=2)
    canvas.text((right, 8), "+", "muted", 0.85, "right", gap=2)


def draw_network(demo: Playground, stage: Stage, at: Moment[Epoch]) -> Neuron | None:
    """Returns the neuron under the pointer."""
    x, (width, height) = at.step.state.x, (max(length, 160) for length in stage.room("network"))
    canvas = stage.canvas("network", "Network", width, height)
    room, counts = height - 34, [len(FEATURES), *demo.network.sizes[1:]]
    size = min(0.105 * height, room / max(counts) - 5, (width - 46) / len(counts) * 0.6)
    xs = np.linspace(46 + size / 2, width - size / 2 - 2, len(counts))
    columns = [
        pairs(across, 8 + room / 2 + min(room / n, size + 24) * ((n - 1) / 2 - np.arange(n)))
        for across, n in zip(xs, counts, strict=True)
    ]
    used = [columns[0][[list(FEATURES).index(name) for name in demo.features]], *columns[1:]]
    _draw_links(demo, canvas, at, used, size)
    _draw_thumbnails(demo, canvas, x, columns, size / 2)
    _draw_probe_values(demo, canvas, at, used, size / 2)
    _draw_buttons(demo, canvas, xs)
    _draw_scale(canvas)
    return _clickable(demo, canvas, x, columns, size / 2)
