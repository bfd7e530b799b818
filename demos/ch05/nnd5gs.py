"""Gram-Schmidt.

Subtract from a vector its projection on the earlier vectors. The part that remains is perpendicular to all of them.

Do: Drag the tips of the y vectors. Press Swap order to see that the result depends on which vector comes first.
Book: p. 5-9
Topics: orthogonalization, projection, inner product, linear independence, orthonormal basis
Order: 1
"""

from itertools import combinations
from typing import Any

import numpy as np

from nndgui.demo import (
    REPLAY,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Numbers,
    Panel,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    frac,
    norm,
    num,
    sub,
    tup,
    unit,
)
from nndgui.engine.algebra.bases import Orthogonalized, angle_between, gram_schmidt
from nndgui.engine.arrays import ease
from nndgui.picture.diagrams.vectors import draw_vectors, vector_panel
from nndgui.picture.flat import CIRCLE

from ._space import COLORS, VectorSpace, draw_span, exact, exact_matrix, lifted

PROJECTION_COLOR = "purple"


class GramSchmidt(VectorSpace):
    vectors = Numbers(
        [[2, 1], [1, 2]], _("vectors $𝐲$, one per row"), -3, 3, shape=[(2, 3), (2, 3)], symbol="y", sliders=True
    )
    normalize = Switch(False, _("Normalize"), place="stage", help=_("Divide each v by its length."))

    first = ("vectors",)
    presets = {
        "Figure 5.1": {},
        "P5.5": {"vectors": [[1, 1, 1], [1, 0, 0], [0, 1, 0]]},
        "Dependent (P5.3 i)": {"vectors": [[1, 1, 1], [1, 0, 1], [1, 2, 1]]},
        "Already orthogonal": {"vectors": [[2, 1], [-1, 2]]},
    }
    challenges = (
        Challenge(
            _("Place y₂ so that nothing is subtracted from it."),
            lambda d, r: r["rank"] > 1 and d.vectors[0].any() and norm(r["projections"][1]) < 1e-6,
            {"vectors": [[2, 1], [-1, 2]]},
        ),
        Challenge(
            _("Make v₂ zero although y₂ is not zero."),
            lambda d, r: d.vectors[1].any() and not r["v"][1].any(),
            {"vectors": [[2, 1], [-2, -1]]},
        ),
    )

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    def resized(self, dimensions: int) -> Changes:
        return {"vectors": lifted(self.vectors, dimensions)}

    @action(_("Swap order"))
    def swap(self, at: Moment[None]) -> Changes:
        """Move the first vector to the end. The answer depends on the order."""
        return {"vectors": np.roll(self.vectors, -1, axis=0)}

    @action(_("Replay"))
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
        vanished = np.flatnonzero(~v.any(axis=1))
        if len(vanished):
            return Verdict(self.why_dependent(int(vanished[0])), "warn")
        if np.abs(self.found.coefficients).max() < 1e-9:
            return Verdict(_("These vectors are orthogonal already, so nothing is subtracted."), "good")
        if len(y) == 3:
            return Verdict(_("$𝐯₃$ is the part of $𝐲₃$ that is perpendicular to the plane of $𝐲₁$ and $𝐲₂$."))
        text = _("$𝐯₂$ is $𝐲₂$ minus its projection, {share} $𝐯₁$. This changes the angle from {angle}° to 90°.")
        angle = num(angle_between(y[0], y[1]), digits=3)
        return Verdict(text.format(share=exact(self.found.coefficients[1, 0]), angle=angle))

    def why_dependent(self, k: int) -> str:
        earlier_directions = self.found.v[:k].any(axis=1).sum()
        if not norm(self.vectors[k]):
            text = _("The vectors are dependent, because ${y}$ is zero. So ${v} = 0$.")
        elif earlier_directions == 1:
            text = _("The vectors are dependent, because ${y}$ lies on the line of an earlier vector. So ${v} = 0$.")
        else:
            text = _("The vectors are dependent, because ${y}$ lies in the plane of the earlier vectors. So ${v} = 0$.")
        return text.format(y=f"𝐲{sub(k + 1)}", v=f"𝐯{sub(k + 1)}")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("original", _("Original vectors"), self.draw_original),
            Figure("orthogonal", _("Orthogonal vectors"), self.draw_orthogonal),
            share=0.5,
        )

    def panel(self, stage: Stage, name: str, title: str) -> Panel:
        """Both panels have the same axes, which hold the vectors before and after."""
        return vector_panel(stage, name, title, np.vstack([self.vectors, self.found.v]), link="vectors")

    def draw_original(self, stage: Stage, at: Moment[None]) -> None:
        y, v = self.vectors, self.found.v
        panel = self.panel(stage, "original", _("Before: a projection plus a remainder"))
        if len(y) == self.dimensions == 3:
            draw_span(panel, v[:2], "teal")
        draw_span(panel, v[:1], COLORS[0])
        if not at.asking:
            for k in range(1, len(y)):
                self.draw_projection(panel, k, ease(at.phase))
        labels = [f"$𝐲{sub(k + 1)} = {tup(one, digits=3)}$" for k, one in enumerate(y)]
        draw_vectors(panel, "y", y, labels, COLORS, change=lambda new: {"vectors": new}, width=4)
        panel.prompt(y[1], _("Drag a tip"), side="left")

    def draw_projection(self, panel: Panel, k: int, slid: float) -> None:
        """The two parts of y. While Replay runs, a copy of the remainder has `slid` part of the way to the origin."""
        y, v, projection = self.vectors[k], self.found.v[k], self.found.projections[k]
        panel.line([0 * y, projection], color=PROJECTION_COLOR, width=14, alpha=0.35)
        panel.line([projection, y], color=COLORS[k], width=3, dash="dash")
        panel.right_angle(projection, unit(v), unit(-projection))
        if slid < 1:
            start = (1 - slid) * projection
            panel.arrow(start, start + v, color=COLORS[k], width=3, alpha=0.6)
        if k < len(self.vectors) - 1:
            return
        if norm(projection) > 1e-9:
            text = _("projection")
            panel.label(projection / 2, text, color=PROJECTION_COLOR, size=1.2, side="below right", gap=11, bold=True)
        if v.any():
            panel.label(projection + 0.6 * v, _("remainder"), color=COLORS[k], size=1.2, side="above right", bold=True)

    def draw_orthogonal(self, stage: Stage, at: Moment[None]) -> None:
        panel = self.panel(stage, "orthogonal", _("After: the remainders are perpendicular"))
        v, origin, slid = self.found.v, np.zeros(self.dimensions), ease(at.phase)
        draw_vectors(panel, "", self.vectors, [""] * len(v), COLORS, width=2, alpha=0.25)
        if at.asking:
            panel.arrow(origin, v[0], color=COLORS[0], width=4, label="$𝐯₁$")
            return
        panel.segments(v[1:], self.vectors[1:], color=PROJECTION_COLOR, width=1.8, dash="dot", alpha=0.7)
        if self.normalize and isinstance(panel, Plot):
            panel.circle(origin, 1, color="muted", dash="dash", name=_("length 1"))
        for i, j in combinations(range(len(v)), 2):
            if self.normalize and self.dimensions == 3 and v[i].any() and v[j].any():
                panel.line(CIRCLE @ self.v[[i, j]], color="faint", width=1)
            if slid == 1:
                panel.right_angle(origin, unit(v[i]), unit(v[j]), color="ink")
        for k, (projection, final) in enumerate(zip(self.found.projections, self.v, strict=True)):
            start = (1 - slid) * projection
            end = start + v[k] + slid * (final - v[k])
            panel.offer([origin, final], COLORS[k])
            panel.arrow(start, end, color=COLORS[k], width=4, label=f"$𝐯{sub(k + 1)} = {tup(final, digits=3)}$")

    def working(self, at: Moment[None]) -> list[str]:
        lines = ["$𝐯₁ = 𝐲₁$"]
        for k in range(1, len(self.vectors)):
            steps = self.vector_working(k, numbers=k == 1 or not at.asking)
            lines += map(Featured, steps) if k == len(self.vectors) - 1 else steps
        if self.normalize:
            lines.append("# " + _("Each vector is divided by its length"))
            lines += [f"$‖𝐯{sub(k + 1)}‖ = {answer(num(norm(v)))}$" for k, v in enumerate(self.found.v) if v.any()]
        return lines

    def vector_working(self, k: int, *, numbers: bool) -> list[str]:
        """How vₖ is found. The `numbers` that are put in would tell the vectors before it."""
        y, v = self.vectors[k], self.found.v
        n, lines, rule, values = sub(k + 1), [], "", ""
        for i in np.flatnonzero(v[:k].any(axis=1)).tolist():
            m, share = sub(i + 1), answer(num(self.found.coefficients[k, i]))
            quotient = f" = {frac(exact(v[i] @ y), exact(v[i] @ v[i]))}" if numbers else ""
            lines.append(f"$a{m} = {frac(f'𝐯{m}ᵀ𝐲{n}', f'𝐯{m}ᵀ𝐯{m}')}{quotient} = {share}$")
            rule += f" − a{m}𝐯{m}"
            values += f" − a{m}{exact_matrix(v[i])}"
        put_in = f" = {exact_matrix(y)}{values}" if numbers else ""
        return [*lines, f"$𝐯{n} = 𝐲{n}{rule}{put_in} = {answer(col(v[k], digits=3))}$"]
