"""A value that the user gives takes effect or is refused, in a call, on screen and over a saved state."""

import pytest

import nndgui
from nndgui.model.lesson import restore, snapshot
from nndgui.model.parameters import plain
from nndgui.model.registry import cards
from nndgui.model.session import Session
from nndgui.sharing import as_python


def test_a_given_value_turns_on_the_switch_that_it_implies():
    assert nndgui.run("nnd4pr", b=0.5, steps=0)["b"] == 0.5
    session = Session.open("nnd4pr")
    session.edit({"b": 0.5})
    assert session.demo.use_bias
    session.undo()
    assert not session.differences()


def test_a_value_that_its_switch_blocks_is_refused_by_name():
    with pytest.raises(ValueError, match=r"^b .*use_bias"):
        nndgui.run("nnd4pr", b=0.5, use_bias=False)


def test_a_default_is_never_refused():
    assert nndgui.run("nnd4pr", b=0, use_bias=False) == nndgui.run("nnd4pr")


def test_a_saved_or_copied_state_keeps_its_numbers():
    session = Session.open("nnd4pr", values={"b": 0.5})
    session.edit({"use_bias": False})
    assert session.results()["b"] == 0
    assert restore(snapshot(session)).results() == session.results()
    assert restore({"demo": "nnd4pr", "parameters": {"b": 0.5}}).results() == session.results()
    assert nndgui.run("nnd4pr", steps=session.position, **plain(session.demo.values)) == session.results()
    assert "b=" not in as_python(session)


def test_a_value_over_a_saved_state_takes_effect():
    saved = Session.open("nnd4pr").demo.values
    assert Session.open("nnd4pr", steps=0, values={"b": 0.5}, saved=saved).results()["b"] == 0.5


def test_on_screen_a_blocked_control_is_disabled_and_its_edit_is_refused():
    session = Session.open("nnd13esr", values={"link": True})
    assert not session.demo.adjustments()["rho"].enabled
    with pytest.raises(ValueError, match="link"):
        session.edit({"rho": 2})
    assert session.differences().keys() == {"link"}


def test_every_need_names_parameters_of_its_demo():
    kinds = [card.load() for card in cards().values()]
    for need in {need for kind in kinds for need in kind.needs}:
        declared = {name for kind in kinds if need in kind.needs for name in kind.parameters}
        assert set(need.names) <= declared
