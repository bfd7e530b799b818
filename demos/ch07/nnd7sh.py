"""Supervised Hebb.

One weight matrix can restore damaged patterns; the Hebb rule fails as the patterns overlap, and the pseudoinverse rule
keeps them apart.

Do: Paint the test pattern or any stored one. Hide part of p or add noise, store more digits until recall fails, and
then change the rule.
Book: p. 7-12
Topics: Hebb rule, pseudoinverse, autoassociative memory, linear associator, digit recognition, capacity
Order: 1
"""

import zlib
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.hebb import associate, error_rate, flipped
from nndgui.engine.transfer import hardlims
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import count, mat, sub, terms, tup
from nndgui.model.parameters import Choice, Integer, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.pixels import as_picture

from ._digits import DIGITS, NOISY_ZERO, ROWS
from ._memory_view import FLIPS, MOST, SIDE, STORED, MemoryView

RULES = {"hebb": "Hebb", "pseudoinverse": "Pseudoinverse"}
LENGTH = (1, SIDE * SIDE)


def hidden(p: Array, rows: int, share: float) -> Array:
    """A pattern with a share of its rows, from the bottom, made light."""
    picture = as_picture(p, rows)
    return replaced(picture, slice(len(picture) - round(share * len(picture)), None), -1).ravel("F")


