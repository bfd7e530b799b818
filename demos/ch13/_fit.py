"""What the three network demos of chapter 13 share: noisy data, a 1-S-1 network, its start, and the fit plot."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Changes,
    Choice,
    Demo,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Text,
    _,
    derived,
    num,
    pairs,
    span,
    stream,
)
from nndgui.engine.algebra.formula import formula
from nndgui.engine.arrays import replaced
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimization.optimizers import Damped, SumOfSquares, levenberg_marquardt
from nndgui.engine.supervised.regularization import Penalized, curvatures, effective_parameters, until_settled

from ..families.function import FORMULA_HELP
from ..families.samples import FAR, LEAST_MU, MU, MU_FACTOR, DataSource, Examples
from ._exits import mark_exits

USUAL_RANGE = (-1.0, 1.0)
HIGHEST = 1e6
"""The size that a typed function may reach."""
FUNCTIONS = {_("sine"): "", "E11.25": "1 + sin(pi*p/2)", "P13.6": "p"}
DATA = "More: the data"
NARROWEST_RANGE = 0.1
NOISE_NEEDS_GENERATED_DATA = Needs("noise noise_kind", "points", EMPTY)
ENDINGS: dict[str, str] = {
    Status.CONVERGED: _("Training has reached a minimum."),
    Status.STALLED: _("Training has ended, because no step lowers $F$."),
    Status.MAX_STEPS: _("Training has used the maximum number of steps."),
    Status.DIVERGED: _("Training has diverged."),
}


class Weights(Protocol):
    @property
    def x(self) -> Array: ...
    @property
    def mu(self) -> float: ...


S = TypeVar("S", bound=Weights)


class Fit(NamedTuple):
    """The weights and the curve of a finished run."""

    x: Array
    curve: Array


def ending(at: Moment[Any]) -> list[str]:
    """The line of the working that says why the run has ended, if it has."""
    return [ENDINGS[at.status]] if at.status in ENDINGS else []


class NoisyFit(Demo[S]):
    noise = Number(0.2, _("noise $σ$"), 0, 1.8, limits=(0, 100), help=_("The size of the noise on the targets."))
    hidden = Integer(20, _("hidden neurons $S¹$"), 2, 40, limits=(1, 60))
    samples = Integer(21, _("training points $N$"), 5, 40, limits=(1, 200))
    frequency = Number(
        1, _("frequency"), 0.25, 4, limits=(0, 100), help=_("The number of periods of the true function from −1 to 1.")
    )
    function = Text(
        "",
        _("your own true function $g(p)$"),
        check=lambda text: text and formula(text, "p"),
        examples=FUNCTIONS,
        group=DATA,
        help=FORMULA_HELP,
    )
    noise_kind = Choice(
        "gaussian",
        _("kind of noise"),
        {"gaussian": _("Gaussian"), "uniform": _("uniform")},
        group=DATA,
        help=_("Gaussian noise has the standard deviation σ. Uniform noise lies between −σ and σ."),
    )
    data_range = Numbers(
        USUAL_RANGE, _("range of the inputs"), -1, 1, shape=[2], limits=FAR, names=[_("from"), _("to")], group=DATA
    )
    test_range = Numbers(
        [],
        _("range of the test"),
        -1,
        1,
        shape=[2],
        limits=FAR,
        optional=True,
        names=[_("from"), _("to")],
        group=DATA,
        help=_("If this is empty, the test goes from −1 to 1, or over the range of the inputs if that goes further."),
    )
    test_samples = Integer(201, _("test points"), 2, 201, limits=(2, 1000), group=DATA)
    init = Choice("spread", _("initial weights"), {"small": _("small"), "spread": _("Nguyen-Widrow")}, group="More")
    x0 = Numbers(
        [],
        _("your own initial weights $𝐱₀$"),
        -1,
        1,
        shape=[(0, 181)],
        limits=FAR,
        sliders=False,
        group="More",
        help=_("Give all weights in the order w¹, b¹, w², b². They also set the number of neurons."),
    )
    mu = MU.but(10)
    mu_factor = MU_FACTOR.but(2)
    max_steps = Integer(200, _("maximum steps"), 1, 1000, limits=(0, 5000), group="More")
    source = DataSource()

    needs: ClassVar[Sequence[Needs]] = (
        Needs("samples", "points", EMPTY),
        Needs("data_range", "points", EMPTY, unless=lambda demo: demo.domain != USUAL_RANGE),
        Needs("frequency", "function", EMPTY),
        Needs("hidden", "x0", EMPTY, unless=lambda demo: demo.hidden == len(demo.x0) // 3),
        Needs("init", "x0", EMPTY),
    )

    def check(self) -> None:
        self.source.check_targets()
        if self.data_range[0] >= self.data_range[1]:
            raise ValueError(_("data_range: its first number must be below its second"))
        if len(self.test_range) and self.test_range[0] >= self.test_range[1]:
            raise ValueError(_("test_range: its first number must be below its second"))
        self.check_function(np.vstack([self.data.p, self.test_inputs]))
        if (n := len(self.x0)) and (n < 4 or n % 3 != 1):
            raise ValueError(_("x0: needs 3S + 1 numbers for S neurons (4, 7, 10, …), not {n}").format(n=n))

    def check_function(self, p: Array) -> None:
        unusable = p[~(np.abs(self.truth(p)) <= HIGHEST)]
        if len(unusable):
            text = _("function: at p = {p} it has no value or is too large; change it, data_range or test_range")
            raise ValueError(text.format(p=num(unusable[0, 0])))

    @property
    def domain(self) -> tuple[float, float]:
        """The inputs that the network is meant for: from −1 to 1, unless the generated ones go beyond that."""
        left, right = self.data_range.tolist()
        return USUAL_RANGE if left >= -1 and right <= 1 else (left, right)

    @derived
    def test_inputs(self) -> Array:
        left, right = self.test_range if len(self.test_range) else self.domain
        return np.linspace(left, right, self.test_samples)[:, None]

    def truth(self, p: Array) -> Array:
        """The function behind the data, at rows of inputs."""
        return formula(self.function, "p")(p) if self.function else np.sin(np.pi * self.frequency * p[:, 0])

    def measured(self, p: Array, purpose: str) -> Examples:
        random = stream(self.source.seed, purpose)
        noise = random.uniform(-1, 1, len(p)) if self.noise_kind == "uniform" else random.standard_normal(len(p))
        return Examples(p, self.truth(p) + self.noise * noise)

    def generate(self) -> Examples:
        return self.measured(np.linspace(self.data_range[:1], self.data_range[1:], self.samples), "errors")

    @derived
    def data(self) -> Examples:
        return self.source.examples(self.generate)

    @derived
    def network(self) -> Network:
        return Network((1, len(self.x0) // 3 or self.hidden, 1), ("tansig", "purelin"))

    def inputs(self, p: Array) -> Array:
        """What the network is fed for rows of p."""
        return p

    def start(self) -> Array:
        if len(self.x0):
            return self.x0
        s = self.hidden
        x = stream(self.source.seed, "weights").uniform(-0.5, 0.5, 3 * s + 1)
        if self.init == "small":
            return x
        w1 = np.copysign(0.7 * s, x[:s])
        left, right = self.domain
        middle, reach = (left + right) / 2, (right - left) / 2
        return pack(w1 / reach, w1 * (np.linspace(-1, 1, s) - middle / reach), x[2 * s :])

    def errors_on(self, examples: Examples, scale: float = 1.0) -> SquaredError:
        return SquaredError(self.network, self.inputs(examples.p), examples.t[:, None], scale)

    @derived
    def errors(self) -> SquaredError:
        return self.errors_on(self.data)

    @derived
    def test(self) -> SquaredError:
        p = self.test_inputs
        return self.errors_on(Examples(p, self.truth(p)), scale=1 / len(p))

    def output(self, x: Array, p: Array) -> Array:
        return self.network.output(x, self.inputs(p))[:, 0]

    def objective(self, rho: float) -> SumOfSquares:
        return Penalized(self.errors, rho) if rho else self.errors

    def train(self, rho: float = 0.0) -> Generator[Damped, None, StrEnum]:
        """Run Levenberg-Marquardt on F = E_D + ρE_W."""
        method = levenberg_marquardt(self.objective(rho), self.start(), self.mu, self.mu_factor, LEAST_MU)
        return until_settled(method, self.max_steps)

    @derived
    def spectrum(self) -> Callable[[bytes], Array]:
        """The eigenvalues of JᵀJ at some weights, kept because the verdict, working and results all want them."""
        network, p = self.network, self.errors.p
        return lru_cache(8)(lambda x: curvatures(network.jacobian(network.forward(np.frombuffer(x), p))))

    def gamma_at(self, x: Array, rho: float) -> float:
        return effective_parameters(self.spectrum(x.tobytes()), rho)

    def finished_fit(self, rho: float) -> Iterator[Fit | None]:
        for step in self.train(rho):
            x = step.x
            yield None
        p = np.linspace(*self.extent[0], 161)
        yield Fit(x, pairs(p, self.output(x, p[:, None])))

    def results(self, at: Moment[S]) -> dict[str, Any]:
        x = at.step.x
        return {
            "x": x,
            "outputs": lambda: self.output(x, self.data.p),
            "train_error": self.errors.value(x),
            "weight_sum": float(x @ x),
            "test_error": self.test.value(x),
            "mu": at.step.mu,
        }

    @derived
    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.holding(self.data.rows)

    def holding(self, rows: Array) -> tuple[tuple[float, float], tuple[float, float]]:
        """Ranges of p and a that hold these points (p, t) and the tested part of the true function."""
        p, t = rows.T
        left, right = self.test_inputs[[0, -1], 0].tolist()
        margin = 0.03 * (right - left)
        heights = span(self.truth(self.test_inputs), pad=0.25) if self.function else (-1.5, 1.5)
        return span(p, least=(left - margin, right + margin)), span(t, least=heights)

    def fit_plot(self, stage: Stage, name: str, title: str) -> Plot:
        """Axes that hold the data, with the true function, and shading where the network has to extrapolate."""
        across, up = self.extent
        plot = stage.plot(name, title, ("$p$", *across), ("$a$", *up), link="fit")
        ends, edges = (self.data.p.min(), self.data.p.max()), (plot.left, plot.right)

        def ground() -> None:
            for end, edge in zip(ends, edges, strict=True):
                if abs(edge - end) > 0.2 * (plot.right - plot.left):
                    plot.boxes((end, plot.bottom), (edge, plot.top), color="faint", alpha=0.18)
                    plot.text(((end + edge) / 2, plot.top), _("no data here"), color="muted", side="below", gap=5)
            self.source.draw_truth(plot, self.truth, named=False)

        plot.backdrop((ends, self.source.show_truth, self.frequency, self.function), ground)
        if self.source.show_truth:
            plot.key(_("true function"), "muted", style="dash")
        return plot

    def draw_network(self, plot: Plot, x: Array, *, color: str = "accent", name: str = "") -> None:
        p = plot.across(201)
        a = self.output(x, p[:, None])
        plot.curve(p, a, color=color, width=3.2, name=name, pin=True)
        mark_exits(plot, p, a, color)

    def draw_range(self, plot: Plot) -> None:
        """Handles for the two ends of the generated inputs."""

        def moved(end: int, point: Array) -> Changes | None:
            tested = self.test_inputs[[0, -1], 0]
            new = replaced(self.data_range, end, np.clip(round(point[0], 2), *tested))
            if new[1] - new[0] < NARROWEST_RANGE:
                return None
            is_usual = tuple(tested) == USUAL_RANGE  # any other test would shrink along with the data
            return {"data_range": new} if is_usual else {"data_range": new, "test_range": tested}

        if not self.source.is_own:
            ends = pairs(self.data_range, plot.offset((0, plot.bottom), 0, 9)[1])
            plot.handles("end of the data", ends, moved, color="muted", shape="diamond", size=11, axis="x")
            if (lit := plot.stage.lit("end of the data")) is not None:
                plot.label(ends[lit], _("end of the data"), color="muted", gap=10)
