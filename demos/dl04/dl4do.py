"""Dropout.

A large network memorizes noisy examples. Switching neurons off at random while it trains gives a smoother boundary that
does better on new data.

Do: Slide the probability of keeping a neuron. Drag the probe. Click to add a point; drag, double-click or right-click
one to move, relabel or remove it.
Book: sequel, p. 4-16
Topics: dropout, overfitting, regularization, generalization, Adam, test set
Order: 3
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.dropout import TwoClasses, with_and_without_dropout
from nndgui.engine.network import Network
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import num, tint, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ..dl02._examples import check_targets
from ..dl02._hidden import transfer_names
from ..dl03._training import GivenStart
from . import _dropout_view as view
from ._dropout_view import COLORS, NAMES, RADIUS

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
    keep = Number(0.3, "keep probability", 0.1, 1, limits=(0, 1), help="That a hidden neuron stays on in an update.")
    hidden = Integer(100, "hidden neurons S", 2, 800, limits=(1, 800), log=True)
    noise = Number(0.25, "noise", 0, 0.5)
    samples = Integer(80, "training points", 10, 400, limits=(1, 500))
    transfer = Choice("poslin", "hidden transfer", transfer_names("poslin", "tansig"))
    learning_rate = Number(0.03, "Adam's rate α", 0.001, 0.1, log=True, group="More")
    points = Numbers([], "own points", -1.5, 1.5, shape=[(0, 500), 2], symbol="p", beside=["targets"], group="More")
    targets = Numbers([], "classes t", 0, 1, shape=[(0, 500)], among=(0, 1), whole=True, place="none")
    p = Numbers([0, 0], "probe p", -1.5, 1.5, shape=[2], group="More")
    max_steps = Integer(1000, "most steps", 1, 5000, group="More")
    seed = Seed(group="More")
    thinned = Switch(False, "Thinned boundary", place="stage", help="That of the neurons which are on at this step.")

    presets = {
        "Overfitting cured": {},
        "No dropout": {"keep": 1},
        "Clean data": {"noise": 0},
        "Too much": {"keep": 0.1, "hidden": 10},
    }
    challenges = (
        Challenge(
            "Overdo it: make dropout end with the higher test error.",
            lambda d, r: (
                r["status"] != "running" and (r["dropout_test_error"] or 0) > (r["plain_test_error"] or 0) + 0.02
            ),
            {"keep": 0.1, "hidden": 10},
        ),
        Challenge(
            "Cure the overfitting without dropout: end with a plain test loss below 0.6, at the same noise.",
            lambda d, r: r["status"] != "running" and d.noise >= 0.25 and (r["plain_test_loss"] or 1) < 0.6,
            {"hidden": 4, "max_steps": 150},
        ),
    )

    def check(self) -> None:
        super().check()
        check_targets(self.points, self.targets)

    def adjust(self) -> dict[str, Adjust]:
        return {"samples": Adjust(enabled=not len(self.points)), "hidden": Adjust(enabled=not self.given_sizes)}

    @action("New data")
    def new_data(self, at: Moment[Step]) -> Changes:
        """Draw new training points, weights and masks."""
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
            for i in range(2 * (pair.k in scored)):
                pair.score(i)
                yield None
            yield Step(kept, pair.scores if pair.k in scored else UNSCORED, mask)
        return "max_steps"

    def replay(self, k: int) -> Iterator[Pair | None]:
        for pair, _ in islice(self.training(), k + 1):
            yield pair if pair.k == k else None

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        exact = [at.step.pair] if at.step.pair.k == at.k else []

        def lazy(i: int, *index: int) -> Any:
            def value() -> Any:
                if not exact and (pair := at.later(self.replay, at.k)):
                    exact.append(pair)
                if not exact:
                    return None
                return exact[0].scores[i, *index] if index else self.network.output(exact[0].x[i], self.p[None])[0]

            return value

        fields = {"train_loss": (0, 0), "test_loss": (1, 0), "train_error": (0, 1), "test_error": (1, 1), "a": ()}
        return {f"{name}_{field}": lazy(i, *index) for i, name in enumerate(NAMES) for field, index in fields.items()}

    def verdict(self, at: Moment[Step]) -> Verdict:
        pair = at.step.pair
        (plain, dropout), (plain_wrong, dropout_wrong) = pair.scores[:, 1].T
        if self.keep == 1:
            return Verdict(f"With every neuron kept, the two networks are the same: test loss {num(plain, 3)}.")
        said = f"test loss {num(dropout, 2)} against {num(plain, 2)}, "
        said += f"and {dropout_wrong:.0%} wrong against {plain_wrong:.0%}."
        if at.status == "running":
            return Verdict(f"With and without dropout at step {pair.k}: {said}")
        if dropout < plain and dropout_wrong <= plain_wrong + 0.005:
            return Verdict(f"\\bold{{Dropout does better on new data:}} {said}", "good")
        if dropout > plain and dropout_wrong > plain_wrong:
            return Verdict(f"\\bold{{Dropout does worse here:}} {said}", "bad")
        return Verdict(f"\\bold{{Dropout is no clear gain here:}} {said}", "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[Step]) -> list[str]:
        lines = [
            f"# In training: the mask $𝐦$ keeps {at.step.mask.sum()}",
            "$𝐧² = 𝐖²(𝐦 ∘ 𝐚¹) + 𝐛²$",
            "# In use: all neurons, scaled",
            f"$𝐧² = {num(self.keep, 3)}·𝐖²𝐚¹ + 𝐛²$",
            f"# At the probe {tup(self.p, 3)}",
        ]
        for name, color, x in zip(NAMES, COLORS, at.step.pair.x, strict=True):
            lines.append(f"{tint(color, name)}: $𝐚 = {tup(self.network.output(x, self.p[None]), 3)}$")
        return lines
