"""The rules of the eigenvector game (p. 6-13). Directions are angles in degrees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream

from .bases import direction, spectrum, turn

TRIES = 10


class GameStatus(StrEnum):
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"
    UNPLAYABLE = "unplayable"
    """The matrix does not have exactly two real directions to find."""


def hidden_matrix(seed: int) -> Array:
    """A = ZΛZ⁻¹, with eigenvectors on multiples of 10° and at least 40° apart, and one small and one large |λ|."""
    rng = stream(seed, "matrix")
    first, gap = (10 * rng.integers((0, 4), (18, 15))).tolist()
    z = np.column_stack([direction(first), direction(first + gap)])
    values = rng.uniform((0.3, 0.8), (0.5, 1.0)).round(2) * rng.choice([-1, 1], 2)
    return z * values @ np.linalg.inv(z)


class Round(NamedTuple):
    """The game after the guess `theta`. `found` holds indices of eigenvectors, and `hit` the one that it found."""

    theta: float | None
    hit: int | None
    found: tuple[int, ...]
    tries_left: int
    status: GameStatus


def play(a: Array, guesses: Iterable[float], tolerance: float, practice: bool) -> Iterator[Round]:
    """A guess near an eigenvector that is still hidden finds it; any other costs a try, except in practice."""
    eigen = spectrum(a)
    now = Round(None, None, (), TRIES, GameStatus.PLAYING if eigen.distinct else GameStatus.UNPLAYABLE)
    yield now
    for theta in guesses:
        if now.status != GameStatus.PLAYING:
            return
        off, nearest = min((turn(direction(theta), z), i) for i, z in enumerate(eigen.vectors) if i not in now.found)
        if off <= tolerance + 1e-9:
            now = Round(
                theta,
                nearest,
                (*now.found, nearest),
                now.tries_left,
                GameStatus.WON if now.found else GameStatus.PLAYING,
            )
        else:
            left = now.tries_left - (not practice)
            now = Round(theta, None, now.found, left, GameStatus.PLAYING if left else GameStatus.LOST)
        yield now
