"""Dynamical system.

A damped pendulum's energy never rises, so a start inside a closed energy contour must end at that contour's lowest
point.

Do: Lift the bob and let go, or drag the start in the plane. Drag the level η until its contour holds the start.
Book: pp. 20-12, 20-18
Also: nnd17ds
Topics: pendulum, Lyapunov function, LaSalle, stability, phase plane, invariant set
Order: 1
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.formula import Formula, formula
from nndgui.engine.stability import Pendulum, Typed
from nndgui.model.demo import END, STEP, Adjust, Challenge, Changes, Verdict, derived
from nndgui.model.notation import col, frac, literal, num, terms
from nndgui.model.parameters import Choice, Number, Numbers, Switch, Text
from nndgui.picture import Stage, span

from ..ch18._flow import POSITIVE, STEPS, Flow, Now, draw_cursor, draw_curves, draw_path, now, roomy, states
from ._pendulum_view import draw_pendulum, pendulum_plane, typed_plane


def read(text: str) -> Formula:
    return formula(text, "a1", "a2")


PHYSICAL = ("damping", "mass", "length", "gravity")
FORMULAS = ("g1", "g2", "lyapunov")
CUSTOM = {"system": "custom", "level": 1, STEP: END}


class DynamicalSystem(Flow):
    system = Choice("pendulum", "system", {"pendulum": "Pendulum", "custom": "Your equations"}, place="stage")
    show_surface = Switch(False, "Surface", place="stage", help="Show the path on the surface of V.")
    g1 = Text("a2", "da₁/dt", check=read)
    g2 = Text("-a1^3 - a2", "da₂/dt", check=read)
    lyapunov = Text("a1^4/4 + a2^2/2", "Lyapunov function V", check=read)
    damping = Number(1.96, "damping c", 0, 20)
    level = Number(100, "level η", 0, 500, help="The set where V < η is shaded.")
    a0 = Numbers([1.3, 1.3], "start a(0)", -10, 10, shape=[2], symbol="a", help="The angle in radians, and its rate.")
    mass = Number(1, "mass m", 0.1, 5, group="More", **POSITIVE)
    length = Number(9.8, "length l", 1, 20, group="More", **POSITIVE)
    gravity = Number(9.8, "gravity g", 1, 20, group="More", **POSITIVE)
    duration = Flow.duration.but(40, lo=1, hi=200)

    opens_at = 0
    trails = 20
    chance = {"a0": (-3, 3)}
    presets = {
        "Figure 20.5": {},
        "Over the top (Figure 20.13)": {"a0": [2, 1.5], "level": 300},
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
    }
    challenges = (
        Challenge(
            "Find a level η that proves the pendulum ends at the origin.",
            lambda d, r: r["z_limit"] and d.damping and abs(d.a0[0]) < np.pi and d.model.v(d.a0) < d.level,
            {"level": 170},
        ),
        Challenge(
            "Send the pendulum over the top twice.",
            lambda d, r: (
                d.system == "pendulum" and abs(round(r["a"][0] / (2 * np.pi)) - round(d.a0[0] / (2 * np.pi))) >= 2
            ),
            {"a0": [2, 3]},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Each kind of system starts from a level that suits the size of its V."""
        if (system := changes.get("system", self.system)) != self.system:
            return {"level": CUSTOM["level"] if system == "custom" else self.parameters["level"].default} | changes
        return changes

    def adjust(self) -> dict[str, Adjust]:
        if isinstance(model := self.model, Pendulum):
            marks = ((model.barrier, "2mgl"),) if model.barrier <= 500 else ()
            return dict.fromkeys(FORMULAS, Adjust(visible=False)) | {"level": Adjust(marks=marks)}
        return dict.fromkeys(PHYSICAL, Adjust(visible=False)) | {
            "level": Adjust(range=(0, 20)),
            "a0": Adjust(range=(-4, 4)),
        }

    @derived
    def model(self) -> Pendulum | Typed:
        if self.system == "pendulum":
            return Pendulum(self.mass, self.length, self.gravity, self.damping)
        return Typed(read(self.g1), read(self.g2), read(self.lyapunov))

    def start(self) -> Array:
        return self.a0

    def solution(self, t: Array) -> Iterator[Array]:
        return self.model.path(self.a0, t)

    def results(self, at: Now) -> dict[str, Any]:
        (t, a), model = now(at), self.model
        limit = model.z_limit(self.level) if isinstance(model, Pendulum) else None
        values = {"t": t, "a": a, "v": float(model.v(a)), "dv_dt": float(model.dv_dt(a))}
        return values | {"z_limit": limit, "diverged": at.status == "diverged"}

    def verdict(self, at: Now) -> Verdict:
        (t, a), model = now(at), self.model
        if isinstance(model, Typed):
            if at.status == "diverged":
                return Verdict(
                    f"Diverged: at $t = {num(t, 3)}$ the state is beyond 1000, or its rate has no value.", "bad"
                )
            if not np.isfinite(model.v(states(at))).all():
                return Verdict("$V$ has no value somewhere along this path, so it proves nothing here.", "warn")
            if (model.dv_dt(states(at)) > 0).any():
                return Verdict("$V$ rises somewhere along this path, so it proves nothing about this start.", "warn")
            return Verdict(f"$V$ never rises along this path; it is now {num(model.v(a), 3)}.")
        v, turns = float(model.v(a)), round(a[0] / (2 * np.pi))
        rest = "the origin" if not turns else f"$a₁ = {num(2 * turns)}π$"
        if not self.damping:
            return Verdict(f"Without friction the energy stays at {num(v)}: the state keeps to one contour forever.")
        barrier = f"$2mg\u200al = {num(model.barrier, 3)}$"
        if v >= model.barrier:
            return Verdict(f"The energy {num(v, 3)} is not below {barrier}: it may go over the top.", "warn")
        if not v and not at.k:
            return Verdict("It hangs at rest, at the lowest energy there is. Lift the bob.")
        if v < self.level < model.barrier and not turns:
            return Verdict(
                f"Inside $G$: the energy {num(v, 3)} can only fall, so the pendulum must end at {rest}.", "good"
            )
        if turns != round(self.a0[0] / (2 * np.pi)):
            return Verdict(f"It went over the top. Now its energy is below {barrier}, so it will end at {rest}.")
        return Verdict(f"The energy {num(v, 3)} is below {barrier}: it is trapped, and will end at {rest}.")

    def draw(self, stage: Stage, at: Now) -> None:
        model, a = self.model, states(at)
        v = model.v(a)
        if isinstance(model, Pendulum):
            if self.show_surface:
                rows = ["pendulum plane plane", "surface surface state", "surface surface energy"]
                stage.layout(*rows, widths=(1.3, 0.3, 1.4), heights=(2, 1, 1))
            else:
                stage.layout("pendulum plane plane", "state state energy", widths=(1.3, 0.2, 1.5), heights=(1.65, 1))
            draw_pendulum(stage, at, model, self.level)
            plot = pendulum_plane(stage, model, self.level, a)
        else:
            rows = ["plane surface"] * self.show_surface + ["plane state", "plane energy"]
            stage.layout(
                *rows, widths=(1.5 if self.show_surface else 2, 1), heights=(1.6, 1, 1) if self.show_surface else ()
            )
            plot = typed_plane(stage, model, self.level)
        draw_path(plot, at, a)
        plot.background("place the start", place=lambda point: {"a0": point})
        plot.handle("start", self.a0, lambda point: {"a0": point}, "second", size=13)
        if self.show_surface:
            reach = (8, 2.5) if isinstance(model, Pendulum) else (3, 3)
            rim = model.v(np.array([(0, 0), (3, 0), (0, 2.5), (-3, 0), (0, -2.5), (3, 2.5)]))
            box = stage.space(
                "surface", "", ("$a₁$", -reach[0], reach[0]), ("$a₂$", -reach[1], reach[1]), ("$V$", *span(rim, pad=0))
            )
            box.surface(model.v, key=model._replace(damping=0) if isinstance(model, Pendulum) else model.v)
            draw_path(box, at, np.column_stack([a, v]))

        end = self.duration
        if at.run.status == "diverged":  # an early end would be a spike at the left edge
            end = min(end, roomy([1.1 * at.step.t[at.count - 1]], least=(0, end / STEPS))[1])
        plot = self.time_plot(stage, "state", "", "", roomy(a, least=(-2.5, 2.5)), end)
        draw_curves(plot, at, a, ["blue", "purple"], ["$a₁$", "$a₂$"], pin=False)
        draw_cursor(plot, at, a[at.k], ["blue", "purple"])
        barrier = model.barrier if isinstance(model, Pendulum) else 0
        plot = self.time_plot(
            stage, "energy", "", "$V$", roomy(v, [1.1 * self.level], least=(0, 1.3 * barrier or 1)), end
        )
        if barrier:
            plot.hline(barrier, "muted", label="$2mg\u200al$")
        plot.level("level", self.level, lambda level: {"level": max(level, 0)}, "green", label="$η$")
        draw_curves(plot, at, v[:, None], ["second"], pin=False)
        draw_cursor(plot, at, v[at.k], "second")

    def working(self, at: Now) -> list[str]:
        (t, a), model = now(at), self.model
        v, slope, state = num(model.v(a)), num(model.dv_dt(a)), f"$𝐚({num(t)}) = {col(a)}$"
        if isinstance(model, Typed):
            return [state, f"$V$ = {literal(self.lyapunov)} = {v}", f"${frac('dV', 'dt')} = ∇Vᵀ𝐠 = {slope}$"]
        pull, drag = self.gravity / self.length, self.damping / (self.mass * self.length)
        limit = model.z_limit(self.level)
        return [
            f"$\\dot{{a}}₁ = a₂$,  $\\dot{{a}}₂ = {terms([(-pull, ' sin a₁'), (-drag, 'a₂')]).strip()}$",
            state,
            f"$V = ½ml²a₂² + mg\u200al(1 − cos a₁) = {v}$",
            f"${frac('dV', 'dt')} = −cl\u200aa₂² = {slope}$",
            "With $η ≥ 2mg\u200al$ the set $G$ is unbounded."
            if limit is None
            else f"$Z$: $a₂ = 0$, $|a₁| ≤ {num(limit)}$",
        ]
