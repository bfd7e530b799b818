import numpy as np
import pytest

import nndgui
from driver import RIGHT
from nndgui.demo import ASK, END


def test_a_sent_fruit_plays_through_into_its_bin(drive):
    d = drive("nnd3pc")
    d.button("Send a random fruit")
    assert d.page.player.playing
    d.page.player.advance(0.4)
    rolling = d.where("fruit on the belt")
    d.play_out()
    assert (d.where("fruit on the belt") > rolling).all()  # further along, and lower
    assert len(d.results["winners"]) == 4 and np.abs(d.results["p"]).max() <= 1
    d.set(sensors=[-0.3, 0.5, 1])
    d.button("Send the chosen fruit")
    d.play_out()
    assert (d.results["p"], d.results["winner"]) == ([-0.3, 0.5, 1], 1)
    assert f"apple: {d.results['winners'].count(1)}" in d.texts("belt")
    d.click("fruit on the belt")
    assert d.page.session.phase < 1
    d.button("Empty the bins")
    assert d.parameters["points"] == [[-0.3, 0.5, 1]]


def test_the_plane_is_tilted_and_shifted_and_all_fruit_are_sorted_again(drive):
    d = drive("nnd3pc", steps=2)
    d.drag("boundary", (0, -0.5, 0))
    assert d.parameters["b"] == pytest.approx(0.5, abs=0.03)
    assert d.results["winners"] == [0, 1, 1]
    d.button("Fit to prototypes")
    assert (d.parameters["w"], d.parameters["b"]) == ([0, 1, 0], 0)
    d.drag("edge 1 of the plane", by=(25, 0))
    assert d.parameters["b"] and d.parameters["w"] == [0, 1, 0]
    d.set(b=0)
    d.drag("weight vector", (0, 0.7, 0.7))
    assert d.parameters["w"] == pytest.approx([0, 1, 1], abs=0.03)
    assert d.results["winners"] == [0, 1, 0]


def test_a_prototype_changes_w_only_once_it_is_fitted(drive):
    d = drive("nnd3pc", preset="E3.2")
    d.drag("prototype", (1, 1.3), index=1)
    assert d.parameters["w"] == [0.5, 0.25]
    d.button("Fit to prototypes")
    assert d.parameters["w"] == pytest.approx([0, 0.4], abs=0.02)
    d.drag(("space", (0.2, 0.9)), (0.2, 0))
    assert d.parameters["b"] == pytest.approx(0, abs=0.06)


def test_dragging_toward_texture_zero_lengthens_the_contest_and_stays_with_the_fruit(drive):
    d = drive("nnd3hamc", steps=2, points=[[-1, -1, -1], [0.6, 0.8, -0.7]])
    d.show_all()
    d.drag("input", (-1, -0.04, -1))
    assert d.results["p"] == pytest.approx([-1, -0.04, -1], abs=0.02)
    assert d.results["iteration"] > 3 and d.results["winners"] == [0]
    d.drag("reading", by=(200, 0), index=1)
    assert (d.results["p"][1], d.results["winners"]) == (1, [1])
    d.click(("states", (0, 1)))
    assert d.results["iteration"] == 0


def test_prototypes_are_added_and_removed_with_their_names(drive):
    d = drive("nnd3hamc", points=[[-1, -1, -1]])
    d.show_all()
    d.button("Add a prototype")
    assert d.parameters["names"] == ["orange", "apple", "banana"] and len(d.results["a1"]) == 3
    d.click("prototype", 0, button=RIGHT)
    assert d.parameters["names"] == ["apple", "banana"]
    d.set(prototypes=[[1, 0], [0, 1]])
    assert d.parameters["points"][0] == [-1, -1]


def test_a_tie_is_called_undecided(drive):
    d = drive("nnd3hamc", preset="Tie", steps=END)
    assert d.results["winners"] == [None] and "undecided: 1" in d.texts("belt")


def test_across_texture_zero_the_hopfield_path_switches_corners(drive):
    d = drive("nnd3hopc", steps=END)
    d.show_all()
    assert d.results["a"] == [1, -1, -1]
    d.drag("input", (0.8, 0.3, -0.4))
    assert d.results["a"] == [1, 1, -1]
    d.type("w", "-1.2", index=4)
    assert (d.results["iteration"], d.results["winner"]) == (60, None)


