"""Pretraining and transfer.

A network that first learns from many related images needs only a few labeled images to learn its task.

Do: Raise the number of labels, and see the first bar shrink. Then try unrelated pretraining images.
Topics: transfer learning, fine-tuning, frozen layer, autoencoder, restricted Boltzmann machine, RBM, few-shot
Order: 5
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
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
    Trace,
    Verdict,
    _,
    action,
    answer,
    derived,
    history,
    norm,
    num,
    sentences,
    stream,
    tint,
)
from nndgui.engine.deep.cross_entropy import CrossEntropy
from nndgui.engine.deep.pretraining import (
    RBM_RATE,
    SHAPES,
    Features,
    contrastive_divergence,
    images,
    labels,
    pretrain_network,
    random_shapes,
)
from nndgui.engine.lockstep import Recording
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.adaptive_rates import AdamPoint, adam_descent
from nndgui.model.changes import FIGURES
from nndgui.picture.diagrams.pixels import pixel_grid

from ._transfer_view import LEARNERS, ImageRow, draw_data, draw_found, draw_learners, draw_scores, draw_sweep

METHODS = {"rbm": _("RBM"), "autoencoder": _("autoencoder"), "supervised": _("supervised")}
SMALL_GAIN = 0.03
NOT_YET = np.full(3, np.nan)


class Step(NamedTuple):
    """`x` has a row of weights for each learner, in single precision. It is None until pretraining is over."""

    features: Features
    x: Array | None = None
    train: Array = NOT_YET
    test: Array = NOT_YET
    moved: Array = NOT_YET


class Pretraining(Demo[Step]):
    labeled = Integer(1, _("labels per shape"), 1, 100, limits=(1, 300), log=True)
    method = Choice("rbm", _("pretraining"), METHODS, help=_("An RBM is a restricted Boltzmann machine."))
    source = Choice("related", _("pretraining images"), {"related": _("related"), "unrelated": _("unrelated")})
    noise = Number(0.25, _("noise"), 0, 0.5, limits=(0, 1), help=_("The probability that a pixel is flipped."))
    hidden = Integer(8, _("hidden neurons $S$"), 2, 32, limits=(1, 32))
    samples = Integer(600, _("number of pretraining images"), 60, 2000, limits=(6, 2000), group="More")
    pretrain_steps = Integer(200, _("pretraining steps"), 0, 1000, group="More")
    train_steps = Integer(200, _("steps on the task"), 0, 1000, group="More")
    learning_rate = Number(0.03, _("learning rate $α$"), 0, 0.3, group="More")
    fine_tune_rate = Number(
        0.003,
        _("fine-tuning rate"),
        0,
        0.3,
        group="More",
        help=_("This is the learning rate of the pretrained first layer."),
    )
    seed = Seed(group="More")
    p = Numbers(SHAPES[2].reshape(8, 8), _("image to classify"), -1, 1, shape=[8, 8], among=(-1, 1), place="none")
    sweep = Switch(
        False, _("Try 1 to 100 labels"), place="stage", help=_("Train again with 1 to 100 labels per shape.")
    )

    first = ("labeled", "source", "method")
    needs = (Needs("samples", "pretrain_steps", unless=lambda demo: demo.pretrain_steps),)
    presets = {
        "Few labels": {},
        "Autoencoder": {"method": "autoencoder"},
        "Transfer": {"method": "supervised"},
        "Wrong source": {"source": "unrelated"},
        "Many labels": {"labeled": 50},
    }
    challenges = (
        Challenge(
            _("Give the network without pretraining enough labels to get at most 7% of the images wrong."),
            lambda d, r: r["test_accuracy"] is not None and r["test_accuracy"][0] >= 0.93 and d.noise >= 0.25,
            {"labeled": 100},
        ),
        Challenge(
            _("Make pretraining harmful: the frozen network's error should be 10 points above the first one's."),
            lambda d, r: r["status"] != Status.RUNNING and r["test_accuracy"][1] < r["test_accuracy"][0] - 0.1,
            {"source": "unrelated"},
        ),
    )

    @action(_("Draw an image"))
    def clear(self, at: Moment[Step]) -> Changes:
        """Show an empty image to draw on, beside the class that each network gives it."""
        return {"p": -np.ones((8, 8)), FIGURES: ["learners", "pad"]}

    @derived
    def network(self) -> Network:
        return Network((64, self.hidden, 3), ("logsig", "softmax"))

    @derived
    def fresh(self) -> Array:
        return stream(self.seed, "weights").uniform(-0.1, 0.1, self.network.count)

    @derived
    def source_shapes(self) -> Array:
        return SHAPES if self.source == "related" else random_shapes(stream(self.seed, "patterns"))

    @derived
    def source_images(self) -> Array:
        return images(self.source_shapes, self.samples, self.noise, stream(self.seed, "source"))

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
        """Without pretraining, frozen and fine-tuned. They differ in their first layer's start and its rate."""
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
        return Status.FINISHED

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
            if self.method == "supervised":
                said = _("Layer 1 is being pretrained to name the shapes in {n} images.")
            else:
                said = _("Layer 1 is being pretrained on {n} images that have no labels.")
            return Verdict(said.format(n=self.samples))
        plain, pretrained = at.step.test[0], at.step.test[1:].max()
        said = _("With {n} labeled images, the error is {pretrained} with pretraining and {plain} without it.")
        said = said.format(n=6 * self.labeled, pretrained=f"{1 - pretrained:.0%}", plain=f"{1 - plain:.0%}")
        if at.status == Status.RUNNING:
            return Verdict(sentences(_("The networks are learning the task."), said))
        if abs(pretrained - plain) < SMALL_GAIN:
            return Verdict(sentences(_("Pretraining changes little."), said))
        if pretrained > plain:
            return Verdict(sentences(_("Pretraining helps."), said), "good")
        return Verdict(sentences(_("Pretraining is harmful."), said), "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        scores = Figure("scores", _("The errors"), self.draw_scores)
        data = Figure("data", _("The images"), self.draw_data)
        more = [
            Figure("found", _("What pretraining has found"), self.draw_found),
            Figure("learners", _("The weights of layer 1"), self.draw_learners),
            Figure("pad", _("An image to classify"), self.draw_pad),
            Figure("pretraining", _("The error during pretraining"), self.draw_pretraining),
        ]
        if self.sweep:
            stage.show(
                scores,
                Figure("accuracy", _("The scores by number of labels"), self.draw_sweep),
                more=[data, *more],
                share=0.5,
            )
        else:
            stage.show(
                scores,
                data,
                more=[*more, Figure("accuracy", _("The scores during training"), self.draw_accuracy)],
                share=0.6,
            )

    def draw_scores(self, stage: Stage, at: Moment[Step]) -> None:
        draw_scores(stage, None if at.step.x is None else 1 - at.step.test)

    @property
    def source_row(self) -> ImageRow:
        caption = _("Noisy images for pretraining: {n}").format(n=self.samples)
        return ImageRow(caption, (self.source_images[:6] + 1) / 2)

    def draw_data(self, stage: Stage, at: Moment[Step]) -> None:
        labeled = _("Noisy images with labels: {n}").format(n=6 * self.labeled)
        draw_data(stage, ImageRow(labeled, (self.examples.p[:6] + 1) / 2), self.source_row)

    def draw_found(self, stage: Stage, at: Moment[Step]) -> None:
        seen = at.step.features.echo
        if self.method == "supervised":  # its outputs are a score for each shape
            seen = (self.source_shapes[seen.argmax(axis=1)] + 1) / 2
        draw_found(stage, self.source_row, ImageRow(_("What pretraining has found in them"), seen))

    def draw_pad(self, stage: Stage, at: Moment[Step]) -> None:
        pad = stage.canvas("pad", _("An image to classify"), 160, 160)
        pixel_grid(pad, "pixel", self.p, (1, 1), (159, 159), change=lambda p: {"p": p})

    def draw_learners(self, stage: Stage, at: Moment[Step]) -> None:
        x, first = at.step.x, at.step.features.x
        if x is None:
            pretrained = pack(first, self.fresh[len(first) :])
            x = np.array([self.fresh, pretrained, pretrained])
        outputs = self.network.output(x, self.p.reshape(1, -1))[:, 0]
        draw_learners(stage, self.network.unpack(x)[0][0], outputs, self.trainable)

    def draw_sweep(self, stage: Stage, at: Moment[Step]) -> None:
        draw_sweep(stage, None if at.asking else at.side_result(self.label_sweep), self.labeled)

    def draw_accuracy(self, stage: Stage, at: Moment[Step]) -> None:
        scores = 100 * at.series("test").T
        traces = [Trace(values, color=learner.color) for values, learner in zip(scores, LEARNERS, strict=True)]
        plot = history(
            stage, at, "accuracy", _("The scores during training"), traces, label=_("% correct"), limits=(0, 102)
        )
        if self.pretrain_steps:
            plot.boxes((0, 0), (self.pretrain_steps, 102), color="faint", alpha=0.15, name=_("pretraining"))
        plot.hline(100 / 3, label=_("guessing"))

    def draw_pretraining(self, stage: Stage, at: Moment[Step]) -> None:
        errors = Trace(at.series("features.error")[: self.pretrain_steps + 1], color="ink")
        history(stage, at, "pretraining", _("The error during pretraining"), [errors])

    def working(self, at: Moment[Step]) -> list[str]:
        step = at.step
        error = num(step.features.error, digits=3)
        if step.x is None:
            error = answer(error)
        if self.method == "rbm":
            rule = [
                _("$𝐯₀$ is an image, $𝐯₁$ is its reconstruction, and $𝐡$ is the output of layer 1."),
                f"$Δ𝐖 = {RBM_RATE} mean(𝐡₀𝐯₀ᵀ − 𝐡₁𝐯₁ᵀ)$",
            ]
            found = f"$mean(v₀ − v₁)² = {error}$"
        else:
            is_named = self.method == "supervised"
            rule = [
                _("The network learns to name the shape.") if is_named else _("The network learns to copy its input.")
            ]
            found = _("The cross-entropy is {error}.").format(error=error)
        if step.x is None:
            return ["# " + _("Pretraining"), *rule, Featured(found)]
        lines = ["# " + _("Pretraining"), *rule[:-1], Featured(rule[-1]), found]
        lines.append("# " + _("Score on the labeled images"))
        for learner, right in zip(LEARNERS, step.train, strict=True):
            lines.append(f"{tint(learner.color, learner.name)}: {answer(f'{100 * right:.0f}')}%")
        return lines
