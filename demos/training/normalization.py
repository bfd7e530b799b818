"""Batch, layer, instance and group.

The normalizations differ only in which cells share a mean and a variance.

Do: Point at a cell to light its pool. Drag an input sideways, or click it and type. Drag a sample's mean to shift all
of it, and see which outputs move.
Topics: batch normalization, layer normalization, instance, group, switchable, running statistics, tensor
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.normalization import MIXED, Moments, mixed, pooled_moments, pools, standardized
from nndgui.engine.transfer import softmax
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import count, frac, num, par, signed, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _tensor_view as view

MOST = (6, 6, 4, 4)
PER_CHANNEL = ("gamma", "beta", "running_mean", "running_variance")


class PerChannel(Numbers):
    """A number for all channels, or a list with one for each."""

    def __init__(self, default: float, label: str, lo: float, hi: float, **placing: Any) -> None:
        super().__init__(default, label, lo, hi, shape=[(1, 6)], help="A number, or one for each channel.", **placing)

    def clean(self, value: Any) -> Array:
        return super().clean([value] if np.isscalar(value) else value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"default": self.default.item()}


class Normalization(Demo[None]):
    mode = Choice("batch", "mode", ["batch", "layer", "instance", "group", "switchable"])
    groups = Integer(2, "groups G", 1, 6, help="It must divide the number of channels.")
    mean_logits = Numbers([0, 0, 0], "logits of the means", -5, 5, shape=[3], names=MIXED)
    variance_logits = Numbers([0, 0, 0], "logits of the variances", -5, 5, shape=[3], names=MIXED)
    gamma = PerChannel(1, "scale γ", -3, 3)
    beta = PerChannel(0, "shift β", -3, 3)
    inference = Switch(False, "inference", help="Use the running values in place of the batch's statistics.")
    running_mean = PerChannel(0, "running mean", -5, 5, symbol="μ")
    running_variance = PerChannel(1, "running variance", 0, 10, symbol="σ²")
    shape = Numbers([4, 4, 2, 2], "shape", 1, 6, shape=[4], whole=True, names="NCHW", help="H and W go up to 4.")
    epsilon = Number(1e-5, "ε", 1e-8, 1, log=True, group="More")
    x = Numbers(None, "input x", -9, 9, shape=[(1, most) for most in MOST], optional=True, place="none")
    seed = Seed(group="More")

    first = ("mode", "groups", "inference")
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
            "Make group normalization the same as layer normalization.",
            lambda d, r: d.mode == "group" and d.groups == 1,
            {"mode": "group", "groups": 1},
        ),
        Challenge(
            "Find a size at which every output is β, whatever the input.",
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
            raise ValueError("shape: H and W can be at most 4")
        channels = self.tensor.shape[1]
        for name in PER_CHANNEL:
            if len(self.values[name]) not in (1, channels):
                raise ValueError(f"{name}: needs one number, or one for each of {count(channels, 'channel')}")
        if channels % self.groups and (self.mode == "group" or self.groups != Normalization.groups.default):
            raise ValueError(f"groups: {self.groups} does not divide {count(channels, 'channel')}")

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
        return {"@before": None} | changes

    def adjust(self) -> dict[str, Adjust]:
        batch, mixing = self.mode in ("batch", "switchable"), Adjust(visible=self.mode == "switchable")
        running = Adjust(visible=batch and self.inference)
        return {
            "groups": Adjust(visible=self.mode == "group", range=(1, max(self.tensor.shape[1], 2))),
            "inference": Adjust(enabled=batch),
            **dict.fromkeys(("mean_logits", "variance_logits"), mixing),
            **dict.fromkeys(("running_mean", "running_variance"), running),
        }

    @action("Undo it", enabled=lambda demo: demo.mode == "batch")
    def undo_it(self, at: Moment[None]) -> Changes:
        """γ = √(σ² + ε) and β = μ give the input back, so normalizing takes nothing away from a network."""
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
        return (labels == labels[n, c]) * float(mode != "batch" or not self.inference)

    @property
    def pool_size(self) -> int:
        return int(np.count_nonzero(self.pool(self.mode, 0, 0)) * self.tensor[0, 0].size)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"y": self.y, **self.statistics._asdict()}

    def verdict(self, at: Moment[None]) -> Verdict:
        if (moved := view.moved(self.y, at.display)) is not None:
            return Verdict(f"\\bold{{That edit moved {moved.sum()} of {count(moved.size, 'output')}.}}", "good")
        if self.fixed:
            return Verdict("At inference the running values stand in, so no output depends on another cell.")
        if np.allclose(self.y, self.tensor):
            return Verdict("The output equals the input: γ and β can undo the normalization.", "good")
        if self.mode == "switchable":
            return Verdict(f"The instance, layer and batch means are mixed as {tup(softmax(self.mean_logits), 2)}.")
        if self.mode == "batch" and len(self.tensor) == 1:
            return Verdict(
                "\\bold{With a single sample, batch is instance normalization:} a pool is one channel of it."
            )
        pool = {
            "batch": "one channel, across all samples",
            "layer": "one sample, across all channels",
            "instance": "one channel of one sample",
            "group": f"{count(self.tensor.shape[1] // self.groups, 'channel')} of one sample",
        }[self.mode]
        return Verdict(f"\\bold{{A pool is {pool}:}} {count(self.pool_size, 'cell')} with one μ and σ².")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        view.draw(self, stage, at)

    def arithmetic(self, cell: tuple[int, ...]) -> str:
        n, c = cell[:2]
        mean, variance = (values[n, c] for values in self.statistics)
        gamma, beta = self.gamma[c % len(self.gamma)], self.beta[c % len(self.beta)]
        root = f"\\sqrt{{{num(variance, 3)} + {num(self.epsilon, 3)}}}"
        quotient = frac(f"{num(self.tensor[cell])} − {par(mean)}", root)
        return f"$y = {num(gamma, 3)}·{quotient} {signed(beta, 3)} = {num(self.y[cell], 3)}$"

    def working(self, at: Moment[None]) -> list[str]:
        cell = view.chosen(self.y, at.display)
        (n, c), root = cell[:2], "\\sqrt{σ² + ε}"
        return [
            f"$y = γ_c{frac('x − μ', root)} + β_c$",
            f"# Sample {n + 1}, channel {c + 1}",
            f"$μ = {num(self.statistics.mean[n, c])}$,  $σ² = {num(self.statistics.variance[n, c])}$",
            self.arithmetic(cell),
        ]
