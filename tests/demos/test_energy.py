import numpy as np
import pytest

import nndgui
from driver import RIGHT
from nndgui.model.changes import ASK
from nndgui.model.run import Results, verdict


def shown(d):
    """The results, without running the capacity experiment."""
    return Results(d.page.session.moment(whole=True))


def test_the_cue_is_painted_inverted_and_half_erased(drive):
    d = drive("hopfield-memory")
    d.click("cue with pattern 2")
    assert shown(d)["overlaps"][1] == 1
    d.button("Invert cue")
    assert shown(d)["status"] == "reversed"
    d.button("Erase half")
    d.click("cue", 63)
    assert d.parameters["p"][32:] == [-1] * 31 + [1]
    d.slide("noise", 0)
    assert d.parameters["p"] == [] and shown(d)["status"] == "stored"
    assert not d.page.session.jobs


def test_patterns_are_added_painted_and_removed(drive):
    d = drive("hopfield-memory", cue=3)
    d.click("add a letter")
    d.click("remove pattern 1")
    assert d.parameters["patterns"] == "HXCE"
    d.click("pattern 1", 0)
    d.click("store the cue")
    assert np.shape(d.parameters["patterns"]) == (5, 64) and d.parameters["patterns"][0][0] == -1


def test_a_small_memory_shows_every_state(drive):
    d = drive("hopfield-memory", preset="Oscillation")
    assert shown(d)["status"] == "cycle"
    d.click("start at state", 1)
    assert d.parameters["p"] == [-1, 1] and shown(d)["status"] == "reversed"
    d.set(size=60)
    d.button("Capacity")
    assert 0 < d.results["capacity"] < 0.3 and str(d.results["capacity"]) in d.texts("")


@pytest.mark.parametrize(
    ("preset", "recalled"), [("Lost", False), ("Crowded, outer", False), ("Crowded, pseudo", True)]
)
def test_memory_presets_show_their_lessons(drive, preset, recalled):
    d = drive("hopfield-memory", preset=preset)
    assert (shown(d)["overlaps"][d.parameters["cue"]] == 1) == recalled


def test_cities_are_dragged_added_and_removed(drive):
    d = drive("annealing", layout="circle", cities=8, moves=50, iterations=1)
    d.drag("city", (0.7, 0.5), index=0)
    d.click(("annealed", (0.5, 0.5)))
    d.click("city", 4, button=RIGHT)
    points = np.array(d.parameters["points"])
    assert len(points) == 8 and points[[0, -1]] == pytest.approx(np.array([(0.7, 0.5), (0.5, 0.5)]), abs=0.01)
    d.set(cities=5)
    assert len(d.results["tour"]) == 5


def test_two_edges_make_a_proposal_and_clicks_make_a_tour(drive):
    d = drive("annealing", layout="circle", cities=6, moves=50, iterations=1)
    d.button("Cooling")
    d.click("edge", 5)
    d.click("edge", 2)
    assert d.parameters["proposal"] == [3, 5] and d.results["delta"] == pytest.approx(0.8)
    d.button("Your tour")
    for city in (0, 1, 3, 3, 2, 3, 4, 5):
        d.click("visit city", city)
    assert d.parameters["rival"] == list(range(6)) and "at least as short" in d.texts("")
    d.button("Clear my tour")
    assert d.parameters["rival"] == []


def test_slow_cooling_beats_greedy_search_and_a_quench():
    slow, quench = nndgui.run("annealing"), nndgui.run("annealing", preset="Quench")
    assert slow["length"] < min(slow["greedy_length"], quench["length"]) - 0.05


def test_boltzmann_gestures(drive):
    d = drive("boltzmann", max_steps=50)
    d.show_all()
    d.drag("w₁,₂", by=(-60, 0))
    assert d.parameters["w"][0][1] == d.parameters["w"][1][0] < 1.5
    d.type_in_place("b₃", "1")
    d.drag("temperature", (3, 0.7))
    assert d.parameters["b"][2] == 1 and d.parameters["temperature"] == pytest.approx(3, abs=0.05)
    d.seek(0)
    d.click("unit", 0)
    d.click("hold unit 1")
    d.seek(50)
    assert d.parameters["clamped"] == [0] and sum(d.results["sampled"][:8]) == sum(d.results["exact"][:8]) == 0
    d.type("w", "4", index=12)
    assert d.parameters["w"][0][3] == 4
    for _ in range(2):
        d.button("Add unit")
    d.drag("w₅,₆", by=(0, -40))
    assert len(d.results["exact"]) == 64 and d.parameters["w"][4][5] > 0


def test_patterns_are_taught_by_clicking_their_bars(drive):
    d = drive("boltzmann", preset="Learn AND", max_steps=20)
    d.click("visible state", 7)
    d.click("visible state", 6)
    assert d.parameters["patterns"] == [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]]


def test_boltzmann_presets_show_their_lessons():
    assert nndgui.run("boltzmann")["distance"] < 0.03
    assert nndgui.run("boltzmann", preset="Frozen")["a"] == [1, 1, 0, 0]
    assert nndgui.run("boltzmann", preset="Annealed")["a"] == [0, 0, 1, 1]
    assert nndgui.run("boltzmann", preset="XOR")["log_likelihood"] > -1.6
    assert nndgui.run("boltzmann", preset="XOR", w=np.zeros((4, 4)), b=[0] * 4)["log_likelihood"] < -2


def test_an_endless_cooling_is_refused():
    with pytest.raises(ValueError, match="cooling: would take over"):
        nndgui.run("annealing", cooling=0.999, temperature=1000, final_temperature=1e-6)


def test_the_buttons_of_a_crowded_memory_are_in_reach(drive):
    d = drive("hopfield-memory", size=(1024, 768), preset="Crowded, pseudo")
    d.click("cue with pattern 7")
    assert shown(d)["overlaps"][6] == 1
    d.click("remove pattern 6")
    assert d.parameters["patterns"] == "THXCEL"


def test_a_quench_is_called_too_fast(drive):
    assert verdict(drive("annealing", preset="Quench").page.session.moment()).tone == "warn"


def test_ask_marks_the_neuron_whose_turn_is_next(drive):
    d = drive("hopfield-memory", steps=5)
    d.set(**{ASK: True})
    ring = next(mark for mark in d.panel("recall").marks if getattr(mark, "color", "") == "accent")
    middle = np.frombuffer(ring.xy).reshape(-1, 2)[:-1].mean(axis=0)
    assert middle == pytest.approx(d.where("state", d.page.session.run.steps[6].neuron), abs=1)
