"""The form of the network diagram for many neurons or a small panel: only the wires' widths show the weights."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.picture.canvas import Canvas
from nndgui.picture.colors import sign_color
from nndgui.picture.diagrams.neuron import sum_box, transfer_box, transfer_icon
from nndgui.picture.sketch import pairs

from .parts import BRACE_HEIGHT, LIT_COLOR, Drawn, draw_braces, text_width

WIDEST_PITCH, LEAST_PITCH = 52, 15
"""Neurons that would stand closer than the second share one tall block, as in the book's abbreviated notation."""
BLOCK, PICTURE = 26, 64
GRADES = 4
"""Wires come in so many widths, so that all of one width are a single mark."""
MANY_WIRES = 60
LEAST_NAMED_PITCH = 12
OUTPUT_ARROW = 18


class Outline:
    def __init__(self, canvas: Canvas, drawn: Drawn) -> None:
        self.canvas, self.drawn = canvas, drawn
        self.floor = BRACE_HEIGHT if canvas.height > 2.5 * BRACE_HEIGHT else 0
        room = canvas.height - self.floor - 4
        widest = PICTURE + 8 if any(layer.picture for layer in drawn.layers) else WIDEST_PITCH
        self.pitches = [min(room / size, widest) for size in drawn.sizes]
        ends = zip(drawn.names, (self.pitches[0], self.pitches[-1]), strict=True)
        self.names = [some if pitch >= LEAST_NAMED_PITCH else () for some, pitch in ends]
        widths = (max((0.9 * text_width(canvas.stage, one) for one in some), default=0) for some in self.names)
        self.name_widths = [min(width, canvas.width / 5) for width in widths]
        left, right = max(self.name_widths[0] + 10, 26), self.name_widths[1] + OUTPUT_ARROW + 6
        self.edges = np.linspace(left, canvas.width - right, len(drawn.sizes))
        self.span = float(self.edges[1] - self.edges[0])
        self.middle = self.floor + 2 + room / 2
        self.outlets = [
            pairs(x, self.middle + pitch * ((size - 1) / 2 - np.arange(size)))
            for x, size, pitch in zip(self.edges, drawn.sizes, self.pitches, strict=True)
        ]
        self.inlets = [outlets - (self.body(m)[0], 0) for m, outlets in enumerate(self.outlets[1:])]

    def body(self, m: int) -> tuple[float, float, float]:
        """The width of layer m's neurons, of their Σ blocks and of their f blocks. A very narrow layer has no Σ."""
        pitch = self.pitches[m + 1]
        block = min(BLOCK, 0.84 * pitch if pitch >= LEAST_PITCH else 20, max(self.span / 4.5, 12), self.span / 2)
        total = block if self.span >= 50 else 0
        if self.drawn.layers[m].picture and pitch >= LEAST_PITCH:
            block = min(PICTURE, 0.9 * pitch, self.span / 3)
        return 1.25 * total + block, total, block

    def draw(self) -> None:
        canvas, drawn = self.canvas, self.drawn
        canvas.backdrop(("outline", drawn.structure), self.frame)
        for m, layer in enumerate(drawn.layers):
            self.wires(m)
            pitch, half = self.pitches[m + 1], self.body(m)[2] / 2
            if layer.picture and pitch >= LEAST_PITCH:
                for i, outlet in enumerate(self.outlets[m + 1]):
                    layer.picture(canvas, i, outlet - (half, 0), half)
            corners = self.inlets[m] - (0, pitch / 2), self.outlets[m + 1] + (0, pitch / 2)
            canvas.grip_areas(f"layer {m + 1} neuron", *corners)
        for kind, m, i, j in drawn.lit:
            if kind == "w":
                canvas.line([self.outlets[m][j], self.inlets[m][i]], color=LIT_COLOR, width=4.5)
            elif kind == "b":
                canvas.dots(self.inlets[m][i], color=LIT_COLOR, size=12)
        canvas.dots(self.outlets[0], color="ink", size=min(7, self.pitches[0]))

    def frame(self) -> None:
        canvas, drawn, inputs, outputs = self.canvas, self.drawn, self.outlets[0], self.outlets[-1]
        for at, text in zip(inputs, self.names[0], strict=False):
            canvas.text(at, text, color="ink", size=0.9, side="left", gap=8, fit=self.name_widths[0] + 1)
        if not self.names[0]:
            canvas.text((self.edges[0], self.middle), "$p$" if len(inputs) == 1 else "$𝐩$", side="left", gap=9)
        for at, text in zip(outputs, self.names[1], strict=False):
            canvas.text(
                at, text, color="ink", size=0.9, side="right", gap=OUTPUT_ARROW + 3, fit=self.name_widths[1] + 1
            )
        canvas.arrows(outputs, outputs + (OUTPUT_ARROW, 0), color="ink", width=1.3)
        for m in range(len(drawn.layers)):
            if self.pitches[m + 1] >= LEAST_PITCH:
                self.neurons(m)
            else:
                self.tall_blocks(m)
        if self.floor:
            draw_braces(canvas, drawn, [*self.edges[:-1] + 2, self.edges[-1] + OUTPUT_ARROW], self.braces_top())

    def braces_top(self) -> float:
        reach = max(pitch * size for pitch, size in zip(self.pitches, self.drawn.sizes, strict=True)) / 2
        return self.middle - reach - 2

    def neurons(self, m: int) -> None:
        canvas, layer, (_, total, block) = self.canvas, self.drawn.layers[m], self.body(m)
        canvas.segments(self.inlets[m], self.outlets[m + 1], color="ink", width=1.2)
        for i, (inlet, outlet) in enumerate(zip(self.inlets[m], self.outlets[m + 1], strict=True)):
            color = self.drawn.neuron_color(m, i)
            if total:
                sum_box(canvas, inlet + (total / 2, 0), size=total, color=color, sign=self.sign(m))
            if not layer.picture:
                transfer_box(canvas, outlet - (block / 2, 0), layer.transfer, size=block, color=color)

    def sign(self, m: int) -> str:
        return "‖·‖" if self.drawn.layers[m].radial else "Σ"

    def tall_blocks(self, m: int) -> None:
        canvas, (_, total, block) = self.canvas, self.body(m)
        inlets, outlets, rim = self.inlets[m], self.outlets[m + 1], self.pitches[m + 1] / 2
        left, right, top, bottom = inlets[0, 0], outlets[0, 0], inlets[0, 1] + rim, inlets[-1, 1] - rim
        canvas.segments(inlets, outlets, color="muted", width=1 / canvas.scale)
        canvas.box((right - block, bottom), (right, top), fill="paper", outline="ink", width=1.3, radius=2)
        transfer_icon(canvas, (right - block / 2, self.middle), self.drawn.layers[m].transfer, block)
        if total:
            canvas.box((left, bottom), (left + total, top), fill="paper", outline="ink", width=1.3, radius=2)
            canvas.text((left + total / 2, self.middle), self.sign(m), fit=total - 3)

    def wires(self, m: int) -> None:
        canvas, layer = self.canvas, self.drawn.layers[m]
        sizes = np.nan_to_num(np.abs(layer.w))
        grades = np.ceil(GRADES * (sizes / (sizes.max() or 1.0)))
        thick = 1.0 if layer.w.size <= MANY_WIRES else 0.5
        colors, shades = self.wire_colors(m)
        kinds = (shades * (GRADES + 1) + grades).astype(int)
        ends = np.empty((*layer.w.shape, 4))
        ends[..., :2], ends[..., 2:] = self.outlets[m], self.inlets[m][:, None]
        for kind in sorted(set(kinds.ravel().tolist())):
            (shade, grade), chosen = divmod(kind, GRADES + 1), ends[kinds == kind]
            width = max(grade * thick if grade > 1 else 0, 1 / canvas.scale)
            canvas.segments(chosen[:, :2], chosen[:, 2:], color=colors[shade], width=width, alpha=0.3 + 0.12 * grade)

    def wire_colors(self, m: int) -> tuple[list[str], Array]:
        """The colours of layer m's wires, and which of them each weight, or each row or column of weights, has."""
        layer = self.drawn.layers[m]
        if not self.drawn.by_neuron:
            return [sign_color(sign) for sign in (0, -1, 1)], np.select([layer.w < 0, layer.w > 0], [1, 2])
        own = list(layer.colors) or [self.drawn.neuron_color(m - 1, j) for j in range(self.drawn.sizes[m])]
        colors = list(dict.fromkeys(own))
        shades = np.array([colors.index(color) for color in own])
        return colors, shades[:, None] if len(layer.colors) else shades
