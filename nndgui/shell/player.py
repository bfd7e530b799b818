"""The one clock: it makes the edits, computes in the gaps between frames, and plays a run."""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nndgui.engine.status import Status
from nndgui.kit.host import Edit
from nndgui.language import _
from nndgui.model.changes import END, OPEN, PINS, PLAY, REPLAY, STEP, Changes
from nndgui.model.demo import CannotCompute
from nndgui.model.run import Moment
from nndgui.model.session import Session

from .collector import Pause

FRAME_MS = 16
WHOLE, SLICE = 0.009, 0.007
"""The most seconds of computing before a frame of a drag, and between frames."""
QUICK, FIRST_SLICE = 0.003, 0.00025
"""A gesture's first frame waits for a run that is this quick. For any other it gets only a first slice."""
LEAST_SLICE = 0.001
"""A later frame of a drag gets so much computing, unless its picture alone is too late for that."""
FRAME = 0.010
"""What computing and the picture may take of a 16 ms frame. The rest is for the other widgets and the screen."""
PROGRESS = 0.024
"""The least seconds between two pictures of a run that is still being computed."""
GLIDE_RATE = 12
"""Up to so many steps a second, playback glides from one step to the next."""
_TIMED = {STEP, PLAY, REPLAY, OPEN}


class Player(QObject):
    """The kit's `Host`. Whatever a demo raises ends up in `failed`, and the rest of the application carries on."""

    said = Signal(str)
    committed = Signal()
    failed = Signal(str)
    opened = Signal(str, object)
    playing_changed = Signal(bool)

    def __init__(self, session: Session, show: Callable[[Moment[Any] | None], None], parent: QObject) -> None:
        """`show` draws a moment; it gets None while there is none yet."""
        super().__init__(parent)
        self.session, self._show = session, show
        self.error: Exception | None = None
        self.awaiting = False
        """Whether the present run has had no picture yet. That goes ahead of more steps, and of the working."""
        self._no_collecting = Pause()
        self.trail: Callable[[], Any] = list
        """Gives the pins with the present curves added as a trail."""
        self.paint_seconds: Callable[[], float] = float
        self._clock, self._worker = QTimer(self), QTimer(self)
        self._clock.setTimerType(Qt.TimerType.PreciseTimer)
        self._clock.setInterval(FRAME_MS)
        self._clock.timeout.connect(self._tick)
        self._worker.timeout.connect(self._work)
        self._time, self._until, self._ticked, self._replay = 0.0, END, 0.0, 0.0
        self._fits, self._trailed, self._drawn = True, False, 0.0
        self._progress: object = None
        self._edits, self._editing, self._composing, self._begun = 0, 0.0, 0.0, False
        self._edited = False
        """Whether an edit has yet to be painted."""
        self._drawing = 0.0
        """Seconds that the dearest of the last few pictures took."""
        self._spent = 0.0
        """Seconds that the present run has taken so far."""

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):
                yield
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        self.stop()
        self.error = error
        self.session.rest()  # a run that has raised would seem to have ended
        if isinstance(error, CannotCompute):
            self.failed.emit(_("Cannot compute: {error}").format(error=error))
        elif source := self.session.demo.card.source:
            self.failed.emit(str(source.mistake(error)))
        else:
            self.failed.emit(_("This demo has run into a fault.\n\n") + "".join(traceback.format_exception_only(error)))

    # Edits

    def begin(self) -> None:
        self._no_collecting.begin()  # until the gesture ends: even a young collection can take most of a frame
        self.session.begin()
        self._trailed, self._edits = False, 0

    def moment(self) -> Moment[Any]:
        return self.session.moment()

    def commit(self) -> None:
        self._no_collecting.end()
        self.session.commit()
        self.committed.emit()

    def cancel(self) -> None:
        self._no_collecting.end()
        self.session.cancel()
        self.refresh()

    def edit(self, edit: Edit, *, quiet: bool = False) -> str:
        session, started = self.session, perf_counter()
        with self.guard():
            demo, run, display = session.demo, session.run, session.display
            if run.status is not None and 0 < session.position == len(run.steps) - 1:
                session.position = END  # at the end it stays at the end
            try:
                changes = edit() if callable(edit) else edit
                if changes:
                    session.edit(changes)
            except ValueError as error:
                if not quiet:
                    self.said.emit(str(error))
                return str(error)
            if not changes or (demo is session.demo and display == session.display and not _TIMED & changes.keys()):
                return ""
            if demo.trails and session.run is not run and not (session.in_gesture and self._trailed):
                self._trailed = True
                session.edit({PINS: self.trail()})
            self.said.emit("")
            self._editing = perf_counter() - started
            self._follow(changes)
        return ""

    def _follow(self, changes: Changes) -> None:
        if STEP in changes:
            self.pause()
        if REPLAY in changes:
            self.pause()
            self.session.phase, self._replay, self._ticked = 0.0, changes[REPLAY], perf_counter()
            self._clock.start()
        self.refresh()
        if PLAY in changes:
            self.play(changes[PLAY], again=False)
        if OPEN in changes:
            self.opened.emit(*changes[OPEN])

    def change(self, method: Callable[[], object]) -> None:
        """Call one of the session's own methods, such as undo."""
        self.pause()
        with self.guard():
            method()
            self.said.emit("")
            self.refresh()

    # Computing and drawing

    def refresh(self) -> None:
        """Compute what fits before a frame, and draw."""
        self.error, self._edited = None, True
        self.halt()  # an overdue slice must not come before this frame
        with self.guard():
            if self.session.run.status is None:
                fresh, started = not self.session.run.steps, perf_counter()
                self.session.work(self._allowance())
                self._spent = perf_counter() - started + (0 if fresh else self._spent)
                self._fits = self.session.run.status is not None and self._spent < QUICK
            self.redraw()

    def _allowance(self) -> float:
        """Seconds of computing before the next frame. A gesture answers at once, then shows as much as it can."""
        dragging, self._edits = self.session.in_gesture and self._edits > 0, self._edits + 1
        # A cheap frame must not grant so much computing that the next, dearer one is late.
        self._drawing = max(self._composing + self.paint_seconds(), 0.85 * self._drawing * dragging)
        left = FRAME - self._editing - self._drawing
        least = LEAST_SLICE if left > -LEAST_SLICE else 0.0
        return min(max(left, least), WHOLE) if dragging else QUICK if self._fits else FIRST_SLICE

    def redraw(self) -> None:
        if self.error:
            return
        with self.guard():
            started, busy = perf_counter(), self.session.busy
            self.session.forget_wants()
            self.awaiting = self.session.preparing
            self._show(None if self.awaiting else self.session.moment())
            self._drawn, self._progress = perf_counter(), self.session.progress
            self._composing = self._drawn - started
            if busy or self.session.busy:  # a run in a thread may have ended behind this picture
                self.wake()

    def wake(self) -> None:
        """Compute in the background until nothing more is wanted, and then draw."""
        if not self._worker.isActive():
            is_in_thread = self.session.demo.heavy() and not self.awaiting
            self._worker.start(FRAME_MS if is_in_thread else 1)

    def make_way(self) -> None:
        """An edit has been painted. Input that came meanwhile goes ahead of the next slice, which it may outdate."""
        edited, self._edited = self._edited, False
        if edited and self._worker.isActive():
            self._worker.start()

    def _work(self) -> None:
        first, self._begun = not self._begun, True
        if first and not self.paint_seconds():  # a page's first paint goes ahead of the rest of its run
            return
        with self.guard():
            session, started = self.session, perf_counter()
            running = session.run.status is None
            if session.preparing or not self.awaiting:
                session.work(SLICE)
            self._spent += perf_counter() - started
            if running and session.run.status is not None:
                self._fits = self._spent < QUICK
            if not session.busy or (self.awaiting and not session.preparing):
                self._worker.stop()
                self.redraw()
            elif session.progress != self._progress and (self._edited or perf_counter() - self._drawn > PROGRESS):
                self._edited = False  # an edit that has changed no pixel yet gets one early picture
                self.redraw()

    @property
    def working(self) -> bool:
        return self._worker.isActive()

    def halt(self) -> None:
        """Stop computing in the background, until the next frame is drawn."""
        self._worker.stop()

    def settle(self) -> None:
        """Finish all computing now."""
        with self.guard():
            while not self.error and (self.session.busy or self.session.progress != self._progress):
                self.session.work()
                self.redraw()
            self.halt()

    # Time

    @property
    def playing(self) -> bool:
        return self._clock.isActive() and not self._replay

    def seek(self, k: int) -> None:
        run = self.session.run
        self.edit({STEP: END if run.status is not None and 0 < k >= len(run.steps) - 1 else k})

    def to_end(self) -> None:
        self.edit({STEP: END})

    def step(self, by: int) -> None:
        with self.guard():
            self.seek(self.session.moment().k + by)

    def play(self, until: int = END, *, again: bool = True) -> None:
        """Play from the current step, or if that is the last and `again` allows, from the start."""
        if self.error or not self.session.demo.has_steps():
            return
        with self.guard():
            at = self.session.moment()
            from_start = again and (at.status != Status.RUNNING or self.session.position == END)
            self._time, self._until, self._replay = 0.0 if from_start else float(at.k), until, 0.0
            self.session.position, self._ticked = int(self._time), perf_counter()
            self._clock.start()
            self.playing_changed.emit(True)
            self.redraw()

    def pause(self) -> None:
        if self._clock.isActive():
            self._clock.stop()
            self.session.phase, self._replay = 1.0, 0.0
            self.playing_changed.emit(False)
            self.redraw()

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def stop(self) -> None:
        """End all activity, without drawing."""
        self._no_collecting.end()
        self._clock.stop()
        self._worker.stop()
        self.session.phase, self._replay = 1.0, 0.0
        self.playing_changed.emit(False)

    def _tick(self) -> None:
        now = perf_counter()
        elapsed, self._ticked = min(now - self._ticked, 0.1) * self.session.speed, now
        (self._sweep if self._replay else self.advance)(elapsed)

    def _sweep(self, seconds: float) -> None:
        self.session.phase += seconds / self._replay
        (self.pause if self.session.phase >= 1 else self.redraw)()

    def advance(self, seconds: float) -> None:
        """Move playback on by so many seconds."""
        with self.guard():
            session, at = self.session, self.session.moment()
            last = at.count - 1
            # A long run starts slowly, since most of what happens in training happens early.
            rate = session.demo.pace or max(min(last / 6, 2.5 + 1.2 * self._time), 1.25)
            self._time = min(self._time + rate * seconds, last, self._until)
            k = math.ceil(self._time)
            phase = 1 + self._time - k if rate * self.session.speed <= GLIDE_RATE else 1.0
            if self._time >= self._until or (self._time >= last and at.outcome != Status.RUNNING):
                session.position = END if 0 < k == last and at.outcome != Status.RUNNING else k
                self.pause()
            elif (k, phase) != (session.position, session.phase):
                session.position, session.phase = k, phase
                self.redraw()
