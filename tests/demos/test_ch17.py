import numpy as np
import pytest

import nndgui
from driver import RIGHT, tone
from nndgui.model.changes import ASK, FIGURES
from nndgui.model.session import Session
from nndgui.picture.colors import rgb

HALF = np.sqrt(np.log(2))


def near(values):
    return pytest.approx(np.ravel(values), abs=0.03)


def test_a_hill_is_shaped_by_hand(drive):
    d = drive("nnd17nf")
    d.drag("peak", (-0.5, 1.6))
    d.drag("shoulder", (-0.5 + HALF, 0))
    d.drag("baseline", (0, -0.5))
    d.drag("probe", (-1.5, 0))
    p = d.parameters
    assert [*p["w1"][0], p["w2"][0], p["b1"][0], p["b2"], p["p"]] == near([-0.5, 1.6, 1, -0.5, -1.5])
    d.type_in_place("b¹₂", "3")
    d.type_in_place("w¹₂,₁", "1.5")
    assert (d.parameters["b1"][1], d.parameters["w1"][1]) == (3, [1.5])


def test_neurons_and_points_come_and_go(drive):
    d = drive("nnd17nf")
    d.button("Add neuron")
    d.click("peak", 0, RIGHT)
    assert d.parameters["w1"] == [[1], [0]]
    d.click(("response", (-1.5, 1.2)))
    assert d.results["sse"] == pytest.approx(1.44, abs=0.05)
    d.set(w1=[[0], [1], [2]])
    assert len(d.parameters["b1"]) == 3
    d.button("Random")
    assert d.parameters["w1"] != [[0], [1], [2]]


def test_centers_rings_and_patterns_are_dragged_even_where_they_coincide(drive):
    d = drive("nnd17pc")
    d.drag("center", by=d.where(("plane", (1, 0))) - d.where(("plane", (0, 0))))
    assert d.parameters["w1"][0] == [0, 1] and d.results["errors"] == 1
    d.drag("ring", (2 * HALF, 1))
    assert d.parameters["b1"][0] == pytest.approx(0.5, abs=0.02)
    d.drag(("plane", (1, -1)), (2, -2))
    assert d.parameters["points"][2] == near([2, -2])
    d.button("Add ■ −1")
    d.click(("plane", (-2, -2)))
    d.double_click(("plane", (-1, -1)))
    assert d.parameters["targets"] == [1, 1, 1, -1, -1]
    d.drag("probe", (2, 2))
    assert d.parameters["p"] == near([2, 2])
    d.set(b2=2)
    assert "no boundary" in d.texts("plane")


def test_the_grid_its_centers_and_their_width_are_dragged(drive):
    d = drive("nnd17lls")
    d.drag("grid", (0.5, 0))
    assert d.parameters["first_center"] == pytest.approx(-1.5, abs=0.02) and not d.parameters["w1"]
    d.drag("shoulder", (-1.5 + HALF / 4, 0.5))
    assert d.parameters["bias_rule"] == "manual" and d.parameters["bias"] == pytest.approx(4, abs=0.4)
    d.drag("center", (-2, 1))
    assert np.ravel(d.parameters["w1"]) == near([-2, -0.5, 0.5, 1.5, 2.5])
    d.set(hidden=12)
    assert len(d.results["w1"]) == 12 and "Many solutions" in d.texts("")
    d.drag("point", (-2, 2.3))
    assert d.parameters["targets"][0] == pytest.approx(2.3, abs=0.03)


def test_the_normal_equations_show_the_books_numbers(drive):
    shown = drive("nnd17lls", preset="Figure 17.7").texts("equations")
    assert all(number in shown for number in ("2.07", "3.09", "−1.03", "4.41"))


def test_candidates_are_previewed_and_added_until_the_tolerance_is_met(drive):
    d = drive("nnd17ols", preset="Problem P17.1", steps=0)
    d.hover("candidate", 4)
    assert "hill 5" in d.texts("response") and "8.04%" in d.texts("candidates")
    d.button("Add neuron")
    assert d.results["selected"] == [0]
    d.show_all()
    d.drag("tolerance", (1, 0.1))
    d.seek(21)
    assert (d.results["selected"], d.results["status"]) == ([0, 1, 4], "converged")


