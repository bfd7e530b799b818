"""Self-attention.

Each token's output is a weighted average of all values, weighted by how well its query matches each key.

Do: Drag a token; click to add one, right-click to remove it. Click a token or a column to follow it, and drag a column
to reorder. Turn the dials.
Topics: transformer, attention, query, key, value, softmax, causal mask
Order: 1
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.attention import Attention, attend
from nndgui.model.demo import Challenge, Changes, Demo, Verdict, derived
from nndgui.model.notation import col, frac, num, sub, tint, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent, series

from ._attention_view import DIALS, draw_dials, heat_map
from ._vectors_view import draw_mix, draw_plane, percent

IDENTITY, MOST = [[1, 0], [0, 1]], 6


class SelfAttention(Demo[None]):
    sharpness = Number(1, "sharpness", 0, 20, help="It multiplies the scores.")
    causal = Switch(False, "causal: hide later tokens")
    wq = Numbers(IDENTITY, "query weights", -3, 3, shape=[2, 2], symbol="w")
    wk = Numbers(IDENTITY, "key weights", -3, 3, shape=[2, 2], symbol="w")
    wv = Numbers(IDENTITY, "value weights", -3, 3, shape=[2, 2], symbol="w")
    points = Numbers([[1, 0.3], [0.3, 1]], "tokens", -2, 2, shape=[(1, MOST), 2], symbol="p", group="More")
    token = Integer(0, "followed token", 0, MOST - 1, place="none", help="Counted from 0.")
    view = Choice("vectors", "view", {"vectors": "Vectors", "surfaces": "Surfaces"}, place="stage")

    first = ("sharpness", "causal")
    presets = {
        "Two tokens": {},
        "Look away": {"wq": [[-1, 0], [0, -1]]},
        "Plain average": {"sharpness": 0},
        "Hard lookup": {"sharpness": 20},
        "Causal": {"points": [[1, 0], [0, 1], [-1, 0.5], [0.5, -1]], "causal": True, "token": 2},
    }
    challenges = (
        Challenge(
            "Make the first token take over 90% from the second.",
            lambda d, r: len(d.points) > 1 and r["attention"][1, 0] > 0.9,
            {"wq": [[-1, 0], [0, -1]], "sharpness": 10},
        ),
        Challenge(
            "Turn two dials so that no score changes.",
            lambda d, r: not np.allclose(d.wq, IDENTITY) and np.allclose(d.wk.T @ d.wq, IDENTITY, atol=1e-3),
            {"wq": [[0, -1], [1, 0]], "wk": [[0, -1], [1, 0]]},
        ),
    )

    def check(self) -> None:
        if self.token >= len(self.points):
            raise ValueError(f"token: counts from 0, so it must be below {len(self.points)}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        return {"token": max(min(self.token, len(changes.get("points", self.points)) - 1), 0)} | changes

    @derived
    def layer(self) -> Attention:
        return attend(self.points.T, self.wq, self.wk, self.wv, self.sharpness, self.causal)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"scores": self.layer.scores, "attention": self.layer.weights, "outputs": self.layer.outputs.T}

    def verdict(self, at: Moment[None]) -> Verdict:
        j, weights = self.token, self.layer.weights[:, self.token]
        best, seen = int(np.argmax(weights)), weights[: j + 1] if self.causal else weights
        name = tint(series(j), f"\\bold{{Token {j + 1}}}")
        if len(seen) == 1:
            return Verdict(f"{name} can see only itself, so its output is its own value.")
        if np.ptp(seen) < 1e-9:
            return Verdict(f"{name} gives every key it sees the same score, so its output is a plain average.")
        whom = "its own value" if best == j else f"the value of {tint(series(best), f'token {best + 1}')}"
        share = percent(weights[best])
        if np.sum(seen > weights[best] - 1e-9) > 1:
            return Verdict(f"{name} takes {share} of its output from each of the values whose keys fit its query best.")
        if len(seen) < len(weights):
            return Verdict(f"{name} cannot see later tokens. It takes {share} of its output from {whom}.")
        return Verdict(f"{name} takes {share} of its output from {whom}: that key fits its query best.")

    def reordered(self, old: int, new: int) -> Changes:
        return {"points": np.insert(np.delete(self.points, old, axis=0), new, self.points[old], axis=0), "token": new}

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if self.view == "vectors":
            if stage.is_wide(1.55):
                rows = "plane mix mix dials", "plane scores attention attention"
                stage.layout(*rows, widths=(2, 1.05, 0.45, 0.6), heights=(1.45, 1))
            else:
                rows = "plane plane mix", "dials scores attention"
                stage.layout(*rows, widths=(0.65, 1.25, 1.3), heights=(1.85, 1))
            draw_mix(stage, self.layer, self.token)
        else:
            if stage.is_wide():
                rows = "output1 output2 plane plane dials", "output1 output2 scores attention attention"
                stage.layout(*rows, widths=(1.35, 1.35, 1, 0.45, 0.55), heights=(1.3, 1))
            elif len(self.points) > 3:
                rows = "output1 output1 output2 output2 plane", "dials scores scores attention attention"
                stage.layout(*rows, widths=(0.65, 0.45, 0.83, 0.27, 1.0), heights=(1.2, 1))
            else:
                rows = "output1 output1 output2 output2", "plane dials scores attention"
                stage.layout(*rows, widths=(1.55, 0.8, 1.175, 1.175), heights=(1.25, 1))
            self.draw_surfaces(stage)
        points, roomy = self.points, self.view == "vectors"
        plot = draw_plane(stage, points, self.layer, self.token, roomy)
        plot.handles(
            "token",
            points,
            lambda i, point: {"points": replaced(points, i, point)},
            [series(i) for i in range(len(points))],
            snap=0.05,
            click=lambda i, _: {"token": i},
            remove=lambda i, _: {"points": np.delete(points, i, axis=0)} if len(points) > 1 else None,
        )
        plot.background("add a token", click=lambda point: {"points": np.vstack([points, point])}, snap=0.05)
        titles = ("2  Scores $𝐍$", "3  Softmax: attention $𝐀$") if roomy else ("Scores $𝐍$", "Attention $𝐀$")
        heat_map(stage, "scores", titles[0], self.layer.scores, self.token, self.reordered)
        heat_map(stage, "attention", titles[1], self.layer.weights, self.token, self.reordered, self.causal)
        draw_dials(stage, {name: self.values[name] for name in DIALS})

    def output_for(self, element: int, first: Array) -> Array:
        """One element of the followed output, for a grid of first tokens."""
        p = np.tile(self.points.T, (*first.shape[:-1], 1, 1))
        p[..., 0] = first
        return attend(p, self.wq, self.wk, self.wv, self.sharpness, self.causal).outputs[..., element, self.token]

    def draw_surfaces(self, stage: Stage) -> None:
        fixed = (self.points[1:], self.wq, self.wk, self.wv, self.sharpness, self.causal, self.token)
        key = tuple(np.asarray(value).tobytes() for value in fixed)
        height = extent(2 * np.abs(self.wv).sum(axis=1), self.layer.values[:, 1:], least=2)
        for element in range(2):
            title = f"Element {element + 1} of $𝐚{sub(self.token + 1)}$"
            axes = ("$p₁,₁$", -2, 2), Axis("$p₂,₁$", -2, 2, ticks={-2: "−2", 0: "0"}), ("", *height)
            box = stage.space(f"output{element + 1}", title, *axes, height=0.85, link="outputs")
            box.surface(partial(self.output_for, element), key=(element, key))
            top = (*self.points[0], self.layer.outputs[element, self.token])
            box.line([(*self.points[0], height[0]), top], "ink", 1.3, dash="dot")
            box.dots(top, "ink", 10)

    def working(self, at: Moment[None]) -> list[str]:
        j, tag, (queries, _, _, scores, weights, outputs) = self.token, sub(self.token + 1), self.layer
        mix = " + ".join(tint(series(i), num(a, 3) + "𝐯" + sub(i + 1)) for i, a in enumerate(weights[:, j]) if a)
        scaled = frac(num(self.sharpness), "\\sqrt{2}")
        return [
            f"$𝐪{tag} = 𝐖^Q𝐩{tag} = {col(queries[:, j], 3)}$",
            f"$𝐧{tag} = {scaled}𝐊ᵀ𝐪{tag} = {col(scores[:, j], 3)}$",
            f"${'masked ' * self.causal}softmax(𝐧{tag}) = {tup(weights[:, j].round(4), 3)}$",
            f"$𝐚{tag} = {mix} = {col(outputs[:, j], 3)}$",
        ]
