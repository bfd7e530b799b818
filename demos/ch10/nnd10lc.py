"""Linear pattern classification.

One linear neuron learns to swing a meter to a different reading for each letter, and a single wrong pixel can mislead
it.

Do: Paint the test pattern and watch the needle; pointing at a pixel previews it. Paint the stored patterns, or click a
target and type, and the training follows.
Book: pp. 10-37 to 10-39
Topics: LMS, ADALINE, Widrow-Hoff, character recognition, decision boundary, stability
Order: 3
"""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.engine.arrays import stream
from nndgui.engine.hebb import flipped
from nndgui.engine.lms import Update
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, action
from nndgui.model.notation import count, frac, mat, num, par, sub, tup
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._adaline import FOUR_CLASSES, MOST, Adaline
from ._adaline_view import AdalineView
from ._limit import diverge_below_the_limit, marked

SMALL = {"order": "cyclic", "max_steps": 40}


class LinearPatternClassification(Adaline):
    presets = {
        "P10.9": {},
        "Orange and apple (p. 10-11)": SMALL
        | {"points": [[1, -1, -1], [1, 1, -1]], "targets": [-1, 1], "use_bias": False, "learning_rate": 0.2},
        "P10.4": SMALL | {"points": [[1, 1], [1, -1]], "targets": [1, -1], "use_bias": False, "learning_rate": 0.25},
        "P10.8": FOUR_CLASSES | {"order": "cyclic"},
        "Not separable (E10.2)": {
            "points": [[1, -1, 1, -1], [-1, 1, -1, 1], [1, 1, -1, -1], [-1, -1, 1, 1]],
            "targets": [1, 1, -1, -1],
            "order": "cyclic",
        },
    }
    challenges = (
        diverge_below_the_limit(0.09),
        Challenge(
            "Train until the sum squared error is below 0.001.", lambda d, r: r["sse"] < 1e-3, {"max_steps": 1000}
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"learning_rate": marked(self.theory["max_learning_rate"], 0.5)}

    @action("Flip a test pixel")
    def flip(self, at: Moment[Update]) -> Changes:
        """Negate one element of the test input, chosen at random."""
        return {"p": flipped(self.test, 1, stream(self.seed, "flip", zlib.crc32(self.test.tobytes())))}

    @action("Add pattern", enabled=lambda demo: len(demo.points) < MOST)
    def add(self, at: Moment[Update]) -> Changes:
        """Store the test input as one more pattern, with the target 0."""
        return {"points": [*self.points, self.test]}

    @action("Remove last", enabled=lambda demo: len(demo.points) > 1)
    def remove_last(self, at: Moment[Update]) -> Changes:
        """Remove the last pattern."""
        return self.without(len(self.points) - 1)

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        w = at.step.w
        outputs = self.inputs(self.points) @ w.T
        return self.theory | {
            "w": self.given(w[:, : self.size]),
            "b": self.given(self.biases(w)),
            "e": self.given(at.step.e) if at.k else None,
            "outputs": self.given(outputs.T).T,
            "sse": float(np.sum((self.wanted - outputs) ** 2)),
            "a": self.given(w @ self.inputs(self.test[None])[0]),
            "diverged": at.status == "diverged",
        }

    def verdict(self, at: Moment[Update]) -> Verdict:
        found, limit = self.results(at), self.theory["max_learning_rate"]
        if found["diverged"]:
            early = f", although $α$ is below the limit {num(limit, 3)}, which holds on average only"
            return Verdict(
                f"\\bold{{Diverged}} at step {at.k}{early if limit and self.learning_rate < limit else ''}.", "bad"
            )
        if not at.k:
            return Verdict("Nothing is learned yet. Press play to present the patterns.")
        total, a = float(np.sum(self.wanted**2)), np.ravel(found["a"])
        text = f"After {count(at.k, 'step')} the sum squared error is {num(found['sse'], 3)}."
        if found["sse"] > 1e-3 * total:
            stuck = " No weights can fit these targets exactly." if self.least_error > 1e-9 * total else ""
            if stuck and (np.reshape(found["outputs"], self.wanted.shape) * self.wanted > 0).all():
                return Verdict(f"{text} No exact fit exists, but every output has the right sign.", "good")
            return Verdict(text + stuck, "warn" if stuck or at.status != "running" else "plain")
        like = self.wanted[self.nearest]
        if (self.wanted[np.abs(self.wanted - a).sum(axis=1).argmin()] != like).any():
            return Verdict(
                f"\\bold{{Misled:}} the meter reads {self.listed(a)}; the nearest pattern has {self.listed(like)}.",
                "bad",
            )
        return Verdict(f"{text} The meter reads \\bold{{{self.listed(a)}}}.", "good")

    def listed(self, values: Any, single: Callable[[Any, int], str] = num, digits: int = 3) -> str:
        return single(values[0], digits) if len(values) == 1 else tup(values, 3)

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        AdalineView(self, stage, at).draw()

    def working(self, at: Moment[Update]) -> list[str]:
        lines = ["$𝐖 ← 𝐖 + 2αe𝐩ᵀ$" + ",  $b ← b + 2αe$" * self.use_bias]
        if at.k:
            q, (w, a, e) = self.sequence[at.k - 1], at.step
            lines += [
                f"# Step {at.k}: pattern p{sub(q + 1)}",
                f"$e = t − a = {self.listed(self.wanted[q])} − {self.listed(a, par, 6)} = {self.listed(e)}$",
                f"$𝐖 = {mat(w[:, : self.size], 4, 3)}$",
                *[f"$b = {self.listed(self.biases(w))}$"] * self.use_bias,
            ]
        return [*lines, f"The book's limit: $α < {frac(1, 'λ_{max}')} = {num(self.theory['max_learning_rate'], 3)}$"]
