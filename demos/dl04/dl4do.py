"""Dropout.

A large network memorizes noisy examples. Turning neurons off at random in training gives a boundary that fits new data.

Do: Slide the probability of keeping a neuron. Click to add a point, double-click to change its class, and right-click
to remove it.
Book: sequel, p. 4-16
Topics: dropout, overfitting, regularization, generalization, Adam, test set
Order: 3
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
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
    history,
    num,
    sentences,
    span,
    stream,
    tint,
)
from nndgui.engine.deep.dropout import TwoClasses, outgoing, with_and_without_dropout
from nndgui.engine.network import Network

from ..families.given_start import GivenStart
from ..families.hidden_layer import transfer_names
from ..families.two_classes import check_targets, draw_examples, edit_examples
from ._dropout_view import COLORS, LABELS, NAMES, RADIUS, chance, draw_boundary, draw_mask, draw_scores

UNSCORED = np.full((2, 2, 2), np.nan)
MOST_WEIGHTS = 1_000_000
"""Where a network's weights over all steps are more than this, only those of the scored steps are kept."""


class Pair:
    """Both networks at step k. The second one's W² is already multiplied by `keep`."""

    def __init__(self, k: int, x: Array, sets: tuple[TwoClasses, TwoClasses]) -> None:
        self.k, self.x, self._sets = k, x, sets
        self._scores: dict[int, list[tuple[float, float]]] = {}

    def score(self, i: int) -> list[tuple[float, float]]:
        if i not in self._scores:
            self._scores[i] = [examples.score(self.x[i]) for examples in self._sets]
        return self._scores[i]

    @property
    def scores(self) -> Array:
        """Indexed by network, then training or test set, then loss or error rate."""
        return np.array([self.score(0), self.score(1)])


class Step(NamedTuple):
    """`pair` is the latest that was kept. Scoring 2000 test points is dear, so most steps have NaN for `scores`."""

    pair: Pair
    scores: Array
    mask: Array


