"""Discrete Hopfield memory.

Each neuron that flips lowers the energy, so the network turns a noisy cue into one of its stored patterns.

Do: Press play. Paint the cue, add noise, or store more letters until recall fails.
Topics: Hopfield, associative memory, energy, capacity, spurious states, pseudoinverse, asynchronous update
Order: 1
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, takewhile
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    frac,
    ngettext,
    num,
    stream,
    sub,
    tup,
)
from nndgui.engine.arrays import padded, replaced
from nndgui.engine.dynamics.binary_energy import (
    Recalled,
    RecallStatus,
    final_overlap,
    memory_weights,
    recall,
    restless,
    turn_order,
)
from nndgui.model.parameters import Data

from . import _memory_view as pictures
from ._letters import LETTERS, MOST, pattern_rows, read_patterns
from ._memory_view import CLASSIC_CAPACITY, LOADS, RECALLED_OVERLAP, SMALL

_BIASES = Numbers([0, 0], "", -1, 1, shape=[(2, MOST)])


def read_biases(value: Any) -> Any:
    return _BIASES.clean(value).tolist() if isinstance(value, list) else _BIASES.number(value)


class HopfieldMemory(Demo[Recalled]):
    view = Choice("recall", _("view"), {"recall": _("Recall"), "capacity": _("Capacity")}, place="stage")
    noise = Number(
        0.1, _("noise in the cue"), 0, 1, limits=(0, 1), help=_("This share of the cue's pixels is flipped.")
    )
    rule = Choice("outer", _("rule"), {"outer": _("outer product"), "pseudoinverse": _("pseudoinverse")})
    update = Choice("asynchronous", _("update"), {"asynchronous": _("asynchronous"), "synchronous": _("synchronous")})
    patterns = Data(
        "THXC",
        _("stored patterns"),
        read_patterns,
        examples=["EFL", [[1, -1]], [[1, 1, -1], [1, -1, 1]]],
        help=_("Type any of the letters {letters}, or rows of 1 and -1.").format(letters="".join(LETTERS)),
    )
    size = Integer(400, _("neurons in the experiment"), 50, 500)
    seed = Seed()
    cue = Integer(0, _("cue"), 0, 255, place="none", help=_("The cue is made from this pattern, counted from 0."))
    order = Choice("random", _("order of turns"), {"random": _("random"), "cyclic": _("cyclic")}, group="More")
    p = Numbers(
        [], _("own cue $𝐩$"), -1, 1, shape=[(2, MOST)], among=(-1, 1), optional=True, sliders=False, group="More"
    )
    w = Numbers(
        [],
        _("own weights $𝐖$"),
        -1,
        1,
        shape=[(2, MOST), (2, MOST)],
        optional=True,
        group="More",
        help=_("They replace the weights that the rule gives."),
    )
    b = Data(
        0,
        _("biases $𝐛$"),
        read_biases,
        examples=[0.5, [1, -1]],
        group="More",
        help=_("Type one number, or one for each neuron."),
    )

    first = ("noise", "rule", "update", "size")
    needs = (Needs("noise cue", "p", EMPTY, implied=True), Needs("order", "update", "asynchronous"))
    presets = {
        "Recall": {},
        "Lost": {"noise": 0.45, "seed": 2},
        "Crowded, outer product": {"patterns": "THXCEFL", "cue": 3},
        "Crowded, pseudoinverse": {"patterns": "THXCEFL", "cue": 3, "rule": "pseudoinverse"},
        "Oscillation": {"patterns": [[1, -1]], "p": [1, 1], "update": "synchronous"},
    }
    challenges = (
        Challenge(
            _("Recall the negative of a letter."), lambda d, r: r["status"] == RecallStatus.REVERSED, {"noise": 0.9}
        ),
        Challenge(
            _("Make the network stop at a pattern that was never stored."),
            lambda d, r: r["status"] == RecallStatus.SPURIOUS,
            {"patterns": "THXCEFL", "cue": 3},
        ),
        Challenge(
            _("Store seven patterns so that all are stable."),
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
            raise ValueError(_("cue: must be below {count}, the number of patterns").format(count=patterns))
        for name, shapes in (("p", [(0,), (n,)]), ("b", [(), (n,)]), ("w", [(0, 2), (n, n)])):
            if np.shape(self.values[name]) not in shapes:
                message = _("{name}: needs {shape} numbers, as the patterns have {count} neurons")
                raise ValueError(message.format(name=name, shape="×".join(map(str, shapes[1])), count=n))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Noise and cue take over from a painted start, and what no longer fits the patterns is dropped."""
        along: dict[str, Any] = {"p": None} if changes.keys() & {"noise", "cue"} else {}
        rows = self.stored
        if "patterns" in changes:
            rows = pattern_rows(self.parameters["patterns"].clean(changes["patterns"]))
        neurons = 0 if changes.get("w") is None else len(changes["w"])
        if neurons > 1 and neurons != rows.shape[1]:
            along["patterns"] = rows = np.where(padded(rows.T, neurons).T > 0, 1, -1)
        if rows.shape[1] != self.stored.shape[1]:
            along |= {"p": None, "w": None, "b": 0}
        return along | {"cue": min(self.cue, len(rows) - 1)} | changes

    def adjust(self) -> dict[str, Adjust]:
        recalling = self.view == "recall"
        return {
            **dict.fromkeys(("noise", "update", "patterns"), Adjust(visible=recalling)),
            "size": Adjust(visible=not recalling),
        }

    @action(_("Invert cue"), enabled=lambda demo: demo.view == "recall")
    def invert(self, at: Moment[Recalled]) -> Changes:
        """Swap black and white in the cue."""
        return {"p": -self.start}

    @action(_("Erase half"), enabled=lambda demo: demo.view == "recall")
    def erase_half(self, at: Moment[Recalled]) -> Changes:
        """Erase the lower half of the cue."""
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
        return self.would_flip(self.stored).sum(axis=1) == 0

    def shuffler(self) -> np.random.Generator | None:
        return stream(self.seed, "turns") if self.order == "random" else None

    def would_flip(self, a: Array) -> Array:
        return restless(self.weights, np.array(self.b), a)

    def steps(self) -> Steps[Recalled]:
        run = recall(self.weights, np.array(self.b), self.start, self.update == "synchronous", self.shuffler())
        stored = self.stored
        try:
            while True:
                yield (step := next(run))
        except StopIteration as settled:
            if not settled.value:
                return RecallStatus.CYCLE
        overlaps = stored @ step.a / len(step.a)
        if 1 in overlaps:
            return RecallStatus.STORED
        return RecallStatus.REVERSED if -1 in overlaps else RecallStatus.SPURIOUS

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
        a, overlaps = at.step.a, cache(lambda: at.side_result(self.experiment))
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
            return self.capacity_verdict(at.side_result(self.experiment) or ())
        overlaps = self.stored @ at.step.a
        like, unlike = self.names[overlaps.argmax()], self.names[overlaps.argmin()]
        if at.status == RecallStatus.STORED:
            return Verdict(
                _("\\bold{{The network has recalled {name}.}} No neuron would flip.").format(name=like), "good"
            )
        if at.status == RecallStatus.REVERSED:
            said = _("The network has recalled the negative of {name}, which is always stored along with it.")
            return Verdict(said.format(name=unlike), "warn")
        if at.status == RecallStatus.SPURIOUS:
            said = _("The network has stopped at a pattern that was never stored. The nearest stored one is {name}.")
            return Verdict(said.format(name=like), "bad")
        if at.status == RecallStatus.CYCLE:
            said = _("The network never stops. It is sure to stop only if $𝐖$ is symmetric and the neurons take turns.")
            return Verdict(said, "bad")
        if at.asking:
            return Verdict(_("The energy is now {energy}.").format(energy=num(at.step.energy)))
        waiting = int(self.would_flip(at.step.a).sum())
        said = ngettext(
            "{count} neuron would still flip. The energy is {energy}.",
            "{count} neurons would still flip. The energy is {energy}.",
            waiting,
        )
        return Verdict(said.format(count=waiting, energy=num(at.step.energy)))

    def capacity_verdict(self, overlaps: tuple[float, ...]) -> Verdict:
        if len(overlaps) < len(LOADS):
            return Verdict(_("The experiment stores more and more random patterns, and tries to recall each one."))
        load = capacity(overlaps)
        if load == LOADS[-1]:
            said = _("Recall still works with {load} patterns per neuron, which is {count} in {size} neurons.")
        else:
            said = _("Recall fails with more than {load} patterns per neuron, which is {count} in {size} neurons.")
        return Verdict(said.format(load=num(load), count=round(load * self.size), size=self.size))

    @derived
    def names(self) -> list[str]:
        if isinstance(self.patterns, str):
            return list(self.patterns)
        return [_("pattern {number}").format(number=q + 1) for q in range(len(self.stored))]

    def draw(self, stage: Stage, at: Moment[Recalled]) -> None:
        if self.view == "capacity":
            stage.show(Figure("capacity", _("Capacity"), self.draw_capacity))
            return
        helpers = [Figure("energy", _("Energy"), pictures.draw_energy)]
        if len(self.start) <= SMALL:
            helpers.insert(0, Figure("graph", _("All states"), self.draw_graph, weight=1.9))
        more = [
            Figure("overlaps", _("Overlaps"), partial(pictures.draw_overlaps, stored=self.stored, names=self.names)),
            Figure("weights", _("Weights"), lambda stage, _at: pictures.draw_weights(stage, self.weights)),
        ]
        stage.show(Figure("recall", _("Recall"), self.draw_recall), *helpers, more=more, share=0.66)

    def draw_recall(self, stage: Stage, at: Moment[Recalled]) -> None:
        stage.layout("recall", "patterns", heights=(2, 1))
        coming = None
        if at.asking and self.update == "asynchronous":
            coming = next(islice(turn_order(len(self.start), self.shuffler()), at.k, None))
        pictures.draw_recall(stage, at, self.start, self.would_flip(at.step.a), coming)
        cue = None if len(self.p) else self.cue
        pictures.draw_stored(stage, self.patterns, self.stored, self.stable, cue, self.start)

    def draw_graph(self, stage: Stage, at: Moment[Recalled]) -> None:
        pictures.draw_transitions(stage, at, self.weights, np.array(self.b), self.update == "synchronous")

    def draw_capacity(self, stage: Stage, at: Moment[Recalled]) -> None:
        pictures.draw_capacity(stage, at.side_result(self.experiment) or ())

    def working(self, at: Moment[Recalled]) -> list[str]:
        rule = frac("𝐏𝐏ᵀ", "N") if self.rule == "outer" else "𝐏𝐏⁺"
        storing = [
            "# " + _("Store the patterns"),
            f"$𝐖 = {rule}$,  $w_{{i,i}} = 0$",
            _("Each column of $𝐏$ is a pattern for $N$ neurons."),
        ]
        if self.view == "capacity":
            overlap = _("The overlap is {formula}, where $𝐚$ is recalled from $𝐩$.").format(
                formula=f"${frac('𝐩ᵀ𝐚', 'N')}$"
            )
            return [
                *storing,
                overlap,
                Featured(f"${CLASSIC_CAPACITY}N = {num(CLASSIC_CAPACITY * self.size, digits=3)}$"),
            ]
        lines = [] if len(self.w) else storing
        lines += ["# " + _("A neuron takes the sign of its input"), Featured("$𝐧 = 𝐖𝐚 + 𝐛$")]
        n = self.weights @ at.previous.a + self.b
        if (i := at.step.neuron) is not None:
            lines.append(Featured(f"$n{sub(i + 1)} = {num(n[i])}$,  $a{sub(i + 1)} = {answer(num(at.step.a[i]))}$"))
        elif at.k and len(n) <= SMALL:
            lines.append(Featured(f"$𝐧 = {tup(n)}ᵀ$,  $𝐚 = {answer(tup(at.step.a) + 'ᵀ')}$"))
        return [*lines, "# " + _("The energy"), Featured(f"$E = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚 = {answer(num(at.step.energy))}$")]


def capacity(overlaps: tuple[float, ...]) -> float:
    """The last load before the first one at which recall fails."""
    whole = len(list(takewhile(lambda overlap: overlap >= RECALLED_OVERLAP, overlaps)))
    return LOADS[whole - 1] if whole else 0.0
