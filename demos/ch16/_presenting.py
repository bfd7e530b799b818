"""What the learning demos of chapter 16 share: which input each step presents, and the Kohonen rule in writing."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    END,
    PLAY,
    STEP,
    Array,
    Changes,
    Choice,
    Component,
    DisplayState,
    Featured,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Seed,
    Status,
    Switch,
    _,
    action,
    answer,
    col,
    num,
    stream,
    sub,
    tup,
)
from nndgui.engine.unsupervised.competitive import shuffled_passes

from ..families.input_space import Room
from ._room import spots

MOST_STEPS = 10_000
NET_INPUT = Choice(
    "inner",
    _("net input"),
    {"inner": _("inner product"), "distance": _("negative distance")},
    help=_("The inner product finds the nearest prototype only if all prototypes have the same length."),
)
RANGES = Numbers(
    [],
    _("ranges of random inputs"),
    -3,
    3,
    shape=[(1, 3), 2],
    optional=True,
    names=(_("lowest"), _("highest")),
    help=_("Give a row for each element of an input. The inputs are then drawn uniformly from these ranges."),
    group="More",
)
SEED_NEEDS_SHUFFLE = Needs("seed", "shuffle", True, implied=True)

CHOSEN: DisplayState[int | None] = DisplayState("chosen", None)
"""The row of the point that was clicked."""
PRESSES = DisplayState("presses", 0)
"""How often random prototypes have been drawn."""


def symbol(i: int, layer: str = "") -> str:
    """The book's name of a prototype, ᵢw."""
    return f"{sub(i + 1)}𝐰{layer}"


def row_vector(values: Array) -> str:
    return tup(values.round(4), digits=3) + "ᵀ"


def winner_line(i: int) -> str:
    return _("The winner is neuron {i}.").format(i=f"$i = {answer(i + 1)}$")


def mean_distance_sentence(error: float | None) -> str:
    return _("The mean distance from an input to its prototype is {error}.").format(error=num(error, digits=2))


def kohonen_rule(name: str, sign: str = "+") -> Featured:
    return Featured(f"${name}(q) = {name}(q − 1) {sign} α(𝐩 − {name}(q − 1))$")


def kohonen_numbers(at: Moment[Any], name: str, old: Array, move: tuple[float, Array], new: Array) -> list[str]:
    """The rule with its numbers, for a `move` of α toward p. Ask leaves them out, since they tell who has won."""
    result = Featured(f"${name}({at.k}) = {answer(tup(new.round(4)) + 'ᵀ')}$")
    if at.asking:
        return [result]
    alpha, p = move
    sign = "−" if alpha < 0 else "+"
    return [f"$= {col(old.round(4))} {sign} {num(abs(alpha), digits=3)}{col((p - old).round(4))}$", result]


def fresh(seed: int, at: Moment[Any]) -> tuple[np.random.Generator, Changes]:
    """Random numbers that differ at each press of a button, and the change that counts the press."""
    presses = PRESSES.of(at.display)
    return stream(seed, "prototypes", presses), {PRESSES: presses + 1}


def play_on(at: Moment[Any], steps: int) -> Changes:
    """Play so many steps, from the start if the run has ended."""
    k = at.k if at.status == Status.RUNNING else 0
    return {STEP: k, PLAY: k + steps}


def choose(q: int, at: Moment[Any]) -> Changes:
    return {CHOSEN: None if CHOSEN.of(at.display) == q else q}


def offer_to_present(plot: Plot, at: Moment[Any], inputs: Array, schedule: Array) -> None:
    """A button beside the point that was clicked."""
    q = CHOSEN.of(at.display)
    if q is None or q >= len(inputs):
        return
    p = spots(plot, inputs[q])
    plot.dots(p, color="accent", size=26, alpha=0.3)
    middle = (plot.left + plot.right) / 2, (plot.bottom + plot.top) / 2
    across, up = np.where(p > middle, -1, 1) * (45, 30)
    changes: Changes = {"order": [*schedule[: at.k].tolist(), q], STEP: at.k, PLAY: END, CHOSEN: None}
    plot.button("present", plot.offset(p, across, up), _("Present this input"), changes, on=True)


def mark_next_input(room: Room, at: Moment[Any], inputs: Array, schedule: Array) -> None:
    """While Ask is on, show the input that the class needs for the next step."""
    if at.asking and at.k < len(schedule):
        p = inputs[schedule[at.k]]
        room.dots(spots(room, p), color="ink", size=30, shape="ring")
        room.label(spots(room, p), _("next input: {p}").format(p=f"${row_vector(p)}$"), size=1.1, gap=18, bold=True)


class Presentation(Component):
    """The learning rate, and the order in which a demo's `points` are presented."""

    learning_rate = Number(0.5, _("learning rate $α$"), 0, 1, limits=(0, 2))
    max_steps = Integer(40, _("steps"), 1, 1000, limits=(1, MOST_STEPS), group="More")
    order = Numbers(
        [],
        _("order of presentation"),
        0,
        7,
        shape=[(0, MOST_STEPS)],
        whole=True,
        limits=(0, 10**6),
        sliders=False,
        help=_("List the inputs by their rows, counted from 0. If the list is empty, all are presented repeatedly."),
        group="More",
    )
    shuffle = Switch(
        False, _("shuffle each pass"), group="More", help=_("Otherwise the inputs are presented in their own order.")
    )
    seed = Seed(group="More")

    needs = (Needs("max_steps shuffle", "order", EMPTY),)

    def schedule(self, inputs: int) -> Array:
        """The row that each step presents, among so many inputs."""
        if len(self.order) or not inputs:
            return self.order
        if self.shuffle:
            return shuffled_passes(inputs, self.max_steps, stream(self.seed, "order"))
        return np.arange(self.max_steps) % inputs

    def ending(self, inputs: int) -> Status:
        return Status.MAX_STEPS if inputs and not len(self.order) else Status.FINISHED

    def check_order(self, inputs: int) -> None:
        if len(self.order) and self.order.max() >= inputs:
            message = _("order: lists row {row}, but the rows count from 0 and the number of points is {count}")
            raise ValueError(message.format(row=self.order.max(), count=inputs))

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "points" in changes and "order" not in changes and np.ndim(changes["points"]):
            changes["order"] = self.order[self.order < len(changes["points"])]
        return changes

    def keeping(self, inputs: Array, kept: Array) -> dict[str, Any]:
        """The changes that leave only the inputs of a mask, in the order too."""
        new_rows = np.cumsum(kept) - 1
        return {"points": inputs[kept], "order": new_rows[self.order[kept[self.order]]], CHOSEN: None}

    @action(_("Shuffle"), enabled=lambda held: len(held.order) or not held.shuffle)
    def present_at_random(self, at: Moment[Any]) -> Changes:
        """Present the inputs in random order."""
        return {"order": [], "shuffle": True, STEP: END}
