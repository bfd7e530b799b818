"""Learning without gradients.

Gradient descent stops in the nearest local minimum. Random and genetic searches can leave it, but try many more points.

Do: Drag the start. Click in the map to propose a move for the random search, and see whether it is kept.
Topics: random search, genetic algorithm, local minimum, global minimum, temperature, evolution
Order: 1
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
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
    col,
    derived,
    num,
    pgettext,
    sentences,
    stream,
    terms,
    tint,
)
from nndgui.engine.optimization.gradient_free import (
    BOUND,
    bounded,
    bounded_descent,
    genetic_search,
    random_search,
)
from nndgui.engine.optimization.landscapes import Landscape, Ripples, SineNeuron

from ._search_view import (
    GENETIC,
    GOAL,
    GRADIENT,
    RANDOM,
    Step,
    draw_curves,
    draw_progress,
    draw_searches,
    draw_shares,
    draw_standing,
    evaluations,
    propose_moves,
)

NEARLY_FLAT = 0.2
"""A slope at which gradient descent has all but reached the bottom of its dip."""


class RandomSearch(Demo[Step]):
    step_size = Number(1, _("step size"), 0.01, 3, help=_("The standard deviation of a random change."))
    temperature = Number(
        0, _("temperature $T$"), 0, 3, help=_("A change that raises F is kept with probability exp(−ΔF/T).")
    )
    population = Integer(
        20,
        _("population"),
        1,
        100,
        limits=(1, 200),
        group="More",
        help=_("It is also the number of random trials in one step."),
    )
    learning_rate = Number(0.05, _("learning rate $α$"), 0, 3, group="More")
    surface = Choice("ripples", _("surface"), {"ripples": _("ripples"), "neuron": _("a sine neuron")})
    ripple = Number(1, _("depth of the ripples"), 0, 2)
    mutation = Number(0.2, _("mutation probability"), 0, 1, limits=(0, 1), group="More")
    x0 = Numbers([4.4, -3.8], _("start $𝐱₀$"), -6, 6, shape=[2], symbol="x", group="More")
    moves = Numbers(
        [],
        _("your own moves"),
        -6,
        6,
        shape=[(0, 200), 2],
        names=[_("weight (0 or 1)"), _("change")],
        group="More",
        help=_("They replace the first random proposals."),
    )
    max_steps = Integer(100, _("maximum steps"), 1, 1000, limits=(0, 2000), group="More")
    seed = Seed(group="More")
    show_surface = Switch(False, _("Surface"), place="stage")
    against = Choice(
        "step", _("plot against"), {"step": pgettext("count", "Steps"), "evaluations": _("Evaluations")}, place="stage"
    )
    many_starts = Switch(False, _("Try 100 starts"), place="stage", help=_("How often does each method end below 0.1?"))

    first = ("step_size", "temperature", "ripple")
    opens_at = 25
    needs = (Needs("ripple", "surface", "ripples"),)
    presets = {
        "Trapped": {},
        "Timid": {"step_size": 0.1, STEP: END},
        "Warm": {"step_size": 0.3, "temperature": 1, STEP: END},
        "Smooth bowl": {"ripple": 0, "learning_rate": 2, STEP: END},
        "Fitting a sine": {"surface": "neuron", "learning_rate": 0.3, STEP: END},
    }
    challenges = (
        Challenge(
            _("Keep the ripples. Find a start from which gradient descent reaches the global minimum."),
            lambda d, r: d.surface == "ripples" and d.ripple >= 1 and r["gradient_f"] < GOAL,
            {"x0": [0.5, -0.5]},
        ),
        Challenge(
            _("With a step size of 0.3 or less, make the random search reach F below 0.1."),
            lambda d, r: d.step_size <= 0.3 and d.ripple >= 1 and r["random_f"] < GOAL < r["gradient_f"],
            {"step_size": 0.3, "temperature": 1},
        ),
    )

    def check(self) -> None:
        if not np.isin(self.moves[:, 0], (0, 1)).all():
            raise ValueError(_("moves: each row must start with the index of a weight, 0 or 1"))

    @action(_("Clear moves"), enabled=lambda demo: len(demo.moves))
    def clear_moves(self, at: Moment[Step]) -> Changes:
        """Remove the moves that you have proposed."""
        return {"moves": []}

    @derived
    def landscape(self) -> Landscape:
        return Ripples(self.ripple) if self.surface == "ripples" else SineNeuron()

    def search(self, x: Array, moves: Array, *attempt: int) -> Iterator[Step]:
        f, size, spread = self.landscape, self.population, self.step_size
        gradient = bounded_descent(f, x, self.learning_rate)
        walk = random_search(f, x, size, spread, self.temperature, stream(self.seed, "trials", *attempt), moves)
        genetic = genetic_search(f, x, size, spread, self.mutation, stream(self.seed, "genes", *attempt))
        return islice(map(Step, gradient, walk, genetic), self.max_steps + 1)

    def steps(self) -> Steps[Step]:
        yield from self.search(bounded(self.x0), self.moves)
        return Status.MAX_STEPS

    def from_many_starts(self) -> Iterator[Array | None]:
        """Each method's last F, with a row for each random start so far."""
        ends = []
        for attempt, x in enumerate(stream(self.seed, "starts").uniform(-BOUND, BOUND, (100, 2)), 1):
            for step in self.search(x, np.empty((0, 2)), attempt):
                last = [method.f for method in step.bests]
                yield None
            ends.append(last)
            yield np.array(ends)

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found = {f"{name}_{field}": getattr(best, field) for name, best in at.step._asdict().items() for field in "xf"}
        return found | {"accepted": at.step.random.accepted}

    def verdict(self, at: Moment[Step]) -> Verdict:
        gradient, walk, genetic = at.step
        if not at.k:
            return Verdict(_("Three searches begin. Which of them will find the global minimum?"))
        if gradient.f < GOAL:
            return Verdict(
                _("Gradient descent has found the global minimum, with only one evaluation in each step."), "good"
            )
        is_stuck = np.abs(self.landscape.gradient(gradient.x)).max() < NEARLY_FLAT
        said = _("Gradient descent is stuck at $F$ = {f}.") if is_stuck else _("Gradient descent is at $F$ = {f}.")
        said = said.format(f=num(gradient.f, digits=3))
        if walk.f < GOAL and genetic.f < GOAL:
            return Verdict(sentences(said, _("The other two searches have found the global minimum.")), "good")
        if walk.f < GOAL:
            found = _("The random search has found the global minimum. It has tried {n} points.")
            return Verdict(sentences(said, found.format(n=evaluations(self.population, at.k)[1])), "good")
        if genetic.f < GOAL:
            return Verdict(sentences(said, _("The genetic search has found the global minimum.")), "good")
        if at.status == Status.RUNNING:
            return Verdict(sentences(said, _("The other two are still searching.")))
        return Verdict(sentences(said, _("The other two have not found the global minimum either.")), "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        helpers = [Figure("progress", _("The lowest F so far"), self.draw_progress)]
        more = [
            Figure(
                "standing", _("Table of the best points"), lambda stage, at: draw_standing(stage, at, self.population)
            )
        ]
        if self.many_starts:
            helpers.insert(0, Figure("starts", _("Results from 100 starts"), self.draw_many_starts))
        if self.surface == "neuron":
            (more if self.many_starts else helpers).append(Figure("curves", _("The neuron's output"), draw_curves))
        stage.show(Figure("map", _("The three searches"), self.draw_map), *helpers, more=more, share=0.56)

    def draw_map(self, stage: Stage, at: Moment[Step]) -> None:
        surface, start = self.landscape, bounded(self.x0)
        highest = 7.2 + 4 * self.ripple if self.surface == "ripples" else 2.2
        across, up = ("$x₁$", -BOUND, BOUND), ("$x₂$", -BOUND, BOUND)
        if self.show_surface:
            box = stage.space("map", _("Each dip is a local minimum"), across, up, ("$F$", 0, highest))
            box.surface(surface, cells=30)
            draw_searches(box, at, lambda points: np.column_stack([points, surface(points)]))
            return
        plot = stage.plot("map", _("The middle of each blue ring is a local minimum"), across, up, square=True)
        plot.contours(surface, levels=np.linspace(0, 0.7 * highest, 7)[1:], color="faint", cells=96)
        if self.surface == "ripples":
            plot.circle((0, 0), 0.75, color="ink", width=2.5, fill=0.3)
            plot.label((0, 0.75), _("global minimum"), size=1.2, side="above", gap=4, bold=True)
        draw_searches(plot, at, lambda points: points, labeled=not len(self.moves))
        propose_moves(plot, at, surface, self.moves)
        plot.handle("start", start, lambda x: {"x0": x}, color="ink")
        plot.prompt(start, _("Drag the start"), side="above")

    def draw_progress(self, stage: Stage, at: Moment[Step]) -> None:
        draw_progress(stage, at, self.population, by_step=self.against == "step")

    def draw_many_starts(self, stage: Stage, at: Moment[Step]) -> None:
        draw_shares(stage, None if at.asking else at.side_result(self.from_many_starts))

    def working(self, at: Moment[Step]) -> list[str]:
        ripples = f"\\sum_{{i=1}}^{{2}}[0.1xᵢ² + {terms([(self.ripple, '(1 − cos 3xᵢ)')])}]"
        formula = ripples if self.surface == "ripples" else "mean(sin(2p + 1) − a)²"
        rule = _("The random search keeps a move if $ΔF < 0$, and otherwise with probability $exp(−ΔF/T)$.")
        if not self.temperature:
            rule = _("The random search keeps a move only if $ΔF < 0$.")
        if not at.k:
            return [f"$F = {formula}$", tint(GRADIENT.color, "$𝐱_{k+1} = 𝐱_k − α∇F$"), Featured(rule)]
        before, (gradient, walk, genetic) = at.previous.gradient.x, at.step
        slope = col(np.round(self.landscape.gradient(before), 3), digits=3)
        descent = f"𝐱 − α∇F = {col(before, digits=3)} − {num(self.learning_rate)}{slope}"
        kept_before = walk.trials[:-1][walk.kept[:-1]]
        here = kept_before[-1] if len(kept_before) else at.previous.random.here
        rise = answer(num(float(self.landscape(walk.trials[-1]) - self.landscape(here)), digits=3))
        return [
            f"$F = {formula}$",
            "# " + GRADIENT.name,
            f"${descent} = {answer(col(gradient.x, digits=3))}$",
            "# " + RANDOM.name,
            Featured(rule),
            _("Its last trial has $ΔF = {rise}$.").format(rise=rise),
            _("Moves kept so far: {n}").format(n=answer(walk.accepted)),
            "# " + GENETIC.name,
            _("Its best member has $F = {f}$.").format(f=answer(num(genetic.f, digits=3))),
        ]
