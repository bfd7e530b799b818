"""One open demo: its values, edit history, run, place on the timeline and display state."""

from __future__ import annotations

import math
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from .demo import END, OPEN, PLAY, REPLAY, STEP, VIEW, Changes, Demo
from .notation import tup
from .numbers import num, quoted
from .parameters import plain, same
from .registry import find
from .run import Job, Moment, Results, Run

UNDO_DEPTH = 200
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
        self.ticked: set[int] = set()
        self.unfolded: dict[str, bool] = {}
        """Which groups of controls are open."""
        self.jobs: dict[tuple[str, tuple[Any, ...]], Job] = {}
        self._wanted: list[Job] = []
        self._run: Run[Any] | None = None
        self._held: Run[Any] | None = None
        self._undo: list[State] = []
        self._redo: list[State] = []
        self._before: State | None = None

    @classmethod
    def open(cls, code: Any, preset: Any = None, steps: Any = None, values: Changes | None = None) -> Session:
        """A demo as a script or the command line names it. Anything wrong is a ValueError."""
        kind = find(code).load()
        session = cls(kind)
        for name in values or {}:
            if name not in kind.parameters:
                session.demo.cleaned(name, None)  # raises, naming the nearest parameter
        changes = {**(kind.presets[kind.preset(preset)] if preset is not None else {}), **(values or {})}
        if steps is not None:
            if isinstance(steps, bool) or not isinstance(steps, int | np.integer) or steps < 0:
                raise ValueError(f"steps must be a whole number from 0 up, not {quoted(steps)}")
            changes[STEP] = min(int(steps), END)
        session._apply(changes)
        return session

    def differences(self, others: dict[str, Any] | None = None) -> dict[str, Any]:
        """The values that are not those of `others`, or the defaults."""
        others = others or {name: parameter.default for name, parameter in self.demo.parameters.items()}
        return {name: value for name, value in self.demo.values.items() if not same(value, others[name])}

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

    def summary(self) -> str:
        """A few words that tell these values from the defaults, to label a pin."""
        parts = []
        for name, value in self.differences().items():
            label = self.demo.parameters[name].label
            value = (
                plain(value) if isinstance(value, str) or not hasattr(value, "__len__") or len(value) <= 3 else "?" * 30
            )
            last = label.split()[-1]
            numbers = isinstance(value, list) and len(value) <= 3 and all(isinstance(v, int | float) for v in value)
            shown = tup(value, 3) if numbers else num(value, 3) if isinstance(value, float) else str(value).lower()
            parts.append(f"{last if len(last) <= 2 else name} = {shown}" if len(shown) < 22 else f"own {name}")
        return ", ".join(parts[:3]) + ("…" if len(parts) > 3 else "") or "defaults"

    # Editing

    @property
    def state(self) -> State:
        return State(self.demo.values, self.display, self.position)

    def _apply(self, changes: Changes, base: Demo[Any] | None = None) -> None:
        values = {name: value for name, value in changes.items() if not name.startswith("@")}
        if values or base:
            demo = type(self.demo)({**base.values, **values} if base else values, self.demo)
            self.demo = demo if demo.changed else self.demo
        display = {} if base else dict(self.display)
        for name, value in changes.items():
            if name == STEP:
                self.position, self.phase = max(0, int(value)), 1.0
            elif name == VIEW:
                views = display.get("view", {}) | value
                display["view"] = {plot: list(box) for plot, box in views.items() if box} or None
            elif name.startswith("@") and name not in (PLAY, REPLAY, OPEN):
                display[name[1:]] = value
        self.display = {name: value for name, value in display.items() if value is not None}

    def edit(self, changes: Changes) -> None:
        """Make an edit on screen: one undo step, unless it is part of a gesture. A ValueError leaves all as it was."""
        before = self.state
        if any(not name.startswith("@") for name in changes):
            with np.errstate(all="ignore"):
                changes = self.demo.follow({name: self._read(name, value) for name, value in changes.items()})
        self._apply(changes)
        self._remember(before)

    def _read(self, name: str, value: Any) -> Any:
        """A single typed value in its stored form, so that `follow` need not know how it was typed."""
        single = isinstance(value, str | int | float) and name in self.demo.parameters
        return self.demo.cleaned(name, value) if single else value

    def load(self, changes: Changes) -> None:
        """Start afresh from the defaults and `changes`, as Reset and presets do. Pins stay, to compare against."""
        before, pins = self.state, [pin for pin in self.display.get("pins", ()) if not pin.get("trail")]
        self._apply({STEP: self.demo.opens_at, "@pins": pins or None, **changes}, base=type(self.demo)())
        self._remember(before, always=bool(before.display) and before.display != self.display)

    def become(self, state: State) -> None:
        """Take over a whole state, as one undo step."""
        before = self.state
        self.restore(state)
        self._remember(before)

    def plain_view(self) -> Changes:
        """The edit that undoes all zooming, turning and enlarging."""
        return {VIEW: dict.fromkeys(self.display.get("view", ())), "@camera": None, "@enlarged": None}

    def _remember(self, before: State, always: bool = False) -> None:
        if self._before is None and (always or before.values is not self.demo.values):
            self._undo = [*self._undo[-UNDO_DEPTH + 1 :], before]
            self._redo = []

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
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, source: list[State], target: list[State]) -> None:
        self.commit()
        if source:
            target.append(self.state)
            state = source.pop()
            pins = [pin for pin in state.display.get("pins", ()) if pin.get("trail")]
            named = [pin for pin in self.display.get("pins", ()) if not pin.get("trail")]
            self.restore(state._replace(display=state.display | {"pins": pins + named}) if named else state)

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
            run.reach(self.position if whole else -1)
            if run is self.run:
                break
        later = self._finished if whole else self._later
        return Moment(self.run, self.position, self.phase, self.display, later, self.demo)

    def _job(self, method: str, arguments: tuple[Any, ...]) -> Job:
        job = self.jobs.pop((method, arguments), None)
        if job is None or not job.fits(self.demo):
            old, job = job, Job(self.demo, method, arguments)
            job.earlier = old and (old.earlier if old.latest is None else old.latest)
        self.jobs[method, arguments] = job
        if len(self.jobs) > SIDE_JOBS:
            del self.jobs[next(iter(self.jobs))]
        return job

    def _later(self, method: str, arguments: tuple[Any, ...]) -> Job:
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
