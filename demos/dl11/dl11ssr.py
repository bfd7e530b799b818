"""Sequence smoothing response.

One feedback connection makes the memory infinite; it fades more slowly as the feedback weight nears 1 and explodes
beyond it.

Do: Slide lw(1) toward 1 and past it, and watch the impulse response. Drag the stems of p, or type in the table. The +
and − in the diagram add and remove taps.
Book: sequel, p. 11-15
Topics: exponential smoothing, IIR filter, feedback, effective memory, stability
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import padded, replaced
from nndgui.engine.linear_filter import FORGOTTEN, ON_CIRCLE, Filter
from nndgui.model.demo import Challenge, Changes, Verdict, derived
from nndgui.model.notation import count
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT

from ..ch14._timed import Tick
from ._linear import IMPULSE, TRIANGLE, Filtering, feedback_weights, input_weights

AVERAGE = Filter(np.array([0, 0.5, 0.5]))


class SequenceSmoothing(Filtering):
    lw = feedback_weights([0.5], 2, 5)
    iw = input_weights([0, 0.5], 2, 6)
    keep_level = Switch(False, "keep iw(1) = 1 − lw(1)", help="A constant input then comes out at the same level.")

    presets = {
        "Table 11.5": {},
        "Impulse (Table 11.6)": {"p": IMPULSE},
        "Long memory": {"iw": [0, 0.1], "lw": [0.9], "p": TRIANGLE + [0] * 31},
        "Unstable (p. 11-16)": {"p": IMPULSE, "lw": [2]},
        "P11.2": {"p": [1, 1, 0, 0, 0, 0], "iw": [0, 2, -2], "lw": [3, -2]},
    }
    challenges = (
        Challenge("Stretch the effective memory to 30 steps.", lambda d, r: (r["memory"] or 0) >= 30, {"lw": [0.9]}),
        Challenge(
            "Make the impulse response change sign as it fades.",
            lambda d, r: r["memory"] and r["h"].min() < -0.05 and r["h"].max() > 0.05,
            {"lw": [-0.6]},
        ),
    )

    @derived
    def memory(self) -> int | None:
        return self.filter.memory()

    def follow(self, changes: dict[str, Any]) -> Changes:
        iw, lw = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("iw", "lw"))
        if changes.get("keep_level", self.keep_level):
            iw = padded(iw, max(len(iw), 2))
            if "iw" in changes and "lw" not in changes:
                changes |= {"iw": iw, "lw": replaced(lw, 0, round(1 - iw[1], 12))}
            else:
                changes["iw"] = replaced(iw, 1, round(1 - lw[0], 12))
        return super().follow(changes)

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return super().results(at) | {"a_tdl": self.held(at)[1] if at.k else None, "memory": self.memory}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.status == "diverged":
            return Verdict(self.stopped(at), "bad")
        if self.memory is not None:
            return Verdict(
                f"Effective memory: {count(self.memory, 'step')}. From then on $|h|$ stays below 0.01.", "good"
            )
        if np.abs(self.filter.poles()).max() > 1 + ON_CIRCLE:
            return Verdict("Unstable: the feedback makes the echo of each input grow without bound.", "bad")
        return Verdict("The echo of an input is still there after 900 steps.", "warn")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        widths = (min(max((len(self.iw) + len(self.lw)) * 0.45, 1.7), 3), 1)
        stage.layout("diagram h", "p p", "a a", "table table", widths=widths, heights=(1, 0.7, 1.3, self.table_height))
        self.draw_diagram(stage, at)
        self.draw_impulse_response(stage)
        direct, average = self.filter.direct(self.p), AVERAGE.respond(self.p)
        shown = np.array([direct, self.a - direct, self.a, average])
        above, below = self.strips(stage, at, self.p, shown[np.abs(shown) <= self.limit], (-0.2, 0.6))
        above.sequence(self.p, INPUT, hollow=True, given=True)
        below.parts([(direct, "teal", "from the input"), (self.a - direct, FEEDBACK, "from feedback")])
        below.sequence(average, "muted", shape="cross", stems=False, shift=0.3, alpha=0.6, name="two-point average")
        below.sequence(self.a, OUTPUT, stems=False, name="output", pin=True)
        self.draw_table(stage, at)

    def draw_impulse_response(self, stage: Stage) -> None:
        h = self.filter.impulse_response(max(len(self.p), min(round(1.25 * (self.memory or 0)) + 2, 150)))
        h = np.clip(h, -self.limit, self.limit)
        x = Axis("", -0.5, len(h) - 0.5, whole=True)
        plot = stage.plot("h", "Impulse response $h$", x, ("", *span(h, least=(-0.03, 0.1))))
        plot.boxes((plot.left, -FORGOTTEN), (plot.right, FORGOTTEN), "good", 0.4, name="±0.01")
        if self.memory is not None:
            plot.vline(self.memory, "good", label=f"memory {self.memory}")
        plot.offer(np.column_stack([np.arange(len(h)), h]), OUTPUT)
        plot.stems(np.arange(len(h)), h, OUTPUT, 7 if len(h) < 20 else 3)
