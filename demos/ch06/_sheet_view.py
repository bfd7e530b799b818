"""The worksheet's figures: the present line, and a plot of the vectors or functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from nndgui.demo import Array, Axis, Stage, _, span, tint
from nndgui.picture.diagrams.vectors import vector_panel

from ._sheet_line import Line
from ._sheet_spaces import Columns, ComplexNumbers, Functions, StepFunctions

COLORS = ("accent", "second", "green", "purple", "teal")


def highlighted(line: Line, result: str) -> str:
    return f"${line.rule} {line.sign} {tint('accent', result)}$"


def can_plot(space: Columns, vectors: Sequence[Array]) -> bool:
    if isinstance(space, Functions | StepFunctions):
        return bool(vectors)
    return type(space) in (Columns, ComplexNumbers) and {len(vector) for vector in vectors} in ({2}, {3})


def draw_plot(
    stage: Stage, space: Columns, given: Mapping[str, Array], found: Mapping[str, Array], every: Sequence[Array]
) -> None:
    """What is `given` is dashed, and what has been `found` is bold. The axes hold `every` vector of the sheet."""
    shown = [(name, vector, "muted" if found else "ink", 2.0) for name, vector in given.items()]
    shown += [(name, vector, COLORS[i % len(COLORS)], 4.0) for i, (name, vector) in enumerate(found.items())]
    if isinstance(space, Functions | StepFunctions):
        heights = np.array([space.curve(vector)[1] for vector in every])
        start, end = space.interval
        across, up = Axis("$t$", start, end), Axis("", *span(heights, least=(-0.5, 0.5)))
        plot = stage.plot("plot", _("The vectors as curves"), across, up)
        for i, (name, vector, color, width) in enumerate(shown):
            t, values = space.curve(vector)
            plot.line(np.column_stack([t, values]), color=color, width=width, dash="dash" if name in given else "")
            place = (i + 0.5) / len(shown) * (t[-1] - t[0]) + t[0]
            plot.label((place, np.interp(place, t, values)), f"${name}$", color=color, size=1.2, side="above")
        return
    title = _("The vectors as arrows") if given else _("Directions that $𝐀$ keeps")
    panel = vector_panel(stage, "plot", title, np.array(every))
    if not shown:
        panel.note(_("Real eigenvectors appear here when they are found."), side="above")
    for name, vector, color, width in shown:
        panel.arrow(0 * vector, vector, color=color, width=width, label=f"${name}$")
