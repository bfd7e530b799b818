"""Supervised Hebb.

One weight matrix stores several patterns and restores a damaged one. With too many patterns, the Hebb rule fails.

Do: Paint the test pattern, or add noise to it. Add digits until the memory fails, and then change the rule.
Book: p. 7-12
Topics: Hebb rule, pseudoinverse, autoassociative memory, linear associator, bias, binary, digit recognition, capacity
Order: 1
"""

import zlib
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    DisplayState,
    Figure,
    Integer,
    Moment,
    Needs,
    Numbers,
    Seed,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    derived,
    ngettext,
    sentences,
    stream,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.hebb import associate, error_rate, flipped
from nndgui.picture.diagrams.pixels import as_picture

from ._digits import DIGITS, NOISY_ZERO, ROWS
from ._memory import Design, Memory, light_pixel, recoded
from ._memory_view import MOST, SIDE, MemoryView
from ._plane_view import boundary_verdict, draw_outputs, draw_plane, error_sentence
from ._weights_view import FLIPS, STORED, capacity_verdict, capacity_working, draw_capacity, draw_overlaps, draw_weights
from ._working import boundary_working, recall_working, weights_working

RULES = {"hebb": _("Hebb"), "pseudoinverse": _("Pseudoinverse")}
NOISE_SHOWN = DisplayState("noise", False)
"""Whether the pixels that Add noise will flip are marked."""
LENGTH = (1, SIDE * SIDE)


def hidden(p: Array, rows: int, share: float, light: float = -1) -> Array:
    """A pattern with a share of its rows, from the bottom, made light."""
    picture = as_picture(p, rows)
    return replaced(picture, slice(len(picture) - round(share * len(picture)), None), light).ravel("F")


