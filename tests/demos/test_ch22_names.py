"""The names in the built-in tables are translated on the screen alone, and a user's names never are."""

import pytest

from nndgui.demos.ch22._names import SHOWN_NAMES
from nndgui.model.data.parameters import shipped
from nndgui.model.session import Session
from nndgui.picture import Stage
from nndgui.picture.marks import Text

IRIS = shipped("iris").tolist()


@pytest.fixture(autouse=True)
def in_german(monkeypatch):
    for name, shown in {"species": "Art", "setosa": "Borstige", "sepal_length": "Kelchblatt"}.items():
        monkeypatch.setitem(SHOWN_NAMES, name, shown)


def moment(**values):
    return Session.open("classify", None, 10**6, {"max_steps": 20, **values}).moment(whole=True)


def texts(at):
    panels = Stage().compose(at, 2400, 1000).values()
    return {mark.text for panel in panels for mark in panel.marks if isinstance(mark, Text)}


def shows(at, word):
    return any(word in text for text in texts(at))


@pytest.mark.parametrize("view", ["data", "network", "analyse", "probe", "apply"])
def test_only_a_built_in_table_is_translated(view):
    built_in = moment(table="iris", view=view)
    own = moment(table=IRIS, view=view)
    assert shows(built_in, "Borstige") and not shows(built_in, "setosa")
    assert shows(own, "setosa") and not shows(own, "Borstige")


def test_a_second_table_keeps_its_names_beside_translated_answers():
    at = moment(table="iris", apply_to=IRIS[:3], view="apply")
    assert {"predicted Art", "output Borstige", "sepal length", "species", "setosa"} <= texts(at)


def test_saved_answers_and_results_keep_the_english_names():
    at = moment(table="iris")
    header, first, *_rest = at.demo.predicted(at).tolist()
    assert header[4:7] == ["species", "predicted_species", "output_setosa"]
    assert first[4:6] == ["setosa", "setosa"]
    assert at.demo.results(at)["classes"][0] == "setosa"


def test_answers_that_are_answered_again_get_new_headings():
    first = moment(table="iris")
    again = moment(table="iris", apply_to=first.demo.predicted(first), view="apply")
    assert {"predicted Art (new)", "extrapolating (new)"} <= texts(again)
