"""What the learning demos of chapter 16 share: which input each step presents."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.competitive import shuffled_passes
from nndgui.model.demo import END, PLAY, STEP, Adjust, Changes, Demo, action, derived
from nndgui.model.notation import col, num, sub, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Plot

S = TypeVar("S")
MOST_STEPS = 10_000
NET_INPUT = Choice(
    "inner",
    "net input",
    {"inner": "inner product", "distance": "−distance"},
    help="The inner product finds the nearest prototype only if all prototypes have the same length.",
)


def symbol(i: int, layer: str = "") -> str:
    """The book's name of a prototype, ᵢw."""
    return f"{sub(i + 1)}𝐰{layer}"


def kohonen_lines(name: str, old: Array, p: Array, alpha: float, new: Array, sign: str = "+") -> list[str]:
    """The rule, its numbers and its result."""
    return [
        f"${name} ← {name} {sign} α(𝐩 − {name})$",
        f"$= {col(old.round(4))} {sign} {num(alpha, 3)}{col((p - old).round(4))}$",
        f"$= {tup(new.round(4))}ᵀ$",
    ]


def fresh(seed: int, at: Moment[Any]) -> tuple[np.random.Generator, Changes]:
    """Random numbers that differ at each press of a button, and the change that counts the press."""
    presses = at.display.get("presses", 0)
    return stream(seed, "prototypes", presses), {"@presses": presses + 1}


class Presenting(Demo[S]):
    learning_rate = Number(0.5, "learning rate α", 0, 1, limits=(0, 2))
    max_steps = Integer(40, "steps", 1, 1000, limits=(1, MOST_STEPS), group="More")
    order = Numbers(
        [],
        "order of presentation",
        0,
        7,
        shape=[(0, MOST_STEPS)],
        whole=True,
        limits=(0, 10**6),
        sliders=False,
        help="Rows of points, counted from 0. While there are none, each pass is shuffled.",
        group="More",
    )
    seed = Seed(group="More")

    stride = 5

    @property
    def inputs(self) -> Array:
        return self.read("points")

    @derived
    def schedule(self) -> Array:
        """The row that each step presents."""
        if len(self.order):
            return self.order
        return shuffled_passes(len(self.inputs), self.max_steps, stream(self.seed, "order"))

    @property
    def ending(self) -> str:
        return "max_steps" if len(self.inputs) and not len(self.order) else "finished"

    def check(self) -> None:
        if len(self.order) and self.order.max() >= (total := len(self.inputs)):
            raise ValueError(f"order: lists row {self.order.max()}, but there are {total} points, counted from 0")

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "points" in changes and "order" not in changes and np.ndim(changes["points"]):
            changes["order"] = self.order[self.order < len(changes["points"])]
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"max_steps": Adjust(enabled=not len(self.order))}

    def keeping(self, kept: Array) -> dict[str, Any]:
        """The changes that leave only the points of a mask, in the order too."""
        order = (np.cumsum(kept) - 1)[self.order[kept[self.order]]]
        return {"points": self.inputs[kept], "order": order, "@chosen": None}

    @action("Play 5", enabled=lambda demo: len(demo.schedule))
    def play_some(self, at: Moment[S]) -> Changes:
        """Play a few steps. After the last, start again."""
        k = at.k if at.status == "running" else 0
        return {STEP: k, PLAY: k + self.stride}

    @action("Shuffle", enabled=lambda demo: len(demo.order))
    def shuffle(self, at: Moment[S]) -> Changes:
        """Give up the fixed order, and present the points at random again."""
        return {"order": [], STEP: END}

    def choose(self, q: int, at: Moment[S]) -> Changes:
        return {"@chosen": None if at.display.get("chosen") == q else q}

    def offer_to_present(self, plot: Plot, at: Moment[S]) -> None:
        """A button beside the point that was clicked."""
        if (q := at.display.get("chosen")) is None or q >= len(self.inputs):
            return
        p = self.inputs[q, :2]
        plot.dots(p, "accent", 26, alpha=0.3)
        across, up = np.where(p > ((plot.left + plot.right) / 2, (plot.bottom + plot.top) / 2), -1, 1) * (45, 30)
        changes = {"order": [*self.schedule[: at.k].tolist(), q], STEP: at.k, PLAY: END, "@chosen": None}
        plot.button("present", plot.offset(p, across, up), "Present this one", changes, on=True)
