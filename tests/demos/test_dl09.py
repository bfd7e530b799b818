import pytest

import nndgui
from nndgui.model.changes import FIGURES


def test_dragging_the_input_and_the_baseline(drive):
    d = drive("dl9lnr", view="shares")
    assert "0.4p₂ + 0.9" in d.texts("")
    d.drag("baseline", (0, -1.8))
    d.drag("input", (0, 0))
    assert (d.parameters["p"], d.parameters["baseline"]) == ([0, 0], [0, -1.8])
    assert d.results["gradient"] == pytest.approx([0, 0]) and d.results["deeplift"][1] > 1
    d.button("Cross-section")
    assert "along $p₁$" in d.texts()


def test_a_method_shows_what_it_passes_back(drive):
    d = drive("dl9lnr", preset="XOR (P9")
    d.click("method", 3)
    d.set(**{FIGURES: ["network"]})
    assert d.parameters["method"] == "deeplift" and "0.833" in d.texts("network")


def test_a_new_row_of_weights_is_a_new_neuron(drive):
    d = drive("dl9lnr", preset="XOR (P9")
    d.set(w1=[[1, -1], [-1, 1], [1, 1]])
    assert (d.parameters["b1"], d.parameters["w2"]) == ([-0.5, -0.5, 0], [[1, 1, 0], [-1, -1, 0]])
    with pytest.raises(ValueError, match="w3: needs 1 number in each row"):
        nndgui.run("dl9lnr", w2=[[1, 1, 1, 1]], b2=[0])


def test_relevance_is_lost_at_a_zero_denominator():
    results = nndgui.run("dl9lnr", preset="XOR valley")
    assert (results["winner"], results["n"], results["lrp"]) == (1, 1, [0, 0])


def test_a_typed_weight_changes_the_gradient(drive):
    d = drive("dl9lnr", preset="XOR (P9")
    before = d.results["gradient"]
    d.type("w1", "-2", index=2)
    assert d.parameters["w1"] == [[1, -1], [-2, 1]] and d.results["gradient"] != before
