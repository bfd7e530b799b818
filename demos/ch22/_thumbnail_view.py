"""The playground's network: a live thumbnail for each feature and neuron, and links that can be edited."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Canvas,
    Changes,
    DisplayState,
    Moment,
    Stage,
    Status,
    _,
    num,
    pairs,
    series,
    sub,
    sup,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.workbench.training import Epoch
from nndgui.picture import sign_color
from nndgui.picture.contours import grid
from nndgui.picture.grips import LINE, POINT

from ._common import corner
from ._plane import FEATURE_LABELS, FEATURES, Plane

REACH = 1.2
PIXELS = 40
DASHES = 4
UNUSED_PITCH = 22
"""The height of the line that offers a feature which is not in use."""
CAPTIONS = 24
"""The room under the columns."""
PICKED: DisplayState[int | None] = DisplayState("weight", None)
"""The index of the weight or bias that is open for editing."""
MOST_THICK = 200
"""More links than this are all thin, and stand still."""
THUMBNAIL = grid(np.linspace(-REACH, REACH, PIXELS), np.linspace(REACH, -REACH, PIXELS)).reshape(-1, 2)
FEATURE_IMAGES = {name: f(*THUMBNAIL.T).reshape(PIXELS, PIXELS) for name, (_label, f) in FEATURES.items()}


class Neuron(NamedTuple):
    """Layer 0 holds all seven features. Within a layer, the numbers start at 0."""

    layer: int
    number: int


def _neurons(plane: Plane) -> list[Neuron]:
    """In the order of their grips."""
    sizes = [len(FEATURES), *plane.training.network.sizes[1:]]
    return [Neuron(m, i) for m, size in enumerate(sizes) for i in range(size)]


def pointed_neuron(plane: Plane, stage: Stage) -> Neuron | None:
    """The one under the pointer, or selected with the keyboard."""
    index = stage.lit("neuron")
    neurons = _neurons(plane)
    return neurons[index] if index is not None and index < len(neurons) else None


def _limit(values: Array) -> tuple[float, float]:
    largest = max(float(np.nan_to_num(np.abs(values).max())), 1.0)
    return -largest, largest


def _edited(plane: Plane, x: Array, index: int, value: float) -> Changes:
    """The weights on screen, with one changed, become the start."""
    layers = plane.training.network.unpack(replaced(x, index, value))
    return {"start_weights": [w for w, _b in layers], "start_biases": [b for _w, b in layers], STEP: 0}


def _flowing(lines: Array, time: float) -> Array:
    """Dashes that have moved along each line as far as fits this step. Playback speeds up, so they slow down."""
    a = lines[:, :2]
    way = lines[:, 2:] - lines[:, :2]
    moved = 2 * np.log1p(time / 2) + time / 30
    starts = (np.arange(-1, DASHES) + (moved + 0.37 * np.arange(len(lines)))[:, None] % 1) / DASHES
    shares = np.clip(starts[..., None] + (0, 0.6 / DASHES), 0, 1)
    return (a[:, None, None] + shares[..., None] * way[:, None, None]).reshape(len(lines), -1, 4)


def _draw_links(plane: Plane, canvas: Canvas, at: Moment[Epoch], columns: list[Array], size: float) -> None:
    """Links graded by weight, which flow during training. A hover labels one, and a click lets it be edited."""
    network = plane.training.network
    stage = canvas.stage
    side = np.array([size / 2, 0])
    x = at.step.state.x
    ends = []
    names = []
    where = []
    for m, (w, _b) in enumerate(network.unpack(np.arange(network.count))):
        i, j = np.indices(w.shape).reshape(2, -1)
        ends.append(np.hstack([columns[m][j] + side, columns[m + 1][i] - side]))
        names += [(m, a, b) for a, b in zip(i.tolist(), j.tolist(), strict=True)]
        where.append(w.ravel())
    lines = np.vstack(ends)
    index = np.concatenate(where)
    weights = np.nan_to_num(x[index])
    grade = np.sign(weights) * np.ceil(4 * np.sqrt(np.abs(weights) / max(np.abs(weights).max(), 2.0)))
    flows = at.k > 0 and at.status == Status.RUNNING and len(lines) < MOST_THICK
    drawn = _flowing(lines, at.k - 1 + at.phase) if flows else lines
    if flows:
        canvas.segments(lines[:, :2], lines[:, 2:], color="faint", width=1 / canvas.scale, alpha=0.3)
    for one in sorted(np.unique(grade), key=abs):
        width = max((abs(one) - 1) * (1.1 if len(lines) < MOST_THICK else 0.0), 1 / canvas.scale)
        part = drawn[grade == one].reshape(-1, 4)
        alpha = 0.12 + 0.16 * abs(one) + 0.2 * flows if one else 0.4
        canvas.segments(part[:, :2], part[:, 2:], color=sign_color(one), width=width, alpha=alpha)
    middles = (lines[:, :2] + lines[:, 2:]) / 2
    picked = PICKED.of(stage.display)
    px = np.hstack([canvas.px(lines[:, :2]), canvas.px(lines[:, 2:])])
    canvas.add(
        "link",
        "line",
        px,
        middles,
        LINE,
        click=lambda k, _point: {PICKED: None if picked == index[k] else int(index[k])},
    )
    for k in {stage.lit("link"), *np.flatnonzero(index == picked).tolist()}:
        if k is not None and k < len(index):
            m, i, j = names[k]
            n = int(index[k])
            text = f"$w{sup(m + 1)}{sub(i + 1, j + 1)} = {num(x[n], digits=3)}$"
            canvas.line(lines[k].reshape(2, 2), color="purple", width=3.5)
            if n == picked:
                canvas.number("weight", middles[k], x[n], partial(_edited, plane, x, n), color="purple", text=text)
            else:
                canvas.label(middles[k], text, color="ink", size=1.1, side="above", bold=True)


def _draw_buttons(plane: Plane, canvas: Canvas, xs: Array) -> None:
    hidden = plane.training.hidden.tolist()
    top = canvas.height - 10
    for m, (x, n) in enumerate(zip(xs[1:-1], hidden, strict=True)):
        counted = xs[1] - xs[0] >= 74
        canvas.text((x, top), str(n) if counted else "", color="ink", size=1.0, bold=True)
        for by, text in ((-1, "−"), (1, "+")):
            sizes = [*hidden[:m], n + by, *hidden[m + 1 :]]
            changes = {"hidden": [size for size in sizes if size], PICKED: None}
            canvas.button(
                f"{text} neuron in layer {m + 1}",
                (x + (24 if counted else 12) * by, top),
                text,
                changes,
                color="accent" if n + by <= 12 else "faint",
            )
    more = [*hidden, hidden[-1] if hidden else 4]
    for name, text, across, layers in (
        ("− layer", _("− layer"), 104, hidden[:-1]),
        ("+ layer", _("+ layer"), 40, more),
    ):
        canvas.button(name, corner(canvas, across, 16), text, {"hidden": layers, PICKED: None})


def _draw_thumbnails(plane: Plane, canvas: Canvas, x: Array, columns: list[Array], half: float) -> None:
    for centre, (name, (label, _f)) in zip(columns[0], FEATURES.items(), strict=True):
        if name in plane.features:
            canvas.image(FEATURE_IMAGES[name], centre - half, centre + half, smooth=True)
            canvas.text(centre - (half, 0), label, size=1.1, side="left", fit=43)
        else:
            canvas.text(centre, f"+ {label}", color="muted", size=0.9, fit=2 * half + 20)
    for centres, layer in zip(columns[1:], plane.training.network.forward(x, plane.featured(THUMBNAIL)), strict=True):
        for i, (centre, a) in enumerate(zip(centres, layer.a.T.reshape(-1, PIXELS, PIXELS), strict=True)):
            corners = centre - half, centre + half
            if centres is not columns[-1] or plane.regressing:
                canvas.image(a, *corners, colors="signed", limits=_limit(a), smooth=True)
            else:  # a class's probability, in its own colour
                canvas.box(*corners, fill="paper", radius=0)
                for level in (0.2, 0.4, 0.6, 0.8):
                    canvas.image((a > level) - 1.0, *corners, colors=[series(i)], alpha=0.35, smooth=True)


def _draw_probe_values(plane: Plane, canvas: Canvas, at: Moment[Epoch], columns: list[Array], half: float) -> None:
    """A frame for each neuron in use. While the probe is pointed at, also its place in each and the value there."""
    every = np.vstack(columns)
    square = half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])
    canvas.line((every[:, None] + square).reshape(-1, 2), color="muted", width=1 / canvas.scale)
    if canvas.stage.lit("probe") is None:
        return
    canvas.dots(every + np.clip(plane.p / REACH, -1, 1) * half, color="ink", size=3.5)
    for centres, values in zip(columns, plane.responses(at), strict=True):
        roomy = np.abs(np.diff(centres[:, 1])).min(initial=np.inf) >= 2 * half + 11
        for centre, value in zip(centres, values.tolist(), strict=True):
            text = f"{value:z.2f}".replace("-", "−") if abs(value) < 100 else num(value, digits=2)
            if roomy:
                canvas.text(centre - (0, half), text, color="muted", size=0.78, side="below", gap=0.5)
            else:
                canvas.text(centre + (half, 0), text, color="ink", size=0.72, side="right", gap=2, plate=True)


def _clickable(plane: Plane, canvas: Canvas, x: Array, columns: list[Array], half: float) -> None:
    """A click switches a feature, or shows a neuron's bias for editing."""
    neurons = _neurons(plane)
    biases = [b.tolist() for _w, b in plane.training.network.unpack(np.arange(len(x)))]
    centres = np.vstack(columns)
    picked = PICKED.of(canvas.stage.display)

    def click(k: int, _point: Array) -> Changes:
        m, i = neurons[k]
        if m:
            return {PICKED: None if picked == biases[m - 1][i] else biases[m - 1][i]}
        name = list(FEATURES)[i]
        return {"features": [one for one in FEATURES if (one in plane.features) != (one == name)], PICKED: None}

    labels = [
        _("neuron {i} of layer {layer}").format(i=i + 1, layer=m)
        if m
        else _("feature {name}").format(name=list(FEATURE_LABELS.values())[i])
        for m, i in neurons
    ]
    unused = [not m and list(FEATURES)[i] not in plane.features for m, i in neurons]
    halves = pairs(half, np.where(unused, UNUSED_PITCH / 2, half))
    canvas.grip_areas("neuron", centres - halves, centres + halves, click=click, labels=labels)
    canvas.grips[-1].rank = POINT  # above the links that end in it
    for (m, i), centre in zip(neurons, centres, strict=True):
        if m and picked == (n := biases[m - 1][i]):
            where = min(centre[0], canvas.width - 42), max(centre[1] - half - 8, 8)
            text = f"$b{sup(m)}{sub(i + 1)} = {num(x[n], digits=3)}$"
            canvas.number("bias", where, x[n], partial(_edited, plane, x, n), color="purple", text=text)