@pytest.mark.parametrize(
    ("demo", "values", "name"),
    [
        ("nnd3pc", {"w": [1, 1]}, "w"),
        ("nnd3hamc", {"points": [[1, 1]]}, "points"),
        ("nnd3hopc", {"b": [0, 0]}, "b"),
        ("nnd3hopc", {"names": [1, 2]}, "names"),
    ],
)
def test_sizes_that_disagree_are_named(demo, values, name):
    with pytest.raises(ValueError, match=f"^{name}: "):
        nndgui.run(demo, **values)


def test_a_prototype_is_dragged_in_the_cube_and_the_cube_turns(drive):
    d = drive("nnd3hamc", points=[[-1, -1, -1]])
    d.show_all()
    d.drag("prototype", (1, 0.5, 0), index=1)
    assert d.parameters["prototypes"][1] == pytest.approx([1, 0.5, 0], abs=0.03)
    assert d.results["a1"] == pytest.approx([4, 1.5], abs=0.06)
    before = d.panel("space").camera
    d.drag(("space", (-1, 0, 1)), by=(40, 0))
    assert d.panel("space").camera[0] != before[0]


def test_four_prototypes_have_their_inhibition_written_as_a_symbol(drive):
    d = drive("nnd3hamc", points=[[-1, -1, -1]])
    d.show_all()
    d.button("Add a prototype")
    assert "−0.5" in d.texts("network")
    d.button("Add a prototype")
    assert d.texts("network").count("−ε") == 12


@pytest.mark.parametrize("demo", ["nnd3hamc", "nnd3hopc"])
def test_a_recurrent_network_sorts_the_fruit_that_are_sent(drive, demo):
    d = drive(demo, sensors=[0.5, 0.7, -0.5])
    d.button("Send a random fruit")
    d.play_out()
    d.button("Send the chosen fruit")
    d.play_out()
    assert len(d.results["winners"]) == 3 and (d.results["p"], d.results["winner"]) == ([0.5, 0.7, -0.5], 1)


def test_a_fruit_that_is_dragged_through_the_plane_changes_its_bin(drive):
    d = drive("nnd3pc", steps=2)
    d.drag("input", (0.8, 0.5, -0.4))
    assert d.results["winners"] == [0, 1, 1]


def test_a_moved_prototype_no_longer_names_the_end_state_of_the_hopfield_network(drive):
    d = drive("nnd3hopc", steps=END)
    d.show_all()
    w = d.parameters["w"]
    d.drag("prototype", (1, -0.5, 0), index=0)
    assert (d.parameters["w"], d.results["a"], d.results["winner"]) == (w, [1, -1, -1], None)
    d.slide("b", 0.1)
    assert d.results["a"][0] == -1


@pytest.mark.parametrize(("demo", "preset"), [("nnd3pc", "E3.2"), ("nnd3hamc", "Three classes"), ("nnd3hopc", "E3.3")])
def test_inputs_of_two_elements_are_sent_with_two_sliders(drive, demo, preset):
    d = drive(demo, preset=preset)
    assert d.control("sensors").isHidden() and not d.control("sensors_in_plane").isHidden()
    d.type("sensors_in_plane", "1.5", index=1)
    d.button("Send the chosen fruit")
    d.play_out()
    assert d.results["p"] == [0.7, 1.5]


def test_the_narrow_bin_beside_three_classes_has_a_whole_word(drive):
    assert "none: 0" in drive("nnd3hamc", preset="Three classes", size=(1024, 768)).texts("belt")


def test_the_contest_writes_every_output_and_ask_hides_the_later_ones(drive):
    d = drive("nnd3hamc", steps=2, size=(1366, 768))
    a, outputs = np.array([4.3, 4.1]), []
    for _ in range(4):
        outputs.append({f"{value:.4g}" for value in a})
        a = np.maximum(a - 0.5 * a[::-1], 0)
    assert set().union(*outputs) <= set(d.texts("states").split(" | "))
    d.set(**{ASK: True})
    written = set(d.texts("states").split(" | "))
    assert outputs[2] <= written and not outputs[3] & written
