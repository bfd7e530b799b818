"""What Levenberg-Marquardt and Bayesian regularisation ask of JᵀJ, answered by Cholesky factors."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.supervised.regularization import effective_parameters


def _factor(jtj: Array, diagonal: Array | float) -> Array:
    h = jtj.copy()
    h.flat[:: len(h) + 1] += diagonal
    return np.linalg.cholesky(h)


def _invert(lower: Array) -> None:
    """Replace a lower triangular matrix by its inverse, half by half. NumPy's inverse would ignore the zeros."""
    if len(lower) <= 24:
        lower[:] = np.linalg.inv(lower)
        return
    k = len(lower) // 2
    _invert(lower[:k, :k])
    _invert(lower[k:, k:])
    lower[k:, :k] = -lower[k:, k:] @ (lower[k:, :k] @ lower[:k, :k])


def effective_count(jtj: Array, rho: float) -> float:
    """γ = n − ρ·tr(JᵀJ + ρI)⁻¹. With JᵀJ + ρI = LLᵀ the trace is the sum of the squares in L⁻¹.

    Eigenvalues take several times as long, and are used only where rounding would swamp ρ or γ.
    """
    if 1e-12 < rho / (float(jtj.trace()) or 1e-300) < 1e3:
        with suppress(np.linalg.LinAlgError):
            _invert(lower := _factor(jtj, rho))
            return len(jtj) - rho * float(np.vdot(lower, lower))
    return effective_parameters(np.linalg.eigvalsh(jtj), rho)


def outweighs_rounding(jtj: Array, damping: float) -> bool:
    """Whether JᵀJ + damping·I, in every direction, is well above what single precision gets wrong in JᵀJ."""
    try:
        return bool(np.isfinite(_factor(jtj, damping - 2e-6 * jtj.diagonal())).all())
    except np.linalg.LinAlgError:
        return False
