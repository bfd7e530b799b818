import numpy as np
import pytest

import nndgui
from driver import tone
from nndgui.demo import FIGURES, VIEW
from nndgui.demos.ch20._symbols import derivative_along
from nndgui.engine.algebra.formula import formula
from nndgui.engine.dynamics.one_state import equilibria
from nndgui.engine.dynamics.stability import Typed
from nndgui.model.asking import is_right


def test_the_bob_is_lifted_and_swings_when_it_is_let_go(drive):
    d = drive("nnd20ds", steps=0)
    d.drag("bob", (18, 126), release=False)
    assert d.parameters["a0"] == pytest.approx([-np.pi / 2, 0], abs=0.02) and not d.page.player.playing
    d.release(d.where(("pendulum", (18, 126))))
    assert d.page.player.playing
    d.play_out()
    assert d.results["a"] == pytest.approx([0, 0], abs=0.05)


def test_the_start_and_the_level_are_dragged_and_paths_stay_until_cleared(drive):
    d = drive("nnd20ds", steps=0)
    d.set(**{FIGURES: ["plane", "energy"]})
    d.drag("level", (5, 170))
    assert d.parameters["level"] == pytest.approx(170, abs=2) and tone(d) == "good"
    d.set(**{VIEW: {"plane": (-15, 15, -3, 3)}})
    d.drag("start", (6, -1))
    assert d.parameters["a0"] == pytest.approx([6, -1], abs=0.06) and "2π" in d.texts("")
    for x in (-12, -8, -4, 12):
        d.click(("plane", (x, 2)))
    assert len(d.page.session.display["pins"]) == 5
    d.button("Clear old curves")
    d.set(show_surface=True, **{FIGURES: None})
    assert "pins" not in d.page.session.display and d.panel("surface").marks


def test_each_kind_of_system_starts_from_a_level_that_suits_it(drive):
    d = drive("nnd20ds")
    d.set(system="custom")
    assert d.parameters["level"] == 1
    d.set(lyapunov="a1^0.5", g1="-1")
    assert tone(d) == "warn" and "has no value" in d.texts("")


def test_a_typed_system_diverges_as_a_lesson(drive):
    d = drive("nnd20ds", preset="Unstable circle", steps=500)
    assert not d.results["diverged"] and "dV/dt > 0" in d.texts("plane")
    d.drag("start", (2, 2))
    assert d.results["diverged"] and d.results["status"] == "diverged" and tone(d) == "bad"
    assert np.abs(d.results["a"]).max() > 1000 and d.results["z_limit"] is None
    d.type("g1", "-a1")
    d.type("g2", "open('x')")
    assert (d.parameters["g1"], d.parameters["g2"][:2]) == ("-a1", "a1")


@pytest.mark.parametrize("g1", ["1/a1", "exp(exp(a1 + 9))", "(a1 - 1)^0.5"])
def test_a_rate_without_a_value_ends_the_run(g1):
    assert nndgui.run("nnd20ds", system="custom", g1=g1, a0=[0, 0])["diverged"]


def test_a_mistake_in_a_formula_is_pointed_at():
    with pytest.raises(ValueError, match="g2: at character 6"):
        nndgui.run("nnd20ds", g2="a1 + x")


def test_going_over_the_top_ends_one_turn_on_and_the_surface_turns(drive):
    d = drive("nnd20ds", preset="Over the top", steps=500, show_surface=True)
    assert d.results["a"] == pytest.approx([2 * np.pi, 0], abs=0.1)
    camera = d.panel("surface").camera
    d.drag(("surface", (0, 0, 100)), by=(40, 10))
    assert d.panel("surface").camera != camera


def test_the_time_plots_end_soon_after_a_divergence(drive):
    d = drive("nnd20ds", preset="Unstable circle", a0=[1.5, 1.5])
    assert d.results["t"] < d.panel("state").right == d.panel("energy").right < 3 * d.results["t"]
    d.click(("state", (0.12, 500)))
    assert d.results["t"] == pytest.approx(0.12, abs=0.01)


def test_one_state_has_a_start_and_a_level_to_drag_on_the_curve_of_v(drive):
    d = drive("nnd20ds", preset="One state")
    assert d.results["a"] == pytest.approx([2], abs=0.01) and tone(d) == "good"
    d.drag("level on V", (0.1, 2.25))
    assert d.results["region"] == pytest.approx([0.5, 3.5], abs=0.02) and tone(d) == "plain"
    d.drag("start", (0.5, 2))
    assert d.parameters["a_start"] == pytest.approx(0.5, abs=0.02) and d.results["diverged"]
    d.set(level=-1)
    d.set(system="pendulum")
    assert d.parameters["level"] == 100 and len(d.results["a"]) == 2


@pytest.mark.parametrize(
    ("g", "points", "growth"),
    [
        ("a - a^3", [-1, 0, 1], [-1, 1, -1]),
        ("-(a - 0.33)^5", [0.33], [-1]),
        ("(a - 1.01)^2", [1.01], [1]),
        ("1000*(a - 1)*(a - 1.01)", [1, 1.01], [-1, 1]),
        ("log(a)", [1], [1]),
        ("exp(-a^2)", [], []),
        ("1/a", [], []),
        ("a^2 + 0.001", [], []),
    ],
)
def test_the_equilibrium_points_of_one_state(g, points, growth):
    found = equilibria(Typed((formula(g, "a"),), formula("a^2", "a")), 10)
    assert found[0] == pytest.approx(points, abs=1e-6) and found[1].tolist() == growth


@pytest.mark.parametrize(
    ("g1", "g2", "v", "by_hand"),
    [
        ("-a1 + a2^2", "-a2*(a1 + 1)", "a1^2 + a2^2", "-2a1^2 - 2a2^2"),
        ("a2", "-a2*(1 - a2)^2 - a1", "a1^2 + a2^2", "-2a2^2 (1 - a2)^2"),
        ("-cos(a2) - a1", "a1", "a1^2/2 + sin(a2)", "-a1^2"),
        ("-a1", "a1*a2", "log(1 + a1^2) + exp(a2)", "-2a1^2/(1 + a1^2) + a1 a2 exp(a2)"),
        ("-a1/4", "sin(a2)", "a1^2.5 - cos(a2)", "-0.625a1^2.5 + sin(a2)^2"),
    ],
)
def test_dv_dt_is_written_out_and_a_guess_is_compared_by_its_value(g1, g2, v, by_hand):
    *rates, lyapunov = (formula(text, "a1", "a2") for text in (g1, g2, v))
    written = derivative_along(lyapunov, rates, ["a₁", "a₂"]).dv_dt
    assert is_right(by_hand, written) and not is_right(f"2*({by_hand})", written)


def test_a_derivative_that_is_too_long_to_read_is_left_out():
    long = formula("(a1 + a2 + 1)^20", "a1", "a2")
    assert derivative_along(long, [long, long], ["a₁", "a₂"]) is None
