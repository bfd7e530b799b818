"""The book's problems: each opens and runs, the solved ones give the printed answers, and the search finds them."""

import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import nndgui
from answers import assert_agrees
from nndgui.cli import main
from nndgui.model.asking import open_questions
from nndgui.model.needs import blocked
from nndgui.model.problems import find_problem, problems
from nndgui.model.search import search
from nndgui.model.session import Session
from nndgui.picture import Stage

ANSWERS = [
    case for file in sorted(Path(__file__).parent.glob("problems/*.json")) for case in json.loads(file.read_bytes())
]
WORKED = [problem.name for problem in problems() if not problem.proof]
COUNTS = {
    2: (4, 6),
    3: (0, 7),
    4: (5, 13),
    5: (8, 21),
    6: (9, 18),
    7: (7, 11),
    8: (7, 13),
    9: (8, 12),
    10: (9, 14),
    11: (10, 25),
    12: (5, 16),
    13: (6, 17),
    14: (5, 18),
    15: (5, 9),
    16: (7, 18),
    17: (3, 15),
    18: (7, 10),
    19: (7, 8),
    20: (5, 11),
    21: (5, 11),
}
"""How many solved problems and exercises each chapter has."""
LONGEST_SENTENCE = 260


@pytest.mark.parametrize("chapter", COUNTS, ids="ch{:02}".format)
def test_every_problem_is_there_and_every_solved_one_has_its_answer(chapter):
    solved, exercises = COUNTS[chapter]
    own = [problem for problem in problems() if problem.number[1:].startswith(f"{chapter}.")]
    numbers = [f"{kind}{chapter}.{k + 1}" for kind, count in (("P", solved), ("E", exercises)) for k in range(count)]
    assert list(dict.fromkeys(problem.number for problem in own)) == numbers
    assert all(find_problem(problem.name) is problem and problem.card for problem in own)
    checked = {find_problem(case["problem"]).number for case in ANSWERS}
    assert {one.number for one in own if one.number.startswith("P") and not one.proof} <= checked
    assert len({one.number for one in own if one.number.startswith("E")} & checked) >= 2


@pytest.mark.parametrize("name", WORKED)
def test_a_problem_opens_with_a_question_and_runs(name):
    problem = find_problem(name)
    assert 0 < len(problem.read) <= LONGEST_SENTENCE
    session = Session.open(problem.demo, saved=problem.opening())
    assert not blocked(session.demo).keys() & session.differences().keys(), "a number that has no effect"
    assert open_questions(session.moment(whole=True)) or len(session.run.steps) == 1
    session.position = 3
    panels = Stage().compose(session.moment(), 1076, 620)
    assert any(panel.marks for cell, panel in panels.items() if cell), "there is only a headline"
    assert session.demo.working(session.moment())
    assert session.run.status != "cannot_compute", session.run.message


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["problem"])
def test_known_answer(case):
    assert_agrees(nndgui.run(case["problem"], steps=case.get("steps"), **case.get("set", {})), case)


def test_a_student_types_a_problem_changes_a_number_and_resets(drive):
    d = drive()
    field = d.window.sidebar.contents.search
    QTest.keyClicks(field, "p9.1")
    assert [tile.demo for tile in d.window.frame.content.tiles if tile.open] == ["nnd9sdq"]
    QTest.keyClick(field, Qt.Key.Key_Return)
    d.settle()
    at = d.page.session.moment()
    assert (at.k, at.asking, d.parameters["hessian"]) == (0, True, [[10, -6], [-6, 10]])
    d.set(d=[1, 1])
    assert d.page.teaches.text().startswith("P9.1")
    d.page.reset()
    assert d.parameters["d"] == [4, 4]


def test_a_demo_lists_its_problems(drive):
    d = drive("nnd9sdq")
    menu = d.page.problems.menu()
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if entry.text() == "P9.1").trigger()
    assert d.parameters["hessian"] == [[10, -6], [-6, 10]]


def test_the_commands_take_a_problem(capsys):
    assert main(["run", "P9.1", "--set", "hessian=[[2, 0], [0, 4]]", "--steps", "0"]) == 0
    assert json.loads(capsys.readouterr().out)["eigenvalues"] == [2, 4]
    assert main(["describe", "P9.1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"]["d"]["default"] == [4, 4]
    assert main(["list", "--problems", "--json"]) == 0
    assert {"problem": "P9.1", "part": None, "demo": "nnd9sdq"} in json.loads(capsys.readouterr().out)
    assert main(["run", "P9.8"]) == main(["run", "E9.99"]) == 2
    proof, unknown = capsys.readouterr().err.splitlines()
    assert "proof" in proof and "nnd9mc" in proof and "E9.99" in unknown


@pytest.mark.parametrize(
    ("query", "demo"),
    [
        ("Figure 9.1", "nnd9sdq"),
        ("fig. 11.10", "nnd11fa"),
        ("Figure 2.1", "nnd2n1"),
        ("12-11", "nnd12mo"),
        ("p. 12-10", "nnd12mo"),
        ("Problem P9.1", "nnd9sdq"),
        ("Ｐ９．１", "nnd9sdq"),
        ("perceptorn rule", "nnd4pr"),
        ("backpropogation calculation", "nnd11bc"),
        ("NND4DB", "nnd4db"),
    ],
)
def test_the_search_finds(query, demo):
    assert search(query)[0].card.id == demo


@pytest.mark.parametrize("query", ["zzzzqq", "E9.99", "Figure 99.1"])
def test_the_search_invents_nothing(query):
    assert not search(query)
