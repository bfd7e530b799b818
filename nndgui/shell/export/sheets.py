"""Homework: a sheet for each student, with numbers of their own, and the teacher's key."""

from __future__ import annotations

import json
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from nndgui.language import _
from nndgui.model.atomic import filling
from nndgui.model.data.writing import write_csv
from nndgui.model.homework import MOST_STUDENTS, Variant, answer_lines, variants, what_to_give
from nndgui.model.lesson import Lesson, Slide, about_slide, lesson_words
from nndgui.model.notation import literal, typed_markup
from nndgui.model.question import Question
from nndgui.model.result_words import result_label
from nndgui.model.run import moment

from .devices import Export
from .paper import BODY, HEADING, TITLE, Paper, a4

SEARCH_SHARE = 0.3
"""Of the progress bar."""
ROOM_TO_WORK = 150
MOST_WORKED_STEPS = 12
"""Of a longer run, the key works the first steps and the last."""


class Task(NamedTuple):
    """A slide's question, with a variant for each student."""

    slide_number: int
    slide: Slide
    question: Question
    variants: list[Variant]


def export_homework(lesson: Lesson, folder: Path, students: int) -> Export:
    """`01.pdf` and so on, `key.pdf` and `key.csv`. Unless all of them can be made, nothing is written."""
    if not 1 <= students <= MOST_STUDENTS:
        raise ValueError(_("the number of students must be from 1 to {most}").format(most=MOST_STUDENTS))
    if problems := lesson.problems():
        raise ValueError(problems)
    tasks = yield from _tasks(lesson, students)
    digits = max(len(str(students)), 2)
    names = [f"{student + 1:0{digits}}.pdf" for student in range(students)]
    with filling(folder, create=True) as unfinished:
        write_csv(unfinished / "key.csv", _key_rows(tasks, students))
        with a4(unfinished / "key.pdf", lesson.title) as key:
            for student, name in enumerate(names):
                with a4(unfinished / name, lesson.title) as sheet:
                    _print_sheet(sheet, lesson, tasks, student)
                for _part in _print_key(key, tasks, student):
                    yield SEARCH_SHARE + (1 - SEARCH_SHARE) * student / students
    older = [file for file in folder.glob("*.pdf") if file.stem.isdecimal() and file.name not in names]
    return _("the folder also holds sheets of an earlier export, which this key does not cover") if older else ""


def _tasks(lesson: Lesson, students: int) -> Generator[float, None, list[Task]]:
    asking = [(index, slide, slide.question) for index, slide in enumerate(lesson.slides) if slide.question]
    if not asking:
        raise ValueError(_("no slide of {lesson} has a question").format(lesson=lesson.name))
    tasks: list[Task] = []
    for index, slide, question in asking:
        found: list[Variant] = []
        with about_slide(index, slide):
            for variant in variants(slide.live(), question, students):
                found += [variant] if variant else []
                yield SEARCH_SHARE * (len(tasks) + len(found) / students) / len(asking)
        tasks.append(Task(index + 1, slide, question, found))
    return tasks


def _key_rows(tasks: list[Task], students: int) -> Iterator[list[Any]]:
    yield ["student", "slide", "kind", "name", "value"]
    for student in range(students):
        for task in tasks:
            variant = task.variants[student]
            for kind, values in (("given", variant.given), ("answer", variant.answers)):
                for name, value in values.items():
                    # A number goes as a number, which is JSON too. As text, a negative one would be marked as text.
                    cell = value if type(value) in (int, float) else json.dumps(value, ensure_ascii=False)
                    yield [student + 1, task.slide_number, kind, name, cell]


def _heading(number: int, task: Task) -> str:
    return _("Question {number}: {title}").format(number=number, title=task.slide.title)


def _print_sheet(paper: Paper, lesson: Lesson, tasks: list[Task], student: int) -> None:
    """It has no picture, since a picture could give an answer away."""
    paper.text(lesson.title, TITLE, bold=True)
    paper.text(_("Sheet {number}          Name: {blank}").format(number=student + 1, blank="_" * 40))
    for number, task in enumerate(tasks, start=1):
        variant = task.variants[student]
        text = [typed_markup(line) for line in lesson_words(task.question.text).splitlines() if line.strip()]
        given = ["# " + _("Given"), *variant.statement]
        blanks = [
            "# " + what_to_give(variant.demo, variant.step),
            *(f"{literal(result_label(variant.demo.card, name))} =" for name in task.question.ask),
        ]
        paper.skip(BODY)
        paper.make_room(3 * HEADING + paper.lines_height(text) + paper.columns_height(given, blanks))
        paper.text(_heading(number, task), HEADING, bold=True)
        paper.lines(text)
        paper.columns(given, blanks)
        paper.skip(min(ROOM_TO_WORK, paper.left_over))


def _print_key(paper: Paper, tasks: list[Task], student: int) -> Iterator[None]:
    """One student's pages. Yields after each question."""
    paper.new_page()
    paper.text(_("Key to sheet {number}").format(number=student + 1), TITLE, bold=True)
    for number, task in enumerate(tasks, start=1):
        variant = task.variants[student]
        given = ["# " + _("Given"), *variant.statement]
        answers = answer_lines(variant.demo.card, variant.answers)
        paper.skip(BODY)
        paper.make_room(3 * HEADING + paper.columns_height(given, answers))
        paper.text(_heading(number, task), HEADING, bold=True)
        paper.columns([*given, "# " + _("Answer"), *answers], _worked(variant))
        yield


def _worked(variant: Variant) -> list[str]:
    last = moment(variant.demo, variant.step)
    if not last.k:
        return ["# " + _("Calculation"), *variant.demo.working(last)]
    lines = []
    for k in (*range(1, min(last.k, MOST_WORKED_STEPS)), last.k):
        lines += ["# " + _("Step {k}").format(k=k), *variant.demo.working(last.at(k))]
    return lines
