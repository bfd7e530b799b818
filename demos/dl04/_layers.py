"""What the demos of scaling and initialization share: random layers without biases, and a batch to pass through."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Choice, Demo, Number, Seed, Switch, _, stream
from nndgui.engine.deep.signal_flow import initial_weights
from nndgui.engine.transfer import TRANSFERS, Transfer
from nndgui.picture.flat import Flat

from ..families.hidden_layer import transfer_names

SCHEMES = {"uniform": _("uniform"), "gaussian": _("Gaussian"), "xavier": _("Xavier"), "he": _("He (Kaiming)")}
SCALED = ("uniform", "gaussian", "constant")
OUTPUT_RANGE = {"tansig": (-1.0, 1.0), "logsig": (0.0, 1.0), "poslin": (0.0, 4.0), "purelin": (-4.0, 4.0)}


class RandomLayers(Demo[None]):
    init = Choice("xavier", _("initial weights"), SCHEMES)
    scale = Number(
        0.1,
        _("weight scale"),
        0.001,
        3,
        log=True,
        help=_("The range of uniform weights, or the σ of Gaussian weights."),
    )
    transfer = Choice("tansig", _("transfer function"), transfer_names("tansig", "poslin", "logsig"))
    batch_norm = Switch(False, _("batch normalization"), help=_("Standardize every net input over the batch."))
    distribution = Choice(
        "normal", _("input distribution"), {"normal": _("normal"), "uniform": _("uniform")}, group="More"
    )
    seed = Seed(group="More")

    @property
    def f(self) -> Transfer:
        return TRANSFERS[self.transfer]

    def stuck(self, share: float) -> str:
        """How many of a layer's values pass almost no gradient."""
        said = _("{share} off") if self.transfer == "poslin" else _("{share} saturated")
        return said.format(share=f"{share:.0%}")

    def drawn(self, m: int, s: int, r: int, connections: int = 1) -> Array:
        """The weights of layer m, counted from 0."""
        return initial_weights(self.init, s, r, self.scale, connections, stream(self.seed, "weights", m))


def draw_histogram(
    panel: Flat,
    lo: float,
    hi: float,
    heights: Array,
    color: str,
    *,
    base: float = 0.0,
    alpha: float = 1.0,
    name: str = "",
) -> None:
    """Bars of equal width that fill the range from `lo` to `hi`."""
    middles = np.linspace(lo, hi, 2 * len(heights) + 1)[1::2]
    panel.bars(middles, base + heights, color=color, width=(hi - lo) / len(heights), base=base, alpha=alpha, name=name)
