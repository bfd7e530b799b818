"""The network unrolled in time with the two sweeps along it, and the gradients that they arrive at."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.demo import ASK, STEP, Array, Axis, Canvas, Changes, Stage, _, num, pairs, span
from nndgui.picture.diagrams.delays import FEEDBACK, INPUT, OUTPUT, Change, brief, filling_canvas, weight_chip

from ._two_ways_study import BPTT, CHOSEN, METHODS, RTRL, Progress, Study

HEIGHT, MARGIN = 262, 150
"""Of the drawing, and of the names at its left."""
FORWARD, ERROR, LAYER, INPUTS, BACKWARD = 216, 170, 131, 92, 46
"""The heights of the five rows."""
LEAST_PITCH = 44
MOST_NAMED_BARS = 30


class Unrolled:
    """One column for each time. RTRL adds up its terms along the top, and BPTT along the bottom."""

    def __init__(self, stage: Stage, study: Study, done: Progress) -> None:
        self.study, self.done = study, done
        self.index = study.chosen(stage.display)
        self.symbol = study.weights[self.index].symbol
        self.length = study.size.times
        title = _("Both methods add up {derivative}, in opposite directions").format(derivative=f"$∂F/∂{self.symbol}$")
        least_width = MARGIN + max(LEAST_PITCH * self.length, 380)
        self.canvas: Canvas = filling_canvas(stage, "unrolled", title, (least_width, HEIGHT))
        self.pitch = (self.canvas.width - MARGIN) / self.length
        self.half = min(0.38 * self.pitch, 38)
        """Half the width of a box."""
        self.xs = MARGIN + self.pitch * (np.arange(self.length) + 0.5)
        self.stretch = min(self.canvas.height / HEIGHT, 1.6)

    def y(self, row: float) -> float:
        return self.canvas.height / 2 + (row - HEIGHT / 2) * self.stretch

    def draw(self, value: float, change: Change) -> None:
        """`value` and `change` belong to the weight that is followed."""
        study, done, canvas = self.study, self.done, self.canvas
        canvas.backdrop((self.length, study.size.delays > 0), self.draw_network)
        for x, p in zip(self.xs, study.run.signals["p1"][:, 0], strict=True):
            self.write(x, INPUTS, brief(p, 2), INPUT)
        for x, error in zip(self.xs[: done.forward], study.targets - study.a, strict=False):
            self.write(x, ERROR, brief(error, 2), OUTPUT)
        forward = range(self.length)
        self.draw_sweep(forward[: done.forward], [term.gradient for term in study.rtrl], FORWARD, RTRL)
        self.draw_sweep(forward[::-1][: done.backward], [term.gradient for term in study.bptt], BACKWARD, BPTT)
        if ASK.of(canvas.stage.display):
            self.mark_next()
        self.add_steps("RTRL step", FORWARD, range(1, self.length + 1))
        self.add_steps("BPTT step", BACKWARD, range(2 * self.length, self.length, -1))
        bottom = self.y(10)
        weight_chip(canvas, self.symbol, (62, bottom), value, change)
        following: Changes = {CHOSEN: (self.index + 1) % len(study.weights)}
        canvas.button("next weight", (62, self.y(HEIGHT - 11)), _("Next weight"), following, color="muted")

    def write(self, x: float, row: float, text: str, color: str, *, bold: bool = False) -> None:
        self.canvas.text((x, self.y(row)), text, color=color, size=1.1, bold=bold, fit=2 * self.half - 4)

    def draw_network(self) -> None:
        canvas, xs, layer = self.canvas, self.xs, self.y(LAYER)
        for row, name, color in (
            (FORWARD, _("RTRL: forward"), RTRL),
            (ERROR, _("error $e(t)$"), OUTPUT),
            (LAYER, _("recurrent layer"), "ink"),
            (INPUTS, _("input $p(t)$"), INPUT),
            (BACKWARD, _("BPTT: backward"), BPTT),
        ):
            bold = row in (FORWARD, BACKWARD)
            canvas.text((0, self.y(row)), name, color=color, size=1.1, side="right", bold=bold, fit=MARGIN - 8)
        canvas.arrows(pairs(xs, self.y(INPUTS) + 9), pairs(xs, layer - 14), color=INPUT, width=1.4)
        canvas.arrows(pairs(xs, layer + 13), pairs(xs, self.y(ERROR) - 10), color=OUTPUT, width=1.4)
        if self.study.size.delays:
            starts, ends = pairs(xs[:-1] + self.half, layer), pairs(xs[1:] - self.half - 1, layer)
            canvas.arrows(starts, ends, color=FEEDBACK, width=1.8)
        for t, x in enumerate(xs.tolist(), 1):
            canvas.box((x - self.half, layer - 13), (x + self.half, layer + 13), fill="paper", outline="ink")
            self.write(x, LAYER, f"$𝐚¹({t})$", "ink")
            for row in (FORWARD, BACKWARD):
                canvas.box((x - self.half, self.y(row) - 15), (x + self.half, self.y(row) + 15), outline="edge")

    def draw_sweep(self, columns: Sequence[int], terms: Sequence[Array], row: float, color: str) -> None:
        """The running sum in each column that a method has reached, in the order in which it reaches them."""
        canvas, y = self.canvas, self.y(row)
        total, previous = 0.0, None
        for column in columns:
            x = float(self.xs[column])
            total += terms[column][self.index]
            is_latest = column == columns[-1]
            if previous is not None:
                edge = self.half if x > previous else -self.half
                canvas.arrow((previous + edge, y), (x - edge, y), color=color, width=min(4, self.pitch / 30))
            corners = (x - self.half, y - 15), (x + self.half, y + 15)
            canvas.box(corners[0], corners[1], fill=color, alpha=1.0 if is_latest else 0.12, outline=color)
            self.write(x, row, brief(total, 2), "paper" if is_latest else color, bold=True)
            previous = x
        if previous is not None:
            caption = _("result") if len(columns) == self.length else _("sum so far")
            outside = y + 26 if row == FORWARD else y - 26
            canvas.text((previous, outside), caption, color=color, bold=True, fit=self.pitch + 10)

    def mark_next(self) -> None:
        forward, backward = self.done
        if forward < self.length:
            self.write(self.xs[forward], FORWARD, "?", RTRL, bold=True)
        elif backward < self.length:
            self.write(self.xs[self.length - 1 - backward], BACKWARD, "?", BPTT, bold=True)

    def add_steps(self, name: str, row: float, steps: Sequence[int]) -> None:
        """A click on a box goes to the step that fills it."""
        corners = pairs(self.xs - self.half, self.y(row) - 15)
        opposite = pairs(self.xs + self.half, self.y(row) + 15)
        self.canvas.grip_areas(name, corners, opposite, click=lambda column, _point: {STEP: steps[column]})


def _group_ticks(groups: Array) -> dict[float, str]:
    xs = np.arange(len(groups))
    return {xs[groups == group].mean(): f"${group}$" for group in dict.fromkeys(groups.tolist())}


def draw_gradient_bars(stage: Stage, study: Study, done: Progress, numeric: Array | None) -> None:
    """Both sums for every weight, with the `numeric` gradient as a check. A click on a bar follows that weight."""
    xs = np.arange(len(study.weights))
    groups = np.array([weight.group for weight in study.weights])
    if len(xs) >= MOST_NAMED_BARS:  # only the wide groups have room for a name of their own
        groups = np.array([{"l": group, "i": "iw"}.get(group[0], "b, w²") for group in groups])
    sums = [np.cumsum([term.gradient for term in terms], axis=0) for terms in (study.rtrl, study.bptt[::-1])]
    x = Axis("", -0.6, len(xs) - 0.4, ticks=_group_ticks(groups))
    y = Axis("$∂F/∂𝐱$", *span(*sums, least=(-0.1, 0.1)))
    plot = stage.plot("bars", _("The methods agree for every weight"), x, y)
    edges = np.flatnonzero(groups[1:] != groups[:-1]) + 0.5
    plot.segments(pairs(edges, plot.bottom), pairs(edges, plot.top), color="faint")
    chosen = study.chosen(stage.display)
    plot.boxes((chosen - 0.5, plot.bottom), (chosen + 0.5, plot.top), color="accent", alpha=0.14)
    gradients = study.gradients(done)
    for gradient, (name, color), shift in zip(gradients, METHODS, (-0.2, 0.2), strict=True):
        plot.bars(xs + shift, gradient, color=color, width=0.38, name=name)
    if numeric is not None:
        starts, ends = pairs(xs - 0.46, numeric), pairs(xs + 0.46, numeric)
        plot.segments(starts, ends, color="ink", width=1.6, name=_("numerical check"))
    names = [weight.symbol for weight in study.weights]
    corners, opposite = pairs(xs - 0.5, plot.bottom), pairs(xs + 0.5, plot.top)
    plot.grip_areas("bar", corners, opposite, labels=names, click=lambda k, _point: {CHOSEN: k})
    if (k := stage.lit("bar")) is not None and k < len(xs):
        plot.label((k, plot.top), f"${names[k]}$: {num(gradients[0][k])}", side="below")
