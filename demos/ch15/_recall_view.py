"""What an outstar does with one fruit: sight goes in, and three measurements come out."""

from __future__ import annotations

from nndgui.demo import Array, Moment, Stage, _, num, sub
from nndgui.engine.unsupervised.associative import Association
from nndgui.picture.diagrams.fruit import SENSORS, draw_fruit

from ._plots import ELEMENT_COLORS

WIDTH, HEIGHT = 760, 200
MIDDLE, ROW_PITCH = 100, 62
FRUIT_RADIUS = 36
SEEN_X, HUB_X, WEIGHT_X, OUTPUT_X, RESULT_X = 75, 175, 320, 420, 685


def draw_recall(stage: Stage, at: Moment[Association], fruit: Array) -> None:
    """The weights are those with which the outstar has responded to this `fruit`."""
    step = at.step
    has_output = at.k and step.a.any()
    is_measured = at.k and step.p0.any()
    if is_measured:
        title = _("The sensors are on, so the output is measured")
    elif has_output:
        title = _("Sight alone recalls three measurements")
    else:
        title = _("There is no output")
    canvas = stage.canvas("output", title, WIDTH, HEIGHT)
    draw_fruit(canvas, (SEEN_X, MIDDLE - FRUIT_RADIUS), fruit, FRUIT_RADIUS, alpha=1.0 if at.k else 0.3)
    sight = _("sight: {p}").format(p=f"$p = {num(step.p)}$") if at.k else _("sight")
    canvas.text((SEEN_X, 40), sight, size=1.3, bold=True)
    canvas.line([(SEEN_X + 50, MIDDLE), (HUB_X, MIDDLE)], width=3)
    for i, ((name, low, high), color) in enumerate(zip(SENSORS, ELEMENT_COLORS, strict=True)):
        y = MIDDLE + ROW_PITCH * (1 - i)
        bend = (HUB_X + 70, y)
        canvas.line([(HUB_X, MIDDLE), bend], color=color, width=3)
        canvas.arrow(bend, (OUTPUT_X - 10, y), color=color, width=3)
        weight = f"$w{sub(i + 1)} = {num(at.previous.w[i], digits=3)}$"
        canvas.text((WEIGHT_X, y), weight, color=color, size=1.2, side="above", gap=4)
        meaning = _(name)
        if at.k and step.a[i]:
            meaning = _("{sensor}: {value}").format(sensor=meaning, value=_(high if step.a[i] > 0 else low))
        canvas.text((OUTPUT_X, y + 12), meaning, color=color, size=1.3, side="right", bold=True, fit=200)
        if at.k:
            output = f"$a{sub(i + 1)} = {num(step.a[i], digits=3)}$"
            canvas.text((OUTPUT_X, y - 12), output, color=color, size=1.2, side="right")
    canvas.dots((HUB_X, MIDDLE), size=14)
    if has_output:
        draw_fruit(canvas, (RESULT_X, MIDDLE - FRUIT_RADIUS), step.a, FRUIT_RADIUS)
        canvas.text((RESULT_X, 40), _("measured") if is_measured else _("recalled"), size=1.3, bold=True)