def test_typed_regressors_and_zero_targets():
    got = nndgui.run("nnd17ols", regressors=[[1, 0], [0, 2], [0, 0]], targets=[1, 4, 1])
    assert (got["selected"], got["x"], got["sse"]) == ([1, 0], pytest.approx([2, 1]), pytest.approx(1))
    assert nndgui.run("nnd17ols", points=[[0], [1]], targets=[0, 0])["selected"] == []
    with pytest.raises(ValueError, match="for each row of regressors"):
        nndgui.run("nnd17ols", regressors=[[1, 0], [0, 2]], targets=[1])


def test_clustering_never_looks_at_the_targets():
    assert nndgui.run("rbf-clustering", steps=3, noise=0.5)["w1"] == nndgui.run("rbf-clustering", steps=3)["w1"]


def test_starts_are_dragged_centers_selected_and_points_painted(drive):
    d = drive("rbf-clustering", w1=[[-1.5], [1], [1.5]], method="kmeans")
    d.click("center", 2)
    assert any("Center 3" in line for line in d.page.side.working.lines)
    d.set(w1=[[-1.5], [0.6], [1.5], [0.2]])
    d.drag("start", (-0.3, 0), index=3)
    assert d.parameters["w1"][3] == near(-0.3) and 3 not in d.results["clusters"] and tone(d) == "warn"
    d.drag(("response", (-0.6, 2.3)), (0.2, 2.3))
    assert len(d.parameters["targets"]) > 65 and d.parameters["targets"][-1] == pytest.approx(2.3, abs=0.05)
    assert 3 in d.results["clusters"]
    d.set(dataset="square", max_steps=2)
    d.click(("plane", (d.panel("plane").left + 0.01, 2.5)))
    (p1, p2), t = d.parameters["points"][60], d.parameters["targets"][60]
    assert t == pytest.approx(np.sin(2 * np.pi * p1) * np.cos(2 * np.pi * p2))


def test_dragging_a_starting_hill_copies_the_start(drive):
    d = drive("nnd17no", max_steps=3, steps=0)
    before = d.results
    d.set(**{FIGURES: ["start"]})
    d.drag("peak", (0.6, 1.8), index=3)
    assert d.parameters["init"] == "manual" and d.parameters["b1"] == before["b1"]
    assert [*d.results["w1"][3], d.results["w2"][3]] == near([0.6, 1.8])
    d.button("New random start")
    assert d.parameters["init"] == "random" and np.abs(d.results["w1"]).max() <= 1


def test_the_opening_shows_a_good_start_beside_a_stuck_one(drive):
    d = drive("nnd17no")
    at = d.page.session.moment()
    poor = nndgui.run("nnd17no", init="crowded")
    assert at.demo.rival_course(at).errors[-1] == poor["sse"] > 1000 * d.results["sse"]
    assert np.abs(poor["gradient"]).max() < 0.001 and np.max(poor["w1"]) < 0
    d.drag("starting center", (0, 0), index=1)
    assert d.parameters["init"] == "manual" and d.parameters["w1"][1] == near(0)
    at = d.page.session.moment()
    assert at.demo.rival_course(at).errors[-1] == poor["sse"]


def test_the_other_start_keeps_step_and_ask_hides_its_future(drive):
    d = drive("nnd17no", preset="Stuck", init="lls", max_steps=50)
    assert "16.2" in d.texts("errors") and "outside" in d.texts("response")
    d.click(("errors", (3, 1)))
    d.set(**{ASK: True})
    d.seek(3)
    at = d.page.session.moment()
    assert at.demo.rival_course(at).errors[-1] == nndgui.run("nnd17no", preset="Better", steps=3)["sse"]


def test_the_cluster_with_the_error_is_selected_by_its_bar(drive):
    d = drive("rbf-clustering", w1=[[1.5], [-1.5], [0.8]], method="kmeans")
    d.show_all()
    d.click("cluster", 0)
    assert "neighbors of center 2" in d.texts("hills")
    d.click(("trails", (0, 0)))
    assert d.results["w1"] == [[1.5], [-1.5], [0.8]]


