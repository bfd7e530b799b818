"""What the demos share that fit a radial basis network to data."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.demo import EMPTY, Array, Choice, Component, Demo, Integer, Needs, Number, _, derived, stream
from nndgui.engine.supervised.radial_basis import Radial

from ..families.samples import DataSource, Examples

S = TypeVar("S")


class Fitted(Demo[S]):
    points = DataSource.points.but(lo=-2, hi=2)
    targets = DataSource.targets.but(lo=-2, hi=4)
    source = DataSource()

    def generate(self) -> Examples:
        raise NotImplementedError

    @derived
    def data(self) -> Examples:
        return self.source.examples(self.generate)

    def check(self) -> None:
        self.source.check_targets()

    def fit_results(self, net: Radial) -> dict[str, Any]:
        return net.weights | {"outputs": net.a2(self.data.p), "sse": net.sse(*self.data)}


class SineWave(Component):
    """Samples of a sine wave between −2 and 2."""

    samples = Integer(10, _("points $Q$"), 2, 20, limits=(1, 200), group="The data")
    noise = Number(0, _("noise $σ$"), 0, 1, limits=(0, 100), group="The data")
    noise_shape = Choice(
        "normal", _("kind of noise"), {"normal": _("normal"), "uniform": _("uniform within ±σ")}, group="More"
    )
    frequency = Number(
        0.5,
        _("frequency"),
        0.0625,
        1,
        limits=(0, 100),
        group="The data",
        help=_("The number of periods in one unit of p."),
    )
    phase = Number(90, _("phase in degrees"), 0, 360, limits=(-3600, 3600), group="More")
    spacing = Choice("even", _("spacing of the inputs"), {"even": _("equal"), "random": _("random")}, group="More")

    needs = (
        Needs("samples noise noise_shape spacing seed", "targets", EMPTY),
        Needs("seed", "noise", unless=lambda demo: demo.noise or demo.spacing == "random"),
    )

    def truth(self, p: Array) -> Array:
        return 1 + np.sin(2 * np.pi * self.frequency * p[:, 0] + np.radians(self.phase))

    def generate(self) -> Examples:
        q, seed = self.samples, DataSource.of(self.demo).seed
        inputs = np.linspace(-2, 2, q) if self.spacing == "even" else np.sort(stream(seed, "inputs").uniform(-2, 2, q))
        p = inputs[:, None]
        rng = stream(seed, "noise")
        noise = rng.standard_normal(q) if self.noise_shape == "normal" else rng.uniform(-1, 1, q)
        return Examples(p, self.truth(p) + self.noise * noise)
