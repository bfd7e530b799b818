"""Function approximation: deep against shallow.

With about the same number of weights, three layers fit a round hill better than two.

Do: Slide the number of neurons of the two-layer network until its error is as small. Try other seeds.
Book: sequel, p. 2-14
Topics: depth, universal approximation, Levenberg-Marquardt, radial function, hidden neurons
Order: 4
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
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
    tup,
    unit,
)
from nndgui.engine.lockstep import Recording, held
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimization.optimizers import levenberg_marquardt
from nndgui.picture.plot import Function

from ..families.radial_network import RADIAL
from ._fit_view import GRID, Fitted, draw_error, draw_network, draw_sum

NAMES = ("deep", "shallow")
LABELS = (_("3 layers"), _("2 layers"))
COLORS = ("green", "purple")
AXES = ("$p₁$", -2, 2), ("$p₂$", -2, 2)
BOOK_SIZES, BOOK_ERROR = (2, 3, 2, 1), 0.0004
"""The network of Figure 2.22, and the largest error there."""
BOOK_SEED = 22
"""That of the preset for Figure 2.22."""


class Fit(NamedTuple):
    x: Array
    rmse: float
    mu: float


class Step(NamedTuple):
    deep: Fit
    shallow: Fit


def fits(network: Network, x: Array, targets: Array, mu: float) -> Iterator[Fit]:
    objective = SquaredError(network, GRID, targets[:, None])
    run = levenberg_marquardt(objective, x, mu, least_mu=1e-10)
    return held(Fit(step.x, (step.f / len(GRID)) ** 0.5, step.mu) for step in run)


class DeepAgainstShallow(Demo[Step]):
    hidden = Integer(5, _("2 layers: neurons $S$"), 1, 20, limits=(1, 30))
    deep_hidden = Numbers(
        [3, 2], _("3 layers: neurons"), 1, 8, limits=(1, 10), shape=[2], whole=True, names=["$S¹$", "$S²$"]
    )
    frequency = Number(1, _("frequency of the target"), 0.5, 3)
    start = Choice("random", _("3 layers: start"), {"random": _("random"), "book": _("Eq. (2.11)")})
    seed = Seed()
    mu = Number(0.01, _("initial $μ$"), 1e-4, 1, log=True, positive=True, group="More")
    p = Numbers([1, 0], _("input $𝐩$"), -2, 2, shape=[2], symbol="p", group="More")
    max_steps = Integer(400, _("maximum steps"), 1, 2000, group="More")
    view = Choice(
        "errors", _("view"), {"errors": _("Errors"), "cut": _("Cross-section"), "neurons": _("Network")}, place="stage"
    )
    same_scale = Switch(True, _("same colors for both errors"), group="More")

    first = ("hidden", "frequency", "seed")
    needs = (Needs("deep_hidden", "start", "random"),)
    presets = {
        "Equal budgets (Figures 2.22, 2.23)": {"seed": BOOK_SEED},
        "A lucky start": {"seed": 3},
        "Larger shallow network": {"hidden": 7, "seed": 3},
        "Built by hand (Figure 2.20)": {"start": "book", "hidden": 6},
    }
    challenges = (
        Challenge(
            _("Get the RMS error of the 2-layer network below 0.05."),
            lambda d, r: r["shallow_rmse"] < 0.05,
            {"hidden": 14, "max_steps": 150},
        ),
        Challenge(
            _("Get the RMS error of the 3-layer network below 0.002, with at most 30 weights and biases."),
            lambda d, r: r["deep_rmse"] < 0.002 and r["deep_parameters"] <= 30,
            {"start": "book", "max_steps": 100},
        ),
    )

    @action(_("Equal sizes"))
    def equalize(self, at: Moment[Step]) -> Changes:
        """Give the 2-layer network about as many weights and biases as the 3-layer network has."""
        return {"hidden": min(max(round((self.deep.count - 1) / 4), 1), 30)}

    def target(self, p: Array) -> Array:
        return np.cos(self.frequency * np.pi / 2 * np.hypot(p[..., 0], p[..., 1]))

    @derived
    def deep(self) -> Network:
        inner = (4, 2) if self.start == "book" else self.deep_hidden.tolist()
        return Network((2, *inner, 1), ("logsig", "logsig", "purelin"))

    @derived
    def shallow(self) -> Network:
        return Network((2, self.hidden, 1), ("logsig", "purelin"))

    def drawn(self, network: Network) -> Array:
        return stream(self.seed, "weights").uniform(-0.25, 0.25, network.count)

    # Each run is kept while only the other network changes.
    @derived
    def deep_run(self) -> Recording[Fit]:
        x = pack(*RADIAL.values()) if self.start == "book" else self.drawn(self.deep)
        return Recording(fits(self.deep, x, self.target(GRID), self.mu))

    @derived
    def shallow_run(self) -> Recording[Fit]:
        return Recording(fits(self.shallow, self.drawn(self.shallow), self.target(GRID), self.mu))

    def steps(self) -> Steps[Step]:
        yield from islice(map(Step, self.deep_run, self.shallow_run), self.max_steps + 1)
        return Status.MAX_STEPS

    def response(self, step: Step, i: int, p: Array) -> Array:
        """Of the deep (0) or the shallow (1) network."""
        return (self.deep, self.shallow)[i].output(step[i].x, p.reshape(-1, 2)).reshape(p.shape[:-1])

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found: dict[str, Any] = {"target": self.target(self.p)}
        for i, (name, network) in enumerate(zip(NAMES, (self.deep, self.shallow), strict=True)):
            found |= {
                f"{name}_rmse": at.step[i].rmse,
                f"{name}_max_error": np.abs(self.target(GRID) - self.response(at.step, i, GRID)).max(),
                f"{name}_parameters": network.count,
                f"{name}_a": self.response(at.step, i, self.p).item(),
            }
        return found

    def verdict(self, at: Moment[Step]) -> Verdict:
        deep, shallow = at.step.deep.rmse, at.step.shallow.rmse
        if deep < 0.9 * shallow:
            said = _("\\bold{{Three layers fit better:}} the RMS error is {deep}, against {shallow} with two layers.")
        elif shallow < 0.9 * deep:
            said = _("\\bold{{Two layers fit better here:}} the RMS error is {shallow}, against {deep} with three.")
        else:
            said = _("Both fit about equally well: the RMS error is {deep} with three layers and {shallow} with two.")
        said = said.format(deep=num(deep, 2), shallow=num(shallow, 2))
        sizes = self.deep.count, self.shallow.count
        if max(sizes) > 1.25 * min(sizes):
            unequal = _("But they have {deep} and {shallow} weights and biases.")
            said = sentences(said, unequal.format(deep=sizes[0], shallow=sizes[1]))
        return Verdict(said)

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        sums = Figure("sums", _("What the last layers add up"), self.draw_sums)
        target = Figure("target", _("Target"), self.draw_target)
        progress = Figure("progress", _("Error during training"), self.draw_progress)
        cut = Figure("cut", _("Cross-section"), self.draw_cut)
        plane = Figure("map", _("Line of the cross-section"), self.draw_map)
        network = Figure("network", _("The 3-layer network"), self.draw_deep_network)
        surfaces = Figure("surfaces", _("Both responses"), self.draw_surfaces)
        errors = Figure("errors", _("Both errors"), self.draw_errors)
        shown = {"errors": [errors, target], "cut": [cut, plane], "neurons": [network]}[self.view]
        more = [one for one in (sums, target, progress, cut, plane, network, surfaces, errors) if one not in shown]
        stage.show(*shown, more=more, share=0.78 if self.view == "errors" else 0.7)

    def fitted(self, step: Step, i: int) -> Fitted:
        layers = (self.deep, self.shallow)[i].forward(step[i].x, GRID)
        return Fitted(NAMES[i], COLORS[i], layers, self.target(GRID) - layers[-1].a[:, 0])

    def error_scale(self, step: Step, fitted: Fitted) -> float:
        """The common scale ends at twice the larger RMS error, or a few corners would take up all of it."""
        return 2 * max(fit.rmse for fit in step) if self.same_scale else fitted.worst

    def draw_sums(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("deep_sum", "shallow_sum")
        titles = (
            _("Three layers ({sizes}, {count} weights and biases) can add rings"),
            _("Two layers ({sizes}, {count} weights and biases) can only add straight ridges"),
        )
        for i, network in enumerate((self.deep, self.shallow)):
            fitted = self.fitted(at.step, i)
            title = titles[i].format(sizes="-".join(map(str, network.sizes)), count=network.count)
            draw_sum(stage, tint(COLORS[i], title), fitted, self.error_scale(at.step, fitted))

    def draw_surface(self, stage: Stage, name: str, title: str, function: Function, key: object) -> None:
        x, y = (Axis(*axis, ticks={}) for axis in AXES)
        box = stage.space(name, title, x, y, Axis("", -1.1, 1.1, ticks={}), height=0.7, link="surfaces")
        box.surface(function, cells=16, key=(name, key))

    def draw_target(self, stage: Stage, at: Moment[Step]) -> None:
        self.draw_surface(stage, "target", _("The target is round"), self.target, self.frequency)

    def draw_surfaces(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("deep shallow")
        for i, network in enumerate((self.deep, self.shallow)):
            title = _("The fit of {layers} layers, with {count} weights and biases")
            title = title.format(layers=len(network.sizes) - 1, count=network.count)
            key = (network, at.step[i].x.tobytes())
            self.draw_surface(stage, NAMES[i], tint(COLORS[i], title), partial(self.response, at.step, i), key)

    def draw_errors(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("deep_error shallow_error")
        for i, network in enumerate((self.deep, self.shallow)):
            title = _("{layers} layers, {count} weights and biases")
            title = title.format(layers=len(network.sizes) - 1, count=network.count)
            fitted = self.fitted(at.step, i)
            draw_error(stage, title, fitted, at.step[i].rmse, self.error_scale(at.step, fitted))

    def draw_progress(self, stage: Stage, at: Moment[Step]) -> None:
        traces = [Trace(at.series(f"{name}.rmse"), color=color) for name, color in zip(NAMES, COLORS, strict=True)]
        plot = history(stage, at, "progress", _("RMS error during training"), traces, log=True)
        for fit, label, color in zip(at.step, LABELS, COLORS, strict=True):
            plot.label((at.k, fit.rmse), label, color=color, size=1.05, side="above left", bold=True)

    @property
    def direction(self) -> Array:
        """Of the line through the origin and the input p."""
        return unit(self.p) if norm(self.p) else np.array([1.0, 0.0])

    def draw_map(self, stage: Stage, at: Moment[Step]) -> None:
        plot = stage.plot("map", _("The line goes through $𝐩$"), *AXES, square=True)
        plot.field(self.target, colors="terrain", limits=(-1.1, 1.1), key=self.frequency)
        plot.straight((0, 0), self.direction, color="ink", dash="dash")
        plot.background("place the probe", place=lambda p: {"p": p})
        plot.handle("probe", self.p, lambda p: {"p": p}, color="ink", label="$𝐩$")
        plot.prompt(self.p, _("Drag the input"))

    def draw_cut(self, stage: Stage, at: Moment[Step]) -> None:
        end = 2 / np.abs(self.direction).max()
        title = _("Both responses and the target along one line")
        plot = stage.plot("cut", title, (_("distance from the center"), -end, end), ("$a$", -1.3, 1.3))
        along = plot.across(161)
        line = along[:, None] * self.direction
        plot.curve(along, self.target(line), color="faint", width=7, name=_("target"))
        for i, (label, color) in enumerate(zip(LABELS, COLORS, strict=True)):
            plot.curve(along, self.response(at.step, i, line), color=color, width=3, name=label, pin=True)
        plot.vline(norm(self.p), color="muted", label="$𝐩$")

    def draw_deep_network(self, stage: Stage, at: Moment[Step]) -> None:
        biases = [b for _w, b in self.deep.unpack(at.step.deep.x)]
        draw_network(stage, self.fitted(at.step, 0), biases)

    def working(self, at: Moment[Step]) -> list[str]:
        lines: list[str] = ["# " + _("Each Levenberg-Marquardt step solves"), "$(𝐉ᵀ𝐉 + μ𝐈)Δ𝐱 = 𝐉ᵀ𝐞$"]
        if self.view == "cut":
            return [*lines, *self.probe_lines(at.step)]
        lines.append("# " + _("The RMS error over all {count} inputs").format(count=len(GRID)))
        for fit, label, color in zip(at.step, LABELS, COLORS, strict=True):
            lines.append(Featured(f"{tint(color, label)}: ${answer(num(fit.rmse, 2))}$"))
        if self.deep.sizes == BOOK_SIZES and self.frequency == 1 and self.seed == BOOK_SEED:
            remark = _("Figure 2.22 has a largest error of {error}. Random starts seldom come near that.")
            lines.append(remark.format(error=num(BOOK_ERROR)))
        return lines

    def probe_lines(self, step: Step) -> list[str]:
        frequency = "" if self.frequency == 1 else num(self.frequency)
        lines: list[str] = [
            "# " + _("At the input {p}").format(p=tup(self.p, 3)),
            Featured(f"$g(𝐩) = cos({frequency}π‖𝐩‖/2) = {num(self.target(self.p))}$"),
        ]
        for i, (label, color) in enumerate(zip(LABELS, COLORS, strict=True)):
            lines.append(Featured(f"{tint(color, label)}: $a = {answer(num(self.response(step, i, self.p)))}$"))
        return lines
