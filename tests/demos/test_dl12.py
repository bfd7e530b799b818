import numpy as np
import pytest

import nndgui
from nndgui.model.changes import END, FIGURES


def test_flipping_a_bit_flips_every_later_answer(drive):
    d = drive("dl12par", steps=END)
    before = d.results["a2"]
    d.click("bit", 4)
    assert d.results["a2"] == before[:4] + [1 - a for a in before[4:]]
    d.button("Append 1")
    d.button("Append 0")
    assert d.parameters["p"][-2:] == [1, 0] and d.results["errors"] == 0 and "AND" in d.texts("diagram")
    d.type_in_place("lw₂,₁", "0")
    assert d.results["errors"] and "AND" not in d.texts("diagram")
    d.button("Table")
    d.type_in_place("p in signals", "1")
    assert d.parameters["p"][0] == 1


def test_the_carousel_passes_from_vanishing_to_exploding(drive):
    d = drive("dl12cec")
    assert d.results["gradient"][0] == 1
    d.drag("lw", by=(-20, 0))
    assert 0 < d.results["gradient"][0] < 0.5
    d.drag("lw", by=(40, 0))
    assert d.results["gradient"][0] > 2
    d.type_in_place("lw", "0")
    d.button("Log axis")
    d.drag("input", (3, -1), index=3)
    assert d.results["gradient"] == [0] * 9 + [1] and d.results["a"][3] == -1


def test_gates_flip_on_a_click_and_stop_halfway_on_a_drag(drive):
    d = drive("dl12gat", steps=99)
    d.click("feedback gate", 6)
    d.click("input gate", 4)
    assert d.results["a"][4:8] == [5, 5, 5, 6]
    d.drag("input gate", (0, -1), index=0)
    assert d.results["a"][0] == pytest.approx(0.5, abs=0.06)
    d.button("Shorter")
    assert [len(d.parameters[name]) for name in ("p", "input_gate", "feedback_gate")] == [12] * 3


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="input_gate has 13 values, but p has 2"):
        nndgui.run("dl12gat", p=[1, 2])


def test_the_influences_match_finite_differences():
    values = {"preset": "Leaky", "iw": -1.5, "lw": 1.1}
    found = nndgui.run("dl12gat", **values)
    moved = [nndgui.run("dl12gat", p=p, **values)["a"][-1] - found["a"][-1] for p in 1 + np.eye(13)]
    assert found["gradient"] == pytest.approx(moved)


def test_the_lstm_reports_a_dragged_value_when_a_read_bit_is_clicked(drive):
    d = drive("dl12lstm")
    d.drag("value", (1, -1), index=1)
    d.click("read", 4)
    assert d.results["a"][4] == pytest.approx(np.tanh(np.tanh(-1)), abs=0.04)
    d.slide("b", 0.5, index=2)
    assert abs(d.results["a"][4]) < 0.15
    d.button("Gradients")
    assert d.panel("carry").curves[0][0][:, 1] == pytest.approx(d.results["carry"])
    d.button("Table")
    d.type_in_place("erase in table", "0.5", index=len(d.grip("erase in table").px) - 1)
    assert d.parameters["p"][-1][2] == 0.5


def test_a_lower_feedback_bias_makes_the_cell_forget(drive):
    d = drive("dl12lstm")
    kept = d.results["cell"][7]
    d.slide("b", 0.5, index=2)
    assert d.parameters["b"][2] < 1 and d.results["cell"][7] < 0.2 * kept


@pytest.mark.parametrize("demo", ["dl12cec", "dl12gat"])
def test_inputs_are_dragged_and_typed(drive, demo):
    d = drive(demo, steps=2)
    d.drag("input", (1, -0.2), index=1)
    d.set(**{FIGURES: ["table"]})
    d.type_in_place("p(t) in table", "2")
    assert d.results["a"] == pytest.approx([2, 1.8], abs=0.11)


def test_the_lstm_opens_on_a_report_of_what_the_plain_neuron_has_forgotten(drive):
    d = drive("dl12lstm")
    last_written = [value for value, write, _erase, _read in d.parameters["p"] if write][-1]
    assert d.results["a"][-1] == pytest.approx(np.tanh(np.tanh(last_written)), abs=0.02)
    assert abs(d.page.session.demo.rnn[-1]) < 0.2 * abs(d.results["a"][-1])


@pytest.mark.parametrize("demo", ["dl12cec", "dl12gat", "dl12lstm", "dl12par"])
def test_a_sequence_is_lengthened_and_shortened(drive, demo):
    d = drive(demo)
    p = d.parameters["p"]
    d.button("Append 0" if demo == "dl12par" else "Longer")
    assert len(d.parameters["p"]) == len(p) + 1
    d.button("Shorter")
    assert d.parameters["p"] == p
