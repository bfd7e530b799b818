"""Gram-Schmidt.

Taking away a vector's projection on the earlier ones leaves a part perpendicular to them all.

Do: Drag the tips of the y vectors. Replay slides each remainder to the origin, and Swap order shows that it matters
which vector comes first.
Book: p. 5-9
Topics: orthogonalization, projection, inner product, linear independence, orthonormal basis
Order: 1
"""

from itertools import combinations
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, ease, norm, unit
from nndgui.engine.bases import Orthogonalized, angle_between, gram_schmidt
from nndgui.model.demo import REPLAY, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, frac, num, sub, tint
from nndgui.model.parameters import Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Panel, Plot, Stage
from nndgui.picture.flat import CIRCLE
from nndgui.picture.vectors import draw_vectors, vector_panel

from ._space import COLORS, VectorSpace, draw_span, exact, exact_matrix, lifted


class GramSchmidt(VectorSpace):
    vectors = Numbers(
        [[2, 1], [1, 2]], "vectors y, one per row", -3, 3, shape=[(2, 3), (2, 3)], symbol="y", sliders=True
    )
    normalize = Switch(False, "Normalize", place="stage", help="Divide each v by its length.")

    presets = {
        "Figure 5.1": {},
        "P5.5": {"vectors": [[1, 1, 1], [1, 0, 0], [0, 1, 0]]},
        "Dependent (P5.3 i)": {"vectors": [[1, 1, 1], [1, 0, 1], [1, 2, 1]]},
        "Already orthogonal": {"vectors": [[2, 1], [-1, 2]]},
    }
    challenges = (
        Challenge(
            "Place y₂ so that nothing is taken away from it.",
            lambda d, r: r["rank"] > 1 and d.vectors[0].any() and norm(r["projections"][1]) < 1e-6,
            {"vectors": [[2, 1], [-1, 2]]},
        ),
        Challenge(
            "Make v₂ vanish although y₂ is not zero.",
            lambda d, r: d.vectors[1].any() and not r["v"][1].any(),
            {"vectors": [[2, 1], [-2, -1]]},
        ),
    )

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    def resized(self, dimensions: int) -> Changes:
        return {"vectors": lifted(self.vectors, dimensions)}

    @action("Swap order")
    def swap(self, at: Moment[None]) -> Changes:
        """Move the first vector to the end. The answer depends on the order."""
        return {"vectors": np.roll(self.vectors, -1, axis=0)}

    @action("Replay")
    def replay(self, at: Moment[None]) -> Changes:
        """Slide each remainder to the origin, where it becomes v."""
        return {REPLAY: 2.0}

    @derived
    def found(self) -> Orthogonalized:
        return gram_schmidt(self.vectors)

    @property
    def v(self) -> Array:
        return np.array([unit(v) for v in self.found.v]) if self.normalize else self.found.v

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"v": self.v, "projections": self.found.projections, "rank": int(self.v.any(axis=1).sum())}

    def verdict(self, at: Moment[None]) -> Verdict:
        y, v = self.vectors, self.found.v
        for k in np.flatnonzero(~v.any(axis=1)).tolist():
            place = "on the line of" if v[:k].any(axis=1).sum() == 1 else "in the plane of"
            why = f"lies {place} the earlier vector{'s' * int(k > 1)}" if norm(y[k]) else "is zero"
            return Verdict(
                f"$𝐲{sub(k + 1)}$ {why}, so nothing is left: $𝐯{sub(k + 1)} = 0$. They are dependent.", "warn"
            )
        if np.abs(self.found.coefficients).max() < 1e-9:
            return Verdict("These are orthogonal already, so there is nothing to take away.", "good")
        angle = num(angle_between(y[0], y[1]), 3)
        if len(y) == 3:
            return Verdict(
                f"$𝐲₁$ and $𝐲₂$ are {angle}° apart. $𝐯₃$ is the part of $𝐲₃$ that sticks out of their plane."
            )
        share = exact(self.found.coefficients[1, 0])
        return Verdict(f"$𝐲₁$ and $𝐲₂$ are {angle}° apart. Take {share} of $𝐯₁$ from $𝐲₂$, and the rest is at 90°.")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("original orthogonal", "steps steps", heights=(4, 0.2 + 0.25 * self.dimensions))
        y, v, projections = self.vectors, self.found.v, self.found.projections
        left = vector_panel(stage, "original", "Original vectors", y, "vectors")
        right = vector_panel(stage, "orthogonal", "Orthogonal vectors", y, "vectors")
        slid = ease(at.phase)
        if len(y) == self.dimensions == 3:
            draw_span(left, v[:2], "teal")
        draw_span(left, v[:1], COLORS[0])
        left.segments(0 * y[0], projections[1:], "purple", 10, alpha=0.35, name="projection")
        if share := self.found.coefficients[1, 0] * (len(y) == 2 and norm(projections[1]) > 1e-9):
            left.label(projections[1] / 2, f"{exact(share)} $𝐯₁$", "purple", 1.15, "below right", gap=9, bold=True)
        draw_vectors(left, "y", y, [f"$𝐲{sub(k + 1)}$" for k in range(len(y))], COLORS, lambda new: {"vectors": new})
        for k in range(1, len(y)):
            left.line([projections[k], y[k]], COLORS[k], 2.6, dash="dash", name="remainder")
            left.right_angle(projections[k], unit(v[k]), unit(-projections[k]))
            if slid < 1:
                left.arrow(start := (1 - slid) * projections[k], start + v[k], COLORS[k], 3, alpha=0.6)
        self.draw_orthogonal(right, slid)
        both = [f"${tint(COLORS[k], f'𝐯{sub(k + 1)}')} = {self.column(one)}$" for k, one in enumerate(self.v)]
        canvas = stage.canvas("steps", "", 700, 20 + 15 * self.dimensions)
        canvas.text(
            (350, canvas.height / 2),
            ",    ".join([*both, f"$𝐯₁ᵀ𝐯₂ = {num(self.v[0] @ self.v[1])}$"]),
            size=1.25,
            fit=690,
        )

    def column(self, v: Array) -> str:
        return " = ".join(dict.fromkeys((col(v, 3), exact_matrix(v)))) if "/" in exact_matrix(v) else col(v)

    def draw_orthogonal(self, panel: Panel, slid: float) -> None:
        v, origin = self.found.v, np.zeros(self.dimensions)
        draw_vectors(panel, "", self.vectors, [""] * 3, COLORS, width=1.5, alpha=0.25)
        panel.segments(v[1:], self.vectors[1:], "purple", 1.3, dash="dot", alpha=0.6)
        if self.normalize and isinstance(panel, Plot):
            panel.circle(origin, 1, "muted", dash="dash", name="length 1")
        for i, j in combinations(range(len(v)), 2):
            if self.normalize and self.dimensions == 3 and v[i].any() and v[j].any():
                panel.line(CIRCLE @ self.v[[i, j]], "faint", 1)
            if slid == 1:
                panel.right_angle(origin, unit(v[i]), unit(v[j]), "ink")
        for k, projection in enumerate(self.found.projections):
            start, name = (1 - slid) * projection, f"𝐯{sub(k + 1)}" + ("" if v[k].any() else " = 0")
            end = start + v[k] + slid * (self.v[k] - v[k])
            panel.offer([origin, self.v[k]], COLORS[k])
            panel.arrow(start, end, COLORS[k], 3, label=f"${name}$")

    def working(self, at: Moment[None]) -> list[str]:
        y, (v, coefficients) = self.vectors, self.found
        lines = ["$𝐯₁ = 𝐲₁$"]
        for k in range(1, len(y)):
            earlier, n = [i for i in range(k) if v[i].any()], sub(k + 1)
            for i in earlier:
                m, quotient = sub(i + 1), frac(exact(v[i] @ y[k]), exact(v[i] @ v[i]))
                lines += [f"$a{m} = {frac(f'𝐯{m}ᵀ𝐲{n}', f'𝐯{m}ᵀ𝐯{m}')} = {quotient} = {num(coefficients[k, i])}$"]
            taken = "".join(f" − a{sub(i + 1)}𝐯{sub(i + 1)}" for i in earlier)
            lines += [
                f"$𝐯{n} = 𝐲{n}{taken}$",
                f"$= {exact_matrix(y[k])} − {exact_matrix(y[k] - v[k])} = {exact_matrix(v[k])}$",
            ]
        if self.normalize:
            lines += ["# Each is divided by its length"]
            lines += [f"$‖𝐯{sub(k + 1)}‖ = {num(norm(one))}$" for k, one in enumerate(v) if one.any()]
        return lines
