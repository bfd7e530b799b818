import numpy as np
import pytest

import nndgui
from driver import RIGHT
from nndgui.model.changes import END, FIGURES
from nndgui.model.session import Session
from nndgui.picture.marks import Fill

SHORT = {"max_steps": 140, "samples": 200}


def test_fruit_is_sent_dragged_and_given_a_prototype_of_its_own(drive):
    d = drive("nnd16cc")
    d.button("Add a prototype")
    assert d.results["winner"] == 2 and "banana" in d.texts("belt")
    d.click("prototype", 0, button=RIGHT)
    assert len(d.parameters["w"]) == 2
    d.page.reset()
    for button in ("Apple", "Random fruit", "Orange"):
        d.button(button)
        d.play_out()
    assert d.results["winners"][4::2] == [1, 0]
    d.drag("reading", by=(300, 0), index=1)
    assert d.results["winner"] == 1
    d.button("Empty the belt")
    assert d.results["winner"] is None


def test_unequal_prototypes_are_flagged_until_dragged_level(drive):
    d = drive("nnd16cc", preset="longer")
    assert "differ in length" in d.texts("") and d.results["winner"] == 0
    d.drag("prototype", (0, 0.4), index=0)
    assert d.results["winner"] == 1
    d.drag("input", (0, 1))
    assert d.results["winner"] == 0


def test_points_snap_to_the_circle_and_leave_the_order_when_removed(drive):
    d = drive("nnd16cl", preset="Dead neuron")
    assert "dead" in d.texts("wins")
    d.click(("plane", (0.5, -0.5)))
    assert d.parameters["points"][3] == pytest.approx([0.707, -0.707], abs=0.01)
    d.drag("point", (0.6, 0), index=2)
    assert d.parameters["points"][2] == pytest.approx([1, 0], abs=0.01)
    d.click("point", 1, button=RIGHT)
    assert d.parameters["order"] == [0, 1, 0, 1]
    d.seek(1)
    d.click("point", 2)
    d.click("present")
    d.play_out()
    assert (d.parameters["order"], d.results["winner"]) == ([0, 2], 0)
    d.button("Shuffle")
    d.button("Play 5")
    d.play_out()
    assert sum(d.results["wins"]) == 5


def test_prototypes_are_added_dragged_removed_and_scattered(drive):
    d = drive("nnd16cl")
    d.click("add + prototype")
    d.click(("plane", (-0.5, 0.5)))
    d.drag("initial prototype", (0.3, 0.3), index=0)
    d.click("initial prototype", 1, button=RIGHT)
    assert np.array(d.parameters["w"]) == pytest.approx(np.array([[0.3, 0.3], [-1, 0], [-0.707, 0.707]]), abs=0.01)
    d.button("Random prototypes")
    first = d.parameters["w"]
    d.button("Random prototypes")
    assert first != d.parameters["w"] and np.linalg.norm(first, axis=1) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("demo", ["nnd16fm1", "nnd16fm2"])
def test_the_brush_paints_erases_and_draws_anew(drive, demo):
    d = drive(demo, **SHORT)
    d.button("Erase")
    d.drag(("plane", (-0.5, 0)), (0.5, 0))
    left = np.array(d.parameters["points"])
    assert len(left) < 200 and np.abs(left[:, 1]).min() > 0.04
    d.button("Paint")
    d.drag(("plane", (-0.3, 0)), (0.3, 0))
    assert len(d.parameters["points"]) > len(left) + 50
    d.button("Replace")
    d.drag(("plane", (0.3, -0.3)), (0.3, 0.3))
    assert np.linalg.norm(d.parameters["points"], axis=1) == pytest.approx(1, abs=1e-3)
    assert np.array(d.results["w"])[:, 0] == pytest.approx(0.3, abs=0.06)
    d.set(region="ring")
    assert d.parameters["points"] == []


def test_a_dragged_prototype_fills_w_and_resizing_empties_it(drive):
    d = drive("nnd16fm2", start="twisted", **SHORT)
    d.click("frame", 0)
    d.drag("initial prototype", (0.5, 0), index=0)
    assert len(d.parameters["w"]) == 36 and d.results["w"][0] == pytest.approx([0.5, 0, 0.866], abs=0.01)
    d.click("frame", 2)
    assert d.page.session.moment().k == 56
    d.set(rows=3)
    assert d.parameters["w"] == [] and len(d.results["w"]) == 18
    d.click(("plane", (0.2, 0.2)))
    d.click("present")
    assert len(d.parameters["order"]) == 57


