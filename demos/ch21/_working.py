"""The calculations of chapter 21: the weights, and the shape and the minima of V."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Featured, _, answer, col, frac, mat, num, terms, tup
from nndgui.engine.algebra.eigen import eigenspaces
from nndgui.engine.dynamics.hopfield_design import TAU, Rule
from nndgui.engine.dynamics.zero_one_hopfield import Network

from ..families.flow import Now, asked_once, now

MOST_WRITTEN = 6
"""The matrices and eigenvectors of a network up to this size are written out."""
MOST_LISTED = 8
SIGNED_INTEGRAL = r" − \frac{4}{γπ²}\sum_{i=1}^{S}\ln \cos \frac{πa_i}{2}"
ZERO_ONE_INTEGRAL = r" − \frac{1}{γπ²}\sum_{i=1}^{S}\ln \sin πa_i"


class Curvature(NamedTuple):
    """The Hessian of the high-gain Lyapunov function."""

    hessian: Array
    eigenvalues: Array
    eigenvectors: Array | None
    """Rows, in the order of the eigenvalues. A large network has none."""

    @classmethod
    def of(cls, w: Array) -> Curvature:
        hessian = -(w + w.T) / 2 + 0.0
        vectors = None
        if len(w) <= MOST_WRITTEN:
            vectors = np.vstack([space.vectors.real for space in eigenspaces(hessian)])
        return cls(hessian, np.linalg.eigvalsh(hessian).round(12), vectors)


def motion_line(network: Network) -> str:
    if network.gain == math.inf:
        return _("Inside the cube, {equation}.").format(equation=r"$ε\dot{𝐚} = 𝐖𝐚 + 𝐛$")
    return r"$ε\dot{𝐧} = −𝐧 + 𝐖𝐚 + 𝐛$"


def design_lines(at: Now, network: Network, rule: str, zero_diagonal: bool) -> list[str]:
    """How the stored patterns give W and b."""
    is_small = len(network.w) <= MOST_WRITTEN
    w = asked_once(at, mat(network.w)) if is_small else mat(network.w, digits=2, most=4)
    note = [_("The diagonal of $𝐖$ has been set to 0.")] if zero_diagonal else []
    if rule == Rule.HEBB:
        return [rf"$𝐖 = \sum_{{q=1}}^{{Q}}𝐩_q𝐩_q^T = {w}$", *note]
    if rule == Rule.PSEUDOINVERSE:
        return [f"$𝐖 = 𝐏𝐏^+ = {w}$", *note]
    return [
        _("The columns of $𝐘$ are {differences}.").format(differences="$𝐩_q − 𝐩_Q$"),
        f"$𝐖 = 𝐘𝐘^+ − {TAU}(𝐈 − 𝐘𝐘^+) = {w}$",
        f"$𝐛 = 𝐩_Q − 𝐖𝐩_Q = {col(network.b, most=4)}$",
        *note,
    ]


def state_lines(at: Now, network: Network) -> list[str]:
    t, a = now(at)
    integral = "" if network.gain in (0, math.inf) else SIGNED_INTEGRAL if network.low else ZERO_ONE_INTEGRAL
    return [
        f"$𝐚({num(t)}) = {answer(col(a, most=4))}$",
        Featured(f"$V = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚{integral} = {answer(num(network.v(a)))}$"),
    ]


def curvature_lines(at: Now, network: Network, curvature: Curvature) -> list[str]:
    """The high-gain Lyapunov function as a quadratic function."""
    hessian, values, vectors = curvature
    if vectors is None:
        return []
    lines = []
    if len(hessian) == 2:
        (w11, w12), (_w21, w22) = -hessian
        parts = zip((w11, 2 * w12, w22, *(2 * network.b)), ("a₁²", "a₁a₂", "a₂²", "a₁", "a₂"), strict=True)
        multiplied_out = f"−{frac(1, 2)}({terms(parts)})"
        lines.append(f"$V = {asked_once(at, multiplied_out)}$")
    matrix = "−𝐖" if (network.w == network.w.T).all() else "−½(𝐖 + 𝐖ᵀ)"
    lines += [
        f"$∇V = {matrix}𝐚 − 𝐛$",
        f"$∇²V = {matrix} = {asked_once(at, mat(hessian))}$",
        _("Eigenvalues: {values}").format(values=asked_once(at, tup(values))),
        _("Eigenvectors, as columns: {vectors}").format(vectors=f"${asked_once(at, mat(vectors.T, digits=3))}$"),
    ]
    if network.b.any() and np.abs(values).min() > 1e-9 * np.abs(values).max():
        point = np.linalg.solve(hessian, network.b)
        lines.append(_("$∇V = 0$ at {point}.").format(point=asked_once(at, tup(point.round(12)))))
    return lines


def _listed(at: Now, points: Array) -> str:
    written = [tup(point) for point in points[:MOST_LISTED]]
    if len(points) > MOST_LISTED:
        written.append("…")
    return asked_once(at, ", ".join(written) or _("none"))


def minima_lines(at: Now, minima: Array, edges: Array) -> list[str]:
    """For two neurons."""
    lines = [
        _("$V$ has a minimum at every point of an edge. Its ends: {points}").format(points=_listed(at, edge))
        for edge in edges
    ]
    if len(minima) or not lines:
        lines.append(_("Isolated minima: {points}").format(points=_listed(at, minima)))
    return lines


def corner_lines(at: Now, corners: Array) -> list[str]:
    return [
        _("A corner is stable if each element of $𝐖𝐚 + 𝐛$ points out of the cube."),
        _("Stable corners: {points}").format(points=_listed(at, corners)),
    ]
