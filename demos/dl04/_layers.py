"""What the demos of scaling and initialization share: random layers without biases, and a batch to pass through."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.signal_flow import initial_weights
from nndgui.engine.transfer import TRANSFERS, Transfer
from nndgui.model.demo import Demo
from nndgui.model.parameters import Choice, Number, Seed, Switch
from nndgui.picture.flat import Flat

from ..dl02._hidden import transfer_names

SCHEMES = {"uniform": "uniform", "gaussian": "Gaussian", "xavier": "Xavier", "he": "He (Kaiming)"}
SCALED = ("uniform", "gaussian", "constant")
OUTPUT_RANGE = {"tansig": (-1.0, 1.0), "logsig": (0.0, 1.0), "poslin": (0.0, 4.0), "purelin": (-4.0, 4.0)}


class RandomLayers(Demo[None]):
    init = Choice("xavier", "initial weights", SCHEMES)
    scale = Number(0.1, "their scale", 0.001, 3, log=True, help="The range of uniform weights, or the Gaussian's σ.")
    transfer = Choice("tansig", "transfer", transfer_names("tansig", "poslin", "logsig"))
    batch_norm = Switch(False, "batch normalization", help="Standardize every net input over the batch.")
    distribution = Choice("normal", "input distribution", ["normal", "uniform"], group="More")
    seed = Seed(group="More")

    @property
    def f(self) -> Transfer:
        return TRANSFERS[self.transfer]

    @property
    def stuck(self) -> str:
        """The word for a neuron that passes no gradient."""
        return "off" if self.transfer == "poslin" else "saturated"

    def drawn(self, m: int, s: int, r: int, connections: int = 1) -> Array:
        """The weights of layer m, counted from 0."""
        return initial_weights(self.init, s, r, self.scale, connections, stream(self.seed, "weights", m))


def draw_histogram(
    panel: Flat, lo: float, hi: float, heights: Array, color: str, base: float = 0.0, **how: Any
) -> None:
    panel.bars(
        np.linspace(lo, hi, 2 * len(heights) + 1)[1::2],
        base + heights,
        color,
        (hi - lo) / len(heights),
        base=base,
        **how,
    )
