"""Linear transformations.

If you know what a linear transformation does to two vectors, you know its matrix and what it does to the whole plane.

Do: Drag the tips of the two images. Then drag p onto a dashed line, and watch Ap.
Book: pp. 6-6, 6-20, 6-28
Topics: matrix representation, eigenvalues, eigenvectors, change of basis, diagonalization, rotation, shear, determinant
Order: 1
"""

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    extent,
    mat,
    num,
)
from nndgui.engine.algebra.bases import Spectrum, reciprocal_basis, spectrum, turn
from nndgui.engine.arrays import replaced
from nndgui.picture.diagrams.vectors import draw_lattice, draw_vectors, fitted_axes

from ..families.quadratic import EIGEN_COLORS
from ._eigen import characteristic, eigenvalues, eigenvectors, label_eigenline

COLORS = ("accent", "second")
LETTER = np.array([(0, 0), (0, 7), (5, 7), (5, 5.6), (1.5, 5.6), (1.5, 4.2), (4, 4.2), (4, 2.8), (1.5, 2.8), (1.5, 0)])
LETTER = (0.22, 0.12) + LETTER / 9
"""An F in the unit square. It has no symmetry, so it shows every turn and reflection."""
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
COS_30 = math.sqrt(3) / 2
ALIGNED = 1.5
"""Degrees within which p and Ap count as lying on one line."""
RESULTS = "matrix", "determinant", "image", "eigenvalues", "eigenvectors", "complex_pair", "matrix_in_basis"


