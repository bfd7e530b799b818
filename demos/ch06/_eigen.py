"""How both demos of chapter 6 show a matrix's eigenvalues and eigenvectors."""

from __future__ import annotations

from nndgui.engine.arrays import Array
from nndgui.engine.bases import Spectrum
from nndgui.model.notation import num, sub, terms
from nndgui.picture import Plot

from ..ch08._quadratic import EIGEN_COLORS


def draw_eigenline(plot: Plot, eigen: Spectrum, i: int, width: float = 2.2, *, missed: bool = False) -> None:
    """A whole line, since every multiple of an eigenvector is one too."""
    z, color = eigen.vectors[i], EIGEN_COLORS[i]
    plot.straight((0, 0), z, color, width, dash="dash" if missed else "")
    reach = 0.42 * min(plot.right - plot.left, plot.top - plot.bottom)
    plot.label(-reach * z, f"$λ{sub(i + 1)} = {num(eigen.values[i], 3)}$", color, 1.0, "below right", gap=4)


def eigenvalues(eigen: Spectrum) -> str:
    if eigen.pair:
        return f"$λ = {num(eigen.pair[0], 3)} ± {num(eigen.pair[1], 3)}j$"
    return f"$λ₁ = {num(eigen.values[0], 3)}$, $λ₂ = {num(eigen.values[1], 3)}$"


def characteristic(a: Array) -> str:
    """The equation whose roots are the eigenvalues."""
    powers = [(1, "λ²"), (-a.trace(), "λ"), (a[0, 0] * a[1, 1] - a[0, 1] * a[1, 0], "")]
    return f"$|𝐀 − λ𝐈| = {terms(powers, 3)} = 0$"
