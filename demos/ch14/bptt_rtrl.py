"""One gradient, two ways.

Real-time recurrent learning works forward, backpropagation through time backward. The gradient is the same; RTRL pays
in arithmetic, BPTT in storage that grows with the sequence.

Do: Play: J moves right, then δ moves left. Click a bar to list that weight's terms and to change it. Drag the
inputs and targets. Resize the network under “Network and cost”.
Book: pp. 14-11 to 14-30
Topics: RTRL, BPTT, real-time recurrent learning, backpropagation through time, unrolled network, P14.5
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, stream
from nndgui.engine.dynamic import DynamicNetwork, Layer, Link, Simulation, bptt, central_differences, rtrl
from nndgui.model.demo import Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, num, par
from nndgui.model.parameters import Choice, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._two_ways_view import WEIGHTS, Progress, Size, Study, draw_gradients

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


def drawn(seed: int, taps: int, delays: int, neurons: int) -> dict[str, Array]:
    """Random weights of a network of this size."""
    rng, shapes = stream(seed, "weights"), [[taps, neurons], [delays, neurons, neurons], [neurons], [neurons], []]
    return {name: np.round(rng.uniform(-0.7, 0.7, shape), 2) for name, shape in zip(WEIGHTS, shapes, strict=True)}


class TwoWays(Demo[Progress]):
    transfer = Choice("tansig", "transfer function f", ("tansig", "purelin"))
    iw = Numbers([[0.8, -0.4], [0.3, 0.6]], "input weights iw", -2, 2, shape=[(1, 3), NEURONS], help="A row per delay.")
    lw = Numbers(
        [[[0.5, -0.3], [0.4, 0.2]]],
        "feedback weights lw",
        -2,
        2,
        shape=[(0, 3), NEURONS, NEURONS],
        group="More",
        help="A matrix per delay.",
    )
    b1 = Numbers([0.1, -0.1], "biases b¹", -2, 2, shape=[NEURONS])
    w2 = Numbers([1, -0.5], "output weights w²", -2, 2, shape=[NEURONS])
    b2 = Number(0, "output bias b²", -2, 2)
    initial_outputs = Numbers(
        [], "initial outputs", -2, 2, shape=[(0, 3), NEURONS], group="More", help="a¹(0), a¹(−1), … Missing ones are 0."
    )
    inputs = Numbers([1, 1, -1, -1, 1, 0.5], "inputs p", -2, 2, shape=[(1, 20)], beside=["targets"], group="More")
    targets = Numbers([0, 1, 1, -1, -1, 1], "targets", -2, 2, shape=[(1, 20)], place="none")
    seed = Seed(group="More", help="For added weights and Random.")
    view = Choice("gradients", "view", {"gradients": "Gradients", "cost": "Network and cost"}, place="stage")

    pace = 1.2
    presets = {
        "Figure 14.2": SMALL | {"transfer": "purelin", "iw": [[1 / 3]] * 3, "lw": []},
        "Figure 14.4": SMALL | {"transfer": "purelin", "iw": [[0.5]], "lw": [[[0.5]]]},
        "Exercise E14.3": SMALL | {"iw": [[1]], "lw": [[[0.5]], [[0.2]]], "initial_outputs": [[2], [1]]},
        "Costly": COSTLY | {"view": "cost"},
    }
    challenges = (
        Challenge(
            "Make RTRL do over 20 times the arithmetic of BPTT.",
            lambda d, r: d.study.costs[0] > 20 * d.study.costs[1],
            COSTLY,
        ),
        Challenge(
            "Make BPTT store more numbers than RTRL, and keep the feedback.",
            lambda d, r: r["bptt_memory"] > r["rtrl_memory"] > 0,
            {"inputs": [1] * 14, "targets": [0] * 14},
        ),
    )

    @property
    def size(self) -> Size:
        return Size(len(self.iw), len(self.lw), len(self.b1), len(self.inputs))

    def check(self) -> None:
        s = len(self.b1)
        for name, shape in (("iw", (s,)), ("lw", (s, s)), ("w2", ()), ("initial_outputs", (s,))):
            value = self.read(name)
            if len(value) and value.shape != ((len(value), *shape) if shape else (s,)):
                raise ValueError(f"{name} does not fit the {count(s, 'neuron')} that b1 has")
        if len(self.targets) != len(self.inputs):
            raise ValueError(f"targets has {len(self.targets)} values, but inputs has {len(self.inputs)}")

    def resized(self, size: Size) -> Changes:
        """The weights that there are stay, and new ones are random."""
        weights = drawn(self.seed, *size[:3])
        for name in WEIGHTS[:-1]:
            common = tuple(map(slice, np.minimum(weights[name].shape, self.read(name).shape)))
            weights[name][common] = self.read(name)[common]
        sequences = {name: padded(self.read(name), size.times) for name in ("inputs", "targets")}
        return weights | sequences | {"b2": self.b2, "initial_outputs": padded(self.initial_outputs.T, size.neurons).T}

    @action("Random")
    def random(self, at: Moment[Progress]) -> Changes:
        """Draw all weights afresh."""
        return {"seed": self.seed + 1, **drawn(self.seed + 1, *self.size[:3])}

    @derived
    def study(self) -> Study:
        links = [Link("p1", "a1", w[:, None], d) for d, w in enumerate(self.iw)]
        links += [Link("a1", "a1", w, d) for d, w in enumerate(self.lw, 1)] + [Link("a1", "a2", self.w2[None])]
        network = DynamicNetwork([Layer(self.transfer, self.b1), Layer("purelin", np.array([self.b2]))], links)
        inputs, targets, before = (
            {"p1": self.inputs[:, None]},
            {"a2": self.targets[:, None]},
            {"a1": self.initial_outputs},
        )
        run = Simulation(network, inputs, before).run()
        numeric = central_differences(network, inputs, targets, before)
        return Study(self.size, run, self.targets, list(rtrl(run, targets)), list(bptt(run, targets))[::-1], numeric)

    def steps(self) -> Steps[Progress]:
        q = len(self.inputs)
        yield from (Progress(min(k, q), max(k - q, 0)) for k in range(2 * q + 1))
        return "finished"

    def results(self, at: Moment[Progress]) -> dict[str, Any]:
        study, (forward, backward) = self.study, at.step
        first, second = study.gradients(at.step)
        return {
            "a": study.a[:forward],
            "f": np.square(self.targets - study.a)[:forward].sum(),
            "rtrl_gradient": first,
            "bptt_gradient": second,
            "difference": np.abs(first - second).max(),
            "numeric_gradient": study.numeric,
            "rtrl_cost": forward * study.costs[0],
            "bptt_cost": backward * study.costs[1],
            "rtrl_memory": study.memories[0],
            "bptt_memory": study.memories[1],
        }

    def verdict(self, at: Moment[Progress]) -> Verdict:
        (forward, backward), q, costs = at.step, len(self.inputs), self.study.costs
        if not np.isfinite(self.study.gradients(at.step)).all():
            return Verdict("The numbers have grown too large to compute with.", "bad")
        if not forward:
            return Verdict("Both gradients start at zero. Step forward: RTRL goes first.")
        if backward == q:
            return Verdict(
                f"Both reach the same gradient, but RTRL needs {num(costs[0] / costs[1], 2)} times the arithmetic.",
                "good",
            )
        if backward:
            return Verdict(f"Backward, $t = {q + 1 - backward}$: BPTT passes $𝛅$ back through the stored outputs.")
        if forward == q:
            return Verdict("RTRL has finished with the sequence. Only now can BPTT begin.")
        return Verdict(
            f"Forward, $t = {forward}$: RTRL carries $𝐉 = ∂𝐚¹/∂𝐱$ along, while BPTT only stores the outputs."
        )

    def draw(self, stage: Stage, at: Moment[Progress]) -> None:
        if self.view == "cost":
            from ._two_ways_cost_view import draw_network_and_cost

            draw_network_and_cost(stage, self.study, at.step, self.resized)
        else:
            draw_gradients(stage, self, self.study, at.step)

    def working(self, at: Moment[Progress]) -> list[str]:
        study, t = self.study, at.step.time(len(self.inputs))
        if at.step.backward:
            lines = [
                "$𝛅(t) = \\dot{𝐅}(t)[−2e(t)𝐰² + Σ𝐋𝐖(d)ᵀ𝛅(t+d)]$",
                f"$𝛅({t}) = {col(study.bptt[t - 1].carried['a1'])}$",
                "BPTT adds $𝐄(t)ᵀ𝛅(t) − 2e(t)𝐳(t)$",
            ]
        else:
            lines = ["$𝐉(t) = \\dot{𝐅}(t)[𝐄(t) + Σ𝐋𝐖(d)𝐉(t−d)]$", "RTRL adds $−2e(t)[𝐉(t)ᵀ𝐰² + 𝐳(t)]$"]
        if t:
            target, a = self.targets[t - 1], study.a[t - 1]
            lines += [f"$e({t}) = {num(target)} − {par(a)} = {num(target - a)}$"]
        return [*lines, "$𝐄$ and $𝐳$ are the explicit derivatives of $𝐧¹$ and $a²$."]
