"""Discrete Hopfield memory.

Recall runs downhill in energy, sometimes to a memory nobody stored.

Do: Press play. Paint the cue or a stored pattern, add noise, or store more letters until the memory gives way.
Topics: Hopfield, associative memory, energy, capacity, spurious states, pseudoinverse, asynchronous update
Order: 1
"""

from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, replaced, stream
from nndgui.engine.energy import Recalled, final_overlap, memory_weights, recall, restless
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, frac, num, sub
from nndgui.model.parameters import Choice, Data, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._letters import LETTERS, MOST, pattern_rows, read_patterns
from ._memory_view import LOADS, MemoryView, arrange, draw_capacity, draw_transitions

_BIASES = Numbers([0, 0], "", -1, 1, shape=[(2, MOST)])


def read_biases(value: Any) -> Any:
    return _BIASES.clean(value).tolist() if isinstance(value, list) else _BIASES.number(value)


class HopfieldMemory(Demo[Recalled]):
    view = Choice("recall", "view", {"recall": "Recall", "capacity": "Capacity"}, place="stage")
    noise = Number(0.1, "noise in the cue", 0, 1, limits=(0, 1), help="The share of the cue's pixels that are flipped.")
    rule = Choice("outer", "rule", {"outer": "outer product", "pseudoinverse": "pseudoinverse"})
    update = Choice("asynchronous", "update", ["asynchronous", "synchronous"])
    patterns = Data(
        "THXC", "stored patterns", read_patterns, examples=["EFL", [[1, -1]], [[1, 1, -1], [1, -1, 1]]],
        help=f"Any of the letters {''.join(LETTERS)}, or rows of 1 and -1.",
    )  # fmt: skip
    size = Integer(400, "neurons in the experiment", 50, 500)
    seed = Seed()
    cue = Integer(0, "cue", 0, 255, place="none", help="The index of the pattern from which the start is made.")
    order = Choice("random", "order of turns", ["random", "cyclic"], group="More")
    p = Numbers([], "own start p", -1, 1, shape=[(2, MOST)], among=(-1, 1), optional=True, sliders=False, group="More")
    w = Numbers(
        [],
        "own weights W",
        -1,
        1,
        shape=[(2, MOST), (2, MOST)],
        optional=True,
        group="More",
        help="They replace the rule's.",
    )
    b = Data(
        0, "biases b", read_biases, examples=[0.5, [1, -1]], group="More", help="One number, or one for each neuron."
    )

    presets = {
        "Recall": {},
        "Lost": {"noise": 0.45, "seed": 2},
        "Crowded, outer product": {"patterns": "THXCEFL", "cue": 3},
        "Crowded, pseudoinverse": {"patterns": "THXCEFL", "cue": 3, "rule": "pseudoinverse"},
        "Oscillation": {"patterns": [[1, -1]], "p": [1, 1], "update": "synchronous"},
    }
    challenges = (
        Challenge("Recall the negative of a letter.", lambda d, r: r["status"] == "reversed", {"noise": 0.9}),
        Challenge(
            "End at a memory that nobody stored.",
            lambda d, r: r["status"] == "spurious",
            {"patterns": "THXCEFL", "cue": 3},
        ),
        Challenge(
            "Store seven patterns so that all are stable.",
            lambda d, r: len(r["stable"]) >= 7 and all(r["stable"]),
            {"patterns": "THXCEFL", "rule": "pseudoinverse"},
        ),
    )

    @derived
    def stored(self) -> Array:
        return pattern_rows(self.patterns)

    def check(self) -> None:
        patterns, n = self.stored.shape
        if self.cue >= patterns and not len(self.p):
            raise ValueError(f"cue: must be below {patterns}, the number of patterns")
        for name, shapes in (("p", [(0,), (n,)]), ("b", [(), (n,)]), ("w", [(0, 2), (n, n)])):
            if np.shape(self.values[name]) not in shapes:
                form = " by ".join(map(str, shapes[1]))
                raise ValueError(f"{name}: needs {form} numbers, as the patterns have {n} neurons")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Noise and cue take over from a painted start, and what no longer fits the patterns is dropped."""
        first: dict[str, Any] = {"p": None} if changes.keys() & {"noise", "cue"} else {}
        rows = (
            pattern_rows(self.parameters["patterns"].clean(changes["patterns"]))
            if "patterns" in changes
            else self.stored
        )
        if (n := len(changes["w"]) if changes.get("w") is not None else 0) > 1 and n != rows.shape[1]:
            first["patterns"] = rows = np.where(padded(rows.T, n).T > 0, 1, -1)
        if rows.shape[1] != self.stored.shape[1]:
            first |= {"p": None, "w": None, "b": 0}
        return first | {"cue": min(self.cue, len(rows) - 1)} | changes

    def adjust(self) -> dict[str, Adjust]:
        recalling = self.view == "recall"
        return dict.fromkeys(("noise", "update", "patterns"), Adjust(visible=recalling)) | {
            "size": Adjust(visible=not recalling),
            "order": Adjust(enabled=self.update == "asynchronous"),
        }

    @action("Invert cue", enabled=lambda demo: demo.view == "recall")
    def invert(self, at: Moment[Recalled]) -> Changes:
        """Swap black and white in the start."""
        return {"p": -self.start}

    @action("Erase half", enabled=lambda demo: demo.view == "recall")
    def erase_half(self, at: Moment[Recalled]) -> Changes:
        """Blank the lower half of the start."""
        return {"p": replaced(self.start, slice(len(self.start) // 2, None), -1)}

    @derived
    def weights(self) -> Array:
        return self.w if len(self.w) else memory_weights(self.stored, self.rule)

    @derived
    def start(self) -> Array:
        if len(self.p):
            return self.p
        p = self.stored[self.cue]
        flipped = stream(self.seed, "cue").permutation(len(p))[: round(self.noise * len(p))]
        return replaced(p, flipped, -p[flipped])

    @derived
    def stable(self) -> Array:
        return restless(self.weights, np.array(self.b), self.stored).sum(axis=1) == 0

    def steps(self) -> Steps[Recalled]:
        rng, stored = stream(self.seed, "turns") if self.order == "random" else None, self.stored
        run = recall(self.weights, np.array(self.b), self.start, self.update == "synchronous", rng)
        try:
            while True:
                yield (step := next(run))
        except StopIteration as end:
            if not end.value:
                return "cycle"
            overlaps = stored @ step.a / len(step.a)
            return "stored" if 1 in overlaps else "reversed" if -1 in overlaps else "spurious"

    def experiment(self) -> Iterator[tuple[float, ...] | None]:
        """The mean final overlap at each load so far."""
        found: tuple[float, ...] = ()
        for k, load in enumerate(LOADS):
            patterns = stream(self.seed, "capacity", k).choice([-1.0, 1.0], (round(load * self.size), self.size))
            w = memory_weights(patterns, self.rule)
            yield None
            found += ((yield from final_overlap(patterns, w)),)
            yield found

    def results(self, at: Moment[Recalled]) -> dict[str, Any]:
        a, overlaps = at.step.a, cache(lambda: at.later(self.experiment))
        return {
            "w": self.weights,
            "a": a,
            "energy": at.step.energy,
            "overlaps": self.stored @ a / len(a),
            "stable": self.stable,
            "recall": overlaps,
            "capacity": lambda: capacity(overlaps() or ()),
        }

    def verdict(self, at: Moment[Recalled]) -> Verdict:
        if self.view == "capacity":
            found = at.later(self.experiment) or ()
            if len(found) < len(LOADS):
                return Verdict("Storing more and more random patterns, and starting from each…")
            most = capacity(found)
            amount = f"{num(most)} patterns per neuron: {round(most * self.size)} in {self.size} neurons"
            return Verdict(
                f"Recall still works at {amount}." if most == LOADS[-1] else f"Recall breaks down beyond {amount}."
            )
        overlaps = self.stored @ at.step.a
        like, unlike = self.name_of(overlaps.argmax()), self.name_of(overlaps.argmin())
        waiting = count(restless(self.weights, np.array(self.b), at.step.a).sum(), "neuron")
        return {
            "running": Verdict(f"The energy is {num(at.step.energy)}, and {waiting} would still flip."),
            "stored": Verdict(f"No neuron would flip: it has recalled {like}.", "good"),
            "reversed": Verdict(f"It has settled on the negative of {unlike}, which is always stored with it.", "warn"),
            "spurious": Verdict(f"It has settled on a memory that nobody stored. The nearest is {like}.", "bad"),
            "cycle": Verdict(
                "It never settles. The energy is sure to fall only if $𝐖$ is symmetric and neurons take turns.", "bad"
            ),
        }[at.status]

    def name_of(self, q: Any) -> str:
        return self.patterns[q] if isinstance(self.patterns, str) else f"pattern {q + 1}"

    def draw(self, stage: Stage, at: Moment[Recalled]) -> None:
        if self.view == "capacity":
            draw_capacity(stage, at.later(self.experiment) or (), self.size)
            return
        small = self.stored.shape[1] <= 4
        arrange(stage, small)
        if small:
            draw_transitions(stage, self.weights, np.array(self.b), at.step.a, self.update == "synchronous")
        view = MemoryView(stage, at, self.patterns, self.stored)
        view.draw_patterns(self.stable, None if len(self.p) else self.cue, self.start)
        view.draw_recall(self.start, restless(self.weights, np.array(self.b), at.step.a))
        view.draw_weights(self.weights)
        view.draw_progress()

    def working(self, at: Moment[Recalled]) -> list[str]:
        rule = frac("𝐏𝐏ᵀ", "N") if self.rule == "outer" else "𝐏𝐏⁺"
        if self.view == "capacity":
            return [
                f"$𝐖 = {rule}$, with a zero diagonal",
                f"overlap $= {frac('𝐩ᵀ𝐚', 'N')}$, where $𝐚$ is recalled from $𝐩$",
                f"$0.138N = {num(0.138 * self.size, 3)}$ patterns",
            ]
        lines = ["$𝐖$ is as typed." if len(self.w) else f"$𝐖 = {rule}$, with a zero diagonal"]
        if (i := at.step.neuron) is not None:
            u, old, new = (self.weights @ at.previous.a + self.b)[i], at.previous.a[i], at.step.a[i]
            lines += [
                f"$u{sub(i + 1)} = {num(u)}$, so $a{sub(i + 1)}$ {'stays' if old == new else 'flips to'} {num(new)}"
            ]
        return [*lines, f"$E = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚 = {num(at.step.energy)}$"]


def capacity(overlaps: tuple[float, ...]) -> float:
    """The last load before one whose overlap falls below 0.95."""
    whole = len(list(takewhile(lambda overlap: overlap >= 0.95, overlaps)))
    return LOADS[whole - 1] if whole else 0.0
