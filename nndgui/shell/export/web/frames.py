"""Which steps of a slide a web page gets, and what it shows at each."""

from __future__ import annotations

import html
from collections.abc import Generator, Iterable
from typing import Any, NamedTuple

from nndgui.language import _
from nndgui.model.asking import asked_lines, headline_of, open_questions, working
from nndgui.model.clicker import MOST_SINGLE_STEPS
from nndgui.model.notation import spoken
from nndgui.model.run import Moment

from .album import Album

MOST_FRAMES = 32
SLIDE_BYTES = 1_050_000
"""A slide gets no further frame once its pictures have this size, so that eight slides stay under 10 MB."""
FIRST_FOLLOWING = 3


class Frame(NamedTuple):
    """Pieces of HTML, each named as the element of the page that shows it."""

    place: str
    headline: str
    figures: str
    working: str
    answer: str
    """The working with its results, if Ask hides them."""


def steps_by_worth(opening: int, last: int) -> list[int]:
    """The steps to draw, the most needed first. Of a long run they thin out toward its end, where little changes."""
    following = range(opening + 1, min(opening + MOST_SINGLE_STEPS, last) + 1)
    places = sorted(range(1, MOST_FRAMES), key=lambda place: -(place & -place))  # halves, then quarters, and so on
    spread = [round(last * (place / MOST_FRAMES) ** 2) for place in places]
    wanted = [opening, last, 0, *following[:FIRST_FOLLOWING], *spread[: MOST_FRAMES // 2], *following, *spread]
    return list(dict.fromkeys([*wanted, *range(min(last, MOST_FRAMES))]))[:MOST_FRAMES]


def frames_of(at: Moment[Any], album: Album) -> Generator[float, None, dict[int, Frame]]:
    """The frames of a finished run, by step and in order. Yields its progress."""
    steps = steps_by_worth(at.k, at.count - 1)
    limit = album.size + SLIDE_BYTES
    frames: dict[int, Frame] = {}
    for k in steps:
        frames[k] = _frame(at.at(k), album)
        yield len(frames) / len(steps)
        if album.size > limit:
            break
    return dict(sorted(frames.items()))


def paragraphs(lines: Iterable[str], album: Album) -> str:
    return "".join(album.line(line) for line in lines if line.strip())


def _frame(at: Moment[Any], album: Album) -> Frame:
    place = _("Step {k}") if at.asking else _("Step {k} of {last}")
    said = headline_of(at)
    is_question = at.asking and open_questions(at)
    return Frame(
        place=html.escape(place.format(k=at.k, last=at.count - 1)),
        headline=f'<p class="{said.tone}">{html.escape(spoken(said.text))}</p>' if said else "",
        figures=album.figures(at),
        working=paragraphs(working(at), album),
        answer=paragraphs(asked_lines(at), album) if is_question else "",
    )
