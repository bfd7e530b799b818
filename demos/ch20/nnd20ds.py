"""Dynamical system.

Friction only lowers the energy $V$. Once a pendulum is inside a closed contour of $V$, it must end at its lowest point.

Do: Drag the start, or lift the pendulum and release it. Raise the level η until the green region contains the start.
Book: pp. 20-12, 20-18
Also: nnd17ds
Topics: pendulum, Lyapunov function, LaSalle, stability, phase plane, invariant set
Order: 1
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Figure,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Switch,
    Text,
    Verdict,
    _,
    derived,
    num,
    span,
)
from nndgui.engine.algebra.formula import Formula, formula
from nndgui.engine.dynamics import one_state
from nndgui.engine.dynamics.stability import Pendulum, Typed
from nndgui.model.needs import blocked

from ..families.flow import (
    POSITIVE,
    STEPS,
    Flow,
    Now,
    draw_cursor,
    draw_curves,
    draw_path,
    hides_analysis,
    hides_end,
    now,
    roomy,
    states,
    time_text,
)
from ._line_view import StateLine
from ._pendulum_view import draw_pendulum
from ._plane_view import draw_equilibria, pendulum_plane, typed_plane
from ._symbols import Derivative, derivative_along
from ._working import analysis_lines, pendulum_working, region_lines, state_lines


def read(text: str) -> Formula:
    return formula(text, "a1", "a2")


def read_one_state(text: str) -> Formula:
    return formula(text, "a")


@lru_cache(maxsize=8)
def equilibria_of(system: Typed, reach: float) -> tuple[Array, Array]:
    """They are kept here and not in the demo, so that a drag of the start does not search again."""
    if len(system.rates) > 1:
        return system.equilibria(reach)
    points, growth = one_state.equilibria(system, reach)
    return points[:, None], growth


stationary_points_of = lru_cache(maxsize=8)(one_state.stationary_points)


def whole_turns(angle: float) -> int:
    return round(angle / (2 * np.pi))


SYSTEMS = {"pendulum": _("Pendulum"), "custom": _("Your equations"), "one_state": _("One state")}
LEVELS = {"pendulum": 100, "custom": 1, "one_state": 0.5}
"""Each kind of system starts from a level that suits the size of its V."""
PLANE_REACH, LINE_REACH = 4, 10
"""How far from the origin the equilibrium points are sought, unless the start lies farther out."""
CUSTOM = {"system": "custom", "level": LEVELS["custom"], STEP: END}


class DynamicalSystem(Flow):
    system = Choice("pendulum", _("system"), SYSTEMS, place="stage")
    show_surface = Switch(False, _("Surface"), place="stage", help=_("Show the path on the surface of V."))
    g1 = Text("a2", "$da₁/dt$", check=read)
    g2 = Text("-a1^3 - a2", "$da₂/dt$", check=read)
    lyapunov = Text("a1^4/4 + a2^2/2", _("Lyapunov function $V$"), check=read)
    g = Text("-(a - 1)*(a - 2)", "$da/dt$", check=read_one_state)
    v = Text("(a - 2)^2", _("Lyapunov function $V$"), check=read_one_state)
    a_start = Number(1.4, _("start $a(0)$"), -4, 4)
    damping = Number(1.96, _("damping $c$"), 0, 20)
    level = Number(100, _("level $η$"), 0, 500, limits=(-1e9, None), help=_("The set where V < η is shaded."))
    a0 = Numbers(
        [1.3, 1.3],
        _("start $𝐚(0)$"),
        -10,
        10,
        shape=[2],
        symbol="a",
        help=_("For the pendulum, these are the angle in radians and the angular speed."),
    )
    mass = Number(1, _("mass $m$"), 0.1, 5, group="More", **POSITIVE)
    length = Number(9.8, _("length $l$"), 1, 20, group="More", **POSITIVE)
    gravity = Number(9.8, _("gravity $g$"), 1, 20, group="More", **POSITIVE)
    duration = Flow.duration.but(40, lo=1, hi=200)

    first = ("a0", "a_start", "damping", "level")
    opens_at = 100
    trails = 20
    needs = (
        Needs("g1 g2 lyapunov", "system", "custom", implied=True),
        Needs("damping mass length gravity", "system", "pendulum"),
        Needs("g v a_start", "system", "one_state", implied=True),
        Needs("a0 show_surface", "system", "pendulum", "custom"),
    )
    presets = {
        "Figure 20.5": {STEP: END},
        "Over the top (Figure 20.13)": {"a0": [2, 1.5], "level": 300, STEP: END},
        "No friction": {"damping": 0},
        "Spring (P20.3)": CUSTOM | {"a0": [2, 2], "duration": 20},
        "Unstable circle (P20.4)": CUSTOM
        | {
            "g1": "a1*(a1^2 + a2^2 - 4) - a2",
            "g2": "a1 + a2*(a1^2 + a2^2 - 4)",
            "lyapunov": "a1^2 + a2^2",
            "a0": [1.4, 1.4],
            "duration": 3,
        },
        "One state (P20.5)": {"system": "one_state", "level": LEVELS["one_state"], "duration": 6, STEP: END},
    }
    challenges = (
        Challenge(
            _("Find a level η that proves the pendulum ends at the origin."),
            lambda d, r: r["z_limit"] and d.damping and abs(d.a0[0]) < np.pi and d.model.v(d.a0) < d.level,
            {"level": 170},
        ),
        Challenge(
            _("Make the pendulum pass over the top twice."),
            lambda d, r: d.system == "pendulum" and abs(whole_turns(r["a"][0]) - whole_turns(d.a0[0])) >= 2,
            {"a0": [2, 3]},
        ),
    )

    @property
    def chance(self) -> Mapping[str, tuple[float, float]]:  # type: ignore[override]
        return {"a_start" if self.has_one_state else "a0": (-3, 3)}

    def follow(self, changes: dict[str, Any]) -> Changes:
        if (system := changes.get("system", self.system)) != self.system:
            return {"level": LEVELS[self.cleaned("system", system)]} | changes
        return changes

    def adjust(self) -> dict[str, Adjust]:
        hidden = dict.fromkeys(blocked(self), Adjust(visible=False))
        if isinstance(model := self.model, Pendulum):
            marks = ((model.barrier, "2mgl"),) if model.barrier <= 500 else ()
            return {"level": Adjust(marks=marks)} | hidden
        levels = (-2, 10) if self.has_one_state else (0, 20)
        return {"level": Adjust(range=levels), "a0": Adjust(range=(-4, 4))} | hidden

    @property
    def has_one_state(self) -> bool:
        return self.system == "one_state"

    @property
    def state_names(self) -> list[str]:
        return ["a"] if self.has_one_state else ["a₁", "a₂"]

    @derived
    def model(self) -> Pendulum | Typed:
        if self.system == "pendulum":
            return Pendulum(self.mass, self.length, self.gravity, self.damping)
        return self.typed

    @derived
    def typed(self) -> Typed:
        if self.has_one_state:
            return Typed((read_one_state(self.g),), read_one_state(self.v))
        return Typed((read(self.g1), read(self.g2)), read(self.lyapunov))

    @property
    def reach(self) -> float:
        """It doubles until it holds the start, so that it seldom changes."""
        least = LINE_REACH if self.has_one_state else PLANE_REACH
        return float(least * 2 ** np.ceil(np.log2(max(np.abs(self.start()).max() / least, 1))))

    @property
    def equilibria(self) -> tuple[Array, Array]:
        """The points as rows, and a number for each that is negative if it attracts and positive if it repels."""
        return equilibria_of(self.typed, self.reach)

    @property
    def stationary_points(self) -> Array:
        return stationary_points_of(self.typed, self.reach)

    @derived
    def region(self) -> one_state.Region | None:
        return one_state.region(self.typed, self.level, self.a_start, self.stationary_points)

    @derived
    def derivative(self) -> Derivative | None:
        return derivative_along(self.typed.v, self.typed.rates, self.state_names)

    def start(self) -> Array:
        return np.array([self.a_start]) if self.has_one_state else self.a0

    def solution(self, t: Array) -> Iterator[Array]:
        return self.model.path(self.start(), t)

    def results(self, at: Now) -> dict[str, Any]:
        (t, a), model = now(at), self.model
        limit = model.z_limit(self.level) if isinstance(model, Pendulum) else None
        values = {"t": t, "a": a, "v": float(model.v(a)), "dv_dt": float(model.dv_dt(a))}
        region = self.region if self.has_one_state else None
        values["equilibria"] = self.equilibria[0] if isinstance(model, Typed) else None
        values["region"] = [region.left, region.right] if region and region.is_bounded else None
        return values | {"z_limit": limit, "diverged": at.status == Status.DIVERGED}

    def verdict(self, at: Now) -> Verdict:
        if hides_end(at):
            text = _("At $t = {t}$, $V$ is {v}. Predict where the state will end.")
            return Verdict(text.format(t=time_text(at), v=num(self.model.v(now(at)[1]), digits=3)))
        if isinstance(self.model, Typed):
            return self.typed_verdict(at, self.model)
        return self.pendulum_verdict(at, self.model)

    def typed_verdict(self, at: Now, model: Typed) -> Verdict:
        if at.status == Status.DIVERGED:
            text = _("The system diverged: at $t = {t}$ the state is beyond 1000, or its derivative has no value.")
            return Verdict(text.format(t=time_text(at)), "bad")
        if not np.isfinite(model.v(states(at))).all():
            return Verdict(_("$V$ has no value somewhere along this path, so it proves nothing here."), "warn")
        if (model.dv_dt(states(at)) > 0).any():
            return Verdict(_("$V$ rises somewhere along this path, so it proves nothing about this start."), "warn")
        region = self.region if self.has_one_state else None
        if region and region.is_bounded and not region.v_rises:
            text = _("$V$ never rises in the region $G$, so every start in $G$ must end at an equilibrium point.")
            return Verdict(text, "good")
        return Verdict(
            _("$V$ never rises along this path. It is now {v}.").format(v=num(model.v(now(at)[1]), digits=3))
        )

    def pendulum_verdict(self, at: Now, model: Pendulum) -> Verdict:
        a = now(at)[1]
        v, turns = float(model.v(a)), whole_turns(a[0])
        named = {
            "v": num(v, digits=3),
            "top": num(model.barrier, digits=3),
            "rest": f"{num(2 * turns)}π" if turns else "0",
        }
        if not self.damping:
            text = _("Without friction the energy stays at {v}, so the state stays on one contour forever.")
        elif v >= model.barrier:
            return Verdict(
                _("The pendulum may pass over the top: its energy {v} is not below {top}.").format(**named), "warn"
            )
        elif not v and not at.k:
            return Verdict(_("The pendulum hangs at rest, with the lowest possible energy."), hint=_("Lift it."))
        elif v < self.level < model.barrier and not turns:
            text = _("The state is now inside the green region $G$ and cannot leave it, so it must end at the origin.")
            return Verdict(text, "good")
        elif turns != whole_turns(self.a0[0]):
            text = _(
                "The pendulum passed over the top. Now its energy is below {top}, so it must end at $a₁ = {rest}$."
            )
        else:
            text = _(
                "The pendulum must end at $a₁ = {rest}$: its energy is {v}, and it needs {top} to pass over the top."
            )
        return Verdict(text.format(**named))

    def draw(self, stage: Stage, at: Now) -> None:
        surface = Figure("surface", _("Surface"), self.draw_surface)
        helpers = [
            Figure("energy", _("V in time"), self.draw_energy),
            Figure("state", _("State in time"), self.draw_state),
        ]
        if self.has_one_state:
            points, growth = self.equilibria
            line = StateLine(self.typed, points[:, 0], growth, self.region, self.level, self.a_start)
            energy, state = helpers
            rate = Figure("rate", _("Rate of the state"), line.draw_rate)
            stage.show(Figure("plane", _("V and the state"), line.draw_v), rate, state, more=[energy], share=0.6)
            return
        if isinstance(model := self.model, Pendulum):
            pendulum = Figure("pendulum", _("Pendulum"), lambda stage, at: draw_pendulum(stage, at, model), weight=1.4)
            helpers.insert(0, pendulum)
        shown = 1 if self.system == "pendulum" and not self.show_surface else 2
        helpers = [surface, *helpers] if self.show_surface else [*helpers, surface]
        stage.show(
            Figure("plane", _("State plane"), self.draw_plane), *helpers[:shown], more=helpers[shown:], share=0.62
        )

    def draw_plane(self, stage: Stage, at: Now) -> None:
        def place(point: Array) -> Changes:
            return {"a0": point}

        if isinstance(self.model, Pendulum):
            plot = pendulum_plane(stage, self.model, self.level, states(at))
        else:
            plot = typed_plane(stage, self.model, self.level, self.reach, hatched=not hides_analysis(at))
            if not hides_analysis(at):
                draw_equilibria(plot, *self.equilibria, size=10)
        draw_path(plot, at, states(at))
        plot.background("place the start", place=place)
        plot.handle("start", self.a0, place, color="second", size=18)
        if at.k:
            plot.label(now(at)[1], _("now"), color="second", size=1.3, side="right", gap=10, bold=True)
        plot.prompt(self.a0, _("Drag the start"), side="right")

    def draw_surface(self, stage: Stage, at: Now) -> None:
        model, a = self.model, states(at)
        across, up = (8, 2.5) if isinstance(model, Pendulum) else (3, 3)
        rim = model.v(np.array([(0, 0), (3, 0), (0, 2.5), (-3, 0), (0, -2.5), (3, 2.5)]))
        axes = ("$a₁$", -across, across), ("$a₂$", -up, up), ("$V$", *span(rim, pad=0))
        box = stage.space("surface", _("The path on the surface of $V$"), *axes)
        box.surface(model.v, key=model._replace(damping=0) if isinstance(model, Pendulum) else model.v)
        draw_path(box, at, np.column_stack([a, model.v(a)]))

    def end_of_axis(self, at: Now) -> float:
        """Where the time plots end. An early divergence would otherwise be a spike at the left edge."""
        if at.outcome != Status.DIVERGED or at.asking:
            return self.duration
        return min(self.duration, roomy([1.1 * at.step.t[at.count - 1]], least=(0, self.duration / STEPS))[1])

    def draw_state(self, stage: Stage, at: Now) -> None:
        a, colors = states(at), ["second"] if self.has_one_state else ["blue", "purple"]
        title = _("How the state changes")
        limits = roomy(1.1 * a, least=(0, 1)) if self.has_one_state else roomy(a, least=(-2.5, 2.5))
        plot = self.time_plot(stage, "state", title, "", limits, self.end_of_axis(at))
        draw_curves(plot, at, a, colors, pin=False)
        for name, color in zip(self.state_names, colors, strict=True):
            plot.key(f"${name}$", color, style="")
        draw_cursor(plot, at, a[at.k], colors)

    def draw_energy(self, stage: Stage, at: Now) -> None:
        v = self.model.v(states(at))
        barrier = self.model.barrier if isinstance(self.model, Pendulum) else 0
        title = _("The energy never rises") if barrier else _("A Lyapunov function must never rise")
        limits = roomy(v, [1.1 * self.level], least=(0, 1.3 * barrier or 1))
        plot = self.time_plot(stage, "energy", title, "$V$", limits, self.end_of_axis(at))
        if barrier:
            plot.hline(barrier, color="ink", label=_("energy at the top"))
        lowest = 0 if barrier else -np.inf
        plot.level(
            "level", self.level, lambda level: {"level": max(level, lowest)}, color="green", label=_("level $η$")
        )
        draw_curves(plot, at, v[:, None], ["second"], pin=False)
        draw_cursor(plot, at, v[at.k], "second")

    def working(self, at: Now) -> list[str]:
        model = self.model
        if isinstance(model, Pendulum):
            return pendulum_working(at, model, self.level)
        points = self.equilibria[0]
        lines = analysis_lines(at, points, self.derivative, self.state_names)
        if self.has_one_state:
            lines += region_lines(at, self.region, points[:, 0], self.stationary_points)
        return lines + state_lines(at, model)
