"""The associators as networks, with each weight that learns written as "old → new"."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.demo import Moment, Stack, Stage, _, network_diagram, num, sub
from nndgui.engine.unsupervised.associative import Association
from nndgui.picture.diagrams.network import Place, Tag

from ._belt import shown_weights
from ._plots import ELEMENT_COLORS
from ._sequence import SIGHT


def _weight_tag(symbol: str, old: float, new: float, color: str) -> Tag:
    before, after = num(round(old, 3), digits=3), num(round(new, 3), digits=3)
    return Tag(f"${symbol} = {before}$" if before == after else f"${symbol}: {before} → {after}$", color)


def draw_neuron(
    stage: Stage, at: Moment[Association], w0: float, b: float, senses: Sequence[str], colors: Sequence[str]
) -> None:
    """One hard-limit neuron, with a fixed weight for sight and a learning weight for each of the other `senses`."""
    step = at.step
    old, new = np.ravel(at.previous.w), np.ravel(shown_weights(at))
    p = np.append(step.p0, step.p) if at.k else np.zeros(1 + len(senses))
    tags: dict[Place, Tag] = {
        ("p", 0, 0, 0): Tag(f"$p⁰ = {num(p[0])}$"),
        ("w", 0, 0, 0): Tag(f"$w⁰ = {num(w0, digits=3)}$", "muted"),
        ("b", 0, 0, 0): Tag(color="muted"),
    }
    for j, color in enumerate(colors):
        index = sub(j + 1) if len(senses) > 1 else ""
        tags["p", 0, j + 1, 0] = Tag(f"$p{index} = {num(p[j + 1], digits=2)}$")
        tags["w", 0, 0, j + 1] = _weight_tag(f"w{index}", old[j], new[j], color)
    product = "𝐰ᵀ𝐩" if len(senses) > 1 else "wp"
    neuron = Stack(np.append(w0, new), [b], "hardlim", step.n, step.a, equation=f"$a = hardlim(w⁰p⁰ + {product} + b)$")
    title = _("The sight weight $w⁰$ is fixed")
    network_diagram(stage, "network", title, [neuron], p=p, tags=tags, names=([SIGHT.name, *senses], ()))


def draw_outstar(stage: Stage, at: Moment[Association]) -> None:
    """Three neurons share the one input p. Each also adds its own measurement, which enters where a bias would."""
    step, new = at.step, shown_weights(at)
    measured = step.p0 if at.k else np.zeros(3)
    tags: dict[Place, Tag] = {}
    for i, color in enumerate(ELEMENT_COLORS):
        tags["w", 0, i, 0] = _weight_tag(f"w{sub(i + 1)}", at.previous.w[i], new[i], color)
        tags["b", 0, i, 0] = Tag(f"$p⁰{sub(i + 1)} = {num(measured[i], digits=2)}$", "muted")
    layer = Stack(new, measured, "satlins", step.n, step.a, ELEMENT_COLORS, equation="$𝐚 = satlins(𝐩⁰ + 𝐰p)$")
    title = _("One input drives three neurons")
    network_diagram(stage, "network", title, [layer], p=step.p or 0, tags=tags, names=([SIGHT.name], ()))