@pytest.mark.parametrize(("preset", "said"), [("Figure 17.8", "overlap"), ("Fitting noise", "noise")])
def test_a_fit_that_is_not_unique_still_gets_its_lesson(drive, preset, said):
    verdict = drive("nnd17lls", preset=preset).texts("")
    assert said in verdict and "Many solutions" in verdict


def test_a_better_start_escapes_the_local_minimum():
    assert nndgui.run("nnd17no", preset="Stuck")["sse"] > 10 > 0.1 > nndgui.run("nnd17no", preset="Better")["sse"]


def test_a_hill_taller_than_the_plot_is_dragged_from_its_edge(drive):
    d = drive("nnd17no", init="manual", w2=[30], max_steps=1)
    d.show_all()
    d.drag("peak", by=(40, 0))
    assert d.parameters["w1"][0][0] > 0.1 and d.parameters["w2"] == pytest.approx([30], abs=0.1)


def test_a_center_far_away_is_not_divergence():
    got = nndgui.run("nnd17no", init="manual", w1=[[1e6], [0]], b1=[1, 1], w2=[1, 1], max_steps=3)
    assert got["status"] == "max_steps"


def test_the_boundary_is_offered_to_pin(drive):
    ((points, _),) = drive("nnd17pc").panel("plane").curves
    on_it = points[~np.isnan(points[:, 0])]
    outputs = nndgui.run("nnd17pc", points=on_it[:50], targets=[1] * 50)["outputs"]
    assert outputs == pytest.approx([0] * 50, abs=0.02)


@pytest.mark.parametrize("demo", ["nnd17nf", "nnd17lls", "nnd17ols", "nnd17no"])
def test_points_are_added_dragged_and_removed(drive, demo):
    d = drive(demo, size=(1024, 768), points=[[-1.5], [0.2], [1.7]], targets=[1, 3, 1.5])
    d.click(("response", (-0.6, 2.7)))
    assert [*d.parameters["points"][3], d.parameters["targets"][3]] == near([-0.6, 2.7])
    d.drag("point", (-0.3, 2.4), index=3)
    assert [*d.parameters["points"][3], d.parameters["targets"][3]] == near([-0.3, 2.4])
    d.click("point", 3, RIGHT)
    assert d.parameters["targets"] == [1, 3, 1.5]


def test_the_classifier_is_edited_on_its_diagram_and_its_surface_turns(drive):
    d = drive("nnd17pc", size=(1024, 768))
    d.set(**{FIGURES: ["network"]})
    d.type_in_place("w¹₁,₂", "0.5")
    d.drag("b²", by=(30, 0))
    assert d.parameters["w1"][0] == [-1, 0.5] and d.parameters["b2"] > -1
    d.set(**{FIGURES: None})
    d.click("pattern", 0, RIGHT)
    assert d.parameters["targets"] == [1, 1, -1]
    d.button("Add neuron")
    assert len(d.results["a1"]) == 3
    d.button("Remove neuron")
    d.button("Random")
    assert len(d.results["a1"]) == 2 and d.parameters["w1"][0] != [-1, 0.5]
    camera = d.panel("surface").camera
    d.drag(("surface", (0, 0, 0)), by=(40, 10))
    assert d.panel("surface").camera != camera


def test_each_sweep_says_what_its_parameter_does(drive):
    d = drive("nnd17nf")
    for button, said in (("b¹₂", "narrower"), ("w¹₂", "sideways"), ("w²₁", "valley"), ("b²", "whole curve")):
        d.button(f"Vary {button}")
        assert said in d.texts("")
    d.drag("w²₁,₁", by=(-30, 0))
    assert d.parameters["w2"][0] < 1