class DropoutDemo(GivenStart[Step]):
    keep = Number(
        0.3,
        _("keep probability"),
        0.1,
        1,
        limits=(0, 1),
        help=_("The probability that a hidden neuron is on in a step."),
    )
    hidden = Integer(100, _("hidden neurons $S$"), 2, 800, limits=(1, 800), log=True)
    noise = Number(0.25, _("noise"), 0, 0.5)
    samples = Integer(80, _("training points"), 10, 400, limits=(1, 500))
    transfer = Choice("poslin", _("hidden transfer"), transfer_names("poslin", "tansig"), group="More")
    learning_rate = Number(0.03, _("rate $α$ of Adam"), 0.001, 0.1, log=True, group="More")
    points = Numbers(
        [], _("your own points"), -1.5, 1.5, shape=[(0, 500), 2], symbol="p", beside=["targets"], group="More"
    )
    targets = Numbers([], _("classes $t$"), 0, 1, shape=[(0, 500)], among=(0, 1), whole=True, place="none")
    p = Numbers([0, 0], _("input $𝐩$"), -1.5, 1.5, shape=[2], symbol="p", group="More")
    max_steps = Integer(1000, _("maximum steps"), 1, 5000, group="More")
    seed = Seed(group="More")
    thinned = Switch(
        False,
        _("Boundary of the kept neurons"),
        place="stage",
        help=_("Also draw the boundary of only those neurons that are on in the next step."),
    )

    first = ("keep", "hidden", "noise")
    needs = (Needs("samples", "points", EMPTY),)
    presets = {
        "Overfitting cured": {},
        "No dropout": {"keep": 1},
        "Clean data": {"noise": 0},
        "Too much": {"keep": 0.1, "hidden": 10},
    }
    challenges = (
        Challenge(
            _("Turn off too many neurons, so that dropout ends with the higher test error."),
            lambda d, r: (
                r["status"] != Status.RUNNING and (r["dropout_test_error"] or 0) > (r["plain_test_error"] or 0) + 0.02
            ),
            {"keep": 0.1, "hidden": 10},
        ),
        Challenge(
            _("Prevent overfitting without dropout: get that network's test loss below 0.6, at the same noise."),
            lambda d, r: r["status"] != Status.RUNNING and d.noise >= 0.25 and (r["plain_test_loss"] or 1) < 0.6,
            {"hidden": 4, "max_steps": 150},
        ),
    )

    def check(self) -> None:
        super().check()
        check_targets(self.points, self.targets)

    def adjust(self) -> dict[str, Adjust]:
        return {"hidden": Adjust(enabled=not self.given_sizes)}

    @action(_("New data"))
    def new_data(self, at: Moment[Step]) -> Changes:
        """Choose new random training points, weights and masks."""
        return {"points": [], "targets": [], "seed": self.seed + 1}

    def noisy_disc(self, purpose: str, size: int) -> tuple[Array, Array]:
        p = stream(self.seed, purpose).uniform(-1, 1, (size, 2))
        jitter = stream(self.seed, f"{purpose} noise").standard_normal(p.shape)
        return p + self.noise * jitter, (np.hypot(p[:, 0], p[:, 1]) < RADIUS).astype(int)

    @derived
    def examples(self) -> tuple[Array, Array]:
        return (self.points, self.targets) if len(self.points) else self.noisy_disc("training", self.samples)

    @derived
    def network(self) -> Network:
        return Network((2, self.neurons, 2), (self.transfer, "softmax"))

    def training(self) -> Iterator[tuple[Pair, Array]]:
        """Both networks at each step, and the mask of the next update."""
        rng, s = stream(self.seed, "weights"), self.neurons
        w1, b1, w2 = rng.standard_normal((s, 2)), rng.uniform(-1, 1, s), rng.normal(0, (2 / (s + 2)) ** 0.5, (2, s))
        x = self.start_with({"w1": w1, "b1": b1, "w2": w2, "b2": np.zeros(2)})
        train, test = TwoClasses(self.network, *self.examples), TwoClasses(self.network, *self.noisy_disc("test", 2000))
        run = with_and_without_dropout(train, x, self.keep, self.learning_rate, stream(self.seed, "masks"))
        for k, (both, mask) in enumerate(run):
            yield Pair(k, both, (train, test)), mask

    def steps(self) -> Steps[Step]:
        last = self.max_steps
        scored = {*np.round(last * np.linspace(0, 1, 41) ** 1.5).astype(int).tolist()}
        keeps_all = self.network.count * last <= MOST_WEIGHTS and self.neurons <= 200
        for pair, mask in islice(self.training(), last + 1):
            if keeps_all or pair.k in scored:
                kept = pair
            if pair.k in scored:
                for i in range(len(NAMES)):
                    pair.score(i)
                    yield None
            yield Step(kept, pair.scores if pair.k in scored else UNSCORED, mask)
        return Status.MAX_STEPS

    def replay(self, k: int) -> Iterator[Pair | None]:
        for pair, _mask in islice(self.training(), k + 1):
            yield pair if pair.k == k else None

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        exact = [at.step.pair] if at.step.pair.k == at.k else []

        def lazy(i: int, *index: int) -> Any:
            def value() -> Any:
                if not exact and (pair := at.side_result(self.replay, at.k)):
                    exact.append(pair)
                if not exact:
                    return None
                return exact[0].scores[i, *index] if index else self.network.output(exact[0].x[i], self.p[None])[0]

            return value

        fields = {"train_loss": (0, 0), "test_loss": (1, 0), "train_error": (0, 1), "test_error": (1, 1), "a": ()}
        return {f"{name}_{field}": lazy(i, *index) for i, name in enumerate(NAMES) for field, index in fields.items()}

    def verdict(self, at: Moment[Step]) -> Verdict:
        (plain_loss, dropout_loss), (plain, dropout) = at.step.pair.scores[:, 1].T
        if self.keep == 1:
            return Verdict(_("When every neuron is kept, the two networks are the same."))
        numbers = _("It misclassifies {dropout} of the new points, against {plain} without dropout.")
        shares = {"dropout": f"{dropout:.0%}", "plain": f"{plain:.0%}"}
        if at.status == Status.RUNNING:
            said = _("So far, {dropout} of new points are misclassified with dropout, and {plain} without it.")
            return Verdict(said.format(**shares))
        numbers = numbers.format(**shares)
        if dropout_loss < plain_loss and dropout <= plain + 0.005:
            return Verdict(sentences(_("\\bold{Dropout does better on new data.}"), numbers), "good")
        if dropout_loss > plain_loss and dropout > plain:
            return Verdict(sentences(_("\\bold{Dropout does worse here.}"), numbers), "bad")
        return Verdict(sentences(_("\\bold{Dropout brings no clear gain here.}"), numbers), "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        more = [
            Figure("wrong", _("Misclassified points"), self.draw_wrong),
            Figure("loss", _("Loss"), self.draw_loss),
            Figure("mask", _("Neurons that are on"), lambda stage, at: draw_mask(stage, at.step.mask)),
        ]
        stage.show(Figure("maps", _("Both boundaries"), self.draw_maps), more=more)

    def draw_maps(self, stage: Stage, at: Moment[Step]) -> None:
        rows = ["plain dropout"] if stage.is_wide(1.0) else ["plain", "dropout"]
        stage.layout(*rows)
        pair = at.step.pair
        cells = 48 if self.neurons <= 200 else 36
        titles = (
            _("Without dropout: {train} wrong in training, {test} on new points"),
            _("With dropout: {train} wrong in training, {test} on new points"),
        )
        for i, name in enumerate(NAMES):
            train, test = pair.scores[i, :, 1]
            title = tint(COLORS[i], titles[i].format(train=f"{train:.0%}", test=f"{test:.0%}"))
            probability = partial(chance, self.network, pair.x[i])
            plot = draw_boundary(stage, name, title, probability, COLORS[i], cells, (pair, i))
            if name == "dropout" and self.thinned and self.keep:
                kept = partial(chance, self.network, pair.x[i] * outgoing(self.network, at.step.mask / self.keep))
                key = (pair, at.k, "thinned")
                plot.contours(kept, levels=[0.5], color="gold", width=2.5, fill="", cells=cells, key=key)
                plot.key(_("kept neurons only"), "gold", style="")
            draw_examples(plot, *self.examples, (0, 1), size=10)
            edit_examples(plot, f"{name} point", *self.examples, (0, 1), keep_one=True)
            plot.handle(f"{name} probe", self.p, lambda p: {"p": p}, color="ink", size=13, label="$𝐩$")

    def draw_loss(self, stage: Stage, at: Moment[Step]) -> None:
        losses, pair = at.series("scores")[..., 0], at.step.pair
        top = span(losses, least=(0.1, 1), log=True)[1]
        plot = history(stage, at, "loss", _("Overfitting makes the test loss rise"), [], log=True, limits=(0.01, top))
        draw_scores(plot, losses, pair.k, pair.scores[..., 0])

    def draw_wrong(self, stage: Stage, at: Moment[Step]) -> None:
        wrong, pair = 100 * at.series("scores")[..., 1], at.step.pair
        plot = history(stage, at, "wrong", _("Misclassified points (%)"), [], limits=span(wrong, least=(0, 50)))
        draw_scores(plot, wrong, pair.k, 100 * pair.scores[..., 1])

    def working(self, at: Moment[Step]) -> list[str]:
        lines: list[str] = [
            "# " + _("In training, a random mask $𝐦$ turns neurons off"),
            Featured("$𝐧² = 𝐖²(𝐦 ∘ 𝐚¹) + 𝐛²$"),
            "# " + _("After training, all neurons are on"),
            Featured(f"$𝐧² = {num(self.keep, 3)}·𝐖²𝐚¹ + 𝐛²$"),
            "# " + _("The probability of class 1 at $𝐩$"),
        ]
        for label, color, x in zip(LABELS, COLORS, at.step.pair.x, strict=True):
            probability = self.network.output(x, self.p[None])[0, 1]
            lines.append(f"{tint(color, label)}: ${answer(num(probability, 3))}$")
        return lines
