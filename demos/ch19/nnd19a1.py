"""ART1 algorithm.

ART1 tries its neurons one by one, until an expectation matches the input at least as well as the vigilance $ρ$
requires.

Do: Press Next round to watch the search. Then drag the vigilance, and count the categories at the last step.
Book: p. 19-23
Also: nnd16a1
Topics: adaptive resonance, ART1, vigilance, clustering, stability, plasticity
Order: 4
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    END,
    PLAY,
    STEP,
    Array,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    frac,
    mat,
    ngettext,
    num,
    row,
    sentences,
)
from nndgui.engine.unsupervised.art import NO_CATEGORY, Round, art1, prototypes
from nndgui.model.changes import FIGURES

from ._history_view import draw_history
from ._parts import BINARY
from ._pattern_view import MOST_PATTERNS, draw_patterns
from ._search_view import COMPARED, WON, SearchView, draw_parts
from ._tiles import Tiles

ROWS = (
    "10101 01110 11111 01110 10101",
    "00000 00000 00000 01110 10101",
    "10101 01110 11111 00000 00000",
    "10001 01010 00000 00000 00000",
)
PATTERNS = [[int(cell) for cell in rows.replace(" ", "")] for rows in ROWS]
SMALL = {"points": [[0, 1, 0], [1, 0, 0], [1, 1, 0]], "columns": 3, "order": [0, 1, 2], STEP: END}
MOST_SHOWINGS = 200
MOST_WRITTEN = 4
"""The weight matrices of a network up to this size are written out."""


class Art1Algorithm(Demo[Round]):
    vigilance = Number(0.6, _("vigilance $ρ$"), 0, 1, limits=(0, 1))
    hidden = Integer(3, _("neurons at the start"), 1, 10, limits=(1, 40))
    grow = Switch(True, _("add neurons when needed"))
    zeta = Number(
        2,
        _("normalization $ζ$"),
        1.1,
        10,
        help=_("It must be above 1. A larger value makes an unused neuron win more often."),
    )
    points = Numbers(
        PATTERNS, _("patterns"), 0, 1, shape=[(1, MOST_PATTERNS), (2, 64)], symbol="p", group="More", **BINARY
    )
    columns = Integer(5, _("width of the grid"), 1, 8, group="More")
    order = Numbers(
        [],
        _("order of the patterns"),
        0,
        MOST_PATTERNS - 1,
        shape=[(0, MOST_SHOWINGS)],
        whole=True,
        sliders=False,
        group="More",
        help=_(
            "The patterns to present, by their index from 0. If the list is empty, all patterns are presented in turn."
        ),
    )
    passes = Integer(3, _("passes through the patterns"), 0, MOST_SHOWINGS // MOST_PATTERNS, group="More")

    first = ("vigilance", "grow")
    opens_at = 5
    pace = 0.35
    needs = (Needs("passes", "order", EMPTY),)
    presets = {
        "P19.7": {"order": [0, 1, 2, 0, 3] * 2, STEP: END, FIGURES: ["search", "patterns", "history"]},
        "P19.5": SMALL | {"vigilance": 0.4},
        "P19.6": SMALL,
        "Coarse": {"vigilance": 0.3, STEP: END},
    }
    challenges = (
        Challenge(
            _("Give each of the four patterns its own category, and go to the last step."),
            lambda d, r: len(set(dict(zip(d.schedule, r["categories"], strict=False)).values()) - {NO_CATEGORY}) >= 4,
            {"vigilance": 0.9},
        ),
        Challenge(
            _("Make a pattern find no free neuron."),
            lambda d, r: r["resets"] and NO_CATEGORY in r["categories"],
            {"grow": False, "hidden": 1},
        ),
    )

    def check(self) -> None:
        if self.zeta <= 1:
            raise ValueError("zeta: " + _("must be above 1"))
        if (self.order >= len(self.points)).any():
            raise ValueError(
                "order: " + _("entries must be below {count}, the number of patterns").format(count=len(self.points))
            )

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "points" in changes:
            return {"order": self.order[self.order < len(changes["points"])]} | changes
        return changes

    @derived
    def schedule(self) -> Array:
        """The pattern that each presentation shows."""
        return self.order if len(self.order) else np.tile(np.arange(len(self.points)), self.passes)

    def present(self, at: Moment[Round], *indices: int) -> Changes:
        """Add presentations, and play them."""
        return {"order": [*self.schedule, *indices], STEP: at.count - 1, PLAY: END}

    @action(_("Next round"), enabled=lambda demo: len(demo.schedule))
    def next_round(self, at: Moment[Round]) -> Changes:
        """Play one competition and its test, then wait. After the last, start again."""
        return {PLAY: at.k + 1} if at.status == Status.RUNNING else {STEP: 0, PLAY: 1}

    @action(_("Another pass"), enabled=lambda demo: len(demo.schedule) + len(demo.points) <= MOST_SHOWINGS)
    def another_pass(self, at: Moment[Round]) -> Changes:
        """Present every pattern once more."""
        return self.present(at, *range(len(self.points)))

    @action(_("Forget"), enabled=lambda demo: len(demo.schedule))
    def forget(self, at: Moment[Round]) -> Changes:
        """Start again with unused neurons and no presentations."""
        return {"order": [], "passes": 0}

    def steps(self) -> Steps[Round]:
        size = self.points.shape[1]
        yield from art1(self.points[self.schedule], size, self.hidden, self.vigilance, self.zeta, self.grow)
        return Status.FINISHED

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        step = at.step
        return {name: getattr(step, name) for name in ("w21", "inputs", "winner", "match", "reset", "resets")} | {
            "w12": prototypes(step.w21, self.zeta),
            "categories": [one.category for one in at.steps[: at.k + 1] if one.category is not None],
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        step = at.step
        if step.presentation < 0:
            hint = _("Press play.") if len(self.schedule) else _("Present a pattern.")
            return Verdict(_("At the start, every expectation has a 1 in every cell."), hint=hint)
        pattern = self.schedule[step.presentation] + 1
        if step.winner is None:
            text = _("Pattern {pattern} is empty, so it gets no category and nothing is learned.")
            return Verdict(text.format(pattern=pattern), "warn")
        named = {
            "pattern": pattern,
            "neuron": step.winner + 1,
            "match": f"{step.match:.0%}",
            "rho": num(self.vigilance),
        }
        if at.phase < WON:
            return Verdict(_("The neurons that have not been reset compete for pattern {pattern}.").format(**named))
        if at.phase < COMPARED:
            return Verdict(
                _("Neuron {neuron} wins. Its expectation is compared with pattern {pattern}.").format(**named)
            )
        if step.reset:
            reset = _(
                "Reset: neuron {neuron} matches only {match} of pattern {pattern}, which is below $ρ = {rho}$."
            ).format(**named)
            if step.category == NO_CATEGORY:
                return Verdict(sentences(reset, _("No neuron is left.")), "warn")
            has_grown = step.w21.shape != at.previous.w21.shape
            return Verdict(sentences(reset, _("A new neuron is added.") if has_grown else _("The search continues.")))
        if at.status == Status.RUNNING:
            text = _("Resonance: neuron {neuron} matches {match} of pattern {pattern}. It keeps only the shared cells.")
            return Verdict(text.format(**named), "good")
        used = len({one.category for one in at.steps} - {None, NO_CATEGORY})
        categories = ngettext(
            "With $ρ = {rho}$, ART1 made {count} category.", "With $ρ = {rho}$, ART1 made {count} categories.", used
        )
        resets = ngettext("There was {count} reset.", "There were {count} resets.", step.resets)
        return Verdict(sentences(categories.format(count=used, **named), resets.format(count=step.resets)), "good")

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        tiles = Tiles(self.points, self.schedule, self.columns)
        history_weight = 1.0 if stage.presenting else 2.2
        share = 0.68
        if "history" in (FIGURES.of(at.display) or ()):
            share = 0.58 if stage.is_wide(1.5) else 0.5
        stage.show(
            Figure("search", _("Search"), lambda stage, at: SearchView(at, tiles).draw(stage, self.vigilance)),
            Figure(
                "patterns", _("Patterns"), lambda stage, at: draw_patterns(stage, at, tiles, partial(self.present, at))
            ),
            more=[
                Figure("history", _("History"), lambda stage, at: draw_history(stage, at, tiles), history_weight),
                Figure("architecture", _("Parts of ART1"), draw_parts),
            ],
            share=share,
        )

    def working(self, at: Moment[Round]) -> list[str]:
        step = at.step
        inputs, match = "𝐖^{1:2}𝐩", frac("‖𝐚¹‖²", "‖𝐩‖²")
        conjunction = _("$𝐚¹ = 𝐩$ AND {expectation}").format(expectation="$𝐰^{2:1}_j$")
        if step.inputs is None:
            blank = self.zeta / (self.zeta + self.points.shape[1] - 1)
            return [
                _("The neuron $j$ with the largest element of ${inputs}$ wins.").format(inputs=inputs),
                conjunction,
                Featured(_("There is a reset if ${match} < ρ$.").format(match=match)),
                _("Each weight of a prototype starts at {value}").format(
                    value=f"${frac('ζ', 'ζ + S¹ − 1')} = {num(blank)}$"
                ),
            ]
        lines = self.weight_lines(at.previous.w21, str) if at.asking else []
        lines.append(Featured(f"${inputs} = {answer(row(step.inputs, digits=3, most=4))}$"))
        if step.winner is None or step.a1 is None:
            return lines
        ones = self.points[self.schedule[step.presentation]].sum()
        lines += [
            _("The winner is neuron $j = {number}$.").format(number=answer(step.winner + 1)),
            conjunction,
            Featured(f"${match} = {frac(answer(step.a1.sum()), ones)} = {answer(num(step.match, digits=3))}$"),
        ]
        weights = self.weight_lines(step.w21, answer)
        if at.asking:
            lines.append(_("There is a reset if this is below $ρ = {rho}$.").format(rho=num(self.vigilance)))
            return [*lines, "# " + _("After this round"), *weights] if weights else lines
        if step.reset:
            return [*lines, _("This is below $ρ$, so neuron $j$ is turned off.")]
        weight = num(self.zeta / (self.zeta + np.sum(step.a1) - 1))
        return [
            *lines,
            _("This is not below $ρ$, so neuron $j$ learns."),
            "$𝐰^{2:1}_j = 𝐚¹$",
            f"$_j𝐰^{{1:2}} = {frac('ζ𝐚¹', 'ζ + ‖𝐚¹‖² − 1')} = {weight}·𝐚¹$",
            *weights,
        ]

    def weight_lines(self, w21: Array, marked: Callable[[str], str]) -> list[str]:
        if max(w21.shape) > MOST_WRITTEN:
            return []
        w12 = prototypes(w21, self.zeta)
        return [f"$𝐖^{{1:2}} = {marked(mat(w12, digits=3))}$", f"$𝐖^{{2:1}} = {marked(mat(w21))}$"]
