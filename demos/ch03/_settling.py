"""What the two recurrent sorters share: settling for each fruit, and the plot against time."""

from __future__ import annotations

from nndgui.demo import STEP, Array, Axis, Changes, Component, Integer, Moment, Plot, Stage, _
from nndgui.engine.dynamics.settling_classifiers import UNDECIDED, Recurrent
from nndgui.picture.axes import nice

from ..families.input_space import Room
from ._sorting import COLORS, Journey, Sorting

PACE = 1.6


class Settling(Component):
    max_iterations = Integer(60, _("maximum steps per fruit"), 1, 500, limits=(1, 2000), group="More")

    def journey(self, network: Recurrent, p: Array) -> Journey:
        states, settled = network.settle(p, self.max_iterations)
        winner = int(network.judge(states[-1])) if settled else UNDECIDED
        return Journey(states, settled, None if winner == UNDECIDED else winner)

    def draw_regions(self, room: Room, at: Moment[Sorting], network: Recurrent) -> None:
        """Color a plane of inputs by the class in which each input ends."""
        if at.asking or not isinstance(room, Plot):
            return
        most = self.max_iterations

        def classes(xy: Array) -> Array:
            return network.classify(xy.reshape(-1, 2), most).reshape(xy.shape[:2])

        cells = min(round(800 / most**0.5), 104)  # fewer where each may take long to settle
        room.field(classes, colors=COLORS, alpha=0.15, cells=cells, key=(network, most))


def gliding_state(at: Moment[Sorting]) -> Array:
    """The state a(t), on its way from a(t − 1)."""
    return at.glide("a") if at.step.t else at.step.a


def known_states(at: Moment[Sorting]) -> Array:
    """All states of the current fruit, or while Ask is on, those up to now."""
    return at.step.states[: at.step.t + 1] if at.asking else at.step.states


def time_plot(stage: Stage, at: Moment[Sorting], title: str, y: Axis) -> Plot:
    """The panel `states`, with the current fruit's time t across. A click goes to that time."""
    step = at.step
    last = len(step.states) - 1
    shown = nice(max(step.t + 1, 5)) if at.asking else last  # a round number hides how long it takes
    label = _("step $t$") if step.q == 0 else _("time $t$ for fruit {number}").format(number=step.q + 1)
    plot = stage.plot("states", title, Axis(label, -0.6, shown + 0.6, whole=True), y)

    def went_to(point: Array) -> Changes:
        t = min(max(round(point[0]), 0), last)
        return {STEP: at.k - step.t + t}

    plot.background("iteration", place=went_to)
    return plot
