import numpy as np
import pytest
from PySide6.QtCore import Qt

import nndgui
from driver import RIGHT
from nndgui.model.changes import FIGURES
from nndgui.model.registry import find


def pick(d, grip, label):
    d.click(grip, list(d.grip(grip).label).index(label))


def connect(d, source, to):
    names = list(d.grip("signal").label)
    d.drag(f"port {source}", d.grip("signal").anchors[names.index(to)])


def ends(d):
    return [(one["from"], one["to"], one.get("delay", 0)) for one in d.parameters["connections"]]


def test_a_dragged_wire_changes_the_order_and_a_loop_is_refused(drive):
    d = drive("dl7lfn")
    connect(d, "a4", "a1")
    assert d.results["order"] == ["a4", "a1", "a2", "a3"] and d.parameters["connections"][-1]["w"] == [[1], [0]]
    said = []
    d.page.player.said.connect(said.append)
    connect(d, "a3", "a2")
    assert len(ends(d)) == 7 and "connections: a2→a3→a2 is a loop without a delay" in said
    d.page.player.change(d.page.session.undo)
    assert len(ends(d)) == 6


def test_a_layer_is_resized_retyped_and_given_a_target(drive):
    d = drive("dl7lfn")
    pick(d, "signal", "a4")
    d.click("increase size")
    assert [one["w"] for one in d.parameters["connections"][1:4:2]] == [[[2], [0]], [[1, 0], [-0.5, 0]]]
    pick(d, "transfer function", "radbas")
    d.click("product")
    d.click("target")
    d.type_in_place("target 2", "3")
    assert d.parameters["layers"][3] == {"transfer": "radbas", "b": [1, 1], "net": "product", "target": [1, 3]}
    d.click("target")
    pick(d, "signal", "a3")
    d.click("target")
    assert len(d.page.session.run.steps) == 5 and d.results["f"] is None and d.results["s"] == [None] * 4


def test_a_block_is_edited_and_the_input_bars_are_dragged(drive):
    d = drive("dl7lfn")
    pick(d, "weight block", "p1→a1")
    d.type_in_place("weight 2,1", "3")
    d.click("dist")
    assert d.parameters["connections"][0] == {"from": "p1", "to": "a1", "w": [[1, -1], [3, 0.5]], "function": "dist"}
    d.set(**{FIGURES: ["inputs"]})
    d.drag("input", (0, 1), index=2)
    assert d.parameters["inputs"] == [[0.5, 0.8], [1]]
    d.button("Random")
    assert d.parameters["connections"][0]["w"] != [[1, -1], [3, 0.5]]


def test_deleting_renumbers_and_adding_connects(drive):
    d = drive("dl7lfn")
    pick(d, "signal", "a2")
    d.click("delete")
    d.click("signal", 0, button=RIGHT)
    assert ends(d) == [("p1", "a3", 0), ("a1", "a2", 0)] and d.parameters["inputs"] == [[-0.3]]
    d.button("Add input")
    d.button("Add layer")
    d.click("port p1")
    assert ends(d)[2:] == [("p2", "a4", 0), ("p1", "a4", 0)]


