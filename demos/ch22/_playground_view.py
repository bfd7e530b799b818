"""The playground's picture: a network of live thumbnails, and the map on which points are drawn."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.training import Epoch
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num, sub, sup
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Plot, Stage, ramp, series, shape_of, sign_color
from nndgui.picture.contours import grid
from nndgui.picture.grips import AREA, LINE
from nndgui.picture.sketch import pairs

from ._common import corner, place
from ._train_view import draw_progress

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
PEN_VALUES = np.array([1.0, -1.0, 0.5, -0.5])
"""What a drawn point of each class stands for in regression."""
REACH, PIXELS = 1.2, 40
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


def _draw_links(demo: Playground, canvas: Canvas, x: Array, columns: list[Array], size: float) -> None:
    """Links graded by their weight. The one pointed at is labelled, and the one clicked can be edited."""
    network, stage, side = demo.network, canvas.stage, np.array([size / 2, 0])
    ends, names, where = [], [], []
    for m, (w, _) in enumerate(network.unpack(np.arange(network.count))):
        i, j = np.indices(w.shape).reshape(2, -1)
        ends.append(np.hstack([columns[m][j] + side, columns[m + 1][i] - side]))
        names += [(m, a, b) for a, b in zip(i.tolist(), j.tolist(), strict=True)]
        where.append(w.ravel())
    lines, index = np.vstack(ends), np.concatenate(where)
    weights = np.nan_to_num(x[index])
    grade = np.sign(weights) * np.ceil(4 * np.sqrt(np.abs(weights) / max(np.abs(weights).max(), 2.0)))
    for one in sorted(np.unique(grade), key=abs):
        width = max((abs(one) - 1) * (1.1 if len(lines) < 200 else 0.0), 1 / canvas.scale)
        part = lines[grade == one]
        canvas.segments(part[:, :2], part[:, 2:], sign_color(one), width, alpha=0.12 + 0.16 * abs(one) if one else 0.4)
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
                canvas.number("weight", middles[k], x[n], lambda v, n=n: _edited(demo, x, n, v), "purple", text=text)  # type: ignore[misc]
            else:
                canvas.label(middles[k], text, "purple", side="above")


def _draw_buttons(demo: Playground, canvas: Canvas, xs: Array) -> None:
    hidden, top = demo.hidden.tolist(), canvas.height - 10
    for m, (x, n) in enumerate(zip(xs[1:-1], hidden, strict=True)):
        for by, text in ((-1, "−"), (1, "+")):
            changes = {"hidden": [*hidden[:m], *[n + by] * (n + by > 0), *hidden[m + 1 :]], "@weight": None}
            canvas.button(
                f"{text} neuron in layer {m + 1}",
                (x + 12 * by, top),
                text,
                changes,
                "accent" if n + by <= 12 else "faint",
            )
    more = [*hidden, hidden[-1] if hidden else 4]
    for text, across, layers in (("− layer", 104, hidden[:-1]), ("+ layer", 40, more)):
        canvas.button(text, corner(canvas, across, 16), text, {"hidden": layers, "@weight": None})


def _draw_network(demo: Playground, stage: Stage, at: Moment[Epoch]) -> Neuron | None:
    """Returns the neuron under the pointer."""
    network, x = demo.network, at.step.state.x
    width, height = stage.room("network")
    canvas = stage.canvas("network", "Network", width := max(width, 160), height := max(height, 160))
    room, counts = height - 26, [len(FEATURES), *network.sizes[1:]]
    size = min(54.0, room / max(counts) - 5, (width - 46) / len(counts) * 0.6)
    xs = np.linspace(46 + size / 2, width - size / 2 - 2, len(counts))
    pitches = [min(room / n, size + 24) for n in counts]
    columns = [
        pairs(cx, room / 2 + d * ((n - 1) / 2 - np.arange(n))) for cx, n, d in zip(xs, counts, pitches, strict=True)
    ]
    used = [list(FEATURES).index(name) for name in demo.features]
    _draw_links(demo, canvas, x, [columns[0][used], *columns[1:]], size)

    for centre, (name, (label, _)) in zip(columns[0], FEATURES.items(), strict=True):
        on = name in demo.features
        canvas.image(FEATURE_IMAGES[name], centre - size / 2, centre + size / 2, alpha=1.0 if on else 0.22, smooth=True)
        canvas.text(centre - (size / 2, 0), label, "ink" if on else "muted", 0.95, "left", fit=43)
    layers, responses = network.forward(x, demo.featured(THUMBNAIL)), demo.responses(at)
    for m, layer in enumerate(layers, 1):
        classes = m == len(layers) and not demo.regressing
        for i, (centre, a) in enumerate(zip(columns[m], layer.a.T, strict=True)):
            colors, limits = (
                ("shade" if i > 1 else "signed", (0, 1.3) if i > 1 else ((-1, 1), (1, -1))[i])
                if classes
                else ("signed", _limit(a))
            )
            canvas.image(a.reshape(PIXELS, PIXELS), centre - size / 2, centre + size / 2, colors, limits, smooth=True)
            if classes:
                canvas.box(centre - size / 2, centre + size / 2, outline=series(i), width=2.5, radius=2)
    framed = np.vstack([columns[0][used], *columns[1 : None if demo.regressing else -1]])
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)]) * size / 2
    canvas.line((framed[:, None] + square).reshape(-1, 2), "muted", 1 / canvas.scale)
    for centres, values, pitch in zip([columns[0][used], *columns[1:]], responses, pitches, strict=True):
        for centre, value in zip(centres, values.tolist(), strict=True):
            text = f"{value:.2f}".replace("-0.00", "0.00").replace("-", "−") if abs(value) < 100 else num(value, 2)
            roomy = pitch - size >= 11
            canvas.text(
                centre - (0, size / 2), text, "muted" if roomy else "ink", 0.78, "below" if roomy else "above", gap=0.5
            )
    canvas.dots((np.vstack([columns[0][used], *columns[1:]]) + np.clip(demo.p / REACH, -1, 1) * size / 2), "ink", 3.5)

    neurons = [(m, i) for m, n in enumerate(counts) for i in range(n)]
    biases, centres, picked = (
        [b for _, b in network.unpack(np.arange(network.count))],
        np.vstack(columns),
        stage.display.get("weight"),
    )

    def click(k: int, _: Array) -> Changes:
        m, i = neurons[k]
        if m:
            return {"@weight": None if picked == biases[m - 1][i] else int(biases[m - 1][i])}
        name = list(FEATURES)[i]
        return {"features": [one for one in FEATURES if (one in demo.features) != (one == name)], "@weight": None}

    labels = [f"neuron {i + 1} of layer {m}" if m else f"feature {list(FEATURES)[i]}" for m, i in neurons]
    canvas.grip_areas("neuron", centres - size / 2, centres + size / 2, click=click, labels=labels)
    canvas.grips[-1].rank, canvas.grips[0].rank = LINE, AREA
    for (m, i), centre in zip(neurons, centres, strict=True):
        if m and picked == biases[m - 1][i]:
            text, where = (
                f"$b{sup(m)}{sub(i + 1)} = {num(x[picked], 3)}$",
                (min(centre[0], width - 42), centre[1] - size / 2 - 8),
            )
            canvas.number("bias", where, x[picked], lambda v: _edited(demo, x, picked, v), "purple", text=text)
    _draw_buttons(demo, canvas, xs)
    hovered = stage.lit("neuron")
    return neurons[hovered] if hovered is not None and hovered < len(neurons) else None


def _shade(demo: Playground, plot: Plot, at: Moment[Epoch], neuron: Neuron | None) -> None:
    key: Any = (at.step.x.tobytes(), demo.features, demo.network.sizes, demo.transfer, neuron)

    def outputs(xy: Array) -> Array:
        def compute() -> Array:
            p = xy.reshape(-1, 2)
            if neuron is None:
                return demo.respond(at.step.x, demo.featured(p)).mean(axis=0)
            if not neuron[0]:
                return list(FEATURES.values())[neuron[1]][1](*p.T)
            return demo.network.forward(at.step.state.x, demo.featured(p))[neuron[0] - 1].a[:, neuron[1]]

        return np.nan_to_num(plot.stage.keep(("map", key, plot.view, plot.area), compute)).reshape(*xy.shape[:2], -1)

    def lead(c: int) -> Callable[[Array], Array]:
        """By how much class c's output exceeds all others, or the single output itself."""
        return lambda xy: (a := outputs(xy))[..., c] - (np.delete(a, c, axis=2).max(axis=2) if a.shape[2] > 1 else 0)

    classes, cells = 1 if neuron else demo.network.sizes[-1], 64 if at.step.x.size < 2000 else 32
    smooth = demo.shading == "probability" or neuron is not None
    if classes <= 2 and smooth:
        plot.field(lead(0), "soft", (-1, 1), cells=cells, key=(key, 0))
    for c in range(classes) if classes > 2 or not smooth else ():
        for level in (0.0, 0.5, 0.9) if smooth else (0.0,):
            fill = (series(1) if classes == 1 else "", series(c))
            plot.contours(
                lead(c), [level], width=0, fill=fill, alpha=0.11 if smooth else 0.25, cells=cells, key=(key, c)
            )
    for c in range(max(classes - 1, 1)):
        plot.contours(lead(c), [0.0], "ink", 1.5, fill="", alpha=0.8, cells=cells, key=(key, c))


