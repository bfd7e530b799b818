"""The family of the two feature maps: their inputs, their start, and their run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Axis,
    Changes,
    Choice,
    Demo,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    mat,
    ngettext,
    num,
    pgettext,
    sentences,
    span,
    stream,
    tup,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.unsupervised.competitive import net_inputs, random_inputs, winner
from nndgui.engine.unsupervised.feature_map import (
    CHECKPOINT,
    MapTraining,
    annealed,
    grid_distances,
    grid_places,
    quantization_error,
)
from nndgui.picture.diagrams.mesh import grid_colors
from nndgui.picture.history import last_step_shown

from ._brush import sprayed, untouched
from ._map_state import MOST_INPUTS, MapState, as_inputs, lifted
from ._mapview import Focus, draw_film, draw_neurons, draw_prototypes, go_to
from ._presenting import (
    NET_INPUT,
    RANGES,
    Presentation,
    choose,
    kohonen_numbers,
    kohonen_rule,
    mark_next_input,
    mean_distance_sentence,
    offer_to_present,
    play_on,
    row_vector,
    symbol,
    winner_line,
)
from ._room import Frame, frame_of

MOST_NEURONS, MOST_STEPS = 400, 100_000
REGIONS: dict[str, Callable[[Array, Array], Array]] = {
    "square": lambda x, y: np.isfinite(x),
    "l_shape": lambda x, y: (x < 0) | (y > 0),
    "two_patches": lambda x, y: (np.abs(x) > 0.25) & (np.abs(y) < 0.2),
    "ring": lambda x, y: np.abs(np.hypot(x, y) - 0.4) <= 0.1,
}
"""Which points of the unit square belong to each region."""
STARTS = {"center": _("center"), "random": _("random")}
BRUSH = 0.09
"""The brush's radius, as a share of the plot's reach."""
ERROR_SAMPLES = 50
MOST_LISTED, MOST_KNOBS = 7, 100
SMALL_MAP = 12
"""A map of up to so many neurons can be worked by hand, so its calculation is shown in full."""


def columns_of(points: Any, ranges: Any) -> int:
    """How many elements the inputs have. Those of a region lie on the unit sphere."""
    if np.ndim(points) == 2 and len(points):
        return int(np.shape(points)[1])
    return 2 if np.size(ranges) else 3


class FeatureMap(Demo[MapTraining]):
    """Every step of the run is the same `MapTraining`, which replays the weights of any step."""

    radius = Number(
        10, _("initial radius $d$"), 0, 20, help=_("Neurons that are at most this far from the winner learn with it.")
    )
    learning_rate = Presentation.learning_rate.but(1, label=_("initial learning rate $α$"))
    region = Choice(
        "square",
        _("input region"),
        {"square": _("square"), "l_shape": _("L shape"), "two_patches": _("two patches"), "ring": _("ring")},
    )
    start = Choice("center", pgettext("of the weights", "start"), STARTS)
    neighbor_share = Number(
        1,
        _("share of $α$ for neighbors"),
        0,
        1,
        limits=(0, 1),
        help=_("In the book's rule the share is 1."),
        group="More",
    )
    rate_decay = Number(0.998, _("factor of $α$ per step"), 0.99, 1, limits=(0, 1), group="More")
    radius_decay = Number(0.995, _("factor of $d$ per step"), 0.99, 1, limits=(0, 1), group="More")
    net_input = NET_INPUT.but("distance", group="More")
    samples = Integer(1000, _("number of inputs"), 10, 5000, limits=(1, MOST_INPUTS), group="More")
    points = Numbers([], _("own inputs $𝐩$"), -0.6, 0.6, shape=[(0, MOST_INPUTS), (2, 3)], group="More")
    w = Numbers(
        [], _("own initial prototypes $𝐖$"), -0.6, 0.6, shape=[(0, MOST_NEURONS), (2, 3)], symbol="w", group="More"
    )
    ranges = RANGES.but(shape=[(2, 2), (2, 2)])
    max_steps = Presentation.max_steps.but(3000, hi=20000, limits=(1, MOST_STEPS))
    order = Presentation.order.but(shape=[(0, MOST_STEPS)])
    tool = Choice(
        "point",
        _("tool"),
        {"point": _("Point"), "paint": _("Paint"), "erase": _("Erase"), "draw": _("Replace")},
        place="stage",
        help=_("Point at inputs, paint more, erase some, or replace them all with one stroke."),
    )
    presentation = Presentation()

    pace = 200
    needs = (
        Needs("region samples ranges", "points", EMPTY, implied=True),
        Needs("region", "ranges", EMPTY, implied=True),
        Needs("start", "w", EMPTY, implied=True),
        Needs("radius_decay", "radius", unless=lambda demo: demo.radius > 1),
        Needs("seed", "shuffle", True, unless=lambda demo: demo.draws_more, implied=True),
    )

    @property
    def grid(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        rows, columns = self.grid
        return rows * columns

    @derived
    def inputs(self) -> Array:
        if len(self.points):
            return self.points
        rng, xy = stream(self.presentation.seed, "inputs"), np.empty((0, 2))
        if len(self.ranges):
            return random_inputs(self.ranges, self.samples, rng)
        while len(xy) < self.samples:
            more = rng.uniform(-0.5, 0.5, (1000, 2))
            xy = np.vstack([xy, more[REGIONS[self.region](*more.T)]])
        return lifted(xy[: self.samples])

    @property
    def draws_more(self) -> bool:
        """Whether the seed decides more than the order of presentation."""
        return not len(self.points) or (self.start == "random" and not len(self.w))

    @derived
    def initial(self) -> Array:
        if len(self.w):
            return self.w
        xy = np.zeros((self.size, 2))
        if self.start == "random":
            xy = stream(self.presentation.seed, "weights").uniform(-0.5, 0.5, xy.shape)
        elif self.start == "twisted":
            v, u = (2 * grid_places(*self.grid) / np.maximum(np.subtract(self.grid, 1), 1) - 1).T
            xy = 0.4 * np.column_stack([u * v, v])
        if len(self.ranges) and not len(self.points):
            lowest, highest = self.ranges.T
            return lowest + (xy + 0.5) * (highest - lowest)
        return lifted(xy) if self.inputs.shape[1] == 3 else xy

    @derived
    def schedule(self) -> Array:
        return self.presentation.schedule(len(self.inputs))

    @derived
    def apart(self) -> Array:
        return grid_distances(*self.grid)

    @derived
    def training(self) -> MapTraining:
        last = len(self.schedule)
        rates = annealed(self.learning_rate, 0.01, self.rate_decay, last)
        radii = annealed(self.radius, 1, self.radius_decay, last)
        return MapTraining(
            self.initial, self.inputs, self.schedule, self.apart, rates, radii, self.neighbor_share, self.net_input
        )

    @derived
    def state_at(self) -> Callable[[int], MapState]:
        """It keeps the latest states, which the picture, the verdict and the working all ask for."""
        return lru_cache(2)(partial(MapState, self.training, self.grid))

    @derived
    def frame(self) -> Frame:
        return frame_of(np.vstack([self.inputs[:, :2], self.initial[:, :2]]), least=0.5)

    def check(self) -> None:
        self.presentation.check_order(len(self.points) or self.samples)
        columns = columns_of(self.points, self.ranges)
        if len(self.w) and self.w.shape != (self.size, columns):
            message = _("w: must be empty, or {rows} by {columns} with a row for each neuron")
            raise ValueError(message.format(rows=self.size, columns=columns))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A control that describes the inputs or the start takes over from those made by hand."""
        if changes.keys() & {"region", "samples"} or np.size(changes.get("ranges", [])):
            changes = {"points": [], "order": [], **changes}
        if "region" in changes or (np.size(changes.get("points", [])) and len(self.ranges)):
            changes.setdefault("ranges", [])
        columns = columns_of(changes.get("points", self.points), changes.get("ranges", self.ranges))
        if changes.keys() & {"hidden", "rows", "columns", "start"} or self.w.shape[1] != columns:
            changes.setdefault("w", [])
        return super().follow(changes)

    @action(_("Play 500"))
    def play_some(self, at: Moment[MapTraining]) -> Changes:
        """Play 500 steps. After the last step, start again."""
        return play_on(at, 500)

    def steps(self) -> Steps[MapTraining]:
        training = self.training
        for k in range(len(training.order) + 1):
            if k % CHECKPOINT == 0:
                training.weights(k)
            yield training
        return self.presentation.ending(len(self.inputs))

    def errors(self) -> Iterator[Array]:
        """Rows (step, error) for some of the steps, more of them each time."""
        last = len(self.schedule)
        every = CHECKPOINT * -(-last // (ERROR_SAMPLES * CHECKPOINT)) if last > ERROR_SAMPLES else 1
        found = []
        for k in (*range(0, last, every), last):
            found.append((k, quantization_error(self.training.weights(k), self.inputs)))
            yield np.array(found)

    def results(self, at: Moment[MapTraining]) -> dict[str, Any]:
        state = self.state_at(at.k)
        return {name: getattr(state, name) for name in ("w", "n", "winner", "neighbors")} | {
            "learning_rate": at.step.rates[at.k],
            "radius": at.step.radii[at.k],
            "error": lambda: state.error,
            "crossings": lambda: len(state.crossings),
        }

    def verdict(self, at: Moment[MapTraining]) -> Verdict:
        state = self.state_at(at.k)
        if state.neighbors is None or state.winner is None:
            return Verdict(_("This is the map before learning."), hint=_("Press play, and watch it unfold."))
        if at.status == Status.RUNNING or at.k < 10:
            others = len(state.neighbors) - 1 if self.neighbor_share else 0
            if not others:
                return Verdict(_("Neuron {i} wins, and only it moves toward the input.").format(i=state.winner + 1))
            said = ngettext(
                "Neuron {i} wins. It and {count} neighbor move toward the input.",
                "Neuron {i} wins. It and {count} neighbors move toward the input.",
                others,
            )
            return Verdict(said.format(i=state.winner + 1, count=others))
        error = mean_distance_sentence(state.error)
        if crossed := len(state.crossings):
            said = ngettext(
                "\\bold{{The map is not ordered:}} its links cross in {count} place.",
                "\\bold{{The map is not ordered:}} its links cross in {count} places.",
                crossed,
            )
            return Verdict(sentences(said.format(count=crossed), error), "warn")
        return Verdict(sentences(_("\\bold{The map is ordered:} no links cross."), error), "good")

    # The picture

    def figures(self) -> list[Figure]:
        """The plane, the neurons, the film and the rates."""
        return [
            Figure("plane", _("Inputs and prototypes"), self.draw_plane),
            Figure("neurons", _("Neighborhood"), self.draw_neighborhood),
            Figure("film", _("Earlier steps"), self.draw_unfolding),
            Figure("rates", _("Radius, rate and error"), self.draw_rates),
        ]

    def focus(self, stage: Stage, at: Moment[MapTraining]) -> Focus | None:
        """The neuron under the mouse, or the one that wins the point under it, or else the winner of this step."""
        state, plane = self.state_at(at.k), stage.panels.get("plane")
        if (i := stage.hovered("neuron")) is not None and i < self.size:
            return Focus(i, at.step.neighborhood(i, at.k), None)
        if plane and self.tool == "point" and (pointer := plane.pointer) is not None:
            p = as_inputs(pointer, self.inputs.shape[1])[0]
            i = int(winner(net_inputs(state.w, p, self.net_input)))
            return Focus(i, at.step.neighborhood(i, at.k), p)
        if state.winner is None or state.neighbors is None:
            return None
        return Focus(state.winner, state.neighbors, state.p)

    def draw_plane(self, stage: Stage, at: Moment[MapTraining]) -> None:
        x, y = self.frame.axes()
        plot = stage.plot("plane", _("Neighbors stay close together"), x, y, equal=True)
        size = 4 if len(self.inputs) > 30 else 10
        plot.dots(self.inputs[:, :2], color="faint", size=size, shape="square", name=_("inputs"))
        draw_prototypes(plot, at, self.state_at(at.k), self.focus(stage, at))
        for i, xy in enumerate(self.state_at(at.k).w[:, :2] if self.size <= SMALL_MAP else ()):
            plot.label(xy, f"${symbol(i)}$", size=1.2, side="below right", gap=12)
        mark_next_input(plot, at, self.inputs, self.schedule)
        if self.tool == "point":
            self.draw_handles(plot, at)
            return
        plot.background("brush", stroke=self.brushed)
        if (pointer := plot.pointer) is not None:
            plot.circle(pointer, BRUSH * self.frame.reach, color="bad" if self.tool == "erase" else "accent", width=1.5)

    def draw_handles(self, plot: Plot, at: Moment[MapTraining]) -> None:
        w = self.initial

        def moved(i: int, to: Array) -> Changes:
            return {"w": replaced(w, i, as_inputs(to, w.shape[1])[0])}

        def chosen(p: Array) -> Changes:
            return choose(int(winner(net_inputs(self.inputs[:, :2], p))), at)

        if not at.k:
            knobs = w[:, :2] if np.ptp(w, axis=0).any() else w[:1, :2]  # of a pile, only the top one can be taken
            colors = grid_colors(*self.grid)[: len(knobs)] if len(knobs) <= MOST_KNOBS else None
            plot.handles("initial prototype", knobs, moved, color=colors, size=13)
        plot.background("choose an input", click=chosen)
        offer_to_present(plot, at, self.inputs, self.schedule)

    def brushed(self, stroke: Array) -> Changes | None:
        inputs, radius = self.inputs, BRUSH * self.frame.reach
        if self.tool == "erase":
            kept = untouched(inputs[:, :2], stroke, radius)
            return self.presentation.keeping(inputs, kept) if kept.any() else None
        rng = stream(self.presentation.seed, "brush", len(inputs))
        new = as_inputs(sprayed(stroke, radius, rng), inputs.shape[1]).round(4)
        # In the order of the stroke, the inputs would drag the whole map along behind them.
        if self.tool == "draw":
            return {"points": new, "order": [], "shuffle": True}
        return {"points": np.vstack([inputs, new])[:MOST_INPUTS], "shuffle": True}

    def draw_neighborhood(self, stage: Stage, at: Moment[MapTraining]) -> None:
        draw_neurons(stage, self.state_at(at.k), self.focus(stage, at))

    def draw_unfolding(self, stage: Stage, at: Moment[MapTraining]) -> None:
        draw_film(stage, at, self.grid, self.frame)

    def draw_rates(self, stage: Stage, at: Moment[MapTraining]) -> None:
        training = at.step
        last = at.count - 1 if at.asking else len(training.order)
        x = Axis(_("step"), 0, last_step_shown(at) if at.asking else last, whole=True)
        limits = span([training.rates[0], training.radii[0], 2 * self.frame.reach], least=(0.008, 1.2), log=True)
        plot = stage.plot("rates", _("The radius and the rate shrink"), x, Axis("", *limits, log=True))
        plot.background("step in rates", place=lambda p: go_to(round(p[0]), training))
        k = np.linspace(0, last, min(last + 1, ERROR_SAMPLES)).astype(int)
        plot.curve(k, training.radii[k], color="purple", width=2.4, name=_("radius $d$"))
        plot.curve(k, training.rates[k], color="teal", width=2.4, name=_("rate $α$"))
        if (errors := at.side_result(self.errors)) is not None:
            plot.line(errors[errors[:, 0] <= last], color="second", width=2.4, name=_("error"), pin=True)
        plot.vline(at.k, color="muted", width=1.0, dash="")

    def working(self, at: Moment[MapTraining]) -> list[str]:
        state, k = self.state_at(at.k), max(at.k - 1, 0)
        alpha, radius = at.step.rates[k], at.step.radii[k]
        given = f"$α = {num(alpha, digits=3)}$,  $d = {num(radius, digits=3)}$"
        who = _("This holds for the winner and for all neurons within $d$ of it.")
        if self.neighbor_share != 1:
            who = _("Neurons within $d$ of the winner learn at {share} times $α$.")
            who = who.format(share=num(self.neighbor_share))
        if (i := state.winner) is None or state.p is None or state.neighbors is None:
            return [kohonen_rule("ᵢ𝐰"), who, given]
        is_small = self.size <= SMALL_MAP
        lines = [given, f"$𝐩 = {row_vector(state.p)}$"]
        if is_small:
            lines += ["$𝐧 = 𝐖𝐩$" if self.net_input == "inner" else "$n_i = −‖ᵢ𝐰 − 𝐩‖$"]
            lines += [f"$𝐖 = {mat(state.before, digits=3, most=SMALL_MAP)}$"] if at.asking else []
            lines += [f"$𝐧 = {answer(tup(state.n, digits=3) + 'ᵀ')}$"]
        lines.append(winner_line(i))
        listed = ", ".join(str(j + 1) for j in state.neighbors[:MOST_LISTED])
        if len(state.neighbors) <= MOST_LISTED and is_small:
            lines.append(f"$N_i(d) = \\{{{answer(listed)}\\}}$")
        elif not at.asking:
            lines.append(f"$N_i(d) = \\{{{listed}{', …' if len(state.neighbors) > MOST_LISTED else ''}\\}}$")
        lines += [kohonen_rule("ᵢ𝐰"), *kohonen_numbers(at, "ᵢ𝐰", state.before[i], (alpha, state.p), state.w[i]), who]
        if is_small:
            lines.append(f"$𝐖({at.k}) = {answer(mat(state.w.round(4), digits=3, most=SMALL_MAP))}$")
        return lines
