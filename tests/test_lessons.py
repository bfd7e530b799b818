"""The built-in lessons: one for each chapter, with questions for the class, and with notes whose numbers are true."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from nndgui.folders import RESOURCES
from nndgui.model.asking import numbers_in, open_questions
from nndgui.model.changes import END
from nndgui.model.homework import variants
from nndgui.model.lesson import Lesson
from nndgui.model.parameters import plain
from nndgui.model.registry import find
from nndgui.model.run import Results
from nndgui.picture import Stage

every_chapter = pytest.mark.parametrize("chapter", [f"ch{number:02}" for number in range(2, 23)])
REFERENCE = re.compile(
    r"(?:[PE]|Figure |Eq\. \(|Section |Table |[Cc]hapter |slide )\d+(?:\.\d+)?|p\. \d+-\d+|[a-z]+\d\w*"
)
NUMBER = re.compile(r"(?<![\w.])[−-]?\d+(?:\.\d+)?%?")
LARGEST_COUNT = 3
"""Whole numbers up to this are words of the language more than results."""


def lesson_of(chapter):
    return Lesson.read(RESOURCES / "lessons" / f"{chapter}.nnd")


@every_chapter
def test_a_lesson_has_words_demos_questions_for_the_class_and_homework(chapter):
    lesson = lesson_of(chapter)
    assert not lesson.problems() and lesson.extras["summary"] and find(lesson.extras["cover"]).chapter.folder == chapter
    assert len(lesson.slides) >= 6 and any(slide.is_text for slide in lesson.slides)
    asked = 0
    for slide in lesson.slides:
        at = slide.live().moment(whole=True)
        assert slide.text("title") and (slide.is_text or slide.notes)
        panels = Stage().compose(at, 1076, 620)
        assert any(panel.marks for cell, panel in panels.items() if cell), "there is only a headline"
        asked += bool(at.asking and open_questions(at))
    assert asked >= 2
    homework = [slide for slide in lesson.slides if slide.question]
    assert homework
    for slide in homework:
        assert len([one for one in variants(slide.live(), slide.question, 5) if one]) == 5


def flattened(value):
    if isinstance(value, dict | list):
        return [number for item in (value.values() if isinstance(value, dict) else value) for number in flattened(item)]
    return [value] if isinstance(value, int | float) else []


def is_among(written, known):
    """Whether a number as it is written is one of `known`, rounded."""
    digits = written.rstrip("%").replace("−", "-")
    scale = 100 if written.endswith("%") else 1
    half_a_digit = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    return bool((np.abs(np.array(known) * scale - float(digits)) <= half_a_digit + 1e-9).any())


@every_chapter
def test_the_numbers_in_the_notes_are_the_slides_own(chapter):
    """A number from elsewhere stands in `lessons/chNN.json` as {number: the arithmetic that gives it}."""
    file = Path(__file__).parent / "lessons" / f"{chapter}.json"
    derived = json.loads(file.read_bytes()) if file.exists() else {}
    for written, arithmetic in derived.items():
        assert re.fullmatch(r"[\d\s.+*/()-]+", arithmetic) and is_among(written, [eval(arithmetic)]), written
    for slide in lesson_of(chapter).slides:
        quoted = set(NUMBER.findall(REFERENCE.sub("", slide.notes))) - derived.keys()
        quoted -= {str(count) for count in range(LARGEST_COUNT + 1)}
        if slide.is_text or not quoted:
            continue
        session = slide.live()
        session.work()
        at = session.moment(whole=True)
        known = flattened(plain(session.demo.values))
        for k in {*range(at.k, at.k + 4), slide.clicker.until, END}:
            then = at.at(k)
            known += [then.k, *flattened(Results(then).plain()), *numbers_in(" ".join(session.demo.working(then)))]
        assert not [written for written in quoted if not is_among(written, known)], slide.title