def _draw_points(demo: Playground, plot: Plot) -> None:
    (p, classes, values), held = demo.cloud, demo.problem.sets > 0
    size = 6.5 if len(p) <= 400 else 4.5
    for hollow in (False, True) if demo.show_held_out else (False,):
        part = held == hollow
        if demo.regressing and part.any():
            plot.dots(p[part], "muted", size + 2, shape="square" if hollow else "circle")
            colors = [ramp("signed", 0.5 + round(4 * value) / 8) for value in values[part].tolist()]
            plot.dots(p[part], colors, size, shape="square" if hollow else "circle")
        for c in () if demo.regressing else np.unique(classes):
            plot.dots(p[part & (classes == c)], series(c), size, shape=shape_of(c), hollow=hollow)


def _drawable(demo: Playground, plot: Plot, pen: int) -> None:
    points, targets = demo.points, demo.targets

    def add(new: Array) -> Changes:
        return {"points": np.vstack([points, new]), "targets": np.append(targets, [pen] * len(new))}

    def keep(kept: Array) -> Changes:
        return {"points": points[kept], "targets": targets[kept]}

    def spray(stroke: Array) -> Changes:
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        stops = np.arange(0, along[-1] + 0.1, 0.04)
        scatter = stream(demo.seed, "spray", len(points)).normal(0, 0.06, (len(stops), 2))
        return add((pairs(*(np.interp(stops, along, axis) for axis in stroke.T)) + scatter).round(3))

    def erase(stroke: Array) -> Changes:
        return keep(np.linalg.norm(points[:, None] - stroke, axis=2).min(axis=1) > 0.12)

    if demo.tool == "add":
        plot.handles(
            "drawn point", points, lambda q, to: {"points": replaced(points, q, to)}, None,
            remove=lambda q, _: keep(np.arange(len(points)) != q),
        )  # fmt: skip
        plot.background("add a point", click=lambda p: add(p[None]))
    else:
        plot.background(f"{demo.tool} points", stroke=spray if demo.tool == "spray" else erase)
        if (pointer := plot.pointer) is not None:
            plot.circle(pointer, 0.12, series(pen) if demo.tool == "spray" else "ink", dash="dash")


