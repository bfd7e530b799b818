"""Batch, layer, instance and group.

The kinds of normalization differ in one thing only: which cells share a mean and a variance.

Do: Click a cube to choose a kind. Point at a cell to see which cells it is normalized with, or drag it sideways.
Topics: batch normalization, layer normalization, instance, group, switchable, running statistics, tensor
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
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
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    frac,
    ngettext,
    num,
    par,
    sentences,
    signed,
    softmax,
    stream,
    tup,
)
from nndgui.engine.deep.normalization import MIXED, Moments, mixed, pooled_moments, pools, standardized

from ._cubes_view import MODES, draw_cubes
from ._tensor_view import BEFORE, chosen_cell, draw_channels, draw_tensors, moved_outputs, pointed_cell

MIXED_NAMES = [MODES[mode].name for mode in MIXED]
MOST = (6, 6, 4, 4)
PER_CHANNEL = ("gamma", "beta", "running_mean", "running_variance")


class PerChannel(Numbers):
    """A number for all channels, or a list with one for each."""

    def __init__(self, default: float, label: str, lo: float, hi: float, **placing: Any) -> None:
        super().__init__(
            default, label, lo, hi, shape=[(1, 6)], help=_("Give one number, or one for each channel."), **placing
        )

    def clean(self, value: Any) -> Array:
        return super().clean([value] if np.isscalar(value) else value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"default": self.default.item()}


class Normalization(Demo[None]):
    mode = Choice("batch", _("kind"), {mode: kind.name for mode, kind in MODES.items()})
    groups = Integer(2, _("groups $G$"), 1, 6, help=_("It must divide the number of channels."))
    mean_logits = Numbers([0, 0, 0], _("logits of the means"), -5, 5, shape=[3], names=MIXED_NAMES)
    variance_logits = Numbers([0, 0, 0], _("logits of the variances"), -5, 5, shape=[3], names=MIXED_NAMES)
    gamma = PerChannel(1, _("scale $γ$"), -3, 3, symbol="γ")
    beta = PerChannel(0, _("shift $β$"), -3, 3, symbol="β")
    inference = Switch(False, _("inference"), help=_("Use the running values in place of the batch's statistics."))
    running_mean = PerChannel(0, _("running mean"), -5, 5, symbol="μ")
    running_variance = PerChannel(1, _("running variance"), 0, 10, symbol="σ²")
    shape = Numbers(
        [4, 4, 2, 2],
        _("shape"),
        1,
        6,
        shape=[4],
        whole=True,
        names="NCHW",
        help=_("N samples and C channels, each H cells high and W wide. H and W can be at most 4."),
    )
    epsilon = Number(1e-5, "$ε$", 1e-8, 1, log=True, group="More")
    x = Numbers(None, _("input $x$"), -9, 9, shape=[(1, most) for most in MOST], optional=True, place="none")
    seed = Seed(group="More")

    first = ("mode", "groups", "inference")
    needs = (
        Needs("groups", "mode", "group"),
        Needs("mean_logits variance_logits", "mode", "switchable"),
        Needs("inference running_mean running_variance", "mode", "batch", "switchable"),
        Needs("running_mean running_variance", "inference", True),
        Needs("seed", "x", EMPTY, implied=True),
        Needs("shape", "x", EMPTY, unless=lambda demo: demo.x.shape == tuple(demo.shape), implied=True),
    )
    presets = {
        "Batch": {},
        "Layer": {"mode": "layer"},
        "Instance": {"mode": "instance"},
        "Group": {"mode": "group"},
        "Switchable": {"mode": "switchable"},
        "Batch of one: the same as instance": {"shape": [1, 4, 2, 2]},
    }
    challenges = (
        Challenge(
            _("Make group normalization the same as layer normalization."),
            lambda d, r: d.mode == "group" and d.groups == 1,
            {"mode": "group", "groups": 1},
        ),
        Challenge(
            _("Find a shape for which every output is β, for any input."),
            lambda d, r: d.pool_size == 1 and not d.fixed,
            {"mode": "instance", "shape": [4, 4, 1, 1]},
        ),
    )

    @derived
    def tensor(self) -> Array:
        if len(self.x):
            return self.x
        n, c = np.indices(self.shape.tolist())[:2]
        noise = stream(self.seed, "data").standard_normal(MOST)[tuple(map(slice, self.shape))]
        return n + 2 * c - 4 + 0.5 * (c + 1) * noise

    def check(self) -> None:
        if (self.shape > MOST).any():
            raise ValueError(_("shape: H and W can be at most 4"))
        channels = self.tensor.shape[1]
        for name in PER_CHANNEL:
            if len(self.values[name]) not in (1, channels):
                said = _("{name}: needs one number, or one for each channel, so {channels}")
                raise ValueError(said.format(name=name, channels=channels))
        if channels % self.groups and (self.mode == "group" or self.groups != Normalization.groups.default):
            said = ngettext(
                "groups: {g} does not divide {c} channel", "groups: {g} does not divide {c} channels", channels
            )
            raise ValueError(said.format(g=self.groups, c=channels))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A new size makes new data, and what depends on the number of channels follows."""
        if np.shape(changes.get("shape", ())) == (4,):
            changes["shape"] = np.minimum(changes["shape"], MOST)
        if changes.keys() & {"shape", "seed"}:
            changes.setdefault("x", [])
        x, shape = changes.get("x", self.x), changes.get("shape", self.shape)
        channels = int(np.shape(x)[1] if np.ndim(x) == 4 and len(x) else shape[1])
        if channels != self.tensor.shape[1]:
            changes = {name: self.values[name][:1] for name in PER_CHANNEL} | changes
        if channels % self.groups:
            changes.setdefault("groups", max(g for g in range(1, self.groups) if channels % g == 0))
        return super().follow({BEFORE: None, **changes})

    def adjust(self) -> dict[str, Adjust]:
        batch, mixing = self.mode in ("batch", "switchable"), Adjust(visible=self.mode == "switchable")
        running = Adjust(visible=batch and self.inference)
        return {
            "groups": Adjust(visible=self.mode == "group", range=(1, max(self.tensor.shape[1], 2))),
            **dict.fromkeys(("mean_logits", "variance_logits"), mixing),
            **dict.fromkeys(("running_mean", "running_variance"), running),
        }

    @action(_("Restore the input"), enabled=lambda demo: demo.mode == "batch")
    def undo_it(self, at: Moment[None]) -> Changes:
        """Set γ = √(σ² + ε) and β = μ, so that the output equals the input. Normalization loses nothing."""
        return {"gamma": np.sqrt(self.statistics.variance[0] + self.epsilon), "beta": self.statistics.mean[0]}

    def moments_for(self, mode: str) -> Moments:
        if mode == "batch" and self.inference:
            zeros = np.zeros(self.tensor.shape[:2])
            return Moments(zeros + self.running_mean, zeros + self.running_variance)
        return pooled_moments(self.tensor, mode, self.groups)

    @derived
    def statistics(self) -> Moments:
        if self.mode != "switchable":
            return self.moments_for(self.mode)
        means, variances = np.stack([self.moments_for(mode) for mode in MIXED], axis=1)
        return Moments(mixed(means, self.mean_logits), mixed(variances, self.variance_logits))

    @derived
    def y(self) -> Array:
        mean, variance = (values[..., None, None] for values in self.statistics)
        scaled = standardized(self.tensor, mean, variance, self.epsilon)
        return self.gamma[:, None, None] * scaled + self.beta[:, None, None]

    @property
    def fixed(self) -> bool:
        return self.mode == "batch" and self.inference

    def pool(self, mode: str, n: int, c: int) -> Array:
        """For each N×C tile, from 0 to 1, how much it counts in the mean of tile (n, c)."""
        samples, channels = self.tensor.shape[:2]
        if mode == "switchable":
            return np.tensordot(softmax(self.mean_logits), [self.pool(one, n, c) for one in MIXED], 1)
        groups = max(g for g in range(1, self.groups + 1) if channels % g == 0)
        labels = pools(samples, channels, mode, groups)
        if mode == "batch" and self.inference:
            return np.zeros(labels.shape)
        return (labels == labels[n, c]).astype(float)

    @property
    def pool_size(self) -> int:
        return int(np.count_nonzero(self.pool(self.mode, 0, 0)) * self.tensor[0, 0].size)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"y": self.y, **self.statistics._asdict()}

    def verdict(self, at: Moment[None]) -> Verdict:
        if (moved := moved_outputs(self.y, at.display)) is not None:
            return Verdict(_("That edit changed {moved} of the {n} outputs.").format(moved=moved.sum(), n=moved.size))
        if self.fixed:
            return Verdict(_("At inference the running values are used, so no output depends on another cell."))
        if np.allclose(self.y, self.tensor):
            return Verdict(_("The output equals the input: $γ$ and $β$ can undo the normalization."), "good")
        if self.mode == "switchable":
            said = _("The means of instance, layer and batch normalization are mixed in the shares {shares}.")
            return Verdict(said.format(shares=tup(softmax(self.mean_logits), digits=2)))
        if self.mode == "batch" and len(self.tensor) == 1:
            return Verdict(_("With only one sample, batch normalization is the same as instance normalization."))
        said = {
            "batch": _("Batch normalization treats one channel of all samples together."),
            "layer": _("Layer normalization treats all channels of one sample together."),
            "instance": _("Instance normalization treats one channel of one sample by itself."),
            "group": _("Group normalization treats a group of channels of one sample together."),
        }[self.mode]
        size = ngettext("That is {n} cell.", "Those {n} cells share one $μ$ and one $σ²$.", self.pool_size)
        return Verdict(sentences(said, size.format(n=self.pool_size)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("modes", _("The kinds of normalization"), self.draw_modes),
            Figure("tensors", _("Input and output"), self.draw_tensors),
            more=[Figure("channels", _("The values in each channel"), self.draw_channels)],
            share=0.5,
            below=True,
        )

    def draw_modes(self, stage: Stage, at: Moment[None]) -> None:
        sample, channel = pointed_cell(stage, self.y)[:2]
        draw_cubes(stage, {mode: self.pool(mode, sample, channel) for mode in MODES}, self.mode)

    def draw_tensors(self, stage: Stage, at: Moment[None]) -> None:
        cell = pointed_cell(stage, self.y)
        draw_tensors(stage, self.tensor, self.y, self.pool(self.mode, *cell[:2]), cell, hide_output=at.asking)

    def draw_channels(self, stage: Stage, at: Moment[None]) -> None:
        draw_channels(stage, self.tensor, self.y)

    def working(self, at: Moment[None]) -> list[str]:
        cell = chosen_cell(self.y, at.display)
        n, c = cell[:2]
        mean, variance = (values[n, c] for values in self.statistics)
        gamma, beta = self.gamma[c % len(self.gamma)], self.beta[c % len(self.beta)]
        root = f"\\sqrt{{{num(variance)} + {num(self.epsilon, digits=3)}}}"
        quotient = frac(f"{num(self.tensor[cell])} − {par(mean)}", root)
        output = answer(num(self.y[cell], digits=3))
        rule = frac("x − μ", "\\sqrt{σ² + ε}")
        return [
            Featured(f"$y = γ{rule} + β$"),
            "# " + _("Sample {sample}, channel {channel}").format(sample=n + 1, channel=c + 1),
            f"$μ = {num(mean)}$,  $σ² = {num(variance)}$",
            Featured(f"$y = {num(gamma, digits=3)}·{quotient} {signed(beta, digits=3)} = {output}$"),
        ]
