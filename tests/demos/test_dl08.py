import numpy as np

import nndgui
from nndgui.model.changes import ASK, FIGURES
from nndgui.model.registry import find


def test_the_image_is_painted_erased_and_shifted(drive):
    d = drive("dl8cv")
    d.button("Blank")
    d.drag("pixel", index=31, by=d.where("pixel", 34) - d.where("pixel", 31))
    d.click("pixel", 32)
    d.click("shift the image down")
    assert np.argwhere(d.parameters["image"]).tolist() == [[3, 1], [3, 3], [3, 4]]


def test_the_kernel_is_toggled_typed_and_taken_from_the_shelf(drive):
    d = drive("dl8cv")
    d.set(**{FIGURES: ["maps", "arithmetic"]})
    d.click("cell of the kernel", 0)
    d.type_in_place("weight", "-2.5", index=1)
    assert d.parameters["kernel"][0] == [1, -2.5, 1]
    d.set(**{FIGURES: ["maps", "kernels"]})
    d.click("vertical kernel")
    assert d.parameters["kernel"] == [[0, 1, 0]] * 3
    d.set(operation="convolution")
    d.click("cell of the kernel", 0)  # it is shown as it lies on the image
    assert d.parameters["kernel"][2] == [0, 1, 1]


def test_pointing_shows_a_cells_arithmetic_and_clicking_goes_to_its_step(drive):
    d = drive("dl8cv", steps=0)
    d.hover("cell of a", 5 * 15 + 5)
    assert "sum $z = 3$" in d.texts("maps")
    d.set(**{FIGURES: ["maps", "arithmetic"]})
    d.hover("cell of a", 5 * 15 + 5)
    assert "sum $z = 3$" in d.texts("arithmetic")
    d.click("cell of pooled", 6)
    assert d.page.session.moment().k == 225 + 7 and "$max = 2$" in d.texts("arithmetic")


def test_a_pooled_cell_depends_on_its_receptive_field_alone():
    kind = find("dl8cv").load()
    values = {"kernel": np.ones((2, 3)), "stride": 2, "padding": 0, "pool": "average", "pool_size": 2, "b": 0}
    layer = kind(values).layer
    field = layer.fields(layer.focus(layer.z.size + 5))["image"]
    inside = np.zeros((15, 15))
    inside[field] = 1
    assert nndgui.run("dl8cv", image=inside, **values)["pooled"][1][1] == 6
    assert nndgui.run("dl8cv", image=1 - inside, **values)["pooled"][1][1] == 0


def test_padding_and_size_leave_a_drawing_alone_but_redraw_a_built_in_image(drive):
    d = drive("dl8cv")
    d.type("image_size", "8")
    assert np.shape(d.parameters["image"]) == (8, 8)
    d.click("pixel", 0)
    drawing = d.parameters["image"]
    d.set(padding=3, image_size=20)
    assert d.parameters["image"] == drawing


def test_pooling_is_switched_off_while_the_pointer_rests_on_a_pooled_cell(drive):
    d = drive("dl8cv")
    d.set(**{FIGURES: ["maps", "arithmetic"]})
    d.hover("cell of pooled", 6)
    d.set(pool="none")
    assert "sum $z" in d.texts("arithmetic")


def test_with_ask_on_the_next_window_is_shown_without_its_sum(drive):
    d = drive("dl8cv", steps=80)
    d.set(**{ASK: True, FIGURES: ["maps", "arithmetic"]})
    d.hover("cell of a", 5 * 15 + 5)
    assert "$z = ?$" in d.texts("arithmetic") and "3" not in d.texts("arithmetic")
