"""How both demos of chapter 6 show a matrix's eigenvalues and eigenvectors."""

from __future__ import annotations

from nndgui.demo import Array, Plot, answer, col, norm, num, sub, terms
from nndgui.engine.algebra.bases import Spectrum
from nndgui.engine.algebra.eigen import in_whole_numbers
from nndgui.picture.diagrams.vectors import kept_in_view

from ..families.quadratic import EIGEN_COLORS


def draw_eigenline(plot: Plot, eigen: Spectrum, i: int, *, width: float = 2.2, missed: bool = False) -> None:
    """A whole line, since every multiple of an eigenvector is one too."""
    plot.straight((0, 0), eigen.vectors[i], color=EIGEN_COLORS[i], width=width, dash="dash" if missed else "")
    label_eigenline(plot, eigen, i)


def label_eigenline(plot: Plot, eigen: Spectrum, i: int) -> None:
    """Write the eigenvalue near the end of its line that is farther from the origin."""
    z, size = eigen.vectors[i], plot.right - plot.left + plot.top - plot.bottom
    ends = [kept_in_view(plot, (0, 0), way * size * z) for way in (-1, 1)]
    text = f"$λ{sub(i + 1)} = {num(eigen.values[i], digits=3)}$"
    plot.label(0.88 * max(ends, key=norm), text, color=EIGEN_COLORS[i], size=1.2, side="above right", gap=4)


def eigenvalues(eigen: Spectrum) -> str:
    if eigen.pair:
        real, imaginary = (answer(num(part, digits=3)) for part in eigen.pair)
        return f"$λ = {real} ± {imaginary}j$"
    first, second = (answer(num(value, digits=3)) for value in eigen.values)
    return f"$λ₁ = {first}$,  $λ₂ = {second}$"


def eigenvectors(eigen: Spectrum) -> list[str]:
    """The real ones, scaled as the worksheet scales them."""
    lines = []
    for i, z in enumerate(eigen.vectors):
        leading = z[0] if abs(z[0]) > 1e-9 else z[1]
        lines.append(f"$𝐳{sub(i + 1)} = {answer(col(in_whole_numbers(z / leading), digits=3))}$")
    return lines


def characteristic(a: Array) -> str:
    """The equation whose roots are the eigenvalues."""
    powers = [(1, "λ²"), (-a.trace(), "λ"), (a[0, 0] * a[1, 1] - a[0, 1] * a[1, 0], "")]
    return f"$|𝐀 − λ𝐈| = {terms(powers, digits=3)} = 0$"
