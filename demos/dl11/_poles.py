"""Moving poles by hand, such that the weights stay real."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array

ON_AXIS, TOGETHER, PARTED = 0.07, 0.15, 0.1
"""Distances in the plane: that count as on the real axis, that let two real poles pair up, and that a pair parts by."""


def dragged(poles: Array, index: int, way: Array) -> Array:
    """The poles after one of them has been led through the points of `way`.

    A conjugate follows. On the real axis it is left behind as a real pole, and a real pole that leaves the axis takes
    a close neighbour along as its conjugate. Without one it stays on the axis.
    """
    held, rest = complex(poles[index]), [complex(pole) for pole in np.delete(poles, index)]
    if held.imag:
        rest.remove(min(rest, key=lambda pole: abs(pole - held.conjugate())))
    for x, y in way.tolist():
        off_axis, paired = abs(y) > ON_AXIS, bool(held.imag)
        near = [pole for pole in rest if not pole.imag and abs(pole - x) <= TOGETHER]
        if paired and not off_axis:
            rest.append(complex(x - PARTED))
        elif off_axis and near and not paired:
            rest.remove(min(near, key=lambda pole: abs(pole - x)))
        held = complex(x, y if off_axis and (paired or near) else 0)
    return np.array([*rest, held, held.conjugate()] if held.imag else [*rest, held])
