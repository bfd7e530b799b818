import numpy as np
import pytest

import nndgui
from nndgui.model.asking import headline_of
from nndgui.model.changes import END, FIGURES
from nndgui.model.session import Session


def headline(demo, steps=None, **values):
    return headline_of(Session.open(demo, None, steps, values).moment(whole=True))


def test_fir_weights_are_stems_and_chips_and_taps_come_and_go(drive):
    d = drive("nnd14fir")
    d.drag("weight", (1, -1), index=1)
    d.type_in_place("iw(0)", "1")
    d.button("Remove a delay")
    assert d.parameters["iw"] == [1, -1] and d.results["a"][:8] == [1, 0, 0, 0, 0, 0, -2, 0]
    d.button("Add a delay")
    assert d.parameters["iw"] == [1, -1, 0]
    d.show_all()
    d.drag("frequency", (0.25, 0.5))
    assert d.parameters["period"] == 4


def test_drawing_copies_the_input_and_a_waveform_or_random_clears_it(drive):
    d = drive("nnd14fir")
    d.drag(("time", (2, 0.5)), (4, -0.5))
    assert d.parameters["inputs"][:7] == [1, 0.5, 0, -0.5, 1, 1, -1]
    d.set(waveform="step")
    assert d.parameters["inputs"] == []
    d.drag("input", (3, -1), index=2)
    assert d.results["a"][2] == pytest.approx(1 / 3)
    d.button("Random")
    assert d.parameters["inputs"] == [] and d.parameters["period"] in (8, 10, 12, 14, 16)
    assert d.parameters["waveform"] in ("square", "sine") and len(set(d.parameters["iw"])) == 3


def test_iir_impulse_response_and_initial_output(drive):
    d = drive("nnd14iir")
    d.drag("a(0)", (0, -1))
    assert d.results["a"][0] == 0
    d.drag("feedback weight", (1, 0.4))
    assert d.parameters["lw"] == pytest.approx(0.8, abs=0.02)
    assert [headline("nnd14iir", lw=lw).tone for lw in (-0.5, 1, 2)] == ["good", "warn", "bad"]
    d.set(a0=0, lw=2)
    d.seek(END)
    assert max(d.results["a"]) > 1e6 and d.panel("time").top < 20
    d.set(lock_scale=True)
    assert d.panel("time").top == pytest.approx(1.45)


def test_one_cursor_crosses_the_derivative_plots(drive):
    d = drive("nnd14dynd")
    d.drag("cursor of iw", (5, 0))
    assert len(d.results["a"]) == 5
    d.click(("diw", (9, 0)))
    d.type_in_place("lw", "0")
    assert len(d.results["a"]) == 9 and d.results["da_dlw"] == d.results["static_lw"]


def test_total_derivatives_match_finite_differences():
    found = nndgui.run("nnd14dynd", iw=-0.7, lw=0.9, a0=2, waveform="skyline", delta=1e-7)
    for name in ("iw", "lw"):
        assert np.subtract(found[f"a_{name}"], found["a"]) / 1e-7 == pytest.approx(found[f"da_d{name}"], abs=1e-3)


def test_training_follows_the_start_and_the_target_whatever_the_input(drive):
    d = drive("nnd14rnt", steps=END)
    d.set(**{FIGURES: ["contours", "diagram", "time"]})
    d.drag("target weights", (1, -0.3))
    d.drag("start", (0.2, 0.4))
    d.drag(("time", (5, -0.2)), (8, 0.3))
    assert d.parameters["x0"] == pytest.approx([0.2, 0.4], abs=0.02) and len(d.parameters["inputs"]) == 20
    assert d.results["x"] == pytest.approx([1, -0.3], abs=0.03)
    d.type_in_place("lw", "1.5")
    assert d.results["x"] == d.parameters["x0"] and d.results["x"][1] == 1.5


def test_a_linear_neuron_with_strong_feedback_diverges():
    assert nndgui.run("nnd14rnt", transfer="purelin", x0=[1, 2])["status"] == "diverged"


def test_the_two_gradients_agree_as_the_network_is_resized(drive):
    d = drive("bptt-rtrl")
    d.button("Network and cost")
    for button in ("more neurons", "more delays", "fewer taps", "more times"):
        d.click(button)
    d.set(**{FIGURES: ["data"]})
    d.seek(END)
    assert np.shape(d.parameters["lw"]) == (2, 3, 3) and d.parameters["iw"][0][:2] == [0.8, -0.4]
    d.drag("target", (2, -0.5), index=1)
    d.drag("input", (7, 1), index=6)
    assert (d.parameters["targets"][1], d.parameters["inputs"][6]) == pytest.approx((-0.5, 1), abs=0.06)
    assert d.results["difference"] < 1e-12
    assert d.results["bptt_gradient"] == pytest.approx(d.results["numeric_gradient"], abs=1e-6)


