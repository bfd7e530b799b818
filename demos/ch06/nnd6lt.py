"""Linear transformations.

What happens to two vectors fixes a linear transformation, its matrix and its eigenvectors.

Do: Drag the two vectors and their images, or click an entry of A and type. Swing p around until Ap lines up with it.
Book: pp. 6-6, 6-20, 6-28
Topics: matrix representation, eigenvalues, eigenvectors, change of basis, diagonalization, rotation, shear, determinant
Order: 1
"""

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.bases import Spectrum, reciprocal_basis, spectrum, turn
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import col, mat, num
from nndgui.model.parameters import Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, extent
from nndgui.picture.flat import CIRCLE
from nndgui.picture.vectors import draw_lattice, draw_vectors

from ..ch08._quadratic import EIGEN_COLORS
from ._eigen import characteristic, draw_eigenline, eigenvalues

COLORS = ("accent", "second")
LETTER = np.array([(0, 0), (0, 7), (5, 7), (5, 5.6), (1.5, 5.6), (1.5, 4.2), (4, 4.2), (4, 2.8), (1.5, 2.8), (1.5, 0)])
LETTER = 0.2 + LETTER / 6
COS_30 = math.sqrt(3) / 2
ALIGNED = 1.5
"""Degrees within which p and Ap count as lying on one line."""
RESULTS = "matrix", "determinant", "image", "eigenvalues", "eigenvectors", "complex_pair", "matrix_in_basis"


