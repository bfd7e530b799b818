"""A format 1 slide gives the numbers that version 0.1.0 gave, where a default has changed since."""

import json

import pytest

from nndgui.model.lesson import Lesson
from nndgui.model.migration import from_format_1

QUADRATIC = {"surface": "quadratic", "hessian": [[2, 1], [1, 2]], "x0": [0.8, -0.25]}
OWN_DATA = {"algorithm": "incremental", "points": [[1], [-2], [0.5], [0], [2]], "targets": [1.7, 0, 1.4, 1, 2]}


@pytest.mark.parametrize(
    ("demo", "parameters", "step", "name", "released"),
    [
        ("nnd4pr", {"b": 0.5}, 3, "b", 0.0),
        (
            "nnd10lc",
            {"points": [[1, 1], [-1, 2], [0, -1], [-4, 1]], "targets": [1, 1, -1, -1]},
            4,
            "w",
            [0.248256, 0.06393599999999999],
        ),
        ("nnd11fa", OWN_DATA, 2, "b2", 0.022642480155761754),
        ("nnd11gn", OWN_DATA, 2, "b2", -1.1349269805474056),
        ("nnd8ts2", {}, 0, "approximation", 9.2208),
        ("nnd12cg", {}, 14, "iterations", 14),
        ("nnd12sd2", {}, "end", "iterations", 300),
        ("nnd12ls", QUADRATIC, 2, "f_probes", [0.1840465719322944, 0.11376255562929458]),
        ("nnd12cg", QUADRATIC, 1, "distance", 0.5704947640794213),
        ("nnd12mo", {"d": [1, 1]}, 3, "x", [-2.4310137869049226, -3.2860706015070367]),
        ("fit", {"table": "sine"}, 4, "gamma", 12.17333113383205),
    ],
)
def test_a_slide_keeps_its_numbers(tmp_path, demo, parameters, step, name, released):
    file = tmp_path / "old.nnd"
    file.write_text(json.dumps({"format": 1, "slides": [{"demo": demo, "parameters": parameters, "step": step}]}))
    assert Lesson.read(file).slides[0].live().results()[name] == pytest.approx(released)


@pytest.mark.parametrize(("demo", "plot"), [("nnd17no", "centers"), ("rbf-clustering", "trails")])
def test_an_old_zoom_is_dropped_only_where_the_axes_have_changed(demo, plot):
    views = {plot: [-2, 2, 0, 1], "response": [-1, 1, 0, 2]}
    slide = from_format_1({"demo": demo, "display": {"view": views}})
    assert slide["display"]["view"] == {"response": [-1, 1, 0, 2]}
