"""The shared network diagram, in a demo of its own and in those of the book."""

import itertools

import numpy as np
import pytest

from nndgui.kit.typeset import measure
from nndgui.picture import Stage
from nndgui.picture.diagrams.network import Stack, Tag, network_diagram, places, symbol_of
from nndgui.picture.marks import Rect, Stroke, Text


def drawn(sizes, room, radial=False, **options):
    rng = np.random.default_rng(0)
    layers = [
        Stack(rng.normal(size=(s, r)), rng.normal(size=s), "logsig", *rng.normal(size=(2, s)), radial=radial and not m)
        for m, (r, s) in enumerate(itertools.pairwise(sizes))
    ]
    stage = Stage(measure)
    stage._room = Rect(0, 0, *room)
    return network_diagram(stage, "network", "", layers, p=np.ones(sizes[0]), **options)


def chips(canvas):
    return {
        grip.name: Rect(*grip.px[0, :2], *(grip.px[0, 2:] - grip.px[0, :2]))
        for grip in canvas.grips
        if " " not in grip.name
    }


def passes_through(stroke, rect):
    corners = np.frombuffer(stroke.xy).reshape(-1, 2)
    points = np.concatenate([np.linspace(a, b, 200) for a, b in itertools.pairwise(corners)])
    return (np.hypot(*(points - (rect.x + rect.w / 2, rect.y + rect.h / 2)).T) < 2).any()


def assert_one_weight_a_wire(canvas, weights):
    wires = [mark for mark in canvas.marks if isinstance(mark, Stroke)]
    carried = [[name for name, rect in weights.items() if passes_through(wire, rect)] for wire in wires]
    assert sorted(names for names in carried if names) == [[name] for name in sorted(weights)]


@pytest.mark.parametrize("radial", [False, True])
@pytest.mark.parametrize("sizes", [(1, 1), (3, 1), (1, 2, 1), (2, 2, 1), (3, 3, 2), (1, 6, 1), (2, 8, 1)])
def test_each_weight_has_its_own_wire_and_no_numbers_overlap(qapp, sizes, radial):
    canvas = drawn(sizes, (900, 560), radial, change=lambda place, value: {})
    found = chips(canvas)
    assert {symbol_of(place, sizes) for place in places(sizes)} <= set(found)
    assert_one_weight_a_wire(canvas, {name: rect for name, rect in found.items() if name[0] == "w"})
    rects = list(found.values())
    assert not any(a.overlap(b) for k, a in enumerate(rects) for b in rects[:k])


def test_the_radial_classifier_has_no_weights_in_series(drive):
    d = drive("nnd17pc")
    d.show_all()
    canvas = d.panel("network")
    weights = {name: rect for name, rect in chips(canvas).items() if name[0] == "w"}
    assert len(weights) == 6
    assert_one_weight_a_wire(canvas, weights)


@pytest.mark.parametrize("room", [(220, 170), (420, 300), (1200, 700)])
@pytest.mark.parametrize("sizes", [(1, 2, 1), (1, 40, 1), (30, 10, 3), (1, *[2] * 8, 1)])
def test_any_network_stays_readable_within_any_panel(qapp, sizes, room):
    canvas = drawn(sizes, room)
    texts = [mark for mark in canvas.marks if isinstance(mark, Text)]
    assert len(texts) >= len(sizes)
    for mark in texts:
        width, height = measure(mark.text, mark.size, mark.bold, mark.wrap)
        assert canvas.cell.holds(mark.x, mark.y) and canvas.cell.holds(mark.x + width, mark.y + height)
        assert mark.size >= 7


def test_the_equations_are_the_books(qapp):
    texts = {mark.text for mark in drawn((1, 2, 1), (900, 300)).marks if isinstance(mark, Text)}
    assert {"$𝐚¹ = logsig(𝐖¹p + 𝐛¹)$", "$a² = logsig(𝐖²𝐚¹ + b²)$"} <= texts


def test_tags_make_buttons_and_notes(qapp):
    tags = {("w", 0, 1, 0): Tag("$?$", click={"a": 1}), ("s", 1, 0, 0): Tag("$s² = ?$", click={"a": 2})}
    canvas = drawn((1, 2, 1), (700, 300), tags=tags | {("e", 1, 0, 0): Tag("$e = 3$")})
    assert set(chips(canvas)) == {"w¹₂,₁", "s²"}
    assert any(isinstance(mark, Text) and mark.text == "$e = 3$" for mark in canvas.marks)