def draw(demo: Playground, stage: Stage, at: Moment[Epoch]) -> None:
    stage.layout("network map", "network progress", widths=(1.2, 1), heights=(2.2, 1))
    neuron = _draw_network(demo, stage, at)
    title = "Output" if not neuron else f"Layer {neuron[0]}, neuron {neuron[1] + 1}" if neuron[0] else "Feature"
    plot = stage.plot("map", title, Axis("$p₁$", -REACH, REACH), Axis("$p₂$", -REACH, REACH), square=True)
    _shade(demo, plot, at, neuron)
    _draw_points(demo, plot)
    pen = place(stage.display, "pen", 4)
    _drawable(demo, plot, pen)
    plot.handle("probe", demo.p, lambda p: {"p": p}, "ink", shape="diamond", size=13)
    for c in range(4):
        text = ("+1", "−1", "+½", "−½")[c] if demo.regressing else str(c + 1)
        across = 22 + (3 - c) * (33 if demo.regressing else 25)
        plot.button(
            f"pen {c + 1}",
            corner(plot, across, 16),
            text,
            {"@pen": c},
            series(c % 2 if demo.regressing else c),
            on=c == pen,
        )
    if not len(demo.cloud[0]):
        plot.note("Click here to draw points", "ink", "above")
    draw_progress(stage, at)
