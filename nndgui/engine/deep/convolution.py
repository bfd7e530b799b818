"""A convolution layer and pooling (chapter 8 of the deep learning volume). Images are matrices, top row first."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndgui.engine.arrays import Array


def margins(padding: int | str, kernel: tuple[int, ...]) -> list[tuple[int, int]]:
    """Zeros before and after, along each axis. `same` keeps the size at stride 1."""
    return [((r - 1) // 2, r // 2) if padding == "same" else (int(padding), int(padding)) for r in kernel]


def windows(image: Array, shape: tuple[int, ...], stride: int) -> Array:
    """The window under each output cell, wherever it fits entirely. If it fits nowhere, there are no cells."""
    if image.shape[0] < shape[0] or image.shape[1] < shape[1]:
        return np.zeros((0, 0, *shape))
    return sliding_window_view(image, shape)[::stride, ::stride]


def correlate(image: Array, kernel: Array, stride: int = 1) -> Array:
    """z[m, n] = Σ w[i, j]·p[m·stride + i, n·stride + j]. True convolution first turns the kernel by 180°."""
    return np.einsum("mnij,ij->mn", windows(image, kernel.shape, stride), kernel)


def pool(a: Array, kind: str, size: int, stride: int) -> Array:
    """The `max` or `average` of each square window."""
    under = windows(a, (size, size), stride)
    return under.max(axis=(2, 3)) if kind == "max" else under.mean(axis=(2, 3))