class LinearTransformations(Demo[None]):
    blend = Number(1, "from I to A", 0, 1, limits=(0, 1), help="Blends the picture from the identity to A.")
    p = Numbers([-1, 1.5], "test vector p", -3, 3, shape=[2])
    vectors = Numbers([[1, 0], [0, 1]], "vectors x, one per row", -3, 3, shape=[2, 2], symbol="x")
    images = Numbers([[1.5, 0.5], [1, 1]], "their images A(x)", -3, 3, shape=[2, 2], symbol="y")
    basis = Numbers([[1, 0.5], [-1, 1]], "second basis t", -3, 3, shape=[2, 2], symbol="t")
    show_basis = Switch(False, "Second basis", place="stage", help="The same transformation in another basis.")

    presets = {
        "P6.9": {"vectors": [[2, 2], [-1, 1]], "images": [[-1, 0], [-2, -1]]},
        "Rotation by 30°, Eq. (6.41)": {"images": [[COS_30, 0.5], [-0.5, COS_30]], "p": [1, 0.5], "show_basis": True},
        "Reflection (P6.3)": {"images": [[0, -1], [-1, 0]]},
        "Eq. (6.54)": {"images": [[-1, 0], [1, -2]]},
        "Shear": {"images": [[1, 0], [1, 1]]},
    }
    challenges = (
        Challenge("Drag p until it is an eigenvector.", lambda d, r: d.aligned, {"p": [2, 1]}),
        Challenge(
            "Make a transformation that turns every vector.",
            lambda d, r: r["complex_pair"] is not None,
            {"images": [[1, 1], [-1, 1]]},
        ),
        Challenge(
            "Flatten the whole plane onto a line.",
            lambda d, r: r["matrix"] is not None and r["matrix"].any() and abs(r["determinant"]) < 1e-9,
            {"images": [[1, 1], [2, 2]]},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"basis": Adjust(visible=self.show_basis)}

    @derived
    def matrix(self) -> Array | None:
        """A = YX⁻¹ (P6.9)."""
        inverse = reciprocal_basis(self.vectors)
        return None if inverse is None else self.images.T @ inverse

    @derived
    def eigen(self) -> Spectrum:
        return spectrum(np.zeros((2, 2)) if self.matrix is None else self.matrix)

    @derived
    def in_basis(self) -> Array | None:
        """Eq. (6.33): A′ = B⁻¹AB."""
        inverse = reciprocal_basis(self.basis)
        return None if inverse is None or self.matrix is None else inverse @ self.matrix @ self.basis.T

    @property
    def aligned(self) -> bool:
        return self.matrix is not None and bool(self.p.any()) and turn(self.p, self.matrix @ self.p) < ALIGNED

    @action("Use eigenvectors as basis", enabled=lambda demo: demo.matrix is not None and len(demo.eigen.vectors) == 2)
    def diagonalize(self, at: Moment[None]) -> Changes:
        """In that basis the matrix is diagonal, with the eigenvalues as its entries."""
        return {"basis": self.eigen.vectors, "show_basis": True}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        if (a := self.matrix) is None:
            return dict.fromkeys(RESULTS)
        return dict(zip(RESULTS, (a, np.linalg.det(a), a @ self.p, *self.eigen, self.in_basis), strict=True))

    def verdict(self, at: Moment[None]) -> Verdict:
        a, eigen = self.matrix, self.eigen
        if a is None:
            return Verdict(
                "$𝐱₁$ and $𝐱₂$ lie on one line, so they do not tell what happens to the rest of the plane.", "bad"
            )
        if eigen.pair:
            return Verdict("Every vector is turned: the eigenvalues are complex, and there is no real eigenvector.")
        if not eigen.distinct and len(eigen.vectors) == 2:
            return Verdict(f"$𝐀$ multiplies everything by {num(eigen.values[0])}: every direction is an eigenvector.")
        if self.aligned:
            factor = num(self.p @ a @ self.p / (self.p @ self.p), 3)
            return Verdict(
                f"$𝐀𝐩$ lies on the line of $𝐩$, {factor} times as far: $𝐩$ is an \\bold{{eigenvector}}.", "good"
            )
        if not eigen.distinct:
            return Verdict("The eigenvalue is repeated, and only one line keeps its direction.")
        if np.abs(eigen.values).min() < 1e-9:
            return Verdict("$𝐀$ is singular: it flattens the whole plane onto a line.", "warn")
        return Verdict(
            "Two lines keep their direction."
            + (f" $𝐩$ is turned {num(turn(self.p, a @ self.p), 3)}° off its line." if self.p.any() else "")
        )

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if self.show_basis and stage.is_wide(1.6):
            stage.layout("pairs plane basis", "matrix matrix changed", widths=(1, 1.3, 1), heights=(4, 1))
        elif self.show_basis:
            stage.layout("pairs plane", "basis matrix", "basis changed", heights=(3.45, 1, 1))
        else:
            stage.layout("pairs plane", "matrix matrix", heights=(4, 1))
        pairs = self.plane(stage, "pairs", "Two vectors and their images", self.vectors, self.images)
        for x, y, color in zip(self.vectors, self.images, COLORS, strict=True):
            pairs.line([x, y], color, 1.3, dash="dot")
        draw_vectors(
            pairs, "vector", self.vectors, ["$𝐱₁$", "$𝐱₂$"], COLORS, lambda x: {"vectors": x}, 1.8, dash="dash"
        )
        draw_vectors(pairs, "image", self.images, ["$A(𝐱₁)$", "$A(𝐱₂)$"], COLORS, lambda y: {"images": y})
        self.draw_plane(self.plane(stage, "plane", "The whole plane", self.p))
        self.draw_matrix(stage)
        if self.show_basis:
            plot = self.plane(stage, "basis", "Second basis", self.basis, least=2)
            draw_lattice(plot, self.basis, "teal", 0.3)
            if self.matrix is not None:
                images = self.basis @ self.matrix.T
                draw_vectors(plot, "", images, ["$𝐀𝐭₁$", "$𝐀𝐭₂$"], EIGEN_COLORS, width=1.8, dash="dash")
            draw_vectors(plot, "basis", self.basis, ["$𝐭₁$", "$𝐭₂$"], EIGEN_COLORS, lambda t: {"basis": t})
            missing = "No matrix." if self.matrix is None else "$𝐭₁$ and $𝐭₂$ are dependent: no basis."
            text = missing if self.in_basis is None else f"$𝐀′ = 𝐁^{{−1}}𝐀𝐁 = {mat(self.in_basis)}$"
            stage.canvas("changed", "", 320, 68).text((160, 34), text, size=1.2, fit=316)

    def plane(self, stage: Stage, name: str, title: str, *vectors: Array, least: float = 3) -> Plot:
        axis = ("", *extent(*vectors, least=least))
        return stage.plot(name, title, axis, axis, equal=True)

    def draw_plane(self, plot: Plot) -> None:
        plot.line(CIRCLE, "faint", 1.3)
        plot.polygon(LETTER, "faint", 0.5, name="before")
        if self.matrix is not None:
            a = np.eye(2) + self.blend * (self.matrix - np.eye(2))
            draw_lattice(plot, a.T, "teal", 0.3)
            plot.line(CIRCLE @ a.T, "teal", 1.8, pin=True)
            plot.polygon(LETTER @ a.T, "teal", 0.45, outline="teal", name="after")
            for i in range(len(self.eigen.vectors)):
                draw_eigenline(plot, self.eigen, i)
            if self.aligned:
                plot.segments((0, 0), [self.p, a @ self.p], "paint_yellow", 13, alpha=0.6)
            plot.arrow((0, 0), a @ self.p, "rose", 3, label="$𝐀𝐩$")
        draw_vectors(plot, "test vector", self.p[None], ["$𝐩$"], ["ink"], lambda p: {"p": p[0]}, 2.4)

    def draw_matrix(self, stage: Stage) -> None:
        canvas = stage.canvas("matrix", "", 400, 68)
        if (a := self.matrix) is None:
            canvas.note("Dependent vectors define no matrix.")
            return

        def typed(index: tuple[int, ...], value: float) -> Changes:
            return {"images": np.round(self.vectors @ replaced(a, index, value).T, 12)}

        canvas.text((40, 34), "$𝐀 =$", size=1.3, side="left")
        for edge, inward in ((46, 6), (190, -6)):
            canvas.line([(edge + inward, 65), (edge, 65), (edge, 3), (edge + inward, 3)], "ink", 1.4)
        for (i, j), value in np.ndenumerate(a):
            canvas.number(f"a{i + 1}{j + 1}", (84 + 68 * j, 49 - 30 * i), value, partial(typed, (i, j)), size=1.1)
        canvas.text((210, 49), f"$det 𝐀 = {num(np.linalg.det(a))}$", size=1.15, side="right", fit=186)
        canvas.text((210, 19), eigenvalues(self.eigen), size=1.15, side="right", fit=186)

    def working(self, at: Moment[None]) -> list[str]:
        if (a := self.matrix) is None:
            return [f"$𝐗 = {mat(self.vectors.T)}$ has no inverse."]
        return [
            f"$𝐀 = 𝐘𝐗^{{−1}} = {mat(self.images.T, 3)}{mat(reciprocal_basis(self.vectors), 3)}$",
            f"$𝐀𝐩 = {mat(a, 3)}{col(self.p, 3)} = {col(a @ self.p, 3)}$",
            characteristic(a),
        ]
