"""Sequence averaging network.

A tapped delay line gives a neuron a finite memory; its weights are its impulse response, and its output is their
convolution with the input.

Do: Step through time and watch the weights ride over the input. Drag the stems of p or of h, or type in the table.
The + and − in the diagram add and remove taps.
Book: sequel, p. 11-7
Topics: tapped delay line, FIR filter, moving average, convolution, impulse response
Order: 1
"""

import numpy as np

from nndgui.engine.linear_filter import delayed
from nndgui.model.demo import END, STEP, Challenge, Verdict
from nndgui.model.notation import count, num
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent, series
from nndgui.picture.delays import INPUT, OUTPUT
from nndgui.picture.editing import edit_values
from nndgui.picture.sequences import Strip

from ..ch14._timed import Tick
from ._linear import IMPULSE, ROOMY, Filtering, input_weights

PULSE = [0, 0, 1, 1, 1, 0, 0, 0, 0]


class SequenceAveraging(Filtering):
    iw = input_weights([0, 0.5, 0.5], 1, 10)
    show_copies = Switch(False, "Copies of h", place="stage", help="Stack each input's scaled, shifted copy of h.")

    opens_at = 5
    presets = {
        "Table 11.1": {},
        "Impulse (Table 11.4)": {"p": IMPULSE, STEP: END},
        "Three-point mean (E11.1 i)": {"p": PULSE, "iw": [0, 1 / 3, 1 / 3, 1 / 3], STEP: 8},
        "Difference (E11.1 ii)": {"p": PULSE, "iw": [0, 1, -1], STEP: 7},
    }
    challenges = (
        Challenge(
            "Make the output a copy of the input, two steps late.",
            lambda d, r: d.p.any() and np.allclose(d.a, delayed(d.p, 2), atol=0.05),
            {"iw": [0, 0, 1]},
        ),
        Challenge(
            "Find an input whose output is the list of weights.",
            lambda d, r: d.iw.any() and np.allclose(d.a, r["h"], atol=0.02),
            {"p": IMPULSE},
        ),
    )

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.status == "diverged":
            return Verdict(self.stopped(at), "bad")
        if not at.k:
            return Verdict("The delay line is empty. Step forward to feed it the first input.")
        if not self.iw.any():
            return Verdict("Every weight is 0, so nothing gets through.", "warn")
        reach = int(np.flatnonzero(self.iw).max(initial=0))
        return Verdict(
            f"$a({at.k - 1}) = {num(self.a[at.k - 1])}$ is a weighted sum of recent inputs. "
            + (f"Anything over {count(reach, 'step')} old is forgotten." if reach else "Only the present one counts.")
        )

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        rows = "diagram h", "p p", "a a", "table table"
        stage.layout(
            *rows, widths=(min(max(len(self.iw) * 0.5, 2.1), 3.2), 1), heights=(1, 0.95, 1.05, self.table_height)
        )
        self.draw_diagram(stage, at)
        delays = np.arange(len(self.iw))
        x = Axis("", -0.5, len(delays) + 1.5, whole=True)
        plot = stage.plot("h", "Impulse response $h$", x, ("", *extent(self.iw, least=1.2)))
        plot.stems(np.arange(len(delays) + 2), np.pad(self.iw, (0, 2)), "second")
        edit_values(plot, "weight", delays, self.iw, lambda iw: {"iw": iw}, snap=0.05, sweep=False, color="second")

        copies = [p * delayed(self.h, t) for t, p in enumerate(self.p)] if self.show_copies else [self.a]
        scale = np.hstack([self.p, np.maximum(copies, 0).sum(axis=0), np.minimum(copies, 0).sum(axis=0)])
        above, below = self.strips(stage, at, scale, scale, ROOMY)
        if self.show_copies:
            below.parts([(copy, series(t), "") for t, copy in enumerate(copies) if copy.any()])
            above.bars(np.arange(len(self.p)), self.p, [series(t) for t in range(len(self.p))], 0.2, alpha=0.6)
        if at.k:
            self.draw_window(above, below, at.k - 1)
        above.sequence(self.p, INPUT, hollow=True, given=True)
        below.sequence(self.a, OUTPUT, pin=True)
        self.draw_table(stage, at)

    def draw_window(self, above: Strip, below: Strip, now: int) -> None:
        """The weights over the inputs that they multiply, and the sum of the products."""
        above.shade(now - len(self.iw) + 1, now, "second", 0.1)
        for t, w in zip(range(now, -1, -1), self.iw, strict=False):
            if above.pitch >= 24:
                fit = above.pitch - 2
                above.text((t, above.top), f"×{num(w, 2)}", "second", 0.92, "below", gap=0, fit=fit, bold=True)
                above.text((t, above.bottom), f"= {num(w * self.p[t], 3)}", "second", 0.92, "above", gap=0, fit=fit)
            else:
                above.dots((t, w), "second", 5, shape="diamond")
        below.label((now, self.a[now]), f"sum = {num(self.a[now])}", OUTPUT)
