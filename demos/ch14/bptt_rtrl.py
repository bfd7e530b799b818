"""One gradient, two ways.

Real-time recurrent learning (RTRL) works forward and backpropagation through time (BPTT) backward, to the same
gradient.

Do: Press play to see both methods at work. Make the sequence longer until BPTT stores more numbers than RTRL.
Book: pp. 14-11 to 14-30
Topics: RTRL, BPTT, real-time recurrent learning, backpropagation through time, unrolled network, P14.5
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Figure,
    Moment,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    derived,
    edit_values,
    extent,
    ngettext,
    num,
    stream,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.layered_delays import (
    DynamicLayer,
    DynamicNetwork,
    Link,
    Simulation,
    bptt,
    central_differences,
    rtrl,
)
from nndgui.picture.diagrams.delays import INPUT, OUTPUT, entry
from nndgui.picture.diagrams.sequences import Clock, Strip

from ._two_ways_cost_view import draw_growth, draw_multiplications, draw_network, draw_sizes, draw_storage
from ._two_ways_study import SYMBOLS, Progress, Size, Study, named_weights
from ._two_ways_view import Unrolled, draw_gradient_bars
from ._two_ways_working import cost_working, gradient_working, response_working

SMALL = {"b1": [0], "w2": [1], "inputs": [1, 2, -1], "targets": [1, 0, 1]}
COSTLY = {
    "iw": [[0.28, -0.27, -0.54, 0.02], [-0.31, -0.65, -0.61, 0.26]],
    "lw": [
        [[-0.46, 0.23, 0.68, 0.21], [0.61, -0.57, -0.46, 0.43], [0.24, 0.04, -0.41, -0.26], [-0.1, -0.02, 0.63, -0.57]],
        [[-0.51, 0.28, -0.27, -0.44], [0.58, -0.62, 0.26, -0.06], [-0.18, 0.06, 0.03, -0.39], [0.5, -0.2, 0.24, -0.03]],
        [[-0.66, 0.33, -0.53, 0.23], [0.29, 0.05, 0.58, 0.1], [0.67, -0.38, 0.04, -0.34], [0.69, 0.45, -0.44, -0.13]],
    ],
    "b1": [0.52, -0.34, 0.44, 0.04],
    "w2": [-0.41, -0.01, 0.64, 0.01],
    "b2": 0.1,
}
"""Random weights, written out so that opening the demo does not have to load the generator."""
NEURONS = (1, 4)
TARGET = "green"
VIEWS = {"response": _("Response"), "gradients": _("Gradients"), "cost": _("Network and cost")}


def random_weights(seed: int, size: Size) -> dict[str, Array]:
    rng = stream(seed, "weights")
    taps, delays, neurons, _times = size
    shapes = [(taps, neurons), (delays, neurons, neurons), (neurons,), (neurons,), ()]
    return {name: np.round(rng.uniform(-0.7, 0.7, shape), 2) for name, shape in zip(SYMBOLS, shapes, strict=True)}


class TwoWays(Demo[Progress]):
    transfer = Choice("tansig", _("transfer function $f$"), ("tansig", "purelin"))
    iw = Numbers(
        [[0.8, -0.4], [0.3, 0.6]],
        _("input weights $iw$"),
        -2,
        2,
        shape=[(1, 3), NEURONS],
        group="More",
        help=_("There is one row for each delay."),
    )
    lw = Numbers(
        [[[0.5, -0.3], [0.4, 0.2]]],
        _("feedback weights $lw$"),
        -2,
        2,
        shape=[(0, 3), NEURONS, NEURONS],
        group="More",
        help=_("There is one matrix for each delay."),
    )
    b1 = Numbers([0.1, -0.1], _("biases $𝐛¹$"), -2, 2, shape=[NEURONS], group="More")
    w2 = Numbers([1, -0.5], _("output weights $𝐰²$"), -2, 2, shape=[NEURONS])
    b2 = Number(0, _("output bias $b²$"), -2, 2, group="More")
    initial_outputs = Numbers(
        [],
        _("initial outputs"),
        -2,
        2,
        shape=[(0, 3), NEURONS],
        group="More",
        help=_("These are a¹(0), a¹(−1) and so on. Missing values are 0."),
    )
    inputs = Numbers([1, 1, -1, -1, 1, 0.5], _("inputs $p$"), -2, 2, shape=[(1, 20)], beside=["targets"], group="More")
    targets = Numbers([0, 1, 1, -1, -1, 1], _("targets"), -2, 2, shape=[(1, 20)], place="none")
    seed = Seed(group="More", help=_("It chooses the weights that are added, and those of the Random button."))
    view = Choice("gradients", _("view"), VIEWS, place="stage")

    first = ("transfer", "w2")
    pace = 1.2
    presets = {
        "Figure 14.2": SMALL | {"transfer": "purelin", "iw": [[1 / 3]] * 3, "lw": []},
        "Figure 14.4": SMALL | {"transfer": "purelin", "iw": [[0.5]], "lw": [[[0.5]]]},
        "Exercise E14.3": SMALL | {"iw": [[1]], "lw": [[[0.5]], [[0.2]]], "initial_outputs": [[2], [1]]},
        "Costly": COSTLY | {"view": "cost"},
    }
    challenges = (
        Challenge(
            _("Make RTRL need more than 20 times as many multiplications as BPTT."),
            lambda d, r: d.study.costs[0] > 20 * d.study.costs[1],
            COSTLY,
        ),
        Challenge(
            _("Keep the feedback, and make BPTT store more numbers than RTRL."),
            lambda d, r: r["bptt_memory"] > r["rtrl_memory"] > 0,
            {"inputs": [1] * 14, "targets": [0] * 14},
        ),
    )

    @property
    def size(self) -> Size:
        return Size(len(self.iw), len(self.lw), len(self.b1), len(self.inputs))

    def check(self) -> None:
        s = len(self.b1)
        shapes = {
            "iw": (len(self.iw), s),
            "lw": (len(self.lw), s, s),
            "w2": (s,),
            "initial_outputs": (len(self.initial_outputs), s),
        }
        for name, shape in shapes.items():
            if len(self.read(name)) and self.read(name).shape != shape:
                message = ngettext(
                    "{name} does not fit the {count} neuron that b1 has",
                    "{name} does not fit the {count} neurons that b1 has",
                    s,
                )
                raise ValueError(message.format(name=name, count=s))
        if len(self.targets) != len(self.inputs):
            message = _("targets has {targets} values, but inputs has {inputs}")
            raise ValueError(message.format(targets=len(self.targets), inputs=len(self.inputs)))

    def resized(self, size: Size) -> Changes:
        """The weights that there are stay, and new ones are random."""
        weights = random_weights(self.seed, size)
        for name in ("iw", "lw", "b1", "w2"):
            common = tuple(map(slice, np.minimum(weights[name].shape, self.read(name).shape)))
            weights[name][common] = self.read(name)[common]
        sequences = {name: padded(self.read(name), size.times) for name in ("inputs", "targets")}
        return weights | sequences | {"b2": self.b2, "initial_outputs": padded(self.initial_outputs.T, size.neurons).T}

    @action(_("Random"))
    def random(self, at: Moment[Progress]) -> Changes:
        """Choose new random weights."""
        return {"seed": self.seed + 1, **random_weights(self.seed + 1, self.size)}

    @derived
    def simulation(self) -> Simulation:
        links = [Link("p1", "a1", w[:, None], delay) for delay, w in enumerate(self.iw)]
        links += [Link("a1", "a1", w, delay) for delay, w in enumerate(self.lw, 1)]
        links.append(Link("a1", "a2", self.w2[None]))
        layers = [DynamicLayer(self.transfer, self.b1), DynamicLayer("purelin", np.array([self.b2]))]
        network = DynamicNetwork(layers, links)
        return Simulation(network, {"p1": self.inputs[:, None]}, {"a1": self.initial_outputs}).run()

    @derived
    def study(self) -> Study:
        run, targets = self.simulation, {"a2": self.targets[:, None]}
        weights = named_weights({name: self.read(name) for name in SYMBOLS})
        return Study(self.size, run, self.targets, list(rtrl(run, targets)), list(bptt(run, targets))[::-1], weights)

    @derived
    def numeric_gradient(self) -> Array:
        run = self.simulation
        return central_differences(run.network, {"p1": run.signals["p1"]}, {"a2": self.targets[:, None]}, run.before)

    def steps(self) -> Steps[Progress]:
        q = len(self.inputs)
        last = q if self.view == "response" else 2 * q
        yield from (Progress(min(k, q), max(k - q, 0)) for k in range(last + 1))
        return Status.FINISHED

    def results(self, at: Moment[Progress]) -> dict[str, Any]:
        study, (forward, backward) = self.study, at.step
        by_rtrl, by_bptt = study.gradients(at.step)
        return {
            "a": study.a[:forward],
            "a1": study.run.signals["a1"][:forward],
            "f": np.square(self.targets - study.a)[:forward].sum(),
            "rtrl_gradient": by_rtrl,
            "bptt_gradient": by_bptt,
            "difference": np.abs(by_rtrl - by_bptt).max(),
            "numeric_gradient": lambda: self.numeric_gradient,
            "rtrl_cost": forward * study.costs[0],
            "bptt_cost": backward * study.costs[1],
            "rtrl_order": forward * study.orders[0],
            "bptt_order": backward * study.orders[1],
            "rtrl_memory": study.memories[0],
            "bptt_memory": study.memories[1],
        }

    def verdict(self, at: Moment[Progress]) -> Verdict:
        study, q = self.study, len(self.inputs)
        forward, backward = at.step
        gradients = study.gradients(at.step)
        if not np.isfinite(gradients).all():
            return Verdict(_("The numbers have become too large to compute with."), "bad")
        if self.view == "response":
            return Verdict(_("Both methods begin with the response: layer 1 reads its own earlier outputs."))
        if not forward:
            return Verdict(_("Both sums start at 0. RTRL goes first."), hint=_("Press play, or step forward."))
        if backward == q:
            text = _(
                "Both methods find the same derivative, {value}. RTRL needs {ratio} times as many multiplications."
            )
            value = num(gradients[0][study.chosen(at.display)], digits=3)
            return Verdict(text.format(value=value, ratio=num(study.costs[0] / study.costs[1], digits=2)), "good")
        if backward:
            text = _("BPTT goes backward through the outputs that it has stored. It has reached $t = {t}$.")
        elif forward == q:
            text = _("RTRL has its result at the end of the sequence. BPTT can begin only now.")
        else:
            text = _("RTRL adds a term as each input arrives, while BPTT only stores the outputs. Now $t = {t}$.")
        return Verdict(text.format(t=at.step.time(q)))

    def draw(self, stage: Stage, at: Moment[Progress]) -> None:
        study = self.study
        gradients = [
            Figure("unrolled", _("Forward and backward"), self.draw_unrolled),
            Figure("side", _("Multiplications"), lambda stage, at: draw_multiplications(stage, study, at.step)),
            Figure("storage", _("Storage"), lambda stage, at: draw_storage(stage, study, self.resized), weight=1.3),
        ]
        network = Figure("diagram", _("Network"), lambda stage, at: draw_network(stage, study, at.step), weight=2.6)
        cost = [
            Figure(
                "cost", _("Growth of the cost"), lambda stage, at: draw_growth(stage, study.size, named=not at.asking)
            ),
            network,
            Figure("size", _("Size"), lambda stage, at: draw_sizes(stage, study.size, self.resized)),
        ]
        bars = Figure("bars", _("All weights"), self.draw_bars)
        data = Figure("data", _("Inputs and targets"), self.draw_data)
        shown = {"response": [data, network], "gradients": gradients, "cost": cost}[self.view]
        stage.show(*shown, more=[one for one in (bars, data, *gradients, *cost) if one not in shown], below=True)

    def draw_unrolled(self, stage: Stage, at: Moment[Progress]) -> None:
        weight = self.study.weights[self.study.chosen(at.display)]
        values = np.asarray(self.read(weight.parameter))
        change = entry(weight.parameter, values, weight.place)
        Unrolled(stage, self.study, at.step).draw(float(values[weight.place]), change)

    def draw_bars(self, stage: Stage, at: Moment[Progress]) -> None:
        draw_gradient_bars(stage, self.study, at.step, None if at.asking else self.numeric_gradient)

    def draw_data(self, stage: Stage, at: Moment[Progress]) -> None:
        clock = Clock(len(self.inputs), at.step.forward, 1)
        y = Axis("", *extent(self.inputs, self.targets, least=1.6))
        has_targets = self.view != "response"
        title = _("The error is the target minus the output") if has_targets else _("The output follows the input")
        plot = Strip(stage, "data", title, clock, y)
        plot.sequence(self.inputs, INPUT, hollow=True, shift=-0.2, given=True, name=_("input"))
        plot.sequence(self.study.a, OUTPUT, stems=False, name=_("output $a²$"), pin=True)
        edit_values(plot, "input", clock.times - 0.2, self.inputs, lambda p: {"inputs": p}, snap=0.05, sweep=False)
        if has_targets:
            times = clock.times + 0.2
            plot.sequence(self.targets, TARGET, shape="diamond", shift=0.2, given=True, name=_("target"))
            edit_values(plot, "target", times, self.targets, lambda t: {"targets": t}, snap=0.05, sweep=False)

    def working(self, at: Moment[Progress]) -> list[str]:
        explain = {"response": response_working, "gradients": gradient_working, "cost": cost_working}[self.view]
        return explain(self.study, at)
