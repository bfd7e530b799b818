"""One open demo: its values, edit history, run, place on the timeline and display state."""

from __future__ import annotations

import math
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nndgui.language import _

from .challenges import Ticks
from .changes import (
    ASK,
    CAMERA,
    END,
    ENLARGED,
    INK,
    PINS,
    STEP,
    VIEW,
    Changes,
    DisplayState,
    is_parameter,
    named_pins,
    trails,
)
from .demo import Demo
from .needs import blocked, implied_switches, refuse_blocked
from .numbers import quoted
from .parameters import same
from .registry import find
from .run import Job, Moment, Results, Run
from .undo import History

SIDE_JOBS = 12
"""How many finished side computations are kept for when they are asked for again."""


class State(NamedTuple):
    values: dict[str, Any]
    display: dict[str, Any]
    position: int


class Session:
    def __init__(self, kind: type[Demo[Any]]) -> None:
        self.demo = kind()
        self.display: dict[str, Any] = {}
        self.position = kind.opens_at
        """The step wanted. `END` follows the end of the run through edits."""
        self.phase = 1.0
        self.speed = 1.0
        self.ticks = Ticks()
        self._preset: tuple[str, dict[str, Any]] | None = None
        self.unfolded: dict[str, bool] = {}
        """Which groups of controls are open."""
        self.jobs: dict[tuple[str, tuple[Any, ...]], Job] = {}
        self._wanted: list[Job] = []
        self._run: Run[Any] | None = None
        self._held: Run[Any] | None = None
        self.history: History[State] = History()
        self._before: State | None = None

    @classmethod
    def open(
        cls,
        code: Any,
        preset: Any = None,
        steps: Any = None,
        values: Changes | None = None,
        *,
        saved: Changes | None = None,
    ) -> Session:
        """A demo as a script or the command line names it. Anything wrong is a ValueError.

        Each of `values` takes effect or is refused. They are laid over `saved`, a state that is taken as it is.
        So are `values` that name every parameter.
        """
        kind = find(code).load()
        session = cls(kind)
        values, saved = values or {}, saved or {}
        for name in filter(is_parameter, (*saved, *values)):
            if name not in kind.parameters:
                session.demo.cleaned(name, None)  # raises, naming the nearest parameter
        before = {**(kind.presets[kind.preset(preset)] if preset is not None else {}), **saved}
        changes = {**before, **values}
        if steps is not None:
            if isinstance(steps, bool) or not isinstance(steps, int | np.integer) or steps < 0:
                raise ValueError(_("steps must be a whole number from 0 up, not {steps}").format(steps=quoted(steps)))
            changes[STEP] = min(int(steps), END)
        defaults = session.demo
        session._apply(changes)
        if values and values.keys() != kind.parameters.keys():
            session._apply(session.demo.implied(values))
            earlier = {name: defaults.cleaned(name, before.get(name, defaults.values[name])) for name in values}
            new = [name for name in values if not same(earlier[name], session.demo.values[name])]
            refuse_blocked(session.demo, new)
        if preset is not None and not values:
            session._preset = kind.preset(preset), session.demo.values
        return session

    @property
    def preset(self) -> str | None:
        """The name of the preset that was loaded last, while the values are still its own."""
        name, values = self._preset or (None, None)
        return name if values and not self.differences(values) else None

    def differences(self, others: dict[str, Any] | None = None) -> dict[str, Any]:
        """The values that are not those of `others`, or the defaults."""
        others = others or {name: parameter.default for name, parameter in self.demo.parameters.items()}
        return {name: value for name, value in self.demo.values.items() if not same(value, others[name])}

    def differences_in_effect(self) -> dict[str, Any]:
        """What a call must give to come to the same results: the differences that no switch blocks."""
        idle = blocked(self.demo)
        given = {name: value for name, value in self.differences().items() if name not in idle}
        return given | {name: self.demo.values[name] for name in self.demo.implied(given)}

    def step_to_save(self) -> int | str:
        """The step on screen, or `end` while the run's length is not yet known."""
        if self._run and self._run.status is not None and self._run.fits(self.demo):
            return min(self.position, max(len(self._run.steps) - 1, 0))
        return self.position if self.position < END else "end" if self.demo.has_steps() else 0

    def copy(self) -> Session:
        """The same state, with a history and a run of its own."""
        other = Session(type(self.demo))
        other.restore(self.state)
        return other

    # Editing

    @property
    def state(self) -> State:
        return State(self.demo.values, self.display, self.position)

    def _apply(self, changes: Changes, base: Demo[Any] | None = None) -> None:
        values = {name: value for name, value in changes.items() if is_parameter(name)}
        if values or base:
            demo = type(self.demo)({**base.values, **values} if base else values, self.demo)
            self.demo = demo if demo.changed else self.demo
        display = {} if base else dict(self.display)
        for name, value in changes.items():
            if name is STEP:
                self.position, self.phase = max(0, int(value)), 1.0
            elif isinstance(name, DisplayState) and name == VIEW:
                views = {**VIEW.of(display), **value}
                display[VIEW.name] = {plot: list(box) for plot, box in views.items() if box} or None
            elif isinstance(name, DisplayState):
                display[name.name] = value
        self.display = {name: value for name, value in display.items() if value is not None}

    def edit(self, changes: Changes) -> None:
        """Make an edit on screen: one undo step, unless it is part of a gesture. A ValueError leaves all as it was."""
        before = self.state
        if given := [name for name in changes if is_parameter(name)]:
            with np.errstate(all="ignore"):
                changes = self.demo.follow({name: self._read(name, value) for name, value in changes.items()})
            changes = {**self._switches_for(given, changes), **changes}
        self._apply(changes)
        self._remember(before)

    def _switches_for(self, given: list[str], changes: Changes) -> Changes:
        """For an edit that would do nothing: the switches that it implies, or else a ValueError that names one."""
        if not blocked(self.demo).keys() >= set(given):
            return {}
        kind = type(self.demo)
        edited = kind({name: value for name, value in changes.items() if name in kind.parameters}, self.demo)
        switches = implied_switches(edited, given)
        refuse_blocked(kind(switches, edited), edited.changed.intersection(given))
        return switches

    def _read(self, name: str, value: Any) -> Any:
        """A single typed value in its stored form, so that `follow` need not know how it was typed."""
        single = isinstance(value, str | int | float) and name in self.demo.parameters
        return self.demo.cleaned(name, value) if single else value

    def load(self, changes: Changes) -> None:
        """Start afresh from the defaults and `changes`, as Reset and presets do. Pins and Ask stay."""
        before = self.state
        kept: Changes = {PINS: named_pins(self.display) or None, ASK: ASK.of(self.display) or None}
        step = 0 if ASK.of(self.display) else changes.get(STEP, self.demo.opens_at)
        self._apply({**kept, **changes, STEP: step}, base=type(self.demo)())
        self._preset = None
        self._remember(before, always=bool(before.display) and before.display != self.display)

    def load_preset(self, name: str) -> None:
        self.load(self.demo.presets[name])
        self._preset = name, self.demo.values

    def follow_language(self) -> None:
        """Go on with the demo's class for the language now in use. The history holds only values, and so stays."""
        kind = self.demo.card.load()
        if kind is not type(self.demo):
            self.rest()
            self.demo = kind(self.demo.values)

    def become(self, state: State) -> None:
        """Take over a whole state, as one undo step."""
        before = self.state
        self.restore(state)
        self._remember(before)

    def plain_view(self) -> Changes:
        """The edit that undoes all zooming, turning and enlarging."""
        return {VIEW: dict.fromkeys(VIEW.of(self.display)), CAMERA: None, ENLARGED: None}

    def _remember(self, before: State, always: bool = False) -> None:
        inked = INK.of(before.display) is not INK.of(self.display)
        if self._before is None and (always or inked or before.values is not self.demo.values):
            self.history.remember(before)

    def begin(self) -> None:
        """Start a gesture: all edits until `commit` are one undo step."""
        self._before = self._before or self.state

    def commit(self) -> None:
        before, self._before = self._before, None
        if before:
            self._remember(before)

    def cancel(self) -> None:
        before, self._before = self._before, None
        if before:
            self.restore(before)

    @property
    def in_gesture(self) -> bool:
        return self._before is not None

    def restore(self, state: State) -> None:
        self.demo = type(self.demo)(state.values, self.demo)
        self.display, self.position, self.phase = state.display, state.position, 1.0

    @property
    def can_undo(self) -> bool:
        return bool(self.history.turn(back=True))

    @property
    def can_redo(self) -> bool:
        return bool(self.history.turn(back=False))

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, *, back: bool) -> None:
        self.commit()
        if self.history.turn(back=back):
            state = self.history.travel(self.state, back=back)
            named = named_pins(self.display)
            pins = {PINS.name: trails(state.display) + named} if named else {}
            asking = {ASK.name: True} if ASK.of(self.display) else {}
            display = {name: value for name, value in state.display.items() if name != ASK.name}
            self.restore(state._replace(display=display | pins | asking))

    # Computing

    @property
    def run(self) -> Run[Any]:
        """The run of the present values. An edit restarts it only if it has read a parameter that changed."""
        if self._run is None or not self._run.fits(self.demo):
            if self._run:
                self._run.stop()
            self._run = Run(self.demo)
        return self._run

    @property
    def preparing(self) -> bool:
        """Whether a heavy run has not come to its step 0 yet."""
        return not self.run.steps and self.run.status is None and self.demo.heavy()

    @property
    def held(self) -> bool:
        """Whether the user has stopped the computing of this run."""
        return self._held is self.run

    def hold(self) -> None:
        """Stop computing the run where it is, or go on with it."""
        self._held = None if self.held else self.run
        self.run.stop()
        self.position = min(self.position, max(len(self.run.steps) - 1, 0)) if self.held else END

    @property
    def busy(self) -> bool:
        return (self.run.status is None and not self.held) or any(job.status is None for job in self._wanted)

    @property
    def progress(self) -> object:
        """A value that changes whenever there is more to show."""
        return len(self.run.steps), self.run.status, [job.yielded for job in self._wanted]

    def work(self, seconds: float = math.inf) -> None:
        """Compute for about this long: first the run, then the side computations that the last picture asked for."""
        deadline = perf_counter() + seconds
        while True:
            run = self.run
            if self.held:
                break
            if seconds < math.inf and self.demo.heavy():
                run.start_thread()
            run.reach(END, deadline)
            if run is self.run:  # otherwise it has just read a value from before the last edit
                break
        for job in self._wanted:
            if job.status is None and job.fits(self.demo) and perf_counter() < deadline:
                job.advance(deadline)

    def moment(self, *, whole: bool = False) -> Moment[Any]:
        """What there is to show now; if `whole`, once the wanted step and all side computations are ready."""
        while not self.run.steps or whole:
            run = self.run
            asked_for = int(ASK.of(self.display))  # the working is then that of the next step
            run.reach(min(self.position + asked_for, END) if whole else -1)
            if run is self.run:
                break
        side_job = self._finished if whole else self._wanted_job
        return Moment(self.run, self.position, self.phase, self.display, side_job, self.demo)

    def _job(self, method: str, arguments: tuple[Any, ...]) -> Job:
        job = self.jobs.pop((method, arguments), None)
        if job is None or not job.fits(self.demo):
            old, job = job, Job(self.demo, method, arguments)
            job.earlier = old and (old.earlier if old.latest is None else old.latest)
        self.jobs[method, arguments] = job
        if len(self.jobs) > SIDE_JOBS:
            del self.jobs[next(iter(self.jobs))]
        return job

    def _wanted_job(self, method: str, arguments: tuple[Any, ...]) -> Job:
        job = self._job(method, arguments)
        if job not in self._wanted:
            self._wanted.append(job)
        return job

    def _finished(self, method: str, arguments: tuple[Any, ...]) -> Job:
        while (job := self._job(method, arguments)).status is None:
            job.advance()
        return job

    def forget_wants(self) -> None:
        """Call before drawing: side computations go on only while the picture keeps asking for them."""
        self._wanted = []

    def results(self) -> dict[str, Any]:
        return Results(self.moment(whole=True)).plain()

    def pause(self) -> None:
        """End any gesture, and any computing in another thread."""
        self.commit()
        if self._run:
            self._run.stop()

    def rest(self) -> None:
        """Free all that can be computed again."""
        self.pause()
        self._run, self._held, self.jobs, self._wanted = None, None, {}, []
        self.demo.kept.clear()
