import numpy as np
import pytest

import nndgui
from driver import tone
from nndgui.demo import END, STEP
from nndgui.picture.marks import Text


def test_layer_1_gestures(drive):
    d = drive("nnd19al1")
    d.click("input", 0)
    assert d.results["a"] == [1, 1]
    d.click("neuron 1")
    assert d.results["a"] == [1, 0]
    d.click("expectations", 0)
    assert d.parameters["w21"] == [[0, 1], [0, 1]] and d.results["a"] == [0, 0]
    d.drag("biases", (3, 1))
    assert d.results["a"] == [1, 1] and tone(d) == "bad"
    d.click("neuron 1")
    assert d.parameters["winner"] is None
    for grip in ("neuron 2", "add element", "remove neuron"):
        d.click(grip)
    assert (d.parameters["w21"], d.parameters["winner"]) == ([[0], [0], [0]], 0)


def test_a_half_matched_neuron_at_equal_biases_is_off():
    results = nndgui.run("nnd19al1", b_minus=1)
    assert results["a"] == [0, 1] and not results["biases_ok"]
    with pytest.raises(ValueError, match="p: "):
        nndgui.run("nnd19al1", p=[0.5, 1])


def test_layer_2_gestures(drive):
    d = drive("nnd19al2")
    d.click("a1", 1)
    assert d.results["n"][0] == d.results["n"][1] and tone(d) == "warn"
    d.type_in_place("w₁,₂", "0.9")
    assert d.results["a"] == [1, 0]
    d.drag("upper limit", (0.1, 0.6))
    d.drag("lower limit", (0.1, -0.5))
    assert (d.parameters["b_plus"], d.parameters["b_minus"]) == pytest.approx((0.6, 0.5), abs=0.02)
    d.button("Add neuron")
    assert len(d.results["a"]) == 3
    d.button("Remove neuron")
    assert len(d.results["a"]) == 2


@pytest.mark.parametrize(("demo", "values"), [("nnd19al2", {"w12": [[6, 0], [8, 0]]}), ("nnd18gl2", {"a1": [2, 8]})])
def test_large_inputs_do_not_squash_the_time_plot(drive, demo, values):
    assert drive(demo, **values).panel("response").top < 2


def test_inputs_that_are_scaled_down_say_so(drive):
    assert "inputs $u$ ÷ 10" in drive("nnd18gl2", a1=[2, 8]).texts("response")


def test_the_block_diagram_lights_the_part_that_is_at_work(drive):
    def lit(d):
        marks = d.panel("architecture").marks
        return [mark.text for mark in marks if isinstance(mark, Text) and mark.color != "muted"]

    d = drive("nnd19a1", steps=1)
    d.show_all()
    assert lit(d) == ["Layer 1", "Layer 2"]
    d.seek(6)
    assert d.results["reset"] and lit(d) == ["Orienting subsystem"]
    assert tone(d) == "plain", "a reset is not an error"


def test_orienting_gestures(drive):
    d = drive("nnd19os")
    d.drag("vigilance", (34 + 400 * 0.5, 60))
    assert d.parameters["alpha"] == 2 and not d.results["reset"]
    d.click("add element")
    assert d.results["match"] == pytest.approx(1 / 3) and d.results["reset"]
    d.click("a1", 2)
    d.click("input", 0)
    assert tone(d) == "warn"
    d.click("remove element")
    d.set(b_minus=2)
    assert d.parameters["p"] == [0, 1] and "= 0.25" in d.texts("gauge")


def test_painting_presenting_and_removing_patterns(drive):
    d = drive("nnd19a1", preset="P19.7")
    d.click("add a pattern")
    d.click("present pattern 5")
    d.play_out()
    assert d.results["categories"][10:] == [-1] and tone(d) == "warn"
    d.click("pattern 5", 24)
    assert d.parameters["points"][4][24] == 1 and d.results["categories"][-1] >= 0
    d.click("remove pattern 2")
    assert d.parameters["order"] == [0, 1, 0, 2, 0, 1, 0, 2, 3]
    d.button("Forget")
    d.button("Another pass")
    d.play_out()
    assert len(d.results["categories"]) == 4
    d.drag("vigilance", (26 + 280 * 0.9, 53))
    assert d.parameters["vigilance"] == 0.9
    d.seek(2)
    d.click("presentation", 0)
    assert d.results["categories"] == [0]


def test_a_round_unfolds_before_it_gives_its_verdict(drive):
    d = drive("nnd19a1", preset="P19.6", steps=2)
    d.page.player.play()
    scenes = []
    for _ in range(9):
        d.page.player.advance(0.1 / d.page.session.demo.pace)
        scenes.append(d.texts(""))
    compete, compare, judge = dict.fromkeys(scenes)
    assert "compete" in compete and "is compared" in compare and judge.startswith("Reset")
    assert d.results["reset"]


def test_next_round_plays_one_round_and_waits(drive):
    d = drive("nnd19a1", preset="P19.6")
    for categories in ([0], [0, 1], [0, 1]):
        d.button("Next round")
        assert d.page.player.playing
        d.play_out()
        assert d.results["categories"] == categories
    assert d.results["reset"]


def test_a_fifth_prototype(drive):
    d = drive("nnd19a1", points=np.eye(5), order=range(5), vigilance=0.9, steps=END)
    assert d.results["categories"] == [0, 1, 2, 3, 4] and "5 categories" in d.texts("")
    d.set(grow=False)
    assert d.results["categories"] == [0, 1, 2, -1, -1]


def test_a_twentieth_prototype(drive):
    d = drive("nnd19a1", points=np.eye(25)[:20], order=range(20), vigilance=0.9, steps=END)
    assert d.results["categories"] == list(range(20)) and "20 categories" in d.texts("")
    d.click("next page of patterns")
    d.click("add a pattern")
    d.click("pattern 21", 24)
    d.click("present pattern 21")
    d.set(**{STEP: END})
    assert d.results["categories"][-1] == 20


def test_an_eleventh_pattern_opens_a_second_page(drive):
    d = drive("nnd19a1", size=(1024, 768), points=np.eye(25)[:10], order=[0])
    assert "next page of patterns" not in [grip.name for grip in d.view.stage.grips]
    d.click("add a pattern")
    d.click("pattern 11", 24)
    d.click("next page of patterns")
    d.click("pattern 1", 24)
    assert [p[24] for p in d.parameters["points"]] == [1, *[0] * 9, 1]


def test_the_largest_layer_2_is_drawn_across_the_stage_and_edited(drive):
    d = drive("nnd19al2", size=(1024, 768), a1=[1] * 8, w12=np.eye(6, 8) / 2)
    assert d.panel("neurons").cell.holds(*d.where("w₆,₈"))
    d.type_in_place("w₆,₈", "0.5")
    assert d.results["a"] == [0, 0, 0, 0, 0, 1]