def _draw_scale(canvas: Canvas) -> None:
    """What the colors of thumbnails and links mean."""
    right, y = canvas.width - 12, CAPTIONS + 8
    canvas.image(np.linspace(-1, 1, 32)[None], (right - 40, y - 3), (right, y + 3), smooth=True)
    canvas.text((right - 40, y), "−", color="muted", size=0.85, side="left", gap=2)
    canvas.text((right, y), "+", color="muted", size=0.85, side="right", gap=2)


def _draw_captions(plane: Plane, canvas: Canvas, xs: Array) -> None:
    """What kind of shape each column holds. A first layer has straight edges only if its features are p₁ and p₂."""
    is_straight = set(plane.features) <= {"p1", "p2"}
    hidden = [_("lines") if is_straight and not m else _("curves") for m in range(len(xs) - 2)]
    captions = [_("inputs"), *hidden, _("output") if plane.regressing else _("regions")]
    for x, caption in zip(xs, captions, strict=True):
        room = min(xs[1] - xs[0] - 4, max(2 * (canvas.width - x), (xs[1] - xs[0]) / 2))
        canvas.text((min(x, canvas.width - room / 2), CAPTIONS / 2), caption, size=1.25, bold=True, fit=room)


def _column(x: float, count: int, bottom: float, top: float, size: float) -> Array:
    """The centres of so many thumbnails, from the top down."""
    pitch = min((top - bottom) / max(count, 1), size + 24)
    return pairs(x, (bottom + top) / 2 + pitch * ((count - 1) / 2 - np.arange(count)))


