"""Eigenvector game.

An eigenvector is a direction that the transformation stretches or reverses but does not turn.

Do: Click a direction to guess. The hidden matrix answers with Au; find both directions in which Au stays on the line
of u, with fewer than ten misses.
Book: p. 6-13
Topics: eigenvectors, eigenvalues, linear transformation, game
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.bases import Spectrum, angle_of, direction, spectrum, turn
from nndgui.engine.eigen_game import Round, hidden_matrix, play
from nndgui.model.demo import END, STEP, Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, mat, num, sub
from nndgui.model.parameters import Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent
from nndgui.picture.flat import CIRCLE

from ..ch08._quadratic import EIGEN_COLORS
from ._eigen import characteristic, draw_eigenline, eigenvalues
from ._game_view import draw_dial, draw_pair, draw_score

ANGLES = np.arange(0, 361, 2)
SOLUTION = {"guesses": [angle_of(z) for z in spectrum(hidden_matrix(0)).vectors]}


class EigenvectorGame(Demo[Round]):
    practice = Switch(False, "Practice", place="stage", help="Misses are free, and Au follows the pointer.")
    tolerance = Number(5, "tolerance, degrees", 1, 15, limits=(0, 90), step=0.5)
    custom = Switch(False, "use my own matrix")
    matrix = Numbers([[-1, 1], [0, -2]], "matrix A", -5, 5, shape=[2, 2])
    guesses = Numbers([], "guesses, degrees", -180, 360, shape=[(0, 1000)], symbol="θ", sliders=False, group="More")
    seed = Seed(group="More")

    pace = 1.0
    presets = {
        "Random game": {},
        "Practice": {"practice": True},
        "Eq. (6.54)": {"custom": True},
        "P6.5": {"custom": True, "matrix": [[2, -2], [-1, 3]]},
    }
    challenges = (
        Challenge("Find both eigenvectors.", lambda d, r: r["status"] == "won", SOLUTION),
        Challenge(
            "Win a random game with at most four misses.",
            lambda d, r: r["status"] == "won" and r["tries_left"] >= 6 and not (d.practice or d.custom),
            SOLUTION,
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Another matrix is another game."""
        return {"guesses": []} | changes if changes.keys() & {"seed", "custom", "matrix"} else changes

    def adjust(self) -> dict[str, Adjust]:
        return {"matrix": Adjust(visible=self.custom), "seed": Adjust(enabled=not self.custom)}

    @action("New game")
    def new_game(self, at: Moment[Round]) -> Changes:
        """Clear the guesses and draw another hidden matrix."""
        return {"seed": self.seed + 1, "guesses": [], STEP: END}

    @derived
    def a(self) -> Array:
        return self.matrix if self.custom else hidden_matrix(self.seed)

    @derived
    def eigen(self) -> Spectrum:
        return spectrum(self.a)

    @derived
    def turns(self) -> Array:
        return np.array([self.turn_at(theta) for theta in ANGLES.tolist()])

    def turn_at(self, theta: float) -> float:
        return turn(direction(theta), self.a @ direction(theta))

    def steps(self) -> Steps[Round]:
        rounds = list(play(self.a, self.guesses.tolist(), self.tolerance, self.practice))
        yield from rounds
        return rounds[-1].status

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        theta, _, found, tries_left, status = at.step
        return {
            "found": len(found),
            "tries_left": tries_left,
            "status": status,
            "image": None if theta is None else self.a @ direction(theta),
            "turn": None if theta is None else self.turn_at(theta),
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        theta, hit, found, left, status = at.step
        if status == "unplayable":
            every = (
                "every direction is an eigenvector" if len(self.eigen.vectors) == 2 else "it has one eigenvector only"
            )
            return Verdict(
                f"No game with this matrix: {'it turns every vector' if self.eigen.pair else every}.", "warn"
            )
        if status == "won":
            return Verdict(f"\\bold{{You found both}} in {count(at.k, 'guess', 'guesses')}.", "good")
        if status == "lost":
            return Verdict("\\bold{No tries left.} The thick lines are what you were looking for.", "bad")
        if theta is None and self.practice:
            return Verdict("Move the pointer around the circle, and click where $𝐀𝐮$ stays on the line of $𝐮$.")
        if theta is None:
            return Verdict("Two directions are not turned by this matrix. Can you find them?")
        if hit is not None:
            how = "reversed" if self.eigen.values[hit] < 0 else "scaled"
            return Verdict(f"\\bold{{An eigenvector!}} $𝐮$ is {how} but stays on its line. One more to go.", "good")
        again = any(turn(direction(theta), self.eigen.vectors[i]) <= self.tolerance for i in found)
        text = "You have that one already." if again else f"$𝐀𝐮$ is turned {num(self.turn_at(theta), 2)}° off the line."
        return Verdict(text if self.practice else f"{text} {count(left, 'try', 'tries')} left.", "warn")

    def guess(self, at: Moment[Round], point: Array) -> Changes | None:
        playing = at.last.status == "playing" and point.any()
        return {"guesses": [*self.guesses, round(angle_of(point), 1)], STEP: END} if playing else None

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        now, rounds = at.step, at.steps[1 : at.k + 1]
        stage.layout("plane score", "plane turn", widths=(1.9, 1), heights=(1.1, 1))
        tried = np.array([direction(one.theta or 0) for one in rounds]).reshape(-1, 2)
        seen = CIRCLE if self.practice or self.revealed(at) else tried  # the scale must not hint at a hidden matrix
        axis = ("", *extent(seen @ self.a.T, least=1.3))
        plot = stage.plot("plane", "", axis, axis, equal=True)
        draw_dial(plot)
        for i in range(len(self.eigen.vectors)):
            if i in now.found or now.status != "playing":
                draw_eigenline(plot, self.eigen, i, 3.5, missed=i not in now.found)
        earlier = tried[-41:-1]
        for ends, color in ((earlier, "accent"), (earlier @ self.a.T, "second")):
            plot.arrows((0, 0), ends, color, 1.4, alpha=0.35)
        plot.segments(earlier, earlier @ self.a.T, "faint", dash="dot")
        aim = self.draw_aim(plot, at)
        if (shown := now.theta if aim is None else aim) is not None:
            draw_pair(plot, direction(shown), self.a @ direction(shown))
        else:
            plot.note("\\bold{Click a direction} to make your first guess.", "ink", "above")
        draw_score(stage, now, self.practice, f"$𝐀 = {mat(self.a, 3)}$" if self.revealed(at) else "$𝐀 =$ ?")
        self.draw_turns(stage, rounds, aim, now.status != "playing")

    def revealed(self, at: Moment[Round]) -> bool:
        return self.custom or at.step.status != "playing"

    def draw_aim(self, plot: Plot, at: Moment[Round]) -> float | None:
        """The ways to guess. Returns the angle being tried out, if Au may follow it."""
        knob, pointer = direction(at.display.get("aim", 45)), plot.pointer
        plot.background("guess", click=lambda point: self.guess(at, point))
        plot.handle(
            "aim", knob, lambda p: {"@aim": angle_of(p)}, "muted", size=14, click=lambda _: self.guess(at, knob)
        )
        free = self.practice or at.step.status != "playing"
        if pointer is None and plot.stage.lit("aim") is None and not (free and at.step.theta is None):
            return None
        theta = angle_of(knob if pointer is None else pointer)
        if free:
            return theta
        plot.arrow((0, 0), direction(theta), "muted", 1.5, dash="dash", label=f"{theta:.0f}°")
        return None

    def draw_turns(self, stage: Stage, rounds: list[Round], aim: float | None, over: bool) -> None:
        across = Axis("angle of $𝐮$", 0, 360, ticks={angle: f"{angle}°" for angle in (0, 180, 360)})
        plot = stage.plot(
            "turn", "How far $𝐀$ turns $𝐮$", across, Axis("", -4, 94, ticks={0: "0°", 45: "45°", 90: "90°"})
        )
        tried = np.array([(one.theta or 0) % 360 for one in rounds])
        if over or self.practice:
            near = (np.abs((ANGLES[:, None] - tried + 90) % 180 - 90) <= 10).any(axis=1)
            plot.curve(ANGLES, np.where(over | near | ((aim or -1) >= ANGLES), self.turns, np.nan), "gold", 2, pin=True)
        if not rounds and not over and not self.practice:
            plot.note("Each guess leaves a dot here. Look for 0°.")
        colors = ["accent" if one.hit is None else EIGEN_COLORS[one.hit] for one in rounds]
        plot.dots(np.column_stack([tried, [self.turn_at(theta) for theta in tried]]), colors, 8)
        if aim is not None:
            plot.dots((aim, self.turn_at(aim)), "ink", 10, hollow=True)

    def working(self, at: Moment[Round]) -> list[str]:
        lines = ["An eigenvector has $𝐀𝐳 = λ𝐳$."]
        if (theta := at.step.theta) is not None:
            u = direction(theta)
            lines += [f"# Guess {at.k}, at {num(theta)}°", f"$𝐮 = {col(u, 3)}$,  $𝐀𝐮 = {col(self.a @ u, 3)}$"]
        if at.step.status != "playing":
            lines += ["# The answer", characteristic(self.a), eigenvalues(self.eigen)]
            lines += [",  ".join(f"$𝐳{sub(i + 1)} = {col(z, 3)}$" for i, z in enumerate(self.eigen.vectors))]
        return lines
