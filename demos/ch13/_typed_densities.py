"""A likelihood and a prior that the user types, such as `1/x for 0 <= t <= x`."""

from typing import NamedTuple

import numpy as np

from nndgui.demo import Adjust, Array, Choice, Component, Needs, Numbers, Text, _
from nndgui.engine.supervised.estimation import LogDensity, NoPeak, density, peak, with_unit_area

TYPED = "typed"
LIKELIHOODS = {
    "P13.1": "1/x for 0 <= t <= x",
    "E13.5": "t/x^2*exp(-t/x) for x > 0",
    "E13.9": "exp(-(t - x)) for t >= x",
    "E13.10": "x^t*(1 - x)^(10 - t) for 0 <= x <= 1",
}
PRIORS = {"P13.1": "1", "E13.9": "exp(-2x^2)", "E13.10": "12x^2*(1 - x) for 0 <= x <= 1"}
HELP = _("Type a formula. You may add where it holds, as in “exp(-x) for x >= 0”. Elsewhere the density is 0.")
AROUND = np.geomspace(1e-7, 0.01, 40)
"""Distances from a peak, as shares of the range, at which a narrow curve is sampled."""


class Curves(NamedTuple):
    """The three densities at x, and the part of x that is shown."""

    x: Array
    prior: Array
    likelihood: Array
    posterior: Array
    shown: tuple[float, float]


class Estimation(NamedTuple):
    x_ml: float | NoPeak
    x_mp: float | NoPeak
    curves: Curves


class TypedDensities(Component):
    """The formulas, and the range in which their peaks are sought. The demo has the switch `prior`."""

    likelihood = Choice("gaussian", _("likelihood"), {"gaussian": _("Gaussian noise"), TYPED: _("your own formula")})
    likelihood_formula = Text(
        LIKELIHOODS["P13.1"], "$f(t|x)$", check=lambda text: density(text, "t", "x"), examples=LIKELIHOODS, help=HELP
    )
    prior_formula = Text(PRIORS["E13.9"], "$f(x)$", check=lambda text: density(text, "x"), examples=PRIORS, help=HELP)
    x_range = Numbers(
        [-5, 5],
        _("range of $x$"),
        -10,
        10,
        shape=[2],
        limits=(-1e6, 1e6),
        names=[_("from"), _("to")],
        sliders=False,
        help=_("The peaks of your own formulas are found within this range."),
    )

    needs = (
        Needs("likelihood_formula", "likelihood", TYPED, implied=True),
        Needs("prior_formula", "prior", TYPED, implied=True),
        Needs("x_range", "likelihood", TYPED, unless=lambda demo: demo.prior == TYPED),
    )

    def check(self) -> None:
        if self.x_range[1] - self.x_range[0] < 1e-6:
            raise ValueError(_("x_range: its first number must be below its second"))

    def adjust(self) -> dict[str, Adjust]:
        return {
            "likelihood_formula": Adjust(visible=self.likelihood == TYPED),
            "prior_formula": Adjust(visible=self.read("prior") == TYPED),
            "x_range": Adjust(visible=self.in_use),
        }

    @property
    def in_use(self) -> bool:
        return TYPED in (self.likelihood, self.read("prior"))

    def estimate(self, log_likelihood: LogDensity, log_prior: LogDensity, landmarks: Array) -> Estimation:
        """`landmarks` are values of x at which a narrow peak or a jump may lie."""
        left, right = self.x_range.tolist()

        def log_posterior(x: Array) -> Array:
            return log_likelihood(x) + log_prior(x)

        def refined(grid: Array, more: Array) -> Array:
            return np.union1d(grid, more[(left <= more) & (more <= right)])

        grid = refined(np.linspace(left, right, 801), landmarks)
        x_ml, x_mp = peak(log_likelihood, grid), peak(log_posterior, grid)
        for place in (x_ml, x_mp):
            if not isinstance(place, NoPeak):
                grid = refined(grid, place + (right - left) * np.concatenate([-AROUND, [0], AROUND]))
        before, measured = log_prior(grid), log_likelihood(grid)
        prior, likelihood, posterior = (with_unit_area(one, grid) for one in (before, measured, before + measured))
        return Estimation(x_ml, x_mp, Curves(grid, prior, likelihood, posterior, (left, right)))
