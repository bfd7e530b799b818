"""Bringing the slides of an older file to today's format, so that they keep their numbers.

A default may change and a parameter may be added, but a slide goes on meaning what it meant when it was saved.
"""

from __future__ import annotations

from typing import Any

from .changes import ASK, VIEW
from .data.format_1 import written_out
from .data.table import Table
from .registry import find

_FORMAT_1_TRAINING = {"damping_rule": "fourfold", "warm_up": 0, "bound_noise": False}

FORMAT_1_VALUES: dict[str, dict[str, Any]] = {
    "nnd3hamc": {"points": [[-1, -1, -1], [0.6, 0.8, -0.7], [0.8, -0.1, -0.4]]},
    "nnd3hopc": {"points": [[-1, -1, -1], [0.6, 0.8, -0.7], [0.8, -0.1, -0.4]]},
    "nnd16cl": {"shuffle": True},
    "nnd16fm1": {"shuffle": True, "neighbor_share": 0.5},
    "nnd16fm2": {"shuffle": True, "neighbor_share": 0.5},
    "nnd16lv1": {"shuffle": True},
    "nnd16lv2": {"shuffle": True},
    "nnd17lls": {"bias_rule": "overlap"},
    "nnd17no": {"rival": "none", "init": "lls"},
    "rbf-clustering": {"widen": True, "hidden": 8},
    "nnd13breg": {"show_plain": False},
    "nnd19a1": {"order": [0, 1, 2, 0, 3] * 2, "passes": 0},
    "ft-neuron": {"signal": [0] * 5 + [1] * 5 + [0] * 10 + [1] * 5 + [0] * 15, "detail": "plane"},
    "dl3gd": {"order": "random"},
    "dl7gdn": {"duration": 80},
    "fit": {**_FORMAT_1_TRAINING},
    "classify": {**_FORMAT_1_TRAINING, "split_mode": "random"},
    "predict": {**_FORMAT_1_TRAINING},
    "playground": {**_FORMAT_1_TRAINING},
    "nnd10nc": {"path_gain": 0.1, "w": [0, -2], "show_contaminated": False},
    "nnd10lc": {"order": "random"},
    "nnd11fa": {"shuffle": True},
    "nnd11gn": {"shuffle": True},
    "nnd12sd2": {"max_steps": 300},
    "nnd12ls": {"normalize": True},
    "nnd12cg": {"normalize": True, "goal": 0, "compare": []},
    "nnd12m": {"compare": []},
    "nnd12sd1": {"other_starts": []},
    "nnd8ts2": {"x": [0, 0]},
    "nnd9sd": {"other_start": []},
}
"""By demo, what a slide of format 1 means for each parameter that it leaves out, where today's default differs."""
FORMAT_1_STEPS = {
    "nnd4pr": 0,
    "nnd11bc": 0,
    "nnd11fa": 0,
    "nnd12ls": 7,
    "nnd13esr": 10,
    "nnd15gis": 0,
    "nnd17ols": 3,
    "nnd20ds": 0,
    "ft-neuron": 22,
    "dl8cv": 81,
    "dl11san": 5,
    "dl12gat": 6,
}
"""What a slide of format 1 without a step means. For any other demo it is the last step."""
FORMAT_1_OTHER_AXES = {
    "nnd12sd1": ["error"],
    "nnd12sd2": ["error"],
    "nnd12mo": ["error"],
    "nnd12vl": ["rate"],
    "nnd12m": ["mu"],
    "nnd13es": ["errors"],
    "nnd17ols": ["candidates"],
    "nnd17no": ["centers"],
    "rbf-clustering": ["trails"],
    "random-search": ["progress"],
    "dl3aa": ["progress"],
}
"""By demo, the plots whose axes have been swapped or rescaled, so that a zoom of format 1 would show the wrong part."""


def _without_zooms(slide: Any, plots: list[str]) -> Any:
    display = slide.get("display")
    if not (isinstance(display, dict) and isinstance(views := display.get(VIEW.name), dict)):
        return slide
    kept = {plot: view for plot, view in views.items() if plot not in plots}
    return slide | {"display": display | {VIEW.name: kept}}


def from_format_1(slide: Any, tables: dict[int, Table] | None = None) -> Any:
    """The slide as format 2 holds it. A damaged one comes back as it is, and is reported when it is opened.

    The slides of one file share `tables`, so that each of its tables is read once.
    """
    try:
        demo = find(slide["demo"]).id
        parameters = {**(slide.get("parameters") or {})}
    except (TypeError, KeyError, ValueError):
        return slide
    meant = FORMAT_1_VALUES.get(demo, {}) | written_out(demo, parameters, {} if tables is None else tables)
    slide = _without_zooms(slide, FORMAT_1_OTHER_AXES.get(demo, []))
    display = slide.get("display") or {}
    if demo == "nnd11bc" and meant.get("quiz") is True and isinstance(display, dict):  # Ask has replaced its Quiz
        meant = meant | {"quiz": False}
        slide = slide | {"display": display | {ASK.name: True}}
    if slide.get("step") is None:
        slide = slide | {"step": FORMAT_1_STEPS.get(demo, "end")}
    return slide if meant == parameters else slide | {"parameters": meant}
