"""ART1 algorithm.

ART1 searches its categories until one matches well enough; the vigilance decides how many it needs.

Do: Press play, or Next round, to watch the search. Paint a pattern and press Present, or drag ρ and count the
categories.
Book: p. 19-23
Also: nnd16a1
Topics: adaptive resonance, ART1, vigilance, clustering, stability, plasticity
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.art import Round, art1, prototypes
from nndgui.model.demo import END, PLAY, STEP, Challenge, Changes, Demo, Steps, Verdict, action
from nndgui.model.notation import count, frac, num, row, sub
from nndgui.model.parameters import Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._parts import BINARY
from ._pattern_views import MOST_PATTERNS
from ._search_view import COMPARED, WON, SearchView

ROWS = (
    "10101 01110 11111 01110 10101",
    "00000 00000 00000 01110 10101",
    "10101 01110 11111 00000 00000",
    "10001 01010 00000 00000 00000",
)
PATTERNS = [[int(cell) for cell in rows.replace(" ", "")] for rows in ROWS]
SMALL = {"points": [[0, 1, 0], [1, 0, 0], [1, 1, 0]], "columns": 3, "order": [0, 1, 2]}
MOST_SHOWINGS = 200


class Art1Algorithm(Demo[Round]):
    vigilance = Number(0.6, "vigilance ρ", 0, 1, limits=(0, 1))
    hidden = Integer(3, "neurons at the start", 1, 10, limits=(1, 40))
    grow = Switch(True, "add neurons when needed")
    zeta = Number(2, "normalization ζ", 1.1, 10, help="Above 1. The larger it is, the more a blank neuron is favored.")
    points = Numbers(
        PATTERNS, "patterns", 0, 1, shape=[(1, MOST_PATTERNS), (2, 64)], symbol="p", group="More", **BINARY
    )
    columns = Integer(5, "width of the grid", 1, 8, group="More")
    order = Numbers(
        [0, 1, 2, 0, 3] * 2,
        "order",
        0,
        MOST_PATTERNS - 1,
        shape=[(0, MOST_SHOWINGS)],
        whole=True,
        sliders=False,
        group="More",
        help="The patterns to present, by their index from 0.",
    )

    pace = 0.35
    presets = {
        "P19.7": {},
        "P19.5": SMALL | {"vigilance": 0.4},
        "P19.6": SMALL,
        "Coarse": {"vigilance": 0.3},
    }
    challenges = (
        Challenge(
            "Give four patterns a category each.",
            lambda d, r: len(set(dict(zip(d.order, r["categories"], strict=False)).values()) - {-1}) >= 4,
            {"vigilance": 0.9},
        ),
        Challenge(
            "Make the network run out of neurons.",
            lambda d, r: r["resets"] and -1 in r["categories"],
            {"grow": False, "hidden": 1},
        ),
    )

    def check(self) -> None:
        if self.zeta <= 1:
            raise ValueError("zeta: must be above 1")
        if (self.order >= len(self.points)).any():
            raise ValueError(f"order: entries must be below {len(self.points)}, the number of patterns")

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "points" in changes:
            return {"order": self.order[self.order < len(changes["points"])]} | changes
        return changes

    def present(self, at: Moment[Round], indices: Any) -> Changes:
        """Add presentations, and play them."""
        return {"order": [*self.order, *indices], STEP: at.count - 1, PLAY: END}

    @action("Next round", enabled=lambda demo: len(demo.order))
    def next_round(self, at: Moment[Round]) -> Changes:
        """Play one competition and its test, then wait. After the last, start again."""
        return {PLAY: at.k + 1} if at.status == "running" else {STEP: 0, PLAY: 1}

    @action("Another pass", enabled=lambda demo: len(demo.order) + len(demo.points) <= MOST_SHOWINGS)
    def another_pass(self, at: Moment[Round]) -> Changes:
        """Present every pattern once more."""
        return self.present(at, range(len(self.points)))

    @action("Forget", enabled=lambda demo: len(demo.order))
    def forget(self, at: Moment[Round]) -> Changes:
        """Start again with blank expectations and no presentations."""
        return {"order": []}

    def steps(self) -> Steps[Round]:
        size = self.points.shape[1]
        yield from art1(self.points[self.order], size, self.hidden, self.vigilance, self.zeta, self.grow)
        return "finished"

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        step = at.step
        return {name: getattr(step, name) for name in ("w21", "inputs", "winner", "match", "reset", "resets")} | {
            "w12": prototypes(step.w21, self.zeta),
            "categories": [one.category for one in at.steps[: at.k + 1] if one.category is not None],
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        step = at.step
        if step.presentation < 0:
            invitation = "Press play" if len(self.order) else "Present a pattern"
            return Verdict(f"Every expectation starts blank: all ones. {invitation}.")
        pattern = f"pattern {self.order[step.presentation] + 1}"
        if step.winner is None:
            return Verdict(f"There is nothing in {pattern}, so it gets no category and nothing is learned.", "warn")
        neuron = f"neuron {step.winner + 1}"
        if at.phase < WON:
            return Verdict(f"The neurons that are still free compete for {pattern}.")
        if at.phase < COMPARED:
            return Verdict(f"{neuron.capitalize()} wins, and sends its expectation down to be compared with {pattern}.")
        match, rho = f"{step.match:.0%} of {pattern}", f"$ρ = {num(self.vigilance)}$"
        if step.category == -1:
            return Verdict(f"Reset: {neuron} explains only {match}. No neuron is left, so it gets no category.", "bad")
        if step.reset:
            more = "A blank neuron is added." if step.w21.shape != at.previous.w21.shape else "The search goes on."
            return Verdict(f"Reset: {neuron} explains only {match}, less than {rho}. {more}", "bad")
        if at.status == "running":
            return Verdict(f"Resonance: {neuron} explains {match}, and keeps only what they share.", "good")
        used = count(len({one.category for one in at.steps} - {None, -1}), "category", "categories")
        return Verdict(
            f"Resonance with {neuron}. In all, {rho} led to {used} and {count(step.resets, 'reset')}.", "good"
        )

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        if stage.is_wide(2.3):
            stage.layout("search architecture history", "search patterns history", widths=(2.2, 1.8, 1.05))
        else:
            rows = "search architecture", "search history", "patterns history"
            stage.layout(*rows, widths=(2, 1), heights=(1.1, 1.75, 1.05))
        view = SearchView(at, self.points, self.order, self.columns)
        view.draw_search(stage, self.vigilance)
        view.draw_patterns(stage, lambda q: self.present(at, [q]))
        view.draw_parts(stage)
        view.draw_history(stage)

    def working(self, at: Moment[Round]) -> list[str]:
        step = at.step
        if step.winner is None or step.a1 is None:
            blank = self.zeta / (self.zeta + self.points.shape[1] - 1)
            return [f"A blank prototype has the weights ${frac('ζ', 'ζ + S¹ − 1')} = {num(blank)}$"]
        j, ones = sub(step.winner + 1), self.points[self.order[step.presentation]].sum()
        test = f"{frac(step.a1.sum(), ones)} = {num(step.match, 3)} {'<' if step.reset else '≥'} ρ"
        lines = [
            f"$𝐖^{{1:2}}𝐩 = {row(step.inputs, 3, 4)}$",
            f"$𝐚¹ = 𝐩$ AND $𝐰^{{2:1}}{j}$",
            f"${frac('‖𝐚¹‖²', '‖𝐩‖²')} = {test}$",
        ]
        if step.reset:
            return [*lines, f"Inhibit neuron {step.winner + 1}."]
        weight = num(self.zeta / (self.zeta + np.sum(step.a1) - 1))
        return [*lines, f"$𝐰^{{2:1}}{j} = 𝐚¹$", f"${j}𝐰^{{1:2}} = {frac('ζ𝐚¹', 'ζ + ‖𝐚¹‖² − 1')} = {weight}·𝐚¹$"]