def test_a_bar_shows_its_sums_and_offers_its_weight(drive):
    d = drive("bptt-rtrl")
    d.set(**{FIGURES: ["unrolled", "side", "bars"]})
    d.click("bar", 4)
    d.click("next weight")
    assert "lw₁,₂(1) = −0.3" in d.texts("unrolled") and "−0.604" in d.texts("")
    d.type_in_place("lw₁,₂(1)", "1")
    assert d.parameters["lw"] == [[[0.5, 1], [0.4, 0.2]]]
    d.click("BPTT step", 4)
    assert d.results["bptt_cost"] == 42 and {"702", "42"} < set(d.texts("side").split(" | "))


def test_a_longer_sequence_makes_bptt_store_more_than_rtrl(drive):
    d = drive("bptt-rtrl")
    d.drag("length", (16, 12))
    assert len(d.parameters["targets"]) == 16 and (d.results["rtrl_memory"], d.results["bptt_memory"]) == (26, 32)


def test_training_opens_on_a_step_that_a_valley_has_thrown():
    at = Session.open("nnd14rnt").moment(whole=True)
    assert at.demo.was_thrown(at) and not at.demo.was_thrown(at.at(20))


def test_a_block_of_the_diagram_leads_to_the_terms_of_its_first_weight(drive):
    d = drive("bptt-rtrl", view="cost")
    d.click("weight block", 1)
    assert d.parameters["view"] == "gradients" and "lw₁,₁(1) = 0.5" in d.texts("unrolled")


def test_sizes_that_do_not_fit_are_named():
    with pytest.raises(ValueError, match="w2 does not fit the 2 neurons"):
        nndgui.run("bptt-rtrl", w2=[1])


def test_huge_weights_alone_do_not_end_the_training():
    thrown = nndgui.run("nnd14rnt", x0=[0, 4])
    assert abs(thrown["x"][0]) > 1e6 and thrown["f"] < 100
    assert thrown["status"] == "converged"


def test_an_unstable_neuron_runs_to_the_last_time():
    found = nndgui.run("nnd14iir", lw=10, waveform="impulse", duration=150)
    assert found["status"] == "finished"
    assert found["a"][-1] == pytest.approx(0.5 * 10.0**149)


def test_the_fir_verdict_counts_only_the_taps_in_use():
    assert headline("nnd14fir", iw=[0.5, 0.5, 0, 0]) == headline("nnd14fir", iw=[0.5, 0.5])
    assert "2" in headline("nnd14fir", iw=[0, 0, 1]).text.split()
    cases = [{}, {"iw": [0, 0, 1]}, {"iw": [1, -1]}, {"iw": [1]}, {"iw": [0]}, {"waveform": "impulse"}]
    assert len({headline("nnd14fir", **values) for values in cases}) == len(cases)


@pytest.mark.parametrize(("demo", "panel"), [("nnd14iir", "time"), ("nnd14dynd", "input")])
def test_a_feedback_neuron_takes_a_drawn_input_a_dragged_weight_and_random_ones(drive, demo, panel):
    d = drive(demo)
    d.set(**{FIGURES: [panel, "diagram"]})
    d.drag((panel, (2, 0.25)), (4, -0.25))
    assert d.parameters["inputs"][:5] == pytest.approx([1, 0.25, 0, -0.25, 1], abs=0.06)
    d.drag("iw", by=(30, 0))
    assert d.results["a"][0] == d.parameters["iw"] > 0.5
    d.button("Random")
    assert d.parameters["inputs"] == [] and d.parameters["lw"] != 0.5


def test_the_error_surface_turns(drive):
    d = drive("nnd14rnt", show_surface=True, max_steps=5)
    before = d.panel("surface").camera
    d.drag(("surface", (0, 0, 1)), by=(40, 10))
    assert d.panel("surface").camera != before


def test_the_two_gradients_agree_in_a_smaller_and_random_network(drive):
    d = drive("bptt-rtrl")
    d.button("Network and cost")
    for button in ("fewer neurons", "fewer delays", "more taps", "fewer times"):
        d.click(button)
    d.button("Random")
    d.seek(END)
    assert np.shape(d.parameters["iw"]) == (3, 1) and d.parameters["iw"][0] != [0.8]
    assert d.parameters["lw"] == [] and len(d.parameters["targets"]) == 5
    assert d.results["difference"] < 1e-12


def test_both_predictions_join_the_response_until_it_is_subtracted(drive):
    d = drive("nnd14dynd", predict_total=True, predict_static=True)
    d.set(**{FIGURES: ["lw"]})
    assert d.panel("lw").top > max(d.results["a"]) and len(d.panel("lw").keys) == 4
    d.set(subtract=True)
    moved = np.subtract(d.results["a_lw"], d.results["a"]).max()
    assert moved < d.panel("lw").top < 2 * moved


@pytest.mark.parametrize("derivative", ["total", "static"])
def test_the_gradients_of_the_time_steps_add_up_to_the_whole_if_the_weights_stay(derivative):
    got = nndgui.run("nnd14rnt", update="time", learning_rate=0, derivative=derivative, steps=20)
    assert got["summed_gradient"] == pytest.approx(got["gradient"])
