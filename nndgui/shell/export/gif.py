"""A run as an animated GIF, written frame by frame."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from nndgui.engine.arrays import Array
from nndgui.kit.typeset import measure
from nndgui.model.run import Moment
from nndgui.picture import Stage

from .rendering import picture

MOST_FRAMES, FRAME_MS, LAST_FRAME_MS = 100, 70, 1500
SHORTEST_FRAME_MS = 20
MOST_BETWEEN = 10
"""Frames from one step to the next."""
UNCHANGED = 255
"""The see-through index. It repeats the first colour, so that no pixel is matched to it."""


def frame_times(last: int, speed: float = 1.0) -> list[float]:
    """A short run glides between its steps. A long one starts slowly, as playback does.

    A faster film has fewer frames, since viewers do not show a frame for much less than `FRAME_MS`.
    """
    most = round(MOST_FRAMES / max(speed, 1))
    if last < most:
        between = min(max((most - 1) // max(last, 1), 1), max(round(MOST_BETWEEN / max(speed, 1)), 1))
        return [k / between for k in range(last * between + 1)]
    count = np.arange(most)
    return (count + np.round((last - count[-1]) * (count / count[-1]) ** 2)).tolist()


def _image(pixels: Array) -> Image.Image:
    return Image.frombytes("RGB", pixels.shape[::-1], pixels.tobytes(), "raw", "BGRX")


def _palette(samples: list[Array]) -> Image.Image:
    """One palette for the whole film, so that nothing flickers. The commonest colours are kept exactly."""
    pixels = np.vstack([sample[::2, ::2] for sample in samples])
    codes, counts = np.unique(pixels, return_counts=True)
    common = codes[np.argsort(-counts)[:24], None] >> np.array([16, 8, 0], dtype=np.uint32) & 255
    rest = np.reshape(_image(pixels).quantize(231, Image.Quantize.FASTOCTREE).getpalette() or [], (-1, 3))
    chosen: list[Array] = []
    for color in np.vstack([common, rest]).astype(int):
        # Pillow matches colours in cells 4 wide, so a near neighbour could stand in for the background.
        if all(np.abs(color - other).max() > 6 for other in chosen[:24]):
            chosen.append(color)
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.array([*chosen, *[chosen[0]] * (256 - len(chosen))]).astype(np.uint8).tobytes())
    return palette


def write_gif(
    file: BinaryIO, at: Moment[Any], width: int, height: int, dark: bool, first: int, speed: float
) -> Iterator[float]:
    """Steps `first` to `at.k`. Yields its progress."""
    stage = Stage(measure)
    times = [first + time for time in frame_times(at.k - first, speed)]
    total_ms = FRAME_MS * (len(frame_times(at.k - first)) - 1) / speed
    frame_ms = max(round(total_ms / max(len(times) - 1, 1), -1), SHORTEST_FRAME_MS)

    def frame(time: float) -> Array:
        image = picture(at.at(math.ceil(time), time % 1 or 1.0), width, height, dark, stage)
        return np.frombuffer(image.constBits(), np.uint32).reshape(height, width).copy()

    palette = _palette([frame(time) for time in sorted({times[0], times[len(times) // 2], times[-1]})])
    stage.at_rest = False  # labels stay where the last step wants them
    before = np.zeros((height, width), np.uint32)
    for number, time in enumerate(times):
        yield number / len(times)
        pixels = frame(time)
        changed, before = pixels != before, pixels
        changed[0, 0] |= not changed.any()
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        part = _image(pixels[box]).quantize(palette=palette, dither=Image.Dither.NONE)
        part.paste(UNCHANGED, mask=Image.fromarray(~changed[box]))
        if not number:
            file.writelines(GifImagePlugin.getheader(part, info={"loop": 0, "optimize": False})[0])
        duration = max(LAST_FRAME_MS, frame_ms) if number == len(times) - 1 else frame_ms
        file.writelines(
            GifImagePlugin.getdata(
                part, (int(columns[0]), int(rows[0])), duration=duration, disposal=1, transparency=UNCHANGED
            )
        )
    file.write(b";")
