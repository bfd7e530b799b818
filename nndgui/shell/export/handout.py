"""A lesson on paper: each slide's picture, with its values and its calculation."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nndgui.language import _
from nndgui.model.asking import working
from nndgui.model.lesson import Lesson, Slide, about_slide
from nndgui.model.notation import typed_markup, typed_points
from nndgui.model.run import Moment
from nndgui.model.statement import stated

from .devices import Export, ready
from .paper import TITLE, Paper, a4

LOWEST_PICTURE, HIGHEST_PICTURE = 380, 700
"""A picture takes the height that the texts leave, within these bounds."""
BELOW_PICTURE = 14


def export_handout(lesson: Lesson, path: Path, *, with_notes: bool = False) -> Export:
    """An A4 page per demo, which the text slides before it share if they fit. Notes are printed only if asked for."""
    if problems := lesson.problems():
        raise ValueError(problems)
    slides = lesson.slides
    with a4(path, lesson.title) as paper:
        for index, slide in enumerate(slides):
            notes = slide.notes if with_notes else ""
            if index and not slides[index - 1].is_text:
                paper.new_page()
            if slide.is_text:
                _print_words(paper, slide, notes)
            else:
                with about_slide(index, slide):
                    at = yield from ready(slide.live(), index / len(slides))
                place = _("{number} of {total}").format(number=index + 1, total=len(slides))
                _print_demo(paper, slide, at, notes, place)
            yield (index + 1) / len(slides)
    return ""


def _print_words(paper: Paper, slide: Slide, notes: str) -> None:
    points = [f"•  {point}" for point in typed_points(slide.text("text"))]
    paper.make_room(2 * TITLE + paper.lines_height(points))
    paper.title(typed_markup(slide.text("title")))
    paper.lines(points)
    paper.text(notes)
    paper.skip(TITLE)


def _print_demo(paper: Paper, slide: Slide, at: Moment[Any], notes: str, place: str) -> None:
    values = ["# " + _("Values"), *stated(at)]
    calculation = ["# " + _("Calculation"), *working(at)]
    texts = BELOW_PICTURE + paper.columns_height(values, calculation) + paper.text_height(notes)
    paper.make_room(paper.text_height(slide.title, TITLE, bold=True) + LOWEST_PICTURE + texts)
    card = at.demo.card
    paper.foot(" · ".join(filter(None, (place, card.title, card.id, _(card.book)))))
    paper.text(slide.title, TITLE, bold=True)
    paper.picture(at, min(max(paper.left_over - texts - 1, LOWEST_PICTURE), HIGHEST_PICTURE))
    paper.skip(BELOW_PICTURE)
    paper.columns(values, calculation)
    paper.text(notes)
