import pytest

from nndgui.model.changes import END
from nndgui.model.session import Session


def test_the_stimulus_is_chosen_or_drawn_and_the_mix_is_dragged(drive):
    d = drive("ft-neuron")
    d.button("Impulse")
    d.drag(("p", (10, -0.3)), (13, -0.3))
    assert d.parameters["signal"][5:14] == pytest.approx([1, 0, 0, 0, -0.3, -0.3, -0.3, -0.3, 0], abs=0.06)
    d.seek(END)
    d.button("Complex plane")
    d.drag("mix", (1, 0))
    assert d.results["pole"] == 1.2 and d.results["s"] == d.results["plain"]


def test_a_strong_memory_weight_latches(drive):
    d = drive("ft-neuron")
    d.show_all()
    d.type_in_place("v", "2")
    d.seek(END)
    assert d.page.session.demo.habit.tone == "warn" and d.results["r"][-1] > 0.8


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
    first, now = (f"{d.results['s'][t]:.3f}" for t in (1, 3))
    assert first != now and all(number in d.texts(panel) for number in (first, now) for panel in ("", "s"))
    assert float(now) < 0.5 * float(first)
    d.click(("s", (2, 0.3)))
    assert len(d.results["s"]) == 2 and first not in d.texts("s")


@pytest.mark.parametrize(
    ("signal", "t", "compared_with"),
    [
        ([1, 1, 0, 1, 1], 4, 1),
        ([1, 1, 0, 1, 1], 5, 2),
        ([1, 1, 0, 1, 1], 3, None),
        ([0, 1, 1, 1], 4, 2),  # held, with no earlier burst
        ([1, 0, 1, 1, 1], 5, 3),  # the earlier burst was too short
        ([0.5, 1, 0, 1], 4, None),  # the earlier 1 was not the first of its burst
        ([0.5, 1, 0, 2, 1], 5, None),
        ([2, 0, 0.5, 1, 0, 0.5, 1], 7, 4),
        ([1, 2, 1], 3, None),
    ],
)
def test_only_like_pulses_are_compared(signal, t, compared_with):
    session = Session.open("ft-neuron", steps=t, values={"signal": signal})
    comparison = session.demo.comparison(session.moment(whole=True))
    assert (comparison and comparison[0] + 1) == compared_with


def test_the_memory_curve_shows_the_unstable_rest_of_a_latch(drive):
    d = drive("ft-neuron")
    d.button("Memory curve")
    assert not any(key.hollow for key in d.panel("detail").keys.values())
    d.show_all()
    d.type_in_place("v", "2")
    assert any(key.hollow for key in d.panel("detail").keys.values())
