"""A whole layer of instars or outstars on typed inputs, which takes the place of the belt of fruit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    GIVEN,
    STEP,
    Adjust,
    Array,
    Changes,
    Component,
    Featured,
    Figure,
    Moment,
    Needs,
    Numbers,
    Stack,
    Stage,
    Verdict,
    _,
    answer,
    col,
    mat,
    network_diagram,
    tup,
)
from nndgui.engine.arrays import replaced, sized
from nndgui.engine.unsupervised.associative import Association
from nndgui.picture.diagrams.network import Place

from ._belt import outputs
from ._sequence import MOST_FRUIT

LARGEST_SIZE = 6
"""The most neurons, and the most elements of an input."""
OWN_LAYER = "More: your own layer"


def _matrix(label: str, rows: int, help: str) -> Numbers:
    return Numbers([], label, -1, 1, shape=[(0, rows), (1, LARGEST_SIZE)], help=help, group=OWN_LAYER)


class OwnLayer(Component):
    """The layer a = f(p⁰ + Wp + b). What is left empty is zero."""

    points = _matrix(_("own inputs $𝐩$"), MOST_FRUIT, _("Each row is the input of one step. They replace the fruit."))
    p0 = _matrix(
        _("own stimuli $𝐩⁰$"), MOST_FRUIT, _("Each row belongs to one step, and has a number for each neuron.")
    )
    weights = _matrix(_("initial weights $𝐖$"), LARGEST_SIZE, _("Each row belongs to one neuron. If empty, all are 0."))
    biases = Numbers([], _("biases $𝐛$"), -3, 3, shape=[(0, LARGEST_SIZE)], sliders=False, group=OWN_LAYER)

    needs = (
        Needs("p0 weights biases transfer", "points", GIVEN),
        Needs("w w0 b measurements sequence", "points", EMPTY),
    )

    @property
    def in_use(self) -> bool:
        return bool(len(self.points))

    @property
    def neurons(self) -> int:
        return len(self.weights) or len(self.biases) or self.p0.shape[1]

    @property
    def start(self) -> Array:
        return self.weights if len(self.weights) else np.zeros((self.neurons, self.points.shape[1]))

    @property
    def b(self) -> Array:
        return self.biases if len(self.biases) else np.zeros(self.neurons)

    def stimuli(self) -> Iterator[tuple[Array, Array]]:
        """The pairs (p⁰, p). Steps after the last row of p⁰ have none."""
        none = np.zeros(self.neurons)
        for q, p in enumerate(self.points):
            yield self.p0[q] if q < len(self.p0) else none, p

    def check(self) -> None:
        if not self.in_use:
            return
        if self.start.shape[1] != self.points.shape[1]:
            message = _("weights: needs as many columns as points, which is {needed}")
            raise ValueError(message.format(needed=self.points.shape[1]))
        for name, size in (("biases", len(self.b)), ("p0", self.p0.shape[1] if len(self.p0) else self.neurons)):
            if size != self.neurons:
                message = _("{name}: needs a number for each of the {neurons} neurons")
                raise ValueError(message.format(name=name, neurons=self.neurons))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """An edit that changes the number of neurons or of elements cuts the other arrays, or fills them with 0."""
        shapes = {name: np.shape(changes.get(name, [])) for name in ("points", "p0", "weights", "biases")}
        neurons, elements = self.neurons, self.points.shape[1]
        if len(shapes["points"]) == 2 and shapes["points"][0]:
            elements = shapes["points"][1]
        if len(shapes["p0"]) == 2 and shapes["p0"][0]:
            neurons = shapes["p0"][1]
        if len(shapes["biases"]) == 1 and shapes["biases"][0]:
            neurons = shapes["biases"][0]
        if len(shapes["weights"]) == 2 and shapes["weights"][0]:
            neurons, elements = shapes["weights"]
        if max(neurons, elements) > LARGEST_SIZE:
            return changes
        sizes = {"points": [elements], "p0": [neurons], "weights": [neurons, elements], "biases": [neurons]}
        resized = {name: sized(self.read(name), *size) for name, size in sizes.items() if len(self.read(name))}
        return {name: rows for name, rows in resized.items() if rows.shape != self.read(name).shape} | changes

    def adjust(self) -> dict[str, Adjust]:
        """The controls of the belt give way to those of the layer."""
        of_belt = {"w", "w0", "b", "view"} & self.demo.parameters.keys()
        return dict.fromkeys(of_belt, Adjust(visible=not self.in_use))

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "n": at.step.n, "a": at.step.a, "outputs": outputs(at)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        if not at.k:
            return Verdict(_("The layer first responds to each input, and then learns."))
        if (at.step.w == at.previous.w).all():
            said = _("The layer responds with {a}, and its weights do not change.")
        else:
            said = _("The layer responds with {a}, and its weights change.")
        return Verdict(said.format(a=f"${tup(at.step.a, digits=3)}$"))

    def equation(self, transfer: str) -> str:
        return f"$𝐚 = {transfer}({'𝐩⁰ + ' if len(self.p0) else ''}𝐖𝐩 + 𝐛)$"

    def draw(self, stage: Stage, at: Moment[Association], transfer: str) -> None:
        def draw_network(stage: Stage, at: Moment[Association]) -> None:
            step = at.step
            layer = Stack(step.w, self.b, transfer, step.n, step.a, equation=self.equation(transfer))
            title = _("The weights after step {k}").format(k=at.k) if at.k else _("The weights at the start")
            network_diagram(stage, "network", title, [layer], p=step.p, change=self.changed)

        stage.show(
            Figure("network", _("Network"), draw_network),
            Figure("responses", _("Responses"), self.draw_responses),
            share=0.66,
        )

    def changed(self, place: Place, value: float) -> Changes | None:
        """An edit in the diagram sets a bias or an initial weight, and goes back to the start."""
        kind, _layer, i, j = place
        if kind == "w":
            return {"weights": replaced(self.start, (i, j), value), STEP: 0}
        return {"biases": replaced(self.b, i, value)} if kind == "b" else None

    def draw_responses(self, stage: Stage, at: Moment[Association]) -> None:
        stimuli = list(self.stimuli())
        hides_later = at.asking and self.read("learning_rate")  # to design a fixed layer, one needs all inputs
        names = ["$𝐩⁰$", "$𝐩$"] if len(self.p0) else ["$𝐩$"]

        def row(q: int) -> list[str]:
            given = [tup(vector, digits=3) for vector in stimuli[q][-len(names) :]]
            return [str(q + 1), *given, tup(at.steps[q + 1].a, digits=3) if q < at.k else "?"]

        stage.table(
            "responses",
            _("The response to each input"),
            ["$q$", *names, "$𝐚$"],
            min(at.k + 1, len(stimuli)) if hides_later else len(stimuli),
            row,
            current=at.k - 1 if at.k else None,
            click=lambda q: {STEP: q + 1},
            shares=[1, *(3 for _name in names), 3],
        )

    def working(self, at: Moment[Association], transfer: str, rule: str) -> list[str]:
        """A layer whose learning rate is 0 has no `rule`."""
        step, q = at.step, at.k
        respond = ["# " + _("The layer responds"), Featured(self.equation(transfer))]
        learn = ["# " + _("The weights learn"), Featured(rule)] if rule else []
        if not q:
            return [*respond, *learn, f"$𝐖(0) = {mat(step.w)}$"]
        stimulus = f"{col(step.p0)} + " if len(self.p0) else ""
        respond.append(f"$𝐧 = {stimulus}{mat(at.previous.w)}{col(step.p)} + {col(self.b)} = {answer(col(step.n))}$")
        respond.append(f"$𝐚({q}) = {answer(tup(step.a) + 'ᵀ')}$")
        return [*respond, *learn, Featured(f"$𝐖({q}) = {answer(mat(step.w))}$")] if rule else respond
