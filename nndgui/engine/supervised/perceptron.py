"""The perceptron of chapter 4: its learning rule, and whether any boundary can succeed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.transfer import hardlim


class Presentation(NamedTuple):
    """W and b after point `q` was presented, with its output a and error e from before the update."""

    w: Array
    b: Array
    q: int | None
    a: Array
    e: Array


def perceptron_rule(
    w: Array,
    b: Array,
    points: Array,
    targets: Array,
    alpha: float = 1.0,
    use_bias: bool = True,
    f: Callable[[Array], Array] = hardlim,
) -> Iterator[Presentation]:
    """Eqs. (4.38), (4.39), through the points in order, again and again. W is S×R, and the targets are Q×S."""
    yield Presentation(w, b, None, np.zeros(len(b)), np.zeros(len(b)))
    for q in cycle(range(len(points))):
        a = f(w @ points[q] + b)
        e = targets[q] - a
        if e.any():
            w, b = w + alpha * np.outer(e, points[q]), b + alpha * e * use_bias
        yield Presentation(w, b, q, a, e)


def margin(w: Array, b: float, points: Array, targets: Array) -> float | None:
    """The least distance of a point from the boundary, negative on the wrong side. Targets above 0 are class 1."""
    if not len(points) or not norm(w):
        return None
    return float(np.min(np.where(targets > 0, 1, -1) * (points @ w + b))) / norm(w) + 0.0


def foot(w: Array, b: float, p: Array) -> Array:
    """The point of the boundary wᵀp + b = 0 that is nearest to p, or to each row of p."""
    return p - np.multiply.outer((p @ w + b) / (w @ w), w)


def nearest_in_hull(points: Array) -> Array:
    """The point of the rows' convex hull that is nearest the origin (Wolfe's algorithm, 1976)."""
    chosen, share = np.array([0]), np.ones(1)
    for _ in range(50 + len(points)):
        x = share @ points[chosen]
        best = int(np.argmin(points @ x))
        if x @ x - points[best] @ x <= 1e-12 * norm(x) or best in chosen:
            break
        chosen, share = np.append(chosen, best), np.append(share, 0.0)
        while True:
            first, others = points[chosen[0]], points[chosen[1:]]
            rest = np.linalg.lstsq((others - first).T, -first)[0]
            affine = np.append(1 - rest.sum(), rest)
            if (affine > 0).all():
                share = affine
                break
            reach = np.where(affine <= 0, share / np.maximum(share - affine, 1e-300), np.inf)
            share = share + reach.min() * (affine - share)
            keep = np.arange(len(share)) != reach.argmin()
            chosen, share = chosen[keep], share[keep]
    return share @ points[chosen]


def separable(points: Array, targets: Array, use_bias: bool = True) -> bool:
    """Whether some boundary gets every target right. With a bias: whether the classes' convex hulls are apart."""
    ones, zeros = points[targets > 0], points[targets <= 0]
    if not len(zeros) or (use_bias and not len(ones)):
        return True
    if use_bias:
        points = points - points.mean(axis=0)
        z = np.column_stack([points / (np.abs(points).max() or 1.0), np.ones(len(points))])
        return norm(nearest_in_hull(np.where(targets[:, None] > 0, z, -z))) > 1e-9
    # Class 1 may lie on the boundary, so the hull of class 0 must miss the whole cone that class 1 spans.
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    directions = points / np.where(lengths > 0, lengths, 1.0)
    ones, zeros = directions[targets > 0], directions[targets <= 0]
    cone = np.vstack([np.zeros(points.shape[1]), 1e3 * ones])
    return norm(nearest_in_hull((zeros[:, None] - cone).reshape(-1, points.shape[1]))) > 1e-7