class LinearTransformations(Demo[None]):
    blend = Number(
        1,
        _("change from $𝐈$ to $𝐀$"),
        0,
        1,
        limits=(0, 1),
        help=_("At 0 the picture shows the identity, and at 1 it shows A."),
    )
    p = Numbers([-1, 1.5], _("test vector $𝐩$"), -3, 3, shape=[2])
    vectors = Numbers([[1, 0], [0, 1]], _("vectors $𝐱$, one per row"), -3, 3, shape=[2, 2], symbol="x")
    images = Numbers([[1.5, 0.5], [1, 1]], _("images $𝐀𝐱$, one per row"), -3, 3, shape=[2, 2], symbol="y")
    basis = Numbers([[1, 0.5], [-1, 1]], _("second basis $𝐭$"), -3, 3, shape=[2, 2], symbol="t")
    show_basis = Switch(
        False, _("Second basis"), place="stage", help=_("Show the same transformation in another basis.")
    )

    first = ("blend", "p")
    presets = {
        "P6.9": {"vectors": [[2, 2], [-1, 1]], "images": [[-1, 0], [-2, -1]]},
        "Rotation by 30°, Eq. (6.41)": {"images": [[COS_30, 0.5], [-0.5, COS_30]], "p": [1, 0.5], "show_basis": True},
        "Reflection (P6.3)": {"images": [[0, -1], [-1, 0]]},
        "Eq. (6.54)": {"images": [[-1, 0], [1, -2]]},
        "Shear": {"images": [[1, 0], [1, 1]]},
    }
    challenges = (
        Challenge(_("Drag p until it is an eigenvector."), lambda d, r: d.aligned, {"p": [2, 1]}),
        Challenge(
            _("Make a transformation that turns every vector."),
            lambda d, r: r["complex_pair"] is not None,
            {"images": [[1, 1], [-1, 1]]},
        ),
        Challenge(
            _("Flatten the whole plane onto a line."),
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

    @action(
        _("Use eigenvectors as basis"), enabled=lambda demo: demo.matrix is not None and len(demo.eigen.vectors) == 2
    )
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
            text = _("$𝐱₁$ and $𝐱₂$ lie on one line, so they do not tell what happens to the rest of the plane.")
            return Verdict(text, "bad")
        if eigen.pair:
            return Verdict(_("Every vector is turned. The eigenvalues are complex, and there is no real eigenvector."))
        if not eigen.distinct and len(eigen.vectors) == 2:
            text = _("$𝐀$ multiplies every vector by {factor}, so every direction is an eigenvector.")
            return Verdict(text.format(factor=num(eigen.values[0])))
        if self.aligned:
            factor = num(self.p @ a @ self.p / (self.p @ self.p), digits=3)
            text = _("$𝐩$ is an eigenvector: $𝐀$ does not turn it, and only multiplies it by {factor}.")
            return Verdict(text.format(factor=factor), "good")
        if not eigen.distinct:
            return Verdict(_("The eigenvalue is repeated, and only one line keeps its direction."))
        if np.abs(eigen.values).min() < 1e-9:
            return Verdict(_("$𝐀$ is singular: it flattens the whole plane onto a line."), "warn")
        return Verdict(
            _("The two images decide where every other vector goes. Only the dashed lines keep their direction.")
        )

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        main = Figure("transformation", _("Before and after"), self.draw_transformation)
        matrix = Figure("matrix", _("Matrix"), self.draw_matrix)
        if self.show_basis:
            stage.show(main, Figure("basis", _("Second basis"), self.draw_basis, weight=2.6), matrix, share=0.66)
        else:
            stage.show(main, matrix, share=0.78, below=True)

    @property
    def blended(self) -> Array | None:
        """The matrix that the picture shows."""
        return None if self.matrix is None else np.eye(2) + self.blend * (self.matrix - np.eye(2))

    def draw_transformation(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("pairs plane")
        image = self.p if self.matrix is None else self.matrix @ self.p
        shown = np.vstack([self.vectors, self.images, self.p, image])
        across, up = fitted_axes(stage, "plane", shown, least=[(-1.3, 2.7), (-0.8, 2.2)])
        before = stage.plot("pairs", _("Before: two vectors and their grid"), across, up, equal=True, link="plane")
        after = stage.plot("plane", _("After: the grid follows the two vectors"), across, up, equal=True)
        draw_sheet(before, self.vectors)
        if self.blended is not None:
            draw_sheet(after, self.vectors @ self.blended.T)
        if self.blended is not None and not at.asking:
            self.draw_eigenvectors(before, after, self.blended @ self.p)
        draw_vectors(before, "test vector", self.p[None], ["$𝐩$"], ["ink"], change=lambda p: {"p": p[0]}, width=2.2)
        draw_vectors(before, "vector", self.vectors, ["$𝐱₁$", "$𝐱₂$"], COLORS, change=lambda x: {"vectors": x}, width=5)
        draw_vectors(after, "image", self.images, ["$𝐀𝐱₁$", "$𝐀𝐱₂$"], COLORS, change=lambda y: {"images": y}, width=5)
        after.prompt(self.images[0], _("Drag a tip"))

    def draw_eigenvectors(self, before: Plot, after: Plot, image: Array) -> None:
        """The lines that are the same in both plots, and the `image` of p, which may lie on one of them."""
        for z, color in zip(self.eigen.vectors, EIGEN_COLORS, strict=False):
            for plot in (before, after):
                plot.straight((0, 0), z, color=color, width=1.8, dash="dash")
        for i in range(len(self.eigen.vectors)):
            label_eigenline(after, self.eigen, i)
        if self.aligned:
            before.line([(0, 0), self.p], color="paint_yellow", width=13, alpha=0.6)
            after.line([(0, 0), image], color="paint_yellow", width=13, alpha=0.6)
        after.arrow((0, 0), image, color="ink", width=2.2, label="$𝐀𝐩$")

    def draw_basis(self, stage: Stage, at: Moment[None]) -> None:
        axis = Axis("", *extent(self.basis, least=2))
        plot = stage.plot("basis", _("The same $𝐀$ in the basis $𝐭$"), axis, axis, equal=True)
        draw_lattice(plot, self.basis, "faint", 0.6)
        if self.matrix is not None:
            images = self.basis @ self.matrix.T
            draw_vectors(plot, "", images, ["$𝐀𝐭₁$", "$𝐀𝐭₂$"], EIGEN_COLORS, width=1.8, dash="dash")
        draw_vectors(plot, "basis", self.basis, ["$𝐭₁$", "$𝐭₂$"], EIGEN_COLORS, change=lambda t: {"basis": t})
        if self.in_basis is not None:
            entries = "?" if at.asking else mat(self.in_basis, digits=3)
            plot.note(f"$𝐀′ = {entries}$", color="ink", side="below right", size=1.2)
        elif self.matrix is not None:
            plot.note(_("$𝐭₁$ and $𝐭₂$ are dependent, so they are not a basis."), color="bad", side="below")

    def draw_matrix(self, stage: Stage, at: Moment[None]) -> None:
        standard = np.array_equal(self.vectors, np.eye(2))
        title = _("The images are the columns of $𝐀$") if standard else _("The matrix that gives these images")
        canvas, a = stage.canvas("matrix", title, 300, 68), self.matrix
        if a is None:
            canvas.note(_("Dependent vectors do not define a matrix."))
            return

        def typed(index: tuple[int, ...], value: float) -> Changes:
            return {"images": np.round(self.vectors @ replaced(a, index, value).T, 12)}

        canvas.text((40, 34), "$𝐀 =$", size=1.3, side="left")
        for edge, inward in ((46, 6), (190, -6)):
            canvas.line([(edge + inward, 65), (edge, 65), (edge, 3), (edge + inward, 3)], color="ink", width=1.4)
        for (i, j), value in np.ndenumerate(a):
            place, color = (84 + 68 * j, 49 - 30 * i), COLORS[j] if standard else "ink"
            text = "?" if at.asking else ""
            canvas.number(f"a{i + 1}{j + 1}", place, value, partial(typed, (i, j)), color=color, text=text, size=1.1)
        if not at.asking:
            canvas.text((200, 34), f"$det 𝐀 = {num(np.linalg.det(a), digits=3)}$", size=1.1, side="right", fit=98)

    def working(self, at: Moment[None]) -> list[str]:
        a = self.matrix
        if a is None:
            return [Featured(_("${matrix}$ has no inverse.").format(matrix=f"𝐗 = {mat(self.vectors.T)}"))]
        given = f"{mat(self.images.T, digits=3)}{mat(self.vectors.T, digits=3)}^{{−1}}"
        lines = [
            _("The columns of $𝐗$ are the vectors, and those of $𝐘$ are their images."),
            Featured(f"$𝐀 = 𝐘𝐗^{{−1}} = {given} = {answer(mat(a, digits=3))}$"),
            f"$𝐀𝐩 = 𝐀{col(self.p, digits=3)} = {answer(col(a @ self.p, digits=3))}$",
            "$|𝐀 − λ𝐈| = 0$" if at.asking else characteristic(a),
            Featured(eigenvalues(self.eigen)),
            *eigenvectors(self.eigen),
        ]
        if self.show_basis and self.in_basis is not None:
            b = mat(self.basis.T, digits=3)
            lines.append(f"$𝐀′ = 𝐁^{{−1}}𝐀𝐁 = {b}^{{−1}}𝐀{b} = {answer(mat(self.in_basis, digits=3))}$")
        return lines


def draw_sheet(plot: Plot, vectors: Array) -> None:
    """The grid of two vectors, with the letter in its first cell."""

    def draw() -> None:
        draw_lattice(plot, vectors, "teal", 0.3)
        plot.polygon(SQUARE @ vectors, color="teal", alpha=0.13)
        plot.polygon(LETTER @ vectors, color="teal", alpha=0.7, outline="teal")

    plot.backdrop(vectors.tobytes(), draw)
    plot.offer(np.vstack([LETTER, LETTER[0]]) @ vectors, "teal")
