"""Convolution.

A kernel slides over the image and finds its pattern anywhere. Poslin keeps good matches, and pooling shrinks the map.

Do: Paint the image, or click the cells of the kernel. Point at an output cell to see how it is calculated.
Book: sequel, p. 8-10
Topics: CNN, kernel, filter, feature map, stride, padding, pooling, receptive field, ReLU
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    mat,
    num,
    par,
    pgettext,
    sentences,
    signed,
    stream,
    sub,
)
from nndgui.engine.deep.convolution import correlate, margins, pool
from nndgui.engine.transfer import TRANSFERS

from ._feature_maps import FeatureMaps, Focus
from ._kernel_view import draw_arithmetic, draw_kernels
from ._maps_view import draw_maps, maps_of, numbers_fit
from ._patterns import LINES, OTHERS, outline

FRAME = np.pad(1 - np.pad(np.ones((4, 4)), 1), 1)
MAPS_SHARE = 0.7
"""Of the stage's height."""
MOST_PRODUCTS = 9
SMALL = {"b": 0, "pool": "none", "show_values": True}


class Convolution(Demo[int]):
    """A step is the number of cells done: first those of z and a, then the pooled ones."""

    b = Number(-1, _("bias $b$"), -5, 5)
    stride = Integer(1, _("stride"), 1, 4, limits=(1, 28))
    padding = Choice(
        1,
        _("padding"),
        {0: "0", 1: "1", 2: "2", 3: "3", "same": _("same")},
        help=_("The zeros on each side. At stride 1, “same” keeps the size."),
    )
    transfer = Choice("poslin", _("transfer function $f$"), ["poslin", "purelin"])
    pool = Choice(
        "max", _("pooling"), {"none": _("none"), "max": pgettext("pooling", "maximum"), "average": _("average")}
    )
    pool_size = Integer(3, _("pooling window"), 2, 5, limits=(1, 28))
    pool_stride = Integer(
        0, _("pooling stride"), 0, 5, limits=(0, 28), group="More", help=_("0 means the size of the window.")
    )
    operation = Choice(
        "correlation", _("operation"), {"correlation": _("correlation"), "convolution": _("convolution")}, group="More"
    )
    kernel = Numbers(LINES["slash"], _("kernel $𝐖$"), -9, 9, shape=[(1, 7), (1, 7)], symbol="w", group="More")
    image = Numbers(
        outline("diamond", 15), _("image $𝐏$"), 0, 1, shape=[(2, 28), (2, 28)], limits=(-1e6, 1e6), group="More"
    )
    image_size = Integer(15, _("size of built-in images"), 6, 20, group="More")
    seed = Seed(group="More")
    show_values = Switch(
        False, _("Numbers"), place="stage", help=_("Show the sums, and write the value of each cell in it.")
    )

    first = ("b", "stride", "padding")
    opens_at = 159
    pace = 8.0
    needs = (Needs("pool_size pool_stride", "pool", "max", "average"),)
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
            _("Choose a bias at which only complete matches give an output above zero."),
            lambda d, r: (
                (r["a"] > 1e-9).any() and d.transfer == "poslin" and np.allclose(r["z"][r["a"] > 1e-9], d.kernel.sum())
            ),
            {"b": -2},
        ),
        Challenge(
            _("Make the 15×15 image give a map Z of size 7×7."),
            lambda d, r: d.image.shape == (15, 15) and list(r["size"]) == [7, 7],
            {"stride": 2, "padding": 0},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A built-in outline is drawn again at a new size. A drawing of the user's stays."""
        for shape in ("diamond", "square") if "image_size" in changes else ():
            if np.array_equal(self.image, outline(shape, self.image_size)):
                return {"image": outline(shape, changes["image_size"])} | changes
        return changes

    @action(_("Diamond"))
    def diamond(self, at: Moment[int]) -> Changes:
        """Use the diamond of Figure 8.4."""
        return {"image": outline("diamond", self.image_size)}

    @action(_("Square"))
    def square(self, at: Moment[int]) -> Changes:
        """Use the square of Figure 8.4."""
        return {"image": outline("square", self.image_size)}

    @action(_("Random"))
    def random(self, at: Moment[int]) -> Changes:
        """Use random pixels, in which the kernel finds its pattern by chance."""
        image = stream(self.seed, "image").random((self.image_size, self.image_size)) < 0.3
        return {"image": image, "seed": Seed.after(self.seed)}

    @action(_("Blank"))
    def blank(self, at: Moment[int]) -> Changes:
        """Use an empty image to paint on."""
        return {"image": np.zeros((self.image_size, self.image_size))}

    def through(self, kernel: Array) -> FeatureMaps:
        edges = margins(self.padding, kernel.shape)
        turned = self.operation == "convolution"
        p = np.pad(self.image, edges)
        w = np.flip(kernel) if turned else kernel
        z = correlate(p, w, self.stride)
        a = TRANSFERS[self.transfer].f(z + self.b)
        pool_stride = self.pool_stride or self.pool_size
        return FeatureMaps(
            image=self.image,
            p=p,
            corner=(edges[0][0], edges[1][0]),
            w=w,
            turned=turned,
            stride=self.stride,
            z=z,
            b=self.b,
            transfer=self.transfer,
            a=a,
            pool=self.pool,
            pool_size=self.pool_size,
            pool_stride=pool_stride,
            pooled=a if self.pool == "none" else pool(a, self.pool, self.pool_size, pool_stride),
        )

    @derived
    def layer(self) -> FeatureMaps:
        return self.through(self.kernel)

    @derived
    def line_maps(self) -> dict[str, Array]:
        return {name: self.through(np.array(kernel)).pooled for name, kernel in LINES.items()}

    def steps(self) -> Steps[int]:
        yield from range(self.layer.steps + 1)
        return Status.FINISHED

    def results(self, at: Moment[int]) -> dict[str, Any]:
        layer = self.layer
        maps = {"z": layer.z, "a": layer.a, "pooled": layer.pooled}
        return maps | {"size": layer.z.shape, "pooled_size": layer.pooled.shape, "parameters": self.kernel.size + 1}

    def verdict(self, at: Moment[int]) -> Verdict:
        layer, focus = self.layer, self.layer.focus(at.k)
        if not layer.z.size:
            return Verdict(_("The kernel is larger than the padded image, so it fits nowhere. Add padding."), "bad")
        if not layer.pooled.size:
            return Verdict(_("The pooling window is larger than the map $𝐀$, so nothing is pooled."), "warn")
        if not focus or at.status != Status.RUNNING:
            said = _("Only {few} parameters make all of $𝐀$. A fully connected layer would need {many}.")
            return Verdict(said.format(few=self.kernel.size + 1, many=(self.image.size + 1) * layer.z.size))
        place = {"row": focus.row + 1, "column": focus.column + 1}
        if focus.pooling:
            if self.pool == "max":
                said = _(
                    "Pooling keeps the largest value of each window. At row {row}, column {column} that is {value}."
                )
            else:
                said = _("Pooling keeps the average of each window. At row {row}, column {column} that is {value}.")
            return Verdict(said.format(value=num(layer.pooled[focus.cell], 3), **place))
        z = layer.z[focus.cell]
        said = _("At row {row}, column {column} the products add up to {z}.").format(z=num(z, 3), **place)
        if not at.asking and z > 0 and np.isclose(z, layer.z.max(), rtol=1e-12, atol=0):
            return Verdict(sentences(_("\\bold{No window matches the kernel better than this one.}"), said))
        return Verdict(said)

    def focus(self, stage: Stage, at: Moment[int]) -> Focus | None:
        """The cell under the pointer, or else that of this step. While Ask is on it is the next one."""
        if at.asking:
            return self.layer.focus(min(at.k + 1, self.layer.steps))
        for name, values in maps_of(self.layer, with_sums=self.show_values).items():
            if (cell := stage.hovered(f"cell of {name}")) is not None and cell < values.size:
                return Focus(name == "pooled", *divmod(cell, values.shape[1]))
        return self.layer.focus(at.k)

    def draw(self, stage: Stage, at: Moment[int]) -> None:
        maps = Figure("maps", _("Image and feature maps"), self.draw_maps)
        arithmetic = Figure("arithmetic", _("Calculation of one cell"), self.draw_arithmetic)
        kernels = Figure("kernels", _("Other kernels"), self.draw_kernels)
        width, height = stage.room("maps")
        if self.show_values and numbers_fit(self.layer, width, MAPS_SHARE * height):
            stage.show(maps, arithmetic, more=[kernels], share=MAPS_SHARE, below=True)
        else:
            stage.show(maps, more=[arithmetic, kernels])

    def draw_maps(self, stage: Stage, at: Moment[int]) -> None:
        draw_maps(stage, self.layer, self.focus(stage, at), at.k, numbers=self.show_values, asking=at.asking)

    def draw_arithmetic(self, stage: Stage, at: Moment[int]) -> None:
        draw_arithmetic(stage, self.layer, self.focus(stage, at), asking=at.asking and at.k < self.layer.steps)

    def draw_kernels(self, stage: Stage, at: Moment[int]) -> None:
        draw_kernels(stage, {} if at.asking else self.line_maps, self.kernel)

    def working(self, at: Moment[int]) -> list[str]:
        layer, focus = self.layer, self.layer.focus(at.k)
        rule = "$z = \\sum_{k,l} w_{k,l}p_{k,l}$"
        lines: list[str] = ["# " + _("Multiply the kernel and the window")]
        if focus is None:
            lines.append(Featured(rule))
        elif focus.pooling:
            window = mat(layer.under(focus), 3, 4)
            function = "max" if self.pool == "max" else "mean"
            lines = ["# " + _("Pool one window of $𝐀$")]
            lines.append(Featured(f"${function}{window} = {answer(num(layer.pooled[focus.cell]))}$"))
        else:
            index = sub(focus.row + 1, focus.column + 1)
            factors = zip(layer.w.flat, layer.under(focus).flat, strict=True)
            products = [f"{par(w, 3)}·{par(p, 3)}" for w, p in factors if w] or ["0"]
            if len(products) > MOST_PRODUCTS:
                products = [*products[:MOST_PRODUCTS], "…"]
            z, a = num(layer.z[focus.cell]), num(layer.a[focus.cell])
            lines += [
                rule,
                Featured(f"$z{index} = {' + '.join(products)} = {answer(z)}$"),
                Featured(f"$a{index} = {self.transfer}(z{index} {signed(self.b)}) = {answer(a)}$"),
            ]
        if layer.z.size:
            sizes = [
                f"$⌊({length} − {r})/{self.stride}⌋ + 1 = {size}$"
                for length, r, size in zip(layer.p.shape, layer.w.shape, layer.z.shape, strict=True)
            ]
            lines += [
                "# " + _("The rows and columns of $𝐙$"),
                _("rows: {formula}").format(formula=sizes[0]),
                _("columns: {formula}").format(formula=sizes[1]),
            ]
        return lines
