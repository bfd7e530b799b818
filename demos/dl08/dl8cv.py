"""Convolution.

A sliding kernel finds its pattern anywhere in an image. ReLU keeps good matches; pooling coarsens them.

Do: Paint the image, toggle the small kernel's cells, or type in the large one. Point at any output cell to see what it
depends on; click to go there.
Book: sequel, p. 8-10
Topics: CNN, kernel, filter, feature map, stride, padding, pooling, receptive field, ReLU
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.convolution import correlate, margins, pool
from nndgui.engine.transfer import TRANSFERS
from nndgui.model.demo import STEP, Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, par, signed, sub
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._layer import Focus, Layer
from ._layer_view import draw_arithmetic, draw_kernels, draw_maps, maps_of, numbers_fit
from ._patterns import LINES, OTHERS, outline

FRAME = np.pad(1 - np.pad(np.ones((4, 4)), 1), 1)
SMALL = {"b": 0, "pool": "none", "show_values": True}


class Convolution(Demo[int]):
    """A step is the number of cells done: first those of z and a, then the pooled ones."""

    b = Number(-1, "bias b", -5, 5)
    stride = Integer(1, "stride", 1, 4, limits=(1, 28))
    padding = Choice(1, "padding", [0, 1, 2, 3, "same"], help="Zeros on each side. “same” keeps the size at stride 1.")
    transfer = Choice("poslin", "transfer function f", ["poslin", "purelin"])
    pool = Choice("max", "pooling", ["none", "max", "average"])
    pool_size = Integer(3, "pooling window", 2, 5, limits=(1, 28))
    pool_stride = Integer(0, "pooling stride", 0, 5, limits=(0, 28), group="More", help="0 means the window's size.")
    operation = Choice("correlation", "operation", ["correlation", "convolution"], group="More")
    kernel = Numbers(LINES["slash"], "kernel W", -9, 9, shape=[(1, 7), (1, 7)], symbol="w", group="More")
    image = Numbers(outline("diamond", 15), "image P", 0, 1, shape=[(2, 28), (2, 28)], limits=(-1e6, 1e6), group="More")
    image_size = Integer(15, "size of built-in images", 6, 20, group="More")
    seed = Seed(group="More")
    show_values = Switch(False, "Numbers", place="stage", help="Write each cell's value in it.")

    opens_at, pace = 81, 8.0
    presets = {
        "Diamond and slash": {},
        "Square and horizontal kernel (Figure 8.8)": {
            "image": outline("square", 15),
            "kernel": LINES["horizontal"],
            STEP: 245,
            "b": 0,
        },
        "Stride 2 (Figure 8.3)": SMALL
        | {"image": [[1, 0, 0, 1], [0, 1, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1]], "kernel": [[1, 2], [3, 4]]}
        | {"stride": 2, "padding": 0, STEP: 2},
        "Shift (P8.2)": {
            "kernel": [[0, 0, 1], [0, 0, 0], [0, 0, 0]],
            "operation": "convolution",
            STEP: 159,
            "b": 0,
            "pool": "none",
        },
        "Exercises E8.1 and E8.2": {
            "image": FRAME,
            "kernel": OTHERS["plus"],
            "b": 0,
            "pool_size": 2,
            "show_values": True,
            STEP: 19,
        },
    }
    challenges = (
        Challenge(
            "Choose a bias that lets only complete matches through.",
            lambda d, r: r["a"].any() and d.transfer == "poslin" and r["z"][r["a"] > 0].min() == d.kernel.sum(),
            {"b": -2},
        ),
        Challenge(
            "Make the 15×15 image give a 7×7 map z.",
            lambda d, r: d.image.shape == (15, 15) and list(r["size"]) == [7, 7],
            {"stride": 2, "padding": 0},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(enabled=self.pool != "none") for name in ("pool_size", "pool_stride")}

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A built-in outline is drawn again at a new size. A drawing of the user's stays."""
        for shape in ("diamond", "square") if "image_size" in changes else ():
            if np.array_equal(self.image, outline(shape, self.image_size)):
                return {"image": outline(shape, changes["image_size"])} | changes
        return changes

    @action("Diamond")
    def diamond(self, at: Moment[int]) -> Changes:
        """The diamond of Figure 8.4."""
        return {"image": outline("diamond", self.image_size)}

    @action("Square")
    def square(self, at: Moment[int]) -> Changes:
        """The square of Figure 8.4."""
        return {"image": outline("square", self.image_size)}

    @action("Random")
    def random(self, at: Moment[int]) -> Changes:
        """Scattered pixels, in which the kernel finds its pattern by chance."""
        image = stream(self.seed, "image").random((self.image_size, self.image_size)) < 0.3
        return {"image": image, "seed": (self.seed + 1) % 2**31}

    @action("Blank")
    def blank(self, at: Moment[int]) -> Changes:
        """An empty image to paint on."""
        return {"image": np.zeros((self.image_size, self.image_size))}

    def through(self, kernel: Array) -> Layer:
        edges, turned = margins(self.padding, kernel.shape), self.operation == "convolution"
        p, w, stride = (
            np.pad(self.image, edges),
            kernel[::-1, ::-1] if turned else kernel,
            self.pool_stride or self.pool_size,
        )
        z = correlate(p, w, self.stride)
        a = TRANSFERS[self.transfer].f(z + self.b)
        pooled = a if self.pool == "none" else pool(a, self.pool, self.pool_size, stride)
        corner = (edges[0][0], edges[1][0])
        return Layer(
            self.image,
            p,
            corner,
            w,
            turned,
            self.stride,
            z,
            self.b,
            self.transfer,
            a,
            self.pool,
            self.pool_size,
            stride,
            pooled,
        )

    @derived
    def layer(self) -> Layer:
        return self.through(self.kernel)

    @derived
    def line_maps(self) -> dict[str, Array]:
        return {name: self.through(np.array(kernel)).pooled for name, kernel in LINES.items()}

    def steps(self) -> Steps[int]:
        yield from range(self.layer.steps + 1)
        return "finished"

    def results(self, at: Moment[int]) -> dict[str, Any]:
        layer = self.layer
        maps = {"z": layer.z, "a": layer.a, "pooled": layer.pooled}
        return maps | {"size": layer.z.shape, "pooled_size": layer.pooled.shape, "parameters": self.kernel.size + 1}

    def verdict(self, at: Moment[int]) -> Verdict:
        layer, focus = self.layer, self.layer.focus(at.k)
        if not layer.z.size:
            return Verdict("The kernel is larger than the padded image, so it fits nowhere. Add padding.", "bad")
        if not layer.pooled.size:
            return Verdict("The pooling window is larger than the map $𝐀$, so nothing is pooled.", "warn")
        if focus and at.status == "running":
            place = f"row {focus.row + 1}, column {focus.column + 1}"
            if focus.pooling:
                return Verdict(
                    f"Pooling, {place}: the {self.pool} of its window is {num(layer.pooled[focus.cell], 3)}."
                )
            z = layer.z[focus.cell]
            said = f"At {place} the products sum to {num(z, 3)}, and $a$ = {num(layer.a[focus.cell], 3)}."
            return Verdict(f"{said} No window matches better.", "good") if z == layer.z.max() > 0 else Verdict(said)
        full = (self.image.size + 1) * layer.z.size
        weights = count(self.kernel.size + 1, "parameter")
        return Verdict(f"Just \\bold{{{weights}}} make all of $𝐀$. A fully connected layer would need {full:,}.")

    def draw(self, stage: Stage, at: Moment[int]) -> None:
        layer = self.layer
        focus = layer.focus(at.k)
        for name, values in maps_of(layer).items():
            if (cell := stage.hovered(f"cell of {name}")) is not None and cell < values.size:
                focus = Focus(name == "pooled", *divmod(cell, values.shape[1]))
        width, height = stage.room("maps")
        stage.layout("maps", "arithmetic", "kernels", heights=(3.1 if width > 1.7 * height else 2.25, 1.45, 1.15))
        if self.show_values and not numbers_fit(stage, layer):
            stage.layout("maps")
        else:
            draw_arithmetic(stage, layer, focus)
            draw_kernels(stage, self.line_maps, self.kernel)
        draw_maps(stage, layer, focus, at.k, self.show_values)

    def working(self, at: Moment[int]) -> list[str]:
        layer, focus = self.layer, self.layer.focus(at.k)
        lines = ["$z$ = Σ weight · pixel under it"]
        if focus and not focus.pooling:
            tag, z, under = sub(focus.row + 1, focus.column + 1), layer.z[focus.cell], layer.under(focus)
            products = [f"{par(w, 3)}·{par(p, 3)}" for w, p in zip(layer.w.flat, under.flat, strict=True) if w]
            lines += [f"$z{tag} = {' + '.join(products[:9]) or 0}{' + …' * (len(products) > 9)} = {num(z)}$"]
            lines += [f"$a{tag} = {self.transfer}({num(z)} {signed(self.b)}) = {num(layer.a[focus.cell])}$"]
        for name, length, r, size in zip(("Rows", "Columns"), layer.p.shape, layer.w.shape, layer.z.shape, strict=True):
            lines += [f"{name}: $⌊({length} − {r})/{self.stride}⌋ + 1 = {size}$"] if size else []
        inputs, outputs = self.image.size, layer.z.size
        return [
            *lines,
            "# Parameters",
            f"This layer: ${self.kernel.size} + 1 = {self.kernel.size + 1}$",
            f"Fully connected: $({inputs} + 1)·{outputs} = {(inputs + 1) * outputs}$",
        ]