class SupervisedHebb(Demo[None]):
    rule = Choice("hebb", _("rule"), RULES, place="stage")
    flips = Integer(
        7, _("pixels that noise flips"), 0, 15, limits=(0, SIDE * SIDE), help=_("The button Add noise uses it.")
    )
    zero_diagonal = Switch(
        False, _("set the diagonal of $𝐖$ to 0"), help=_("As in E7.5. It applies only if there are no targets.")
    )
    transfer = Choice(
        "hardlims",
        _("transfer function"),
        ["hardlims", "purelin", "hardlim"],
        help=_("With purelin the network is a linear associator. With hardlim a light pixel is 0, as in P7.7."),
    )
    use_bias = Switch(False, _("learn a bias"), help=_("The bias is a weight whose input is always 1, as in P7.6."))
    capacity = Switch(
        False, _("Capacity test"), place="stage", help=_("Show the error rates with 2 to 7 digits, as in E7.11.")
    )
    patterns = Numbers(DIGITS[:3], _("stored patterns"), -1, 1, shape=[(1, MOST), LENGTH], symbol="p", group="More")
    targets = Numbers(
        [],
        _("targets"),
        -1,
        1,
        shape=[(0, MOST), LENGTH],
        symbol="t",
        group="More",
        help=_("If there are none, each pattern is its own target."),
    )
    p = Numbers(
        hidden(DIGITS[0], ROWS, 1 / 2), _("test pattern $𝐩$"), -1, 1, shape=[LENGTH], sliders=False, group="More"
    )
    rows = Integer(
        ROWS,
        _("rows in a picture"),
        1,
        SIDE,
        group="More",
        help=_("This changes how a vector is drawn. W stays the same."),
    )
    seed = Seed(group="More")

    first = ("flips", "zero_diagonal")
    needs = (Needs("zero_diagonal", "targets", EMPTY, unless=lambda demo: demo.capacity),)
    presets = {
        "Figure 7.3: half hidden": {},
        "Figure 7.4: two thirds hidden": {"p": hidden(DIGITS[2], ROWS, 2 / 3)},
        "Figure 7.5: noise": {"p": NOISY_ZERO},
        "Overload": {"patterns": DIGITS, "p": DIGITS[0]},
        "P7.2": {"rows": 3, "patterns": [[1, 1, -1, 1, -1, -1], [-1, 1, 1, 1, 1, -1]], "p": [1, 1, 1, 1, 1, -1]},
    }
    challenges = (
        Challenge(
            _("Damage p until the answer is not a stored pattern."),
            lambda d, r: r["match"] is None and not d.memory.linear,
            {"p": -DIGITS[0]},
        ),
        Challenge(
            _("Store so many patterns that the Hebb rule forgets one."),
            lambda d, r: d.rule == "hebb" and not d.memory.linear and r["recalled"] < len(d.patterns),
            {"patterns": DIGITS},
        ),
        Challenge(
            _("Store seven patterns and recall them all."),
            lambda d, r: r["recalled"] == len(d.patterns) >= 7,
            {"patterns": DIGITS, "rule": "pseudoinverse"},
        ),
    )

    def check(self) -> None:
        if len(self.p) != self.patterns.shape[1]:
            message = _("p: needs {size} numbers, as each stored pattern has")
            raise ValueError(message.format(size=self.patterns.shape[1]))
        if len(self.targets) not in (0, len(self.patterns)):
            message = _("targets: there are {targets}, but the number of patterns is {patterns}")
            raise ValueError(message.format(targets=len(self.targets), patterns=len(self.patterns)))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """p and the targets follow the size of the patterns, and all three follow the transfer function."""
        changes[NOISE_SHOWN] = True if "flips" in changes else None  # the slider shows where the noise will fall
        old, light = light_pixel(self.transfer), light_pixel(changes.get("transfer", self.transfer))
        kept = {name: recoded(self.values[name], old, light) for name in ("patterns", "targets", "p")}
        if np.ndim(changes.get("patterns", ())) == 2:
            number, length = np.shape(changes["patterns"])
            kept["p"] = np.pad(kept["p"], (0, length), constant_values=light)[:length]
            if len(self.targets):
                kept["targets"] = np.pad(kept["targets"], ((0, number), (0, 0)), constant_values=light)[:number]
        return kept | changes

    @action(_("Hide half"), enabled=lambda demo: not demo.memory.in_plane)
    def hide_half(self, at: Moment[None]) -> Changes:
        """Make the lower half of p light."""
        return {"p": hidden(self.test_pattern, self.rows, 1 / 2, self.memory.light)}

    @action(_("Hide two thirds"), enabled=lambda demo: not demo.memory.in_plane)
    def hide_more(self, at: Moment[None]) -> Changes:
        """Make the lower two thirds of p light."""
        return {"p": hidden(self.test_pattern, self.rows, 2 / 3, self.memory.light)}

    @action(_("Add noise"), enabled=lambda demo: not demo.memory.in_plane)
    def add_noise(self, at: Moment[None]) -> Changes:
        """Flip pixels of p at random."""
        return {"p": self.noisy}

    @property
    def noisy(self) -> Array:
        p, rng = self.test_pattern, stream(self.seed, "noise", zlib.crc32(self.p.tobytes()))
        struck = flipped(np.ones(len(p)), self.flips, rng) < 0
        return np.where(struck, self.memory.light + 1 - p, p)

    @derived
    def memory(self) -> Memory:
        return Memory(self.patterns, self.targets, Design(self.rule, self.transfer, self.use_bias, self.zero_diagonal))

    @property
    def test_pattern(self) -> Array:
        return self.memory.coded(self.p)

    @derived
    def error_rates(self) -> dict[str, Array]:
        """By rule, with a row for each number of flips and a column for each number of digits."""

        def rates(rule: str, digits: Array) -> list[float]:
            w = associate(digits, digits, rule, self.zero_diagonal)
            return [error_rate(w, digits, flips, stream(self.seed, "capacity", flips), 60) for flips in FLIPS]

        return {name: np.transpose([rates(rule, DIGITS[:number]) for number in STORED]) for rule, name in RULES.items()}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        memory, p = self.memory, self.test_pattern
        w, b = memory.layer
        return {
            "w": w,
            "b": b,
            **memory.recall(p)._asdict(),
            "distances": memory.distances(p),
            "overlaps": memory.patterns @ memory.patterns.T,
            "recalled": int(memory.recalls.sum()),
            "outputs": memory.outputs(memory.patterns),
            "squared_error": memory.squared_error,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        memory = self.memory
        if self.capacity:
            return capacity_verdict(*self.error_rates.values())
        if memory.in_plane:
            return boundary_verdict(memory)
        if memory.linear:
            text = sentences(_("The output of a linear associator is its net input."), error_sentence(memory))
            return Verdict(text, "good" if memory.recalls.all() else "plain")
        return self.recall_verdict()

    def recall_verdict(self) -> Verdict:
        memory, p = self.memory, self.test_pattern
        match, distances, lost = memory.recall(p).match, memory.distances(p), int((~memory.recalls).sum())
        overload = ngettext(
            "{lost} stored pattern (✕) fails even without damage.",
            "{lost} stored patterns (✕) fail even without damage.",
            lost,
        )
        overload = overload.format(lost=lost) if lost else ""
        if match is None:
            return Verdict(
                sentences(_("The answer is spurious: it is not one of the stored patterns."), overload), "bad"
            )
        name, wrong = memory.target_name(match), int(distances[match])
        if wrong > distances.min():
            text = _("The memory recalls ${name}$, although the test pattern is nearer to ${nearest}$.")
            return Verdict(text.format(name=name, nearest=f"𝐩{sub(int(distances.argmin()) + 1)}"), "warn")
        text = ngettext(
            "The memory recalls ${name}$, although {wrong} pixel of the test pattern is wrong.",
            "The memory recalls ${name}$, although {wrong} pixels of the test pattern are wrong.",
            wrong,
        )
        text = text if wrong else _("The memory recalls ${name}$.")
        return Verdict(sentences(text.format(name=name, wrong=wrong), overload), "warn" if lost else "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        recall = Figure("recall", _("Recall"), self.draw_recall)
        stored = Figure("stored", _("Stored patterns"), self.draw_stored, weight=2.4)
        weights = Figure("weights", _("Weights"), self.draw_matrix)
        overlaps = Figure("overlaps", _("Overlaps"), self.draw_inner_products)
        if self.capacity:
            capacity = Figure("capacity", _("Capacity"), lambda stage, at: draw_capacity(stage, self.error_rates))
            stage.show(capacity, recall._replace(weight=2.4), stored, more=[weights, overlaps], share=0.5)
        elif self.memory.in_plane:
            plane = Figure("plane", _("Input plane"), self.draw_boundary)
            outputs = Figure("outputs", _("Table of outputs"), self.draw_table)
            stage.show(plane, outputs, more=[recall, stored, weights, overlaps], share=0.65)
        else:
            stage.show(recall, stored, weights, more=[overlaps], share=0.56, below=True)

    def view(self, stage: Stage) -> MemoryView:
        return MemoryView(stage, self.memory, self.test_pattern, self.rows)

    def draw_recall(self, stage: Stage, at: Moment[None]) -> None:
        noisy = self.noisy if NOISE_SHOWN.of(at.display) else self.test_pattern
        self.view(stage).draw_recall(noisy, asking=at.asking)

    def draw_stored(self, stage: Stage, at: Moment[None]) -> None:
        self.view(stage).draw_stored(asking=at.asking)

    def draw_matrix(self, stage: Stage, at: Moment[None]) -> None:
        draw_weights(stage, self.memory.layer[0], asking=at.asking)

    def draw_inner_products(self, stage: Stage, at: Moment[None]) -> None:
        patterns = self.memory.patterns
        draw_overlaps(stage, patterns @ patterns.T, asking=at.asking)

    def draw_boundary(self, stage: Stage, at: Moment[None]) -> None:
        other_rule = next(rule for rule in RULES if rule != self.rule)
        rival = Memory(self.patterns, self.targets, self.memory.design._replace(rule=other_rule))
        draw_plane(stage, self.memory, rival, self.test_pattern, asking=at.asking)

    def draw_table(self, stage: Stage, at: Moment[None]) -> None:
        draw_outputs(stage, self.memory, asking=at.asking)

    def working(self, at: Moment[None]) -> list[str]:
        if self.capacity:
            return capacity_working(self.rule, self.error_rates[RULES[self.rule]])
        memory = self.memory
        response = boundary_working(memory) if memory.in_plane else recall_working(memory, self.test_pattern)
        return weights_working(memory) + response