def draw_network(plane: Plane, stage: Stage, at: Moment[Epoch]) -> None:
    x = at.step.state.x
    canvas = stage.full_canvas("network", _("Each neuron's output"), 240, 240)
    width, height = canvas.width, canvas.height
    top = height - 26
    counts = plane.training.network.sizes
    in_use = np.array([name in plane.features for name in FEATURES])
    unused_lines = np.arange(len(FEATURES) - counts[0], 0, -1)
    above_unused = CAPTIONS + UNUSED_PITCH * len(unused_lines)
    tallest = min((top - CAPTIONS) / max(counts), (top - above_unused) / max(counts[0], 1)) - 5
    size = min(0.16 * height, tallest, (width - 46) / len(counts) * 0.62)
    xs = np.linspace(46 + size / 2, width - size / 2 - 2, len(counts))
    features = np.empty((len(FEATURES), 2))
    features[in_use] = _column(xs[0], counts[0], above_unused, top, size)
    features[~in_use] = pairs(xs[0], CAPTIONS + UNUSED_PITCH * (unused_lines - 0.5))
    layers = [_column(across, count, CAPTIONS, top, size) for across, count in zip(xs[1:], counts[1:], strict=True)]
    columns = [features, *layers]
    used = [features[[list(FEATURES).index(name) for name in plane.features]], *layers]
    _draw_links(plane, canvas, at, used, size)
    _draw_thumbnails(plane, canvas, x, columns, size / 2)
    _draw_probe_values(plane, canvas, at, used, size / 2)
    _draw_buttons(plane, canvas, xs)
    _draw_scale(canvas)
    _draw_captions(plane, canvas, xs)
    _clickable(plane, canvas, x, columns, size / 2)
