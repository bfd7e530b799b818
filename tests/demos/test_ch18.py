import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

import nndgui
from driver import tone
from nndgui.demo import ASK


def near(value, tolerance=0.02):
    return pytest.approx(value, abs=tolerance)


def test_leaky_integrator_gestures(drive):
    d = drive("nnd18li", steps=500)
    d.drag("input", (3, 0.8))
    d.drag("start", (0, 0.2))
    d.drag("63% mark", (2, 0.5))
    d.drag("input off", (3.5, 0.1))
    assert [d.parameters[name] for name in ("p", "n0", "epsilon", "input_off")] == near([0.8, 0.2, 2, 3.5])
    assert d.results["n"] == near((0.8 - 0.6 * np.exp(-3.5 / 2)) * np.exp(-1.5 / 2))
    d.drag("input off", (6, 0.1))
    assert d.parameters["input_off"] is None
    d.click(("response", (1, 1.15)))
    assert d.results["t"] == near(1)
    d.type_in_place("p", "2")
    assert d.parameters["p"] == 2


def test_the_last_three_settings_fade_until_cleared(drive):
    d = drive("nnd18li")
    seen = set()
    for _ in range(5):
        d.button("Random values")
        seen.add(d.parameters["p"])
    assert len(seen) == 5 and len(d.page.session.display["pins"]) == 3
    d.button("Clear old curves")
    assert "pins" not in d.page.session.display


def test_long_euler_steps_diverge_while_the_response_does_not(drive):
    d = drive("nnd18li", epsilon=0.1, euler_step=1, duration=20, steps=500)
    assert d.results["n"] == near(1) and abs(d.results["n_euler"]) > 1e9 and tone(d) == "bad"


@pytest.mark.parametrize("demo", ["nnd18li", "nnd18gl2", "nnd20ds", "nnd21hn"])
def test_a_click_in_a_plots_margin_and_then_play(drive, demo):
    d = drive(demo)
    before = dict(d.parameters)
    for panel in list(d.view.stage.shown):
        for spot in ((panel.cell.x + 3, panel.cell.y + panel.cell.h / 2), (panel.cell.x + 3, panel.cell.bottom - 3)):
            d.press(spot)
            d.release(spot)
    d.page.player.play()
    d.play_out()
    assert dict(d.parameters) == before and d.results["status"] == "finished"


@pytest.mark.parametrize("text", ["", "1e308"])
@pytest.mark.parametrize(
    ("demo", "name"), [("nnd18gl2", "w"), ("nnd19al2", "w12"), ("nnd21hn", "w"), ("boltzmann", "w")]
)
def test_a_bad_matrix_entry_is_refused_beside_its_field(drive, demo, name, text):
    d = drive(demo)
    before = d.parameters[name]
    d.type(name, text, index=1)
    message = d.control(name).findChild(QLabel, "message")
    assert message.isVisible() and ("at most" if text else "number") in message.text()
    assert d.parameters[name] == before


def test_shunting_gestures(drive):
    d = drive("nnd18sn")
    d.drag("upper limit", (3, 0.7))
    d.drag("lower limit", (4, -0.15))
    d.drag("start", (0, 0.9))
    d.drag("input", (2, 0.5))
    assert [d.parameters[name] for name in ("b_plus", "b_minus", "n0", "p_plus")] == near([0.7, 0.15, 0.9, 2], 0.05)
    assert d.results["n"] < d.parameters["b_plus"] < d.parameters["n0"]
    assert "outside the limits" in d.texts("")
    d.drag("lower limit", (4, 0.5))
    assert d.parameters["b_minus"] == 0
    with pytest.raises(ValueError, match="p_minus"):
        nndgui.run("nnd18sn", p_minus=-1)


def test_layer_1_gestures(drive):
    d = drive("nnd18gl1")
    d.drag("input", (1, 8), index=0)
    assert d.parameters["p"] == near([8, 8], 0.1)
    d.show_all()
    d.drag("brightness", (20, 0.1))
    assert d.parameters["brightness"] == near(20, 0.5) and d.results["n"] == near([0.5, 0.5])
    d.button("Add input")
    assert len(d.results["n"]) == 3
    d.button("Remove input")
    d.set(p=[0, 0])
    assert d.results["relative"] is None and d.results["n"] == [0, 0]


def test_layer_1_opens_with_a_dim_and_a_bright_pattern(drive):
    d = drive("nnd18gl1")
    assert "total 10" in d.texts("input") and "total 50" in d.texts("input")
    assert "total 0.909" in d.texts("bars") and "total 0.98" in d.texts("bars")
    assert d.texts("input").count("80%") == d.texts("bars").count("80%") == 2


def test_layer_2_gestures(drive):
    d = drive("nnd18gl2")
    d.show_all()
    d.drag("a1", (1, 0.95), index=0)
    assert d.parameters["a1"] == near([0.95, 0.8]) and d.results["n"] == near([0.79, 0])
    d.drag("start", (2, 0.6), index=1)
    d.drag("input off", (0.1, 0.1))
    assert d.parameters["n0"] == near([0, 0.6]) and d.parameters["input_off"] == near(0.1)
    d.button("Add neuron")
    d.type("w", "0.1", index=4)
    assert d.parameters["w"][2] == [0.1, 0.675] and len(d.parameters["n0"]) == 3
    d.button("Remove neuron")
    assert len(d.results["n"]) == 2


def test_the_transfer_function_decides_what_is_stored():
    n = {
        kind: np.array(nndgui.run("nnd18gl2", preset="Stored", transfer=kind)["n"])
        for kind in ("linear", "slower", "faster", "sigmoid")
    }
    assert n["linear"][7] / n["linear"][0] == pytest.approx(0.15 / 0.02)
    assert np.ptp(n["slower"]) < 0.005
    assert np.flatnonzero(n["faster"] > 0.01).tolist() == [7]
    assert 1 < (n["sigmoid"] > 0.01).sum() < 10


def test_adaptive_weights_gestures(drive):
    d = drive("nnd18aw")
    d.drag("pattern value", (0.05, 0.6))
    assert d.parameters["points"][0] == near([0.6, 0.45])
    d.show_all()
    d.drag("pattern", (0.7, 0.1), index=0)
    d.drag("start", (0.2, 0.6), index=1)
    d.drag("period", (0.5, 0.1))
    assert d.parameters["points"][0] == near([0.7, 0.1]) and d.parameters["w"][1] == near([0.2, 0.6])
    assert d.parameters["period"] == near(0.5)
    d.button("Hebb")
    assert d.parameters["rule"] == "hebb" and tone(d) == "warn"


def test_both_learning_laws_are_drawn_and_only_the_instar_keeps_a_resting_row(drive):
    d = drive("nnd18aw")
    assert "instar" in d.texts("laws") and "Hebb" in d.texts("laws")
    instar, hebb = (
        [nndgui.run("nnd18aw", rule=rule, steps=k)["w"][0][0] for k in (50, 100)] for rule in ("instar", "hebb")
    )
    assert instar[1] == pytest.approx(instar[0])
    assert hebb[1] == pytest.approx(hebb[0] * np.exp(-4 * 0.2))


@pytest.mark.parametrize(("demo", "steady"), [("nnd18sn", "0.833"), ("nnd18gl1", "0.909")])
def test_ask_hides_the_steady_value(drive, demo, steady):
    d = drive(demo, steps=0)
    assert steady in d.texts()
    d.set(**{ASK: True})
    assert steady not in d.texts()