def test_a_starts_shoulder_and_baseline_are_dragged_and_so_is_the_goal(drive):
    d = drive("nnd17no", init="manual", max_steps=1)
    d.set(**{FIGURES: ["errors", "start"]})
    d.drag("shoulder", (HALF / 2, -1))
    d.drag("baseline", (0, 0.5))
    d.drag("goal", (0, 0.1))
    assert [*d.parameters["b1"], d.parameters["b2"], d.parameters["goal"]] == pytest.approx([2, 0.5, 0.1], rel=0.1)


def test_centers_far_outside_share_a_label_on_each_side(drive):
    assert drive("nnd17no", algorithm="sdbp", learning_rate=10, steps=3).texts("response").count("outside, ") == 2


def test_starts_are_dragged_in_the_plane_and_too_few_fit_poorly(drive):
    d = drive("rbf-clustering", preset="Exercise E17.15, 4")
    assert tone(d) == "warn"
    d.drag("start", (0.1, 2.1), index=1)
    assert d.parameters["w1"][1] == near([0.1, 2.1])


@pytest.mark.parametrize("demo", ["nnd17lls", "rbf-clustering"])
def test_the_number_of_hills_follows_own_centers(drive, demo):
    d = drive(demo)
    d.set(w1=[[-1], [0], [1]])
    assert d.parameters["hidden"] == 3 == len(d.parameters["w1"])
    d.set(hidden=4)
    assert d.parameters["w1"] == []


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"preset": "Stop before the noise"}, "δ"),
        ({"preset": "P17.1's printed order"}, "independent"),
        ({"max_steps": 2}, "maximum"),
        ({"points": [[0], [1]], "targets": [0, 0]}, "target is 0"),
    ],
)
def test_add_neuron_says_why_it_adds_nothing_at_the_end(drive, values, said):
    d = drive("nnd17ols", **values)
    before = d.results["selected"]
    d.button("Add neuron")
    assert said in d.page.refusal.text() and d.results["selected"] == before


def test_the_response_is_zoomed_out_and_its_strip_follows(drive):
    d = drive("nnd17lls")
    for _ in range(10):
        d.wheel(("response", (0, 2)), -1)
    response, strip = d.panel("response"), d.panel("hills")
    assert response.left <= -5 and response.right >= 5 and (strip.left, strip.right) == (response.left, response.right)


def test_the_next_hill_of_the_opening_removes_most_of_the_error():
    at = Session.open("nnd17ols").moment(whole=True)
    now, then = (nndgui.run("nnd17ols", steps=k)["sse"] for k in (at.k, at.k + 1))
    assert then < now / 5


def test_no_neuron_of_the_classifier_has_the_color_of_a_class(drive):
    d = drive("nnd17pc", w1=[[0, 0]] * 6, b1=[1] * 6, w2=[1] * 6)
    classes = {rgb(color, False) for color in ("positive", "negative")}
    assert not classes & {rgb(color, False) for color in d.page.session.demo.colors}


def test_the_evenly_spaced_start_has_the_books_bias():
    assert nndgui.run("nnd17no", steps=0)["b1"] == pytest.approx([6**0.5 / 0.8] * 6)


def test_orthogonal_least_squares_may_take_the_books_bias():
    got = nndgui.run("nnd17ols", points=[[0], [1], [3], [4]], targets=[1, 0, 0, 0], bias_rule="lowe", steps=1)
    assert got["b1"] == pytest.approx([4**0.5 / 2])


def test_a_feature_map_moves_the_winners_neighbors_in_its_first_pass():
    square = {"w1": [[0, 0], [0, 4], [4, 0], [4, 4]], "points": [[1, 1]], "targets": [1], "learning_rate": 0.5}
    first, second = (nndgui.run("rbf-clustering", method="map", steps=k, **square)["w1"] for k in (1, 2))
    assert first == [[0.5, 0.5], [0.5, 2.5], [2.5, 0.5], [4, 4]]
    assert second == [[0.75, 0.75], *first[1:]]


def test_uniform_noise_stays_within_its_size():
    exact = {"samples": 30, "hidden": 30, "frequency": 0, "phase": 0, "noise": 0.1}
    noise = np.array(nndgui.run("nnd17lls", noise_shape="uniform", **exact)["outputs"]) - 1
    assert 0.08 < np.abs(noise).max() <= 0.1