def test_hovering_lights_a_neighborhood_in_both_pictures(drive):
    d = drive("nnd16fm2", steps=0, start="random", radius=2, **SHORT)
    d.set(**{FIGURES: ["plane", "neurons"]})

    def rings(panel):
        marks = d.panel(panel).marks
        return max((len(mark.xy) // 16 for mark in marks if getattr(mark, "shape", "") == "ring"), default=0)

    assert rings("plane") == 0
    d.hover("neuron", 14)
    assert rings("plane") == rings("neurons") == 13
    d.hover(("plane", d.results["w"][0][:2]))
    assert rings("plane") == rings("neurons") == 6


def test_the_map_presets_show_their_lessons():
    assert nndgui.run("nnd16fm2", preset="Figure 16.10")["crossings"] == 0
    assert nndgui.run("nnd16fm2", preset="Twist")["crossings"] > 0
    assert nndgui.run("nnd16fm1", preset="No neighbors")["crossings"] > 5


@pytest.mark.parametrize("demo", ["nnd16lv1", "nnd16lv2"])
def test_lvq_points_and_prototypes_are_edited_with_their_classes(drive, demo):
    d = drive(demo, steps=0)
    d.set(**{FIGURES: ["plane"]})
    d.click("class 3")
    d.click(("plane", (0, -2.2)))
    assert d.parameters["targets"][-1] == 2 and "Class 3 has no prototype" in d.texts("")
    d.click("add + prototype")
    d.click(("plane", (-0.5, -1.5)))
    assert [row[-1] for row in d.parameters["w2"]] == [0, 0, 1]
    d.double_click("point", 0)
    d.drag("point", (-1, 2.5), index=0)
    assert d.parameters["targets"][0] == 1 and d.parameters["points"][0] == pytest.approx([-1, 2.5], abs=0.02)
    d.click("point", 0, button=RIGHT)
    d.double_click("initial prototype", 0)
    d.click("initial prototype", 1, button=RIGHT)
    assert len(d.parameters["targets"]) == 8 and np.argmax(d.parameters["w2"], axis=0).tolist() == [1, 1, 1, 2]
    d.button("Random prototypes")
    assert np.abs(d.parameters["w1"]).max() <= 1.25


def test_the_probe_reads_the_class_and_a_switch_hides_the_other_rule(drive):
    d = drive("nnd16lv2", steps=END)
    d.show_all()
    d.drag("probe", (-2, 2.5))
    assert d.results["category"] == 0
    assert "rival" in d.view.stage.panels
    d.set(ghosts=False)
    assert "rival" not in d.view.stage.panels and "LVQ1" in d.texts("errors")
    assert d.results["errors"] == 0 < nndgui.run("nnd16lv2", rule="lvq1")["errors"]


def test_a_class_without_a_prototype_pushes_until_the_run_stops():
    results = nndgui.run("nnd16lv1", targets=[2] * 8, max_steps=1000)
    assert results["status"] == "diverged" and np.abs(results["w1"]).max() < 2e6


@pytest.mark.parametrize(
    ("demo", "values", "name"),
    [
        ("nnd16cl", {"order": [12]}, "order"),
        ("nnd16cl", {"points": [[1]]}, "points"),
        ("nnd16cl", {"ranges": [[0, 1]]}, "ranges"),
        ("nnd16lv1", {"p": [1, 2, 3]}, "p"),
        ("nnd16fm2", {"w": [[0, 0, 1]]}, "w"),
        ("nnd16lv1", {"w2": [[1, 1, 1, 0], [0, 0, 1, 1]]}, "w2"),
        ("nnd16cc", {"points": [[1, 0]]}, "points"),
    ],
)
def test_values_that_do_not_fit_are_named(demo, values, name):
    with pytest.raises(ValueError, match=f"^{name}: "):
        nndgui.run(demo, **values)


def test_the_cube_has_a_wall_between_every_two_prototypes_that_meet(drive):
    d = drive("nnd16cc", w=[[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert sum(type(mark) is Fill and mark.color == "muted" for mark in d.panel("space").marks) == 3
    d.set(w=[[-1, 0, 0], [0, 0, 0], [1, 0, 0]], net_input="distance")  # the middle one keeps the others apart
    assert sum(type(mark) is Fill and mark.color == "muted" for mark in d.panel("space").marks) == 2


def test_the_verdict_names_a_tie_and_never_calls_a_near_input_far(drive):
    d = drive("nnd16cc", points=[[1, 0, -1]])
    assert "a tie with apple" in d.texts("")
    d.set(w=[[0, 0], [1, 1]], points=[[0.1, 0]], net_input="distance")
    assert "is 0.1 from the input" in d.texts("")


def test_counts_can_be_typed_beyond_their_sliders():
    assert sum(nndgui.run("nnd16cl", max_steps=1500)["wins"]) == 1500
    assert len(nndgui.run("nnd16fm2", rows=20, columns=16, samples=6000, max_steps=2)["w"]) == 320


def test_the_cube_turns_and_its_input_and_prototypes_are_dragged(drive):
    d = drive("nnd16cc", steps=3)
    before, camera = d.parameters, d.panel("space").camera
    d.drag("input", by=(0, -30))
    d.drag("prototype", by=(20, -20), index=1)
    assert d.parameters["points"][2] != before["points"][2] and d.parameters["w"][1] != before["w"][1]
    d.drag(("space", (-0.8, 0, 0.8)), by=(40, 10))
    assert d.panel("space").camera != camera


def test_a_chain_is_started_by_hand_and_played_in_strides(drive):
    d = drive("nnd16fm1", steps=0, start="random", samples=200, max_steps=600)
    d.drag("initial prototype", (0.5, 0), index=0)
    assert d.results["w"][0] == pytest.approx([0.5, 0, 0.866], abs=0.01)
    d.button("Play 500")
    d.play_out()
    assert d.page.session.moment().k == 500


@pytest.mark.parametrize("demo", ["nnd16lv1", "nnd16lv2"])
def test_an_lvq_prototype_is_dragged_and_a_point_presented_to_it(drive, demo):
    d = drive(demo, steps=0)
    d.drag("initial prototype", (-0.5, 2), index=0)
    d.click("point", 0)
    d.click("present")
    d.play_out()
    assert d.parameters["order"] == [0]
    assert d.results["w1"][0] == pytest.approx([-1, 2], abs=0.02)


def test_the_banana_challenge_is_not_met_where_there_is_no_fruit():
    demo = Session.open("nnd16cc", "Four classes", None, {}).demo
    assert not demo.challenges[1].met(demo, nndgui.run("nnd16cc", preset="Four classes"))


def test_a_point_and_the_prototype_that_starts_on_it_are_both_dragged(drive):
    d = drive("nnd16lv2", size=(1024, 768))
    d.drag(("plane", (-2, -2)), (-1, -1))
    assert d.parameters["points"][6] == pytest.approx([-1, -1], abs=0.03) and d.parameters["w1"][3] == [-2, -2]
    d.page.reset()
    d.drag("initial prototype", (-1, -1), index=3)
    assert d.parameters["w1"][3] == pytest.approx([-1, -1], abs=0.03) and d.parameters["points"][6] == [-2, -2]


def test_the_probe_and_the_prototype_that_starts_under_it_are_both_dragged(drive):
    d = drive("nnd16lv1", size=(1024, 768))
    d.set(**{FIGURES: ["plane", "probe"]})
    d.drag("initial prototype", (2, 1), index=2)
    assert d.parameters["w1"][2] == pytest.approx([2, 1], abs=0.03) and d.parameters["p"] == [1, 0]
    d.page.reset()
    d.set(**{FIGURES: ["plane", "probe"]})
    d.drag("probe", (2, 1))
    assert d.parameters["p"] == pytest.approx([2, 1], abs=0.03) and d.parameters["w1"][2] == [1, 0]


@pytest.mark.parametrize("max_steps", [40, 90])
def test_the_other_rule_has_a_plane_of_its_own_on_the_same_presentations(drive, max_steps):
    d = drive("nnd16lv2", max_steps=max_steps, seed=3, steps=END)
    d.drag("initial prototype", (2.5, 2.2), index=0)
    other = nndgui.run("nnd16lv2", **d.parameters | {"rule": "lvq1"})
    prototypes = b"".join(mark.xy for mark in d.panel("rival").marks if getattr(mark, "shape", "") == "diamond")
    assert np.frombuffer(prototypes) == pytest.approx(d.panel("rival").px(other["w1"]).ravel())
    assert f"With LVQ1, the number is {8 - other['errors']}." in d.texts("")
    assert d.panel("rival").view == pytest.approx(d.panel("plane").view, abs=0.05)


def test_pointing_lights_the_winner_in_the_chain(drive):
    d = drive("nnd16fm1", **SHORT)
    d.hover(("plane", d.results["w"][7][:2]))
    ring = next(mark for mark in reversed(d.panel("neurons").marks) if getattr(mark, "outline", "") == "ink")
    assert ring.rect.holds(*d.where("neuron", 7))


@pytest.mark.parametrize(("demo", "name"), [("nnd16cl", "w"), ("nnd16lv2", "w1")])
@pytest.mark.parametrize("elements", [1, 3])
def test_inputs_follow_the_prototypes_to_a_line_or_a_cube_and_are_dragged_there(drive, demo, name, elements):
    d = drive(demo)
    d.set(**{name: [[x] * elements for x in (-0.9, -0.3, 0.3, 0.6)]})
    before = d.parameters
    assert np.shape(before["points"])[1] == elements
    d.drag("initial prototype", by=(30, 0), index=0)
    d.drag("point", by=(30, 0), index=0)
    for changed in (name, "points"):
        assert d.parameters[changed] != before[changed] and np.shape(d.parameters[changed])[1] == elements


def test_squared_random_inputs_crowd_the_prototypes_near_zero():
    w = np.sort(np.ravel(nndgui.run("E16.9")["w"]))
    assert 0 < w[0] < 0.1 and w[1] - w[0] < w[-1] - w[-2] and w[-1] < 1


def test_a_layer_and_a_map_draw_the_same_random_inputs_and_their_plots_follow(drive):
    square = {"ranges": [[0, 1], [2, 3]], "samples": 50, "max_steps": 5}
    d = drive("nnd16cl", net_input="distance", w=[[0.5, 2.5]], **square)
    inputs = d.page.session.demo.inputs
    assert ((inputs >= [0, 2]) & (inputs <= [1, 3])).all() and d.panel("plane").bottom > 1.5
    assert np.array_equal(inputs, Session.open("nnd16fm2", saved=square).demo.inputs)
    d.click("point", 0, button=RIGHT)
    assert d.parameters["ranges"] == [] and d.parameters["points"] == inputs[1:].tolist()
