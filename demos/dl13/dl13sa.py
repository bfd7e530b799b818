"""Self-attention.

The output of a token is a weighted average of all values. A value gets a large share if its key matches the query.

Do: Drag a token, or click it to see its output. Click an empty place to add a token, and right-click one to remove it.
Topics: transformer, attention, query, key, value, softmax, causal mask
Order: 1
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    col,
    derived,
    extent,
    frac,
    num,
    sentences,
    series,
    sub,
    tint,
    tup,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.deep.attention import Attention, attend

from ._attention_view import DIALS, draw_dials, draw_matrix, draw_shares, percent
from ._vectors_view import draw_mix, draw_plane

IDENTITY = [[1, 0], [0, 1]]
MOST_TOKENS = 6
TIE = 1e-9


class SelfAttention(Demo[None]):
    sharpness = Number(1, _("sharpness"), 0, 20, help=_("It multiplies the scores."))
    causal = Switch(False, _("causal: hide later tokens"))
    wq = Numbers(IDENTITY, _("query weights $𝐖^Q$"), -3, 3, shape=[2, 2], symbol="w")
    wk = Numbers(IDENTITY, _("key weights $𝐖^K$"), -3, 3, shape=[2, 2], symbol="w", group="More")
    wv = Numbers(IDENTITY, _("value weights $𝐖^V$"), -3, 3, shape=[2, 2], symbol="w", group="More")
    points = Numbers([[1, 0.3], [0.3, 1]], _("tokens"), -2, 2, shape=[(1, MOST_TOKENS), 2], symbol="p", group="More")
    token = Integer(0, _("followed token"), 0, MOST_TOKENS - 1, place="none", help=_("It is counted from 0."))
    view = Choice("vectors", _("view"), {"vectors": _("Vectors"), "surfaces": _("Surfaces")}, place="stage")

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
            _("Make token 1 take more than 90% of its output from token 2."),
            lambda d, r: len(d.points) > 1 and r["attention"][1, 0] > 0.9,
            {"wq": [[-1, 0], [0, -1]], "sharpness": 10},
        ),
        Challenge(
            _("Show all panels, and turn two dials so that no score changes."),
            lambda d, r: not np.allclose(d.wq, IDENTITY) and np.allclose(d.wk.T @ d.wq, IDENTITY, atol=1e-3),
            {"wq": [[0, -1], [1, 0]], "wk": [[0, -1], [1, 0]]},
        ),
    )

    def check(self) -> None:
        if self.token >= len(self.points):
            raise ValueError(_("token: counts from 0, so it must be below {count}").format(count=len(self.points)))

    def follow(self, changes: dict[str, Any]) -> Changes:
        last = len(changes.get("points", self.points)) - 1
        return {"token": max(min(self.token, last), 0)} | changes

    @derived
    def layer(self) -> Attention:
        return attend(self.points.T, self.wq, self.wk, self.wv, self.sharpness, self.causal)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"scores": self.layer.scores, "attention": self.layer.weights, "outputs": self.layer.outputs.T}

    def verdict(self, at: Moment[None]) -> Verdict:
        shares = self.layer.weights[:, self.token]
        seen = shares[: self.token + 1] if self.causal else shares
        best = int(np.argmax(shares))
        if len(seen) == 1:
            text = _("Token {j} can see only itself, so its output is its own value.")
        elif np.ptp(seen) < TIE:
            text = _("Token {j} gives every key the same score, so its output is a plain average.")
        elif np.count_nonzero(seen > shares[best] - TIE) > 1:
            text = _("Several keys match the query of token {j} equally well. Each of their values gets {share}.")
        else:
            text = _("Key {best} matches the query of token {j} best, so value {best} gets the largest share, {share}.")
        masked = _("Later tokens are hidden.") if 1 < len(seen) < len(shares) else ""
        return Verdict(sentences(text.format(j=self.token + 1, best=best + 1, share=percent(shares[best])), masked))

    def reordered(self, old: int, new: int) -> Changes:
        return {"points": np.insert(np.delete(self.points, old, axis=0), new, self.points[old], axis=0), "token": new}

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        plane = Figure("plane", _("Query and keys"), self.draw_plane)
        shares = Figure("shares", _("Shares"), self.draw_shares)
        mix = Figure("mix", _("Values and output"), self.draw_mix, weight=2.0)
        surfaces = Figure("surfaces", _("Surfaces"), self.draw_surfaces)
        more = [
            Figure("dials", _("Dials"), self.draw_dials),
            Figure("scores", _("All scores"), self.draw_scores),
            Figure("attention", _("All shares"), self.draw_attention),
        ]
        if self.view == "surfaces":
            stage.show(surfaces, plane, more=[shares, mix, *more], share=0.62)
        else:
            stage.show(plane, mix, more=[shares, *more], share=0.52)

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        points = self.points
        plot = draw_plane(stage, points, self.layer, self.token, causal=self.causal, asking=at.asking)
        plot.handles(
            "token",
            points,
            lambda i, point: {"points": replaced(points, i, point)},
            color=[series(i) for i in range(len(points))],
            snap=0.05,
            click=lambda i, _point: {"token": i},
            remove=lambda i, _point: {"points": np.delete(points, i, axis=0)} if len(points) > 1 else None,
        )
        plot.background("add a token", click=lambda point: {"points": np.vstack([points, point])}, snap=0.05)
        plot.prompt(points[-1], _("Drag a token"), side="right")

    def draw_shares(self, stage: Stage, at: Moment[None]) -> None:
        draw_shares(stage, self.layer, self.token, causal=self.causal, asking=at.asking)

    def draw_mix(self, stage: Stage, at: Moment[None]) -> None:
        draw_mix(stage, self.layer, self.token, asking=at.asking)

    def draw_dials(self, stage: Stage, at: Moment[None]) -> None:
        draw_dials(stage, {name: self.read(name) for name in DIALS})

    def draw_scores(self, stage: Stage, at: Moment[None]) -> None:
        scores = None if at.asking else self.layer.scores
        draw_matrix(stage, "scores", _("The scores $𝐍$"), scores, len(self.points), self.token, self.reordered)

    def draw_attention(self, stage: Stage, at: Moment[None]) -> None:
        shares = None if at.asking else self.layer.weights
        title = _("Each column of shares adds up to 1")
        draw_matrix(stage, "attention", title, shares, len(self.points), self.token, self.reordered)

    def output_for(self, element: int, first: Array) -> Array:
        """One element of the followed output, for a grid of first tokens."""
        p = np.tile(self.points.T, (*first.shape[:-1], 1, 1))
        p[..., 0] = first
        return attend(p, self.wq, self.wk, self.wv, self.sharpness, self.causal).outputs[..., element, self.token]

    def draw_surfaces(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("output1 output2")
        fixed = (self.points[1:], self.wq, self.wk, self.wv, self.sharpness, self.causal, self.token)
        key = tuple(np.asarray(value).tobytes() for value in fixed)
        height = extent(2 * np.abs(self.wv).sum(axis=1), self.layer.values[:, 1:], least=2)
        axes = ("$p₁,₁$", -2, 2), Axis("$p₂,₁$", -2, 2, ticks={-2: "−2", 0: "0"}), ("", *height)
        for element in range(2):
            title = _("Element {i} of output {j} as token 1 moves").format(i=element + 1, j=self.token + 1)
            box = stage.space(f"output{element + 1}", title, *axes, height=0.85, link="outputs")
            box.surface(partial(self.output_for, element), key=(element, key))
            top = (*self.points[0], self.layer.outputs[element, self.token])
            box.line([(*self.points[0], height[0]), top], color="ink", width=1.3, dash="dot")
            box.dots(top, color="ink", size=10)

    def working(self, at: Moment[None]) -> list[str]:
        layer, j = self.layer, self.token
        tag, shares = sub(j + 1), layer.weights[:, j]
        scale = frac(num(self.sharpness), "\\sqrt{2}")
        mix = " + ".join(tint(series(i), f"a{sub(i + 1, j + 1)}𝐯{sub(i + 1)}") for i in range(len(shares)))
        hidden = [_("Later tokens get the share 0.")] if self.causal else []
        return [
            "# " + _("1. The query and the scores"),
            f"$𝐪{tag} = 𝐖^Q𝐩{tag} = {col(layer.queries[:, j], 3)}$",
            Featured(f"$𝐧{tag} = {scale}𝐊ᵀ𝐪{tag} = {answer(col(layer.scores[:, j], 3))}$"),
            "# " + _("2. The shares"),
            Featured(f"$𝐚{tag} = softmax(𝐧{tag}) = {answer(tup(shares.round(4), 3))}$"),
            *hidden,
            "# " + _("3. The output"),
            Featured(f"${mix} = {answer(col(layer.outputs[:, j], 3))}$"),
        ]
