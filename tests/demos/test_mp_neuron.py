from itertools import product

import pytest

from nndgui.model.run import Moment, Run
from nndgui.model.session import Session


@pytest.mark.parametrize("inhibition", ["absolute", "relative"])
def test_every_goal_of_three_inputs_can_be_built(inhibition):
    session = Session.open("mp-neuron", values={"w1": [[1, 1, 1]] * 2, "inhibition": inhibition})
    for goal in product((0, 1), repeat=8):
        session.edit({"goal": goal})
        session.edit(session.demo.build(None))
        assert tuple(session.demo.truth_table) == goal


def test_inputs_and_goal_cells_are_clicked_and_the_goal_is_built(drive):
    d = drive("mp-neuron")
    d.click("input 2")
    assert (d.parameters["p"], d.results["a"]) == ([1, 1], 0)
    d.click("corner", 1)
    assert d.parameters["p"] == [0, 1]
    d.click("row", 0)
    d.click("goal of row 1")
    assert not d.results["solved"]
    d.button("Build the goal")
    assert (d.results["truth_table"], d.results["a"], len(d.parameters["w1"])) == ([1, 1, 1, 0], 1, 3)


def test_weights_thresholds_units_and_inputs_are_edited(drive):
    d = drive("mp-neuron", preset="AND")
    d.type_in_place("threshold of unit 1", "1")
    assert d.results["truth_table"] == [0, 1, 1, 1]
    d.drag("weight 2 of unit 1", by=(-80, 0))
    assert d.results["truth_table"] == [0, 0, 1, 0]
    d.button("Add a unit")
    d.button("Add an input")
    assert d.results["truth_table"] == [0, 0, 0, 0, 1, 1, 0, 0]
    assert d.parameters["goal"] == [0, 0, 0, 0, 0, 0, 1, 1]
    for text in ("Remove a unit", "Remove a unit", "Remove an input"):
        d.button(text)
    assert (d.parameters["w2"], d.parameters["goal"]) == ([], [0, 0, 0, 1])


def test_the_verdict_blames_the_veto_that_turns_nand_into_nor(drive):
    d = drive("mp-neuron", preset="NAND", inhibition="absolute")
    assert d.results["truth_table"] == [1, 0, 0, 0] and "blocks" in d.texts("")


@pytest.mark.parametrize("preset", ["AND", "XOR"])
def test_the_last_tick_has_its_verdict_before_the_run_is_known_to_have_ended(preset):
    demo = Session.open("mp-neuron", preset).demo
    run = Run(demo)
    run.advance(enough=lambda: len(run.steps) > len(demo.layers))
    at = Moment(run)
    assert at.status == "running" and demo.verdict(at).tone == "good"
