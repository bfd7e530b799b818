"""Pretraining and transfer.

Features learned from plenty of related data make a few labels go far.

Do: Draw on the pad, or click an example, for all three networks to classify. Slide the number of labels, or sweep it,
and watch the gap close.
Topics: transfer learning, fine-tuning, frozen layer, autoencoder, restricted Boltzmann machine, RBM, few-shot
Order: 5
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.adaptive import AdamPoint, adam_descent
from nndgui.engine.arrays import Array, norm, stream
from nndgui.engine.classifier import CrossEntropy
from nndgui.engine.lockstep import Recording
from nndgui.engine.network import Network, pack
from nndgui.engine.pretraining import (
    SHAPES,
    Features,
    contrastive_divergence,
    images,
    labels,
    pretrain_network,
    random_shapes,
)
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, tint
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _transfer_view as view

METHODS = {"rbm": "RBM", "autoencoder": "autoencoder", "supervised": "supervised"}
NOT_YET = np.full(3, np.nan)


class Step(NamedTuple):
    """`x` has a row of weights for each learner, in single precision. It is None until pretraining is over."""

    features: Features
    x: Array | None = None
    train: Array = NOT_YET
    test: Array = NOT_YET
    moved: Array = NOT_YET


class Pretraining(Demo[Step]):
    labeled = Integer(1, "labels per shape", 1, 100, limits=(1, 300), log=True)
    method = Choice("rbm", "pretraining", METHODS, help="An RBM is a restricted Boltzmann machine.")
    source = Choice("related", "its images", ["related", "unrelated"])
    noise = Number(0.25, "noise", 0, 0.5, limits=(0, 1), help="The probability that a pixel is flipped.")
    hidden = Integer(8, "hidden neurons S", 2, 32, limits=(1, 32))
    samples = Integer(600, "pretraining images", 60, 2000, limits=(6, 2000), group="More")
    pretrain_steps = Integer(200, "pretraining steps", 0, 1000, group="More")
    train_steps = Integer(200, "steps on the task", 0, 1000, group="More")
    learning_rate = Number(0.03, "learning rate α", 0, 0.3, group="More")
    fine_tune_rate = Number(0.003, "fine-tuning rate", 0, 0.3, group="More", help="For the pretrained first layer.")
    seed = Seed(group="More")
    p = Numbers(SHAPES[2].reshape(8, 8), "image to classify", -1, 1, shape=[8, 8], among=(-1, 1), place="none")
    sweep = Switch(False, "Sweep the labels", place="stage", help="Train again with 1 to 100 labels per shape.")

    presets = {
        "Few labels": {},
        "Autoencoder": {"method": "autoencoder"},
        "Transfer": {"method": "supervised"},
        "Wrong source": {"source": "unrelated"},
        "Many labels": {"labeled": 50},
    }
    challenges = (
        Challenge(
            "Give the network that starts from scratch enough labels to reach 93%.",
            lambda d, r: r["test_accuracy"] is not None and r["test_accuracy"][0] >= 0.93 and d.noise >= 0.25,
            {"labeled": 100},
        ),
        Challenge(
            "Make pretraining do harm: the frozen network should end ten points behind.",
            lambda d, r: r["status"] != "running" and r["test_accuracy"][1] < r["test_accuracy"][0] - 0.1,
            {"source": "unrelated"},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"samples": Adjust(enabled=self.pretrain_steps > 0)}

    @action("Clear the pad")
    def clear(self, at: Moment[Step]) -> Changes:
        """Turn every pixel of the image off."""
        return {"p": -np.ones((8, 8))}

    @derived
    def network(self) -> Network:
        return Network((64, self.hidden, 3), ("logsig", "softmax"))

    @derived
    def fresh(self) -> Array:
        return stream(self.seed, "weights").uniform(-0.1, 0.1, self.network.count)

    @derived
    def source_images(self) -> Array:
        shapes = SHAPES if self.source == "related" else random_shapes(stream(self.seed, "patterns"))
        return images(shapes, self.samples, self.noise, stream(self.seed, "source"))

    @derived
    def pretraining(self) -> Recording[Features]:
        """It is kept while only the task changes."""
        x, rng = self.fresh[: 65 * self.hidden], stream(self.seed, "pretraining")
        if self.method == "rbm":
            return Recording(contrastive_divergence(x, self.source_images.astype("f"), rng))
        return Recording(pretrain_network(x, self.source_images, self.method, self.learning_rate, rng))

    def task(self, purpose: str, size: int) -> CrossEntropy:
        """Single precision holds the pixels exactly, and makes testing at every step quick."""
        p = images(SHAPES, size, self.noise, stream(self.seed, purpose))
        return CrossEntropy(self.network, p.astype("f") if purpose == "test" else p, labels(size, 3))

    @derived
    def examples(self) -> CrossEntropy:
        return self.task("labelled", 6 * self.labeled)

    @derived
    def test_set(self) -> CrossEntropy:
        return self.task("test", 600)

    def learners(self, examples: CrossEntropy, first: Array) -> Iterator[tuple[AdamPoint, ...]]:
        """From scratch, frozen and fine-tuned. They differ in their first layer's start and its rate."""
        alpha, in_first = self.learning_rate, np.arange(self.network.count) < len(first)
        pretrained = pack(first, self.fresh[len(first) :])
        starts = (self.fresh, alpha), (pretrained, 0.0), (pretrained, self.fine_tune_rate)
        runs = [adam_descent(examples, x, np.where(in_first, rate, alpha)) for x, rate in starts]
        return islice(zip(*runs, strict=True), self.train_steps + 1)

    def steps(self) -> Steps[Step]:
        recording = iter(self.pretraining)
        yield from map(Step, islice(recording, self.pretrain_steps))
        features = next(recording)
        starts = self.fresh[: len(features.x)], features.x, features.x
        for points in self.learners(self.examples, features.x):
            x = np.array([point.x for point in points])
            moved = [norm(new[: len(old)] - old) for new, old in zip(x, starts, strict=True)]
            x = x.astype("f")
            yield Step(features, x, self.examples.accuracy(x), self.test_set.accuracy(x), np.array(moved))
        return "finished"

    def label_sweep(self) -> Iterator[Array | None]:
        """Rows of a number of labels and the three last test accuracies."""
        for features in islice(self.pretraining, self.pretrain_steps + 1):
            first = features.x
            yield None
        rows = []
        for size in (1, 2, 3, 5, 10, 20, 50, 100):
            for points in self.learners(self.task("labelled", 6 * size), first):
                x = [point.x for point in points]
                yield None
            rows.append([size, *self.test_set.accuracy(np.array(x, "f"))])
            yield np.array(rows)

    @property
    def trainable(self) -> list[int]:
        return [self.network.count, 3 * self.hidden + 3, self.network.count]

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found = {"train_accuracy": at.step.train, "test_accuracy": at.step.test, "moved": at.step.moved}
        return (dict.fromkeys(found) if at.step.x is None else found) | {"trainable": self.trainable}

    def verdict(self, at: Moment[Step]) -> Verdict:
        if at.step.x is None:
            how = "with the names of their shapes" if self.method == "supervised" else "without any labels"
            return Verdict(f"\\bold{{Pretraining}} on {self.samples} {self.source} images, {how}.")
        scratch, frozen, tuned = at.step.test
        scores = f"{scratch:.0%} from scratch, {frozen:.0%} frozen and {tuned:.0%} fine-tuned"
        said, gain = f"{count(6 * self.labeled, 'label')} give {scores}.", max(frozen, tuned) - scratch
        if at.status == "running":
            return Verdict(said)
        if abs(gain) < 0.03:
            return Verdict(f"\\bold{{Pretraining adds little:}} {said}")
        return Verdict(
            f"\\bold{{Pretraining {'pays' if gain > 0 else 'hurts'}:}} {said}", "good" if gain > 0 else "warn"
        )

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[Step]) -> list[str]:
        step = at.step
        rule = {
            "rbm": "$Δ𝐖 = 0.3 mean(𝐡₀𝐯₀ᵀ − 𝐡₁𝐯₁ᵀ)$, and $mean (v₀ − v₁)²",
            "autoencoder": "The cross-entropy of 64 pixels is $F",
            "supervised": "The cross-entropy of six shapes is $F",
        }[self.method]
        lines = ["# Pretraining", f"{rule} = {num(step.features.error, 3)}$"]
        if step.x is not None:
            lines += ["# Training accuracy, layer 1's change"]
            for name, color, right, moved in zip(view.NAMES, view.COLORS, step.train, step.moved, strict=True):
                lines += [f"{tint(color, name)}: {right:.0%}, $‖Δ𝐱¹‖ = {num(moved, 3)}$"]
        return lines
