"""Variants of a question: other round numbers for each student, each with its answer."""

from __future__ import annotations

import json
import math
import random
from collections import Counter
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.status import Status
from nndgui.language import _, ngettext

from .changes import END
from .demo import Demo
from .notation import literal
from .numbers import nearest, quoted
from .parameters import plain
from .question import Question, size_of
from .registry import Card
from .result_words import result_label, result_value
from .run import Moment, Results, Run
from .session import Session
from .statement import stated, written

MOST_STUDENTS = 1000
FIRST_TRIES, TRIES_PER_VARIANT = 2000, 200
"""The search gives up after so many draws, and so many more for each variant that it has found."""
ANSWER_DIGITS = 5
SLICE = 0.01
"""Seconds of computing between two chances to cancel."""


class Variant(NamedTuple):
    demo: Demo[Any]
    step: int
    statement: list[str]
    """The values that the student needs, a line of markup each."""
    given: dict[str, Any]
    """The values that are this student's own."""
    answers: dict[str, Any]


class Unusable(ValueError):
    """A draw that makes no fair question. The message says why."""


def _shuffled(count: int, seed: str) -> Iterator[int]:
    """Each number below `count` once, in an order that `seed` fixes. This is Fisher-Yates, without the list."""
    source = random.Random(seed)
    moved: dict[int, int] = {}
    for place in range(count):
        other = source.randrange(place, count)
        yield moved.get(other, other)
        moved[other] = moved.pop(place, place)


def _draws(question: Question, demo: Demo[Any]) -> Iterator[dict[str, Any]]:
    """Every setting of the varied parameters once. The order depends on neither the text nor the class's size."""
    total = math.prod(grid.size ** size_of(demo.values[name]) for name, grid in question.vary.items())
    seed = json.dumps([demo.card.id, sorted(question.ask), sorted(question.vary)])
    for number in _shuffled(total, seed):
        values = {}
        for name, grid in sorted(question.vary.items()):
            elements = []
            for _element in range(size_of(demo.values[name])):
                number, index = divmod(number, grid.size)
                elements.append(grid.value(index))
            values[name] = np.reshape(elements, np.shape(demo.values[name])).tolist()
        yield values


def _is_complete(answer: Any) -> bool:
    if isinstance(answer, list | dict):
        parts = answer.values() if isinstance(answer, dict) else answer
        return bool(answer) and all(map(_is_complete, parts))
    return answer is not None


def answers_to(question: Question, at: Moment[Any]) -> dict[str, Any]:
    results = Results(at)
    for name in question.ask:
        if name not in results:
            message = _("the question asks for {name}, which is not a result; {nearest}")
            raise ValueError(message.format(name=quoted(name), nearest=nearest(name, results)))
    return {name: plain(results[name]) for name in question.ask}


def answer_lines(card: Card, answers: dict[str, Any]) -> list[str]:
    return [
        f"{literal(result_label(card, name))} = {written(result_value(name, value), ANSWER_DIGITS)}"
        for name, value in answers.items()
    ]


def what_to_give(demo: Demo[Any], step: int) -> str:
    if not demo.has_steps():
        return _("Your answer")
    if step == END:
        return _("Your answer, at the end of the run")
    return _("Your answer, after step {k}").format(k=step) if step else _("Your answer, at the start")


def _has_moved(question: Question, at: Moment[Any]) -> bool:
    return answers_to(question, at) != answers_to(question, at.at(0))


def _finished(session: Session) -> Generator[None, None, Run[Any]]:
    try:
        while session.busy:
            session.work(SLICE)
            yield
    finally:
        session.pause()
    return session.run


def _variant(
    slide: Session, question: Question, values: dict[str, Any], must_move: bool
) -> Generator[None, None, Variant]:
    session = slide.copy()
    try:
        session.edit(values)
    except ValueError as error:
        raise Unusable(str(error)) from None
    run = yield from _finished(session)
    if run.status == Status.DIVERGED:
        raise Unusable(_("their runs diverge"))
    if run.status == Status.CANNOT_COMPUTE:
        raise Unusable(run.message)
    at = Moment(run, slide.position, demo=session.demo)
    answers = answers_to(question, at)
    if not _is_complete(answers):
        raise Unusable(_("they have no answer"))
    stands_still = session.demo.has_steps() and slide.position > 0 and at.k == 0
    if stands_still or (must_move and not _has_moved(question, at)):
        raise Unusable(_("they leave nothing to do"))
    own = {name: session.demo.values[name] for name in values} | session.differences(slide.demo.values)
    step = END if slide.position == END else at.k
    return Variant(session.demo, step, stated(at, always=own), plain(own), answers)


def variants(slide: Session, question: Question, count: int) -> Iterator[Variant | None]:
    """So many different variants of the question on a slide, with None wherever the search can pause.

    If there are too few, the search ends with a ValueError.
    """
    found: set[str] = set()
    left_out: Counter[str] = Counter()
    must_move = _has_moved(question, slide.moment(whole=True))
    for tries, values in enumerate(_draws(question, slide.demo)):
        if len(found) == count or tries > FIRST_TRIES + TRIES_PER_VARIANT * len(found):
            break
        try:
            variant = yield from _variant(slide, question, values, must_move)
        except Unusable as reason:
            left_out[str(reason)] += 1
            yield None
            continue
        if (key := json.dumps(variant.given)) not in found:
            found.add(key)
            yield variant
    if len(found) < count:
        raise ValueError(_too_few(len(found), count, left_out))


def _too_few(found: int, wanted: int, left_out: Counter[str]) -> str:
    text = ngettext(
        "only {found} different variant was found for {wanted} students; vary more numbers, or over a wider range",
        "only {found} different variants were found for {wanted} students; vary more numbers, or over a wider range",
        found,
    ).format(found=found, wanted=wanted)
    if not left_out:
        return text
    commonest = left_out.most_common()[0][0]
    return _("{problem} (most others were left out: {reason})").format(problem=text, reason=commonest)
