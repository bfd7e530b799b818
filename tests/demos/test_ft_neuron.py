import pytest


def test_the_stimulus_is_chosen_or_drawn_and_the_mix_is_dragged(drive):
    d = drive("ft-neuron")
    d.button("Impulse")
    d.drag(("p", (10, -1)), (13, -1))
    assert d.parameters["signal"][5:14] == pytest.approx([1, 0, 0, 0, -1, -1, -1, -1, 0], abs=0.06)
    d.drag("mix", (1, 0))
    assert d.results["pole"] == 1.2 and d.results["s"] == d.results["plain"]
    assert "ordinary neuron" in d.texts("")


def test_a_strong_memory_weight_latches(drive):
    d = drive("ft-neuron")
    d.type_in_place("v", "2")
    assert "latches" in d.texts("") and d.results["r"][-1] > 0.8


def test_a_step_a_sine_and_the_pulses_are_chosen(drive):
    d = drive("ft-neuron")
    pulses = d.parameters["signal"]
    d.button("Step")
    step = d.parameters["signal"]
    assert step == sorted(step) and set(step) == {0, 1}
    d.button("Sine")
    sine = d.parameters["signal"]
    assert sine[16:] == sine[:-16] and (min(sine), max(sine)) == (-1, 1)
    d.button("Pulses")
    assert d.parameters["signal"] == pulses


def test_two_answers_to_one_stimulus_are_compared(drive):
    d = drive("ft-neuron")
    first, now = (f"{d.results['s'][t]:.3f}" for t in (5, 21))
    assert first != now and all(number in d.texts(panel) for number in (first, now) for panel in ("", "s"))
    d.click(("s", (6, -0.5)))
    assert len(d.results["s"]) == 6 and "The same" not in d.texts("")


def test_the_memory_curve_shows_the_unstable_rest_of_a_latch(drive):
    d = drive("ft-neuron")
    d.button("Memory curve")
    assert "New memory" in d.texts("detail") and "unstable" not in d.texts("detail")
    d.type_in_place("v", "2")
    assert "unstable" in d.texts("detail")
