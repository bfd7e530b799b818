"""Self-attention with one head. Tokens are the columns of P, and any axes before the last two hold several cases."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import softmax


class Attention(NamedTuple):
    """`scores[i, j]` compares key i with query j, and each column of `weights` sums to 1."""

    queries: Array
    keys: Array
    values: Array
    scores: Array
    weights: Array
    outputs: Array


def attend(p: Array, wq: Array, wk: Array, wv: Array, sharpness: float, causal: bool) -> Attention:
    """V·softmax(sharpness·KᵀQ/√d). If `causal`, a token takes nothing from later ones."""
    q, k, v = wq @ p, wk @ p, wv @ p
    n = sharpness / len(wk) ** 0.5 * (k.mT @ q)
    key_is_later = np.tri(p.shape[-1], k=-1, dtype=bool)
    visible = np.where(key_is_later, -np.inf, n) if causal else n
    a = softmax(visible, axis=-2)
    return Attention(q, k, v, n, a, v @ a)