class SupervisedHebb(Demo[None]):
    rule = Choice("hebb", "rule", RULES, place="stage")
    flips = Integer(7, "pixels that noise flips", 0, 15, limits=(0, SIDE * SIDE), help="For the button Add noise.")
    zero_diagonal = Switch(False, "clear the diagonal of W", help="E7.5; for autoassociation only.")
    capacity = Switch(False, "Capacity test", place="stage", help="E7.11: error rates with 2 to 7 library digits.")
    patterns = Numbers(DIGITS[:3], "stored patterns", -1, 1, shape=[(1, MOST), LENGTH], symbol="p", group="More")
    targets = Numbers(
        [],
        "targets",
        -1,
        1,
        shape=[(0, MOST), LENGTH],
        symbol="t",
        group="More",
        help="If none, the patterns themselves.",
    )
    p = Numbers(hidden(DIGITS[0], ROWS, 1 / 2), "test pattern p", -1, 1, shape=[LENGTH], sliders=False, group="More")
    rows = Integer(ROWS, "rows in a picture", 1, SIDE, group="More", help="How a vector is laid out; W stays the same.")
    seed = Seed(group="More")

    first = ("flips", "zero_diagonal")
    presets = {
        "Figure 7.3: half hidden": {},
        "Figure 7.4: two thirds hidden": {"p": hidden(DIGITS[2], ROWS, 2 / 3)},
        "Figure 7.5: noise": {"p": NOISY_ZERO},
        "Overload": {"patterns": DIGITS, "p": DIGITS[0]},
        "P7.2": {"rows": 3, "patterns": [[1, 1, -1, 1, -1, -1], [-1, 1, 1, 1, 1, -1]], "p": [1, 1, 1, 1, 1, -1]},
    }
    challenges = (
        Challenge("Damage p until the answer is spurious.", lambda d, r: r["match"] is None, {"p": -DIGITS[0]}),
        Challenge(
            "Store so many patterns that the Hebb rule forgets one.",
            lambda d, r: d.rule == "hebb" and r["recalled"] < len(d.patterns),
            {"patterns": DIGITS},
        ),
        Challenge(
            "Store seven patterns and recall them all.",
            lambda d, r: r["recalled"] == len(d.patterns) >= 7,
            {"patterns": DIGITS, "rule": "pseudoinverse"},
        ),
    )

    def check(self) -> None:
        if len(self.p) != self.patterns.shape[1]:
            raise ValueError(f"p: needs {self.patterns.shape[1]} numbers, as each stored pattern has")
        if len(self.targets) not in (0, len(self.patterns)):
            raise ValueError(f"targets: there are {len(self.targets)} for {count(len(self.patterns), 'pattern')}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """p and the targets keep up with the size of the patterns. Setting the noise shows where it will fall."""
        changes["@noise"] = True if "flips" in changes else None
        if np.ndim(changes.get("patterns", ())) == 2:
            number, length = np.shape(changes["patterns"])
            changes.setdefault("p", np.append(self.p, [-1] * length)[:length])
            if len(self.targets):
                changes.setdefault("targets", np.pad(self.targets, ((0, number), (0, 0)), constant_values=-1)[:number])
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"zero_diagonal": Adjust(enabled=not len(self.targets))}

    @action("Hide half")
    def hide_half(self, at: Moment[None]) -> Changes:
        """Make the lower half of p light."""
        return {"p": hidden(self.p, self.rows, 1 / 2)}

    @action("Hide two thirds")
    def hide_more(self, at: Moment[None]) -> Changes:
        """Make the lower two thirds of p light."""
        return {"p": hidden(self.p, self.rows, 2 / 3)}

    @action("Add noise")
    def add_noise(self, at: Moment[None]) -> Changes:
        """Flip pixels of p at random."""
        return {"p": self.noisy}

    @property
    def noisy(self) -> Array:
        return flipped(self.p, self.flips, stream(self.seed, "noise", zlib.crc32(self.p.tobytes())))

    @property
    def wanted(self) -> Array:
        return self.targets if len(self.targets) else self.patterns

    @derived
    def w(self) -> Array:
        return associate(self.patterns, self.wanted, self.rule, self.zero_diagonal and not len(self.targets))

    @derived
    def recalls(self) -> Array:
        """For each stored pattern, whether it gives its own target."""
        return (hardlims(self.patterns @ self.w.T) == self.wanted).all(axis=1)

    @derived
    def error_rates(self) -> dict[str, Array]:
        """By rule, with a row for each number of flips and a column for each number of digits."""

        def rates(rule: str, digits: Array) -> list[float]:
            w = associate(digits, digits, rule, self.zero_diagonal)
            return [error_rate(w, digits, flips, stream(self.seed, "capacity", flips), 60) for flips in FLIPS]

        return {name: np.transpose([rates(rule, DIGITS[:number]) for number in STORED]) for rule, name in RULES.items()}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        n = self.w @ self.p
        matches = np.flatnonzero((self.wanted == hardlims(n)).all(axis=1))
        return {
            "w": self.w,
            "n": n,
            "a": hardlims(n),
            "match": int(matches[0]) if len(matches) else None,
            "distances": (self.patterns != self.p).sum(axis=1),
            "overlaps": self.patterns @ self.patterns.T,
            "recalled": int(self.recalls.sum()),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        found = self.results(at)
        match, distances, lost = found["match"], found["distances"], len(self.patterns) - found["recalled"]
        overload = f" Even undamaged, {count(lost, 'pattern fails', 'patterns fail')}." if lost else ""
        if match is None:
            return Verdict(f"The answer is \\bold{{spurious}}: it matches nothing stored.{overload}", "bad")
        name, off = f"${'𝐭' if len(self.targets) else '𝐩'}{sub(match + 1)}$", int(distances[match])
        if off > distances.min():
            return Verdict(f"The answer is {name}, although $𝐩$ is nearer to $𝐩{sub(distances.argmin() + 1)}$.", "warn")
        despite = f", although {count(off, 'pixel')} of $𝐩$ {'is' if off == 1 else 'are'} wrong" if off else ""
        return Verdict(f"\\bold{{Recalled}} {name}{despite}.{overload}", "warn" if lost else "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        lower = "capacity capacity" if self.capacity else "weights overlaps"
        if len(self.patterns) <= 7 and not self.capacity:
            stage.layout("stored overlaps", "recall weights", widths=(1.7, 1), heights=(1, 1.25))
        elif stage.is_wide(1.8):
            stage.layout("stored stored stored", f"recall {lower}", widths=(1.9, 1, 1), heights=(1, 1.25))
        else:
            stage.layout("stored stored", "recall recall", lower, heights=(1.05, 1.1, 1.3))
        found, view = self.results(at), MemoryView(stage, self.patterns, self.targets, self.p, self.rows)
        view.draw_stored(self.recalls, found["match"])
        if self.capacity:
            view.draw_capacity(self.error_rates)
        else:
            view.draw_weights(self.w, found["overlaps"])
        view.draw_recall(found["n"], found["a"], found["match"], self.noisy if at.display.get("noise") else self.p)

    def working(self, at: Moment[None]) -> list[str]:
        found = self.results(at)
        cleared = " with its diagonal cleared" if self.zero_diagonal and not len(self.targets) else ""
        lines = [f"$𝐖 = {'𝐓' if len(self.targets) else '𝐏'}𝐏{'ᵀ' if self.rule == 'hebb' else '^+'}${cleared}"]
        lines += [f"$= {mat(self.w, 2, 6 if len(self.p) <= 6 else 4)}$", "$𝐚 = hardlims(𝐖𝐩)$"]
        if self.rule == "hebb" and not cleared:
            parts = [
                (c, f"{'𝐭' if len(self.targets) else '𝐩'}{sub(q + 1)}") for q, c in enumerate(self.patterns @ self.p)
            ]
            lines += ["# Votes, weighted by overlap with p", f"$𝐖𝐩 = {terms(parts)}$"]
        return [*lines, "# Pixels by which p differs from each", tup(found["distances"])]
