import numpy as np
import pytest
from scipy import signal

from nndgui.engine.dynamics.linear_filter import Filter, delay_line, delayed, feedback_with
from nndgui.engine.dynamics.waveforms import waveform

SIZES = [(1, 0), (4, 0), (1, 1), (2, 2), (5, 2), (2, 4)]


@pytest.fixture(params=SIZES, ids=str)
def system(request):
    """Our filter, and the same in SciPy's terms, where feedback has the opposite sign."""
    rng = np.random.default_rng(request.param)
    iw, lw = (rng.uniform(-0.8, 0.8, size) for size in request.param)
    return Filter(iw, lw), iw, np.append(1, -lw)


def test_the_response_matches_scipy(system):
    ours, b, a = system
    p, p_before, a_before = (np.random.default_rng(size).normal(size=size) for size in (30, 3, 2))
    assert ours.respond(p) == pytest.approx(signal.lfilter(b, a, p))
    expected = signal.lfilter(b, a, p, zi=signal.lfiltic(b, a, a_before, p_before))[0]
    assert ours.respond(p, p_before, a_before) == pytest.approx(expected)
    assert ours.respond(p) == pytest.approx(np.convolve(p, ours.impulse_response(30))[:30])


def test_the_gain_matches_scipy(system):
    ours, b, a = system
    frequencies = np.linspace(0, 0.5, 11)
    assert ours.gain(frequencies) == pytest.approx(np.abs(signal.freqz(b, a, frequencies, fs=1)[1]))


@pytest.mark.parametrize("system", SIZES[2:], indirect=True, ids=str)
def test_poles_amplitudes_and_state_space_match_scipy(system):
    ours, b, a = system
    poles, (residues, theirs, _) = ours.poles(), signal.residuez(b, a)
    order = np.argsort(-np.round(theirs, 9))
    assert poles == pytest.approx(theirs[order])
    assert ours.amplitudes(poles) == pytest.approx(residues[order])
    assert feedback_with(poles) == pytest.approx(ours.lw)
    phi, gamma = ours.state_space()
    _, (h,) = signal.dimpulse((phi, gamma[:, None], np.eye(1, len(phi)), b[0], 1), n=12)
    assert ours.impulse_response(12) == pytest.approx(h[:, 0])


@pytest.mark.parametrize("lw", [[1, -0.25], [0.5, 0]])
def test_repeated_and_zero_poles_have_no_amplitudes(lw):
    ours = Filter(np.ones(1), np.array(lw))
    assert not len(ours.amplitudes(ours.poles()))


@pytest.mark.parametrize(("iw", "lw", "memory"), [(0.5, 0.5, 6), (0, 0.5, 0), (1, 1, None), (1, 1e9, None)])
def test_the_effective_memory(iw, lw, memory):
    assert Filter(np.array([iw]), np.array([lw])).memory() == memory


def test_delays_reach_into_the_past_and_then_hold_zeros():
    x, before = np.array([1.0, 2, 3]), np.array([7.0])
    assert delay_line(x, 2, 4, before).tolist() == [2, 1, 7, 0]
    assert delayed(x, 2, before).tolist() == [0, 7, 1]


def test_waveforms():
    assert waveform("square", 6, 3).tolist() == [1, 1, -1, 1, 1, -1]
    assert waveform("late step", 9).tolist() == [0, 0, *[1] * 7]
    assert waveform("ramp", 4).tolist() == [0, 0.5, 1, 1]
    assert waveform("skyline", 24)[[2, 3, 8, 12, 19, 20]].tolist() == [0.25, 0.75, -0.75, 0.55, -0.25, 0.25]
