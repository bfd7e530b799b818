"""Pictures of the Boltzmann machine."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.energy import Machine, state_index
from nndgui.engine.transfer import logsig
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num, sub
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, series, sign_color, span
from nndgui.picture.history import Trace, history
from nndgui.picture.sketch import pairs

MIDDLE, RING = np.array([170.0, 160.0]), 112.0


def bits(index: int, units: int) -> str:
    return f"{index:0{units}b}"


class MachineView:
    def __init__(self, stage: Stage, at: Moment[Machine], results: Mapping[str, Any]) -> None:
        self.stage, self.at, self.results, self.units = stage, at, results, len(at.step.b)

    def draw_network(self, w0: Array, b0: Array, start: Array, held: list[int], visible: int | None) -> None:
        """Numbers set the weights that the run starts from, so while it learns they rewind it."""
        step, a, n = self.at.step, self.results["a"], self.units
        canvas, rewind = self.stage.canvas("network", "", 340, 320), {} if visible is None else {STEP: 0}
        turns = np.pi / 2 + np.pi / n - 2 * np.pi * np.arange(n) / n
        outward = pairs(np.cos(turns), np.sin(turns))
        spots = MIDDLE + (RING + 22 * (n == 4)) * outward
        links = list(combinations(range(n), 2))

        def weigh(i: int, j: int, value: float) -> Changes:
            return {"w": replaced(w0, ([i, j], [j, i]), round(value, 2))} | rewind

        def slide(i: int, j: int, way: Array) -> Changes:
            return weigh(i, j, w0[i, j] + way.sum() / 30)

        def bias(i: int, value: float) -> Changes:
            return {"b": replaced(b0, i, value)} | rewind

        for i, j in links:
            canvas.line(spots[[i, j]], sign_color(step.w[i, j]), 1 + min(abs(step.w[i, j]), 5), alpha=0.45)
        for i, j in links:
            name, weight = f"w{sub(i + 1, j + 1)}", step.w[i, j]
            spot = spots[i] + (0.5 if j - i in (1, n - 1) or n == 5 else 0.32) * (spots[j] - spots[i])
            if n <= 5:
                color = sign_color(weight) if weight else "muted"
                canvas.number(
                    name,
                    spot,
                    (w0 if rewind else step.w)[i, j],
                    partial(weigh, i, j),
                    color,
                    text=num(round(weight, 2), 3),
                    size=0.88,
                )
            else:
                canvas.grip_line(name, *spots[[i, j]], slide=partial(slide, i, j))
                if self.stage.lit(name) is not None:
                    canvas.label(spot, f"${name} = {num(weight, 3)}$")
        size = 44 if n <= 5 else 34
        for i, (spot, out) in enumerate(zip(spots, outward, strict=True)):
            color = series(i)
            if a[i]:
                canvas.dots(spot, color, 1.4 * size, alpha=0.25)
            canvas.badge(spot, str(a[i]), size, color, color if a[i] else "paper", round=i not in held)
            far = 0.5 * size + (14 if n <= 5 else 11)
            above = spot + ((0, far * np.sign(out[1])) if n <= 5 and abs(out[1]) > 0.1 else out * (far + 12, far))
            above = spot + (0, far) if n <= 5 and abs(out[1]) <= 0.1 else above
            text = f"$b{sub(i + 1)} = {num(round(step.b[i], 2), 3)}$" if n <= 5 else num(round(step.b[i], 2), 2)
            canvas.number(f"b{sub(i + 1)}", above, b0[i], partial(bias, i), color, text=text, size=0.85)
            beside = spot + ((np.copysign(far + 10, out[0]), 0) if n <= 5 else -out * (far + 8, far))
            if visible is None:
                changes = {"clamped": sorted(set(held) ^ {i}), "p": replaced(start, i, a[i])}
                canvas.button(f"hold unit {i + 1}", beside, "hold", changes, "muted", i in held)
            elif i >= visible:
                canvas.text(beside, "hidden", "muted", 0.85, plate=True)

        def flip(i: int, _: Array) -> Changes:
            """The state on screen with one unit flipped becomes the start."""
            return {"p": replaced(a, i, 1 - a[i])} | ({} if i in held else {STEP: 0})

        canvas.grip_areas("unit", spots - size / 2, spots + size / 2, click=flip)

    def state_plot(self, name: str, title: str, units: int, y: tuple[str, float, float]) -> Plot:
        """Axes with a place for each state of so many units."""
        ticks = {
            float(index): bits(index, units) for index in range(0, 2**units, 1 if units <= 4 else 2 ** (units - 3))
        }
        return self.stage.plot(name, title, Axis("", -0.6, 2**units - 0.4, ticks=ticks), y)

    def draw_bars(self, title: str, units: int, columns: list[tuple[Array | None, str, str]]) -> Plot:
        shown = [(values, color, name) for values, color, name in columns if values is not None]
        plot = self.state_plot("bars", title, units, ("$P$", *span(*(one[0] for one in shown), least=(0, 0.3))))
        width = 0.8 / len(shown)
        for place, (values, color, name) in enumerate(shown):
            plot.bars(np.arange(2**units) - 0.4 + (place + 0.5) * width, values, color, width, name=name)
        return plot

    def draw_sampling(self, steady: bool) -> None:
        """`steady` says that T on screen is the T that is set."""
        stage, step, results = self.stage, self.at.step, self.results
        t, net = step.temperature, step.w @ results["a"] + step.b
        reach = max(float((np.abs(step.w).sum(axis=1) + np.abs(step.b)).max()), 4.0)
        plot = stage.plot("firing", "", ("net input", -1.05 * reach, 1.05 * reach), ("$P(a = 1)$", -0.08, 1.08))
        x = max(-plot.left, plot.right) * np.linspace(-1, 1, 81) ** 3
        plot.curve(x, logsig(x / t), "muted", 2.0, pin=True)
        plot.dots(pairs(net, results["fire"]), [series(i) for i in range(self.units)], 10)
        spot = (min(t, reach), logsig(min(t, reach) / t))
        plot.handle(
            "temperature",
            spot,
            lambda q: {"temperature": max(q[0], 0.05)} | ({} if steady else {STEP: 0}),
            "ink",
            shape="diamond",
            size=12,
            axis="x",
        )
        plot.label(spot, f"$T = {num(t, 2)}$", side="below right", gap=9)

        energies, places = results["energies"], np.arange(2**self.units)
        plot = stage.plot(
            "levels",
            "",
            Axis("states, in the order below", -0.6, len(places) - 0.4, ticks={}),
            ("energy $E$", *span(energies)),
        )
        plot.segments(pairs(places - 0.42, energies), pairs(places + 0.42, energies), "purple", 3.0)
        plot.dots((step.state, energies[step.state]), "second", 12)
        plot.label((step.state, energies[step.state]), bits(step.state, self.units), "second", side="above")
        if step.state != (lowest := int(energies.argmin())):
            plot.label(
                (lowest + 0.42, energies[lowest]), f"{bits(lowest, self.units)}, the lowest", "purple", side="right"
            )
        title = "How often each state is visited"
        plot = self.draw_bars(
            title, self.units, [(results["exact"], "faint", "exact"), (results["sampled"], "accent", "sampled")]
        )
        plot.dots(plot.offset((step.state, plot.top), 0, -7), "second", 11, shape="down", name="now")

    def draw_learning(self, patterns: Array, best: float) -> None:
        at, visible, n = self.at, patterns.shape[1], self.units
        canvas = self.stage.canvas("correlations", "", 350, 150)
        found = at.step.correlations if at.k or at.count < 2 else at.run.steps[1].correlations
        for left, name, values in zip((4, 182), ("data", "free"), () if found is None else found, strict=False):
            canvas.text((left + 82, 141), f"$⟨a_ia_j⟩_{{{name}}}$")
            canvas.cells(values.round(2), (left, 0), (left + 164, 130), "amount", (0, 1), digits=2 * (n <= 5))
        traces = [Trace(at.series("log_likelihood"), "green")]
        plot = history(self.stage, at, "likelihood", "Log-likelihood", traces, least=(best - 0.5, best + 0.3))
        plot.hline(best, "muted", label="perfect")

        def marginal(shares: Array | None) -> Array | None:
            return None if shares is None else shares.reshape(2**visible, -1).sum(axis=1)

        indices, places = state_index(patterns), np.arange(2**visible)
        wanted = np.bincount(indices, minlength=len(places)) / len(patterns)
        columns = [
            (wanted, "green", "wanted"),
            (marginal(self.results["exact"]), "faint", "exact"),
            (marginal(self.results["sampled"]), "accent", "sampled"),
        ]
        plot = self.draw_bars("Visible states: click one to teach or drop it", visible, columns)

        def toggle(index: int, _: Array) -> Changes:
            if index in indices:
                return {"patterns": patterns[indices != index]}
            return {"patterns": np.vstack([patterns, [int(bit) for bit in bits(index, visible)]])}

        plot.grip_areas("visible state", pairs(places - 0.5, plot.bottom), pairs(places + 0.5, plot.top), click=toggle)