def test_entries_appear_as_they_are_reached():
    found = nndgui.run("dl7lfn", steps=5)
    assert [s is not None for s in found["s"]] == [False, False, True, False]
    assert [w is not None for w in found["gradient_w"]] == [False] * 4 + [True] * 2
    assert [a is not None for a in nndgui.run("dl7lfn", steps=2)["a"]] == [True, False, False, True]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"connections": [{"from": "p1", "to": "a1", "w": [[1, 2]]}]}, "p1→a1 must be 1×1, not 1×2"),
        ({"connections": [{"from": "p7", "to": "a1", "w": [[1]]}]}, "no signal “p7”"),
        ({"connections": [{"from": "a1", "to": "p1", "w": [[1]]}]}, "must end at a layer"),
        ({"connections": [{"from": "a2", "to": "a2", "w": [[1]]}]}, "a2→a2 is a loop"),
        ({"connections": [{"from": "p1", "to": "a1"}]}, "entry 1: needs “w”"),
        ({"layers": [{"transfer": "tanh", "b": [0]}]}, "entry 1: transfer “tanh”"),
        ({"layers": [{"transfer": "tansig", "bias": [0]}]}, "no field “bias”"),
        ({"layers": []}, "1 to 10"),
        ({"signal": "custom"}, "at least one input"),
        ({"inputs": [[[1]], [[1], [2]]]}, "same number of time points"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(values, message):
    with pytest.raises(ValueError, match=message):
        nndgui.run("dl7gdn", **values)


def test_feedback_gets_a_delay_and_taps_are_added_and_moved(drive):
    d = drive("dl7gdn")
    connect(d, "a2", "a1")
    d.click("add a tap")
    d.click("increase delay")
    assert ends(d)[6:] == [("a2", "a1", 1), ("a2", "a1", 3)]
    d.click("connection 7")
    d.click("delete")
    assert ends(d)[6:] == [("a2", "a1", 3)]


def test_scalar_weights_have_sliders_and_drawing_makes_the_input_custom(drive):
    d = drive("dl7gdn")
    d.set(**{FIGURES: ["signals", "inspector"]})
    d.drag("slider of weight 3", by=(-500, 0))
    assert d.parameters["connections"][2]["w"] == [[-3]]
    d.key(Qt.Key.Key_Tab)
    d.key(Qt.Key.Key_Backtab)
    d.key(Qt.Key.Key_Right)
    assert -3 < d.parameters["connections"][2]["w"][0][0] < -2.5
    d.drag(("p1", (10, 0)), (20, 0))
    assert d.parameters["signal"] == "custom" and d.parameters["inputs"][0][9:22:6] == [[-1], [0], [1]]


def test_a_standard_signal_refits_a_network_with_a_vector_input(drive):
    d = drive("dl7gdn", preset="NARX")
    d.click(("a2", (2, 0)))
    assert d.results["a"][1] == [[8, 6]]
    d.set(signal="step")
    assert d.parameters["connections"][0]["w"] == [[1], [-2]]
    d.set(duration=80)
    d.seek(99)
    assert d.results["status"] == "diverged"


def test_every_signal_can_be_plotted(drive):
    d = drive("dl7gdn", size=(1024, 768), duration=12)
    for _ in range(5):
        d.button("Add layer")
    d.button("All signals")
    assert set(d.view.stage.panels) == {"p1", *(f"a{m}" for m in range(1, 8))}


def test_a_layer_leads_to_its_weights(drive):
    d = drive("dl7lfn")
    pick(d, "signal", "a1")
    d.click("weights from p1")
    d.type_in_place("weight 1,2", "3")
    assert d.parameters["connections"][0]["w"][0] == [1, 3]


def test_a_crowded_layer_is_shown_as_colors_and_its_input_can_still_be_drawn(drive):
    layers, connections = [{"transfer": "tansig", "b": [0] * 8}], [{"from": "p1", "to": "a1", "w": [[3]] * 8}]
    d = drive("dl7gdn", view="signals", duration=80, steps=80, layers=layers, connections=connections)
    assert {"±1", "±3.5"} <= set(d.texts("a1").split(" | "))
    d.click(("a1", (20, 0.5)))
    assert len(d.results["a"][0]) == 21
    d.drag(("p1", (10, 0.3)), (20, 0.3))
    assert d.parameters["signal"] == "custom"


def test_every_bar_of_the_chain_has_its_number_on_a_small_screen(drive):
    d = drive("dl7lfn", size=(1024, 768), preset="Chain")
    for step, key in ((1, "n"), (1, "a"), (6, "s")):
        d.seek(step)
        shown = d.texts("values").replace("−", "-").split(" | ")
        assert all(f"{round(value, 2):g}" in shown for value in d.results[key][0])


def test_the_gradients_that_come_back_along_each_path_add_up_to_the_slope_of_the_error():
    kind = find("dl7lfn").load()
    layers = [{**kind().layers[0], "transfer": "purelin"}, *kind().layers[1:]]

    def error(bias):
        return nndgui.run("dl7lfn", layers=[layers[0] | {"b": bias.tolist()}, *layers[1:]])["f"]

    bias, h = np.array(layers[0]["b"]), 1e-6
    slopes = [(error(bias + step) - error(bias - step)) / (2 * h) for step in h * np.eye(2)]
    parts = kind({"layers": layers}).returning("a1")
    assert len(parts) == 2 and sum(part.values for part in parts) == pytest.approx(slopes)


def test_memory_is_shown_by_two_outputs_for_the_same_input(drive):
    echo = {"layers": [{"transfer": "purelin", "b": [0]}], "signal": "custom", "inputs": [[[1], [0], [0], [0]]]}
    direct = {"from": "p1", "to": "a1", "w": [[1]]}
    loop = {"from": "a1", "to": "a1", "w": [[0.5]], "delay": 1}
    said = drive("dl7gdn", connections=[direct, loop], steps=4, **echo).texts("")
    assert "The network remembers" in said and "0.5 and 0.125" in said
    assert "There is no delay" in drive("dl7gdn", connections=[direct], steps=4, **echo).texts("")
