import numpy as np
from pytest import approx

from driver import RIGHT
from nndgui.model.changes import FIGURES


def test_tokens_are_added_moved_followed_reordered_and_removed(drive):
    d = drive("dl13sa")
    d.click(("plane", (-0.2, -0.1)))
    d.drag("token", (1.2, -0.2), index=0)
    d.click("token", 1)
    assert (d.parameters["points"], d.parameters["token"]) == ([[1.2, -0.2], [0.3, 1], [-0.2, -0.1]], 1)
    d.set(**{FIGURES: ["plane", "scores", "attention"]})
    d.drag("column of attention", d.grip("column of attention").anchors[2], index=0)
    assert (d.parameters["points"], d.parameters["token"]) == ([[0.3, 1], [-0.2, -0.1], [1.2, -0.2]], 2)
    d.click("token", 2, button=RIGHT)
    assert d.parameters["token"] == 1
    d.click("column of scores", 0)
    assert d.parameters["token"] == 0


def test_turning_the_query_and_key_dials_equally_changes_nothing(drive):
    d = drive("dl13sa", view="surfaces")
    d.set(**{FIGURES: ["surfaces", "dials"]})
    before = np.array(d.results["attention"])
    for name in ("wq", "wk"):
        d.drag(f"dial of {name}", d.grip(f"dial of {name}").anchors[0] + (-24, 24))
        assert d.parameters[name] == [[0, -1], [1, 0]]
        assert (np.array(d.results["attention"]) == approx(before)) == (name == "wk")


def test_the_output_can_be_pinned(drive):
    d = drive("dl13sa")
    [(chain, _color)] = d.panel("mix").curves
    assert chain[-1] == approx(d.results["outputs"][0])


def test_the_close_up_gives_the_shares_of_the_followed_token(drive):
    d = drive("dl13sa", preset="Causal")
    assert [text for text in d.texts("mix").split(" | ") if "%" in text] == ["11%", "33%", "56%"]
    d.click("token", 0)
    assert [text for text in d.texts("mix").split(" | ") if "%" in text] == ["100%"]


def test_a_matrix_is_typed(drive):
    d = drive("dl13sa")
    before = np.array(d.results["outputs"])
    d.type("wv", "2")
    assert np.array(d.results["outputs"]) == approx(before * (2, 1))


def test_a_score_is_rounded_once(drive):
    d = drive("dl13sa", preset="Hard")
    d.set(**{FIGURES: ["scores"]})
    assert "8.49" in d.texts("scores")  # 8.4853


def test_many_shares_are_written_at_their_values(drive):
    d = drive("dl13sa", points=[[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1]], sharpness=0)
    assert "20% $𝐯₅$" in d.texts("mix") and d.texts("mix").count("%") == 5
