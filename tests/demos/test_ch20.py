import numpy as np
import pytest

import nndgui


def test_the_bob_is_lifted_and_swings_when_it_is_let_go(drive):
    d = drive("nnd20ds")
    d.drag("bob", (18, 126), release=False)
    assert d.parameters["a0"] == pytest.approx([-np.pi / 2, 0], abs=0.02) and not d.page.player.playing
    d.release(d.where(("pendulum", (18, 126))))
    assert d.page.player.playing
    d.play_out()
    assert d.results["a"] == pytest.approx([0, 0], abs=0.05)


def test_the_start_and_the_level_are_dragged_and_paths_stay_until_cleared(drive):
    d = drive("nnd20ds")
    d.drag("level", (5, 170))
    assert d.parameters["level"] == pytest.approx(170, abs=2) and "Inside $G$" in d.texts("")
    d.drag("start", (6, -1))
    assert d.parameters["a0"] == pytest.approx([6, -1], abs=0.06) and "2π" in d.texts("")
    for x in (-12, -8, -4, 12):
        d.click(("plane", (x, 2)))
    assert len(d.page.session.display["pins"]) == 5
    d.button("Clear")
    d.set(show_surface=True)
    assert "pins" not in d.page.session.display and d.panel("surface").marks


def test_each_kind_of_system_starts_from_a_level_that_suits_it(drive):
    d = drive("nnd20ds")
    d.set(system="custom")
    assert d.parameters["level"] == 1
    d.set(lyapunov="a1^0.5", g1="-1")
    assert "has no value" in d.texts("")


def test_a_typed_system_diverges_as_a_lesson(drive):
    d = drive("nnd20ds", preset="Unstable circle", steps=500)
    assert not d.results["diverged"] and "dV/dt > 0" in d.texts("plane")
    d.drag("start", (2, 2))
    assert d.results["diverged"] and d.results["status"] == "diverged" and "Diverged" in d.texts("")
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


def test_going_over_the_top_is_told_and_the_surface_turns(drive):
    d = drive("nnd20ds", preset="Over the top", steps=500, show_surface=True)
    assert "went over the top" in d.texts("")
    camera = d.panel("surface").camera
    d.drag(("surface", (0, 0, 100)), by=(40, 10))
    assert d.panel("surface").camera != camera


def test_the_time_plots_end_soon_after_a_divergence(drive):
    d = drive("nnd20ds", preset="Unstable circle", a0=[1.5, 1.5])
    assert d.results["t"] < d.panel("state").right == d.panel("energy").right < 3 * d.results["t"]
    d.click(("state", (0.12, 500)))
    assert d.results["t"] == pytest.approx(0.12, abs=0.01)
