"""Eigenvector game.

An eigenvector of $𝐀$ is a direction that $𝐀$ does not turn: $𝐀𝐮$ lies on the same line as $𝐮$.

Do: Click a direction u, and the hidden matrix answers with Au. Find both eigenvectors with fewer than ten misses.
Book: p. 6-13
Topics: eigenvectors, eigenvalues, linear transformation, game
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    DisplayState,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Seed,
    Stage,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    extent,
    mat,
    ngettext,
    num,
    pairs,
    sub,
)
from nndgui.engine.algebra.bases import Spectrum, angle_of, direction, spectrum, turn
from nndgui.engine.algebra.eigen_game import GameStatus, Round, hidden_matrix, play
from nndgui.picture.flat import CIRCLE

from ..families.quadratic import EIGEN_COLORS
from ._eigen import characteristic, draw_eigenline, eigenvalues
from ._game_view import draw_dial, draw_example, draw_pair, draw_score, draw_tolerance

AIM: DisplayState[float | None] = DisplayState("aim", None)
"""The angle of the handle with which a guess is aimed, once it has been moved."""
CLEAR_TURN = 45
"""In degrees."""
ANGLES = np.arange(0, 361, 2)
MOST_EARLIER = 40
"""So many earlier guesses stay as faint arrows."""
SOLUTION = {"guesses": [angle_of(z) for z in spectrum(hidden_matrix(0)).vectors]}


class EigenvectorGame(Demo[Round]):
    practice = Switch(False, _("Practice"), place="stage", help=_("A miss costs no try, and Au follows the pointer."))
    tolerance = Number(5, _("tolerance in degrees"), 1, 15, limits=(0, 90), step=0.5)
    custom = Switch(False, _("use my own matrix"))
    matrix = Numbers([[-1, 1], [0, -2]], _("matrix $𝐀$"), -5, 5, shape=[2, 2])
    guesses = Numbers(
        [], _("guesses in degrees"), -180, 360, shape=[(0, 1000)], symbol="θ", sliders=False, group="More"
    )
    seed = Seed(group="More")

    first = ("tolerance", "custom", "matrix")
    pace = 1.0
    needs = (Needs("matrix", "custom", True, implied=True), Needs("seed", "custom", False))
    presets = {
        "Random game": {},
        "Practice": {"practice": True},
        "Eq. (6.54)": {"custom": True},
        "P6.5": {"custom": True, "matrix": [[2, -2], [-1, 3]]},
    }
    challenges = (
        Challenge(_("Find both eigenvectors."), lambda d, r: r["status"] == GameStatus.WON, SOLUTION),
        Challenge(
            _("Win a random game with at most four misses."),
            lambda d, r: r["status"] == GameStatus.WON and r["tries_left"] >= 6 and not (d.practice or d.custom),
            SOLUTION,
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Another matrix is another game."""
        return {"guesses": []} | changes if changes.keys() & {"seed", "custom", "matrix"} else changes

    def adjust(self) -> dict[str, Adjust]:
        return {"matrix": Adjust(visible=self.custom)}

    @action(_("New game"))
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

    @derived
    def free_guess(self) -> float:
        """The direction that is shown before the first guess. The matrix clearly turns it."""
        upper_half = ANGLES < 180
        return float(ANGLES[np.argmin(np.abs(self.turns[upper_half] - CLEAR_TURN))])

    def turn_at(self, theta: float) -> float:
        return turn(direction(theta), self.a @ direction(theta))

    def steps(self) -> Steps[Round]:
        rounds = list(play(self.a, self.guesses.tolist(), self.tolerance, self.practice))
        yield from rounds
        return rounds[-1].status

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        theta, _hit, found, tries_left, status = at.step
        return {
            "found": len(found),
            "tries_left": tries_left,
            "status": status,
            "image": None if theta is None else self.a @ direction(theta),
            "turn": None if theta is None else self.turn_at(theta),
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        now = at.step
        if now.status == GameStatus.UNPLAYABLE:
            return Verdict(self.why_unplayable(), "warn")
        if now.status == GameStatus.WON:
            text = ngettext(
                "You found both eigenvectors in {k} guess.", "You found both eigenvectors in {k} guesses.", at.k
            )
            return Verdict(text.format(k=at.k), "good")
        if now.status == GameStatus.LOST:
            return Verdict(_("No tries are left. The thick lines are the eigenvectors."), "bad")
        if now.theta is None:
            hint = _("Move the pointer around the circle to find them.") if self.practice else ""
            text = _("$𝐀$ turns most directions, but there are two that it does not turn. Can you find them?")
            return Verdict(text, hint=hint)
        if now.hit is not None:
            text = _("This is an eigenvector: $𝐀𝐮$ lies on the line of $𝐮$. There is one more to find.")
            return Verdict(text, "good")
        if any(turn(direction(now.theta), self.eigen.vectors[i]) <= self.tolerance for i in now.found):
            return Verdict(_("You have already found this eigenvector."), "warn")
        text = _("This is not an eigenvector: $𝐀$ turns $𝐮$ by {angle}° away from its line.")
        return Verdict(text.format(angle=num(self.turn_at(now.theta), digits=2)), "warn")

    def why_unplayable(self) -> str:
        if self.eigen.pair:
            return _("There is no game with this matrix, because it turns every vector.")
        if len(self.eigen.vectors) == 2:
            return _("There is no game with this matrix, because every direction is an eigenvector.")
        return _("There is no game with this matrix, because it has only one eigenvector.")

    def guess(self, at: Moment[Round], point: Array) -> Changes | None:
        playing = at.last.status == GameStatus.PLAYING and point.any()
        return {"guesses": [*self.guesses, round(angle_of(point), 1)], STEP: END} if playing else None

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        example = Figure("example", _("Example"), lambda stage, _at: draw_example(stage))
        turns = Figure("turn", _("Angles"), self.draw_turns)
        helper, hidden = (turns, example) if at.k or is_over(at.step) else (example, turns)
        stage.show(
            Figure("plane", _("Directions"), self.draw_plane),
            helper,
            Figure("score", _("Score"), self.draw_standing),
            more=[hidden],
            share=0.65,
        )

    def draw_plane(self, stage: Stage, at: Moment[Round]) -> None:
        now = at.step
        tried = np.array([direction(one.theta or 0) for one in at.steps[1 : at.k + 1]]).reshape(-1, 2)
        asked = np.vstack([direction(self.free_guess), tried])
        seen = CIRCLE if self.practice or self.revealed(at) else asked  # the scale must not hint at a hidden matrix
        axis = Axis("", *extent(seen @ self.a.T, least=1.3))
        plot = stage.plot(
            "plane", _("For which directions $𝐮$ does $𝐀𝐮$ stay on the line of $𝐮$?"), axis, axis, equal=True
        )
        draw_dial(plot)
        for i in range(len(self.eigen.vectors)):
            if i in now.found or is_over(now):
                draw_eigenline(plot, self.eigen, i, width=3.5, missed=i not in now.found)
        earlier = tried[:-1][-MOST_EARLIER:]
        plot.arrows((0, 0), earlier, color="accent", width=1.4, alpha=0.35)
        plot.arrows((0, 0), earlier @ self.a.T, color="second", width=1.4, alpha=0.35)
        plot.segments(earlier, earlier @ self.a.T, color="faint", dash="dot")
        aim = self.draw_aim(plot, at)
        shown = now.theta if aim is None else aim
        theta = self.free_guess if shown is None else shown
        draw_tolerance(plot, theta, self.tolerance)
        draw_pair(plot, direction(theta), self.a @ direction(theta))

    def revealed(self, at: Moment[Round]) -> bool:
        return self.custom or is_over(at.step)

    def draw_aim(self, plot: Plot, at: Moment[Round]) -> float | None:
        """Draw the ways to guess. Returns the angle being tried out, if Au may follow it."""
        aim, pointer = AIM.of(at.display), plot.pointer
        knob = direction(self.free_guess if aim is None else aim)
        plot.background("guess", click=lambda point: self.guess(at, point))
        plot.handle("aim", knob, lambda to: {AIM: angle_of(to)}, size=16, click=lambda _where: self.guess(at, knob))
        at_start = at.step.theta is None
        if at_start:
            plot.prompt(direction(self.free_guess - 90), _("Click another direction"))
        if pointer is None and plot.stage.lit("aim") is None:
            return None
        theta = angle_of(knob if pointer is None else pointer)
        if self.practice or is_over(at.step):
            return theta
        plot.straight((0, 0), direction(theta), color="accent", width=1.1, dash="dash", alpha=0.7)
        plot.arrow((0, 0), direction(theta), color="accent", width=1.5)
        plot.label(0.55 * direction(theta), f"$𝐮$, {theta:.0f}°", color="accent", size=1.3, side="above left")
        return None

    def draw_standing(self, stage: Stage, at: Moment[Round]) -> None:
        matrix = f"$𝐀 = {mat(self.a, digits=3)}$" if self.revealed(at) else _("The matrix $𝐀$ is hidden.")
        draw_score(stage, at.step, matrix, practice=self.practice)

    def draw_turns(self, stage: Stage, at: Moment[Round]) -> None:
        rounds, over = at.steps[1 : at.k + 1], is_over(at.step)
        across = Axis(_("angle of $𝐮$"), 0, 360, ticks={angle: f"{angle}°" for angle in (0, 180, 360)})
        up = Axis("", -4, 94, ticks={angle: f"{angle}°" for angle in (0, 45, 90)})
        plot = stage.plot("turn", _("$𝐀$ turns an eigenvector by 0°"), across, up)
        tried = np.array([(one.theta or 0) % 360 for one in rounds])
        if over or self.practice:
            distances = np.abs((ANGLES[:, None] - tried + 90) % 180 - 90)
            known = over | (distances <= 10).any(axis=1)  # in practice, each guess uncovers the curve around it
            plot.curve(ANGLES, np.where(known, self.turns, np.nan), color="gold", width=2, pin=True)
        if not rounds and not over:
            plot.note(_("Each guess adds a dot here."))
        colors = ["accent" if one.hit is None else EIGEN_COLORS[one.hit] for one in rounds]
        plot.dots(pairs(tried, [self.turn_at(theta) for theta in tried]), color=colors, size=10)

    def working(self, at: Moment[Round]) -> list[str]:
        lines: list[str] = [Featured(_("An eigenvector $𝐳$ satisfies $𝐀𝐳 = λ𝐳$."))]
        if (theta := at.step.theta) is not None:
            u = direction(theta)
            lines.append("# " + _("Guess {k}, at {angle}°").format(k=at.k, angle=num(theta)))
            lines.append(Featured(f"$𝐮 = {col(u, digits=3)}$,  $𝐀𝐮 = {answer(col(self.a @ u, digits=3))}$"))
        if is_over(at.step) and not at.asking:
            vectors = [f"$𝐳{sub(i + 1)} = {col(z, digits=3)}$" for i, z in enumerate(self.eigen.vectors)]
            lines += ["# " + _("The answer"), characteristic(self.a), eigenvalues(self.eigen), ",  ".join(vectors)]
        return lines


def is_over(now: Round) -> bool:
    return now.status != GameStatus.PLAYING
