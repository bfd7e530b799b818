"""Runs: a demo's steps, computed as far as they are wanted, and the moment of a run that is on screen."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from operator import attrgetter
from time import perf_counter
from typing import Any, Generic, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, ease
from nndgui.engine.status import Status
from nndgui.language import _

from .changes import ASK, END, Display
from .demo import CannotCompute, Demo, Verdict
from .parameters import plain, same

S = TypeVar("S")
T = TypeVar("T")


def _declared(status: object) -> StrEnum:
    """What a generator has returned, as a status."""
    if status is not None and not isinstance(status, StrEnum):
        problem = _("{status} is no status; return a member of Status, or of a StrEnum of your own")
        raise TypeError(problem.format(status=repr(status)))
    return status or Status.FINISHED


class Job:
    """A generator method of a demo, advanced in slices of time. It knows which parameters it has read."""

    def __init__(self, demo: Demo[Any], method: str, arguments: tuple[Any, ...] = ()) -> None:
        self.demo = demo.watched()
        self.latest: Any = None
        self.earlier: Any = None
        """What the job that this one replaces had come to."""
        self.yielded = 0
        self.status: StrEnum | None = None
        """None until the generator has ended."""
        self.message = ""
        self._generator: Iterator[Any] = self.demo.member(method)(*arguments)

    def fits(self, demo: Demo[Any]) -> bool:
        """Whether all that has been computed would be the same for `demo`."""
        mine, theirs = self.demo.values, demo.values
        return mine is theirs or all(same(mine[name], theirs[name]) for name in tuple(self.demo.reads))

    def advance(self, deadline: float = math.inf, enough: Callable[[], bool] = bool) -> None:
        """Compute until the end, the deadline on `perf_counter`, or there is `enough`."""
        with np.errstate(all="ignore"):
            try:
                while self.status is None and not enough():
                    if (item := next(self._generator)) is not None:
                        self._keep(item)
                    if perf_counter() >= deadline:
                        break
            except StopIteration as end:
                self.status = _declared(end.value)
            except CannotCompute as error:
                self.status, self.message = Status.CANNOT_COMPUTE, str(error)

    def _keep(self, item: Any) -> None:
        self.latest, self.yielded = item, self.yielded + 1


class Run(Job, Generic[S]):
    """All steps of a demo so far."""

    def __init__(self, demo: Demo[S]) -> None:
        super().__init__(demo, "steps")
        self.steps: list[S] = []
        self._series: dict[Any, tuple[Array, int]] = {}
        self._thread: threading.Thread | None = None
        self._stopping = False
        self._failure: Exception | None = None

    def _keep(self, item: Any) -> None:
        for value in item if isinstance(item, tuple) else ():
            if type(value) is np.ndarray:
                value.setflags(write=False)
        self.steps.append(item)

    def reach(self, k: int, deadline: float = math.inf) -> None:
        """Compute through step k and one further, which tells whether k is the last."""
        if self._thread and deadline == math.inf:
            self.stop(wait=True)
        if self._thread:
            self._thread.join(max(deadline - perf_counter(), 0))
        elif not self._failure:
            self.advance(deadline, lambda: len(self.steps) > k + 1)
        if self._failure:
            raise self._failure

    def start_thread(self) -> None:
        """Go on in a thread, which only pays where NumPy does nearly all the work.

        The first thread ends at step 0, so that the first picture has the interpreter to itself.
        """
        is_first = not self.steps

        def work() -> None:
            try:
                self.advance(enough=lambda: self._stopping or (is_first and bool(self.steps)))
            except Exception as error:
                self._failure = error

        if self._thread and not self._thread.is_alive():
            self._thread = None
        if not self._thread and not self._failure and self.status is None:
            self._stopping = False
            self._thread = threading.Thread(target=work, name="nndgui run")
            self._thread.start()

    def stop(self, wait: bool = False) -> None:
        """End the thread, if there is one, at the run's next step or pause."""
        self._stopping = True
        if wait and self._thread:
            self._thread.join()
            self._thread = None

    def series(self, field: str, length: int) -> Array:
        """One field of the first `length` steps as an array. Each step is converted only once."""
        values, filled = self._series.get(field, (np.empty(0), 0))
        if filled < length:
            new = np.array(list(map(attrgetter(field), self.steps[filled:length])), dtype=float)
            if len(values) < length:
                values = np.resize(values, (length if self.status else 2 * length, *new.shape[1:]))
            values[filled:length] = new
            self._series[field] = values, length
        view = values[:length]
        view.flags.writeable = False
        return view


class Moment(Generic[S]):
    """A run as seen from step `k`."""

    def __init__(
        self,
        run: Run[S],
        k: int = END,
        phase: float = 1.0,
        display: Display | None = None,
        side_job: Callable[[str, tuple[Any, ...]], Job] | None = None,
        demo: Demo[S] | None = None,
        horizon: int = END,
    ) -> None:
        """The steps after `horizon` are treated as if they had not been computed yet."""
        self.run, self.demo = run, demo or run.demo
        status, ready = run.status, len(run.steps)
        self.count = min(ready, horizon + 1)
        """How many steps are ready, step 0 included."""
        self.outcome = status if status and self.count == ready else Status.RUNNING
        """How the whole run ends, once that is known."""
        if not self.count:
            raise CannotCompute(run.message or _("there is nothing to compute"))
        self.k = min(k, self.count - 1)
        self.step: S = run.steps[self.k]
        self.status = self.outcome if self.k == self.count - 1 else Status.RUNNING
        self.phase = phase
        """While a short run plays, this goes from 0 to 1 on the way from step k − 1 to step k. At rest it is 1."""
        self.display: Display = display or {}
        self._side_job = side_job
        self._horizon = horizon

    def at(self, k: int, phase: float = 1.0) -> Moment[S]:
        """Another moment of the same run."""
        return Moment(self.run, k, phase, self.display, self._side_job, self.demo, self._horizon)

    @property
    def asking(self) -> bool:
        """Whether Ask is on, so that nothing on the page may tell of a later step.

        The picture then gets a moment that ends at step k. What a demo computes besides its run, it must cut itself.
        """
        return bool(ASK.of(self.display))

    def without_future(self) -> Moment[S]:
        """This moment, as if no later step had been computed."""
        return Moment(self.run, self.k, self.phase, self.display, self._side_job, self.demo, self.k)

    def next_moment(self) -> Moment[S] | None:
        """The step after this one, without its future. It is None at the end of what has been computed."""
        k = self.k + 1
        return Moment(self.run, k, 1.0, self.display, self._side_job, self.demo, k) if k < len(self.run.steps) else None

    @property
    def steps(self) -> list[S]:
        """Every step that is ready, those after k too."""
        return self.run.steps[: self.count]

    @property
    def previous(self) -> S:
        return self.run.steps[max(self.k - 1, 0)]

    @property
    def last(self) -> S:
        return self.run.steps[self.count - 1]

    def series(self, field: str) -> Array:
        """One field of every ready step, as an array with a row per step. None becomes NaN; `a.b` reaches inside."""
        return self.run.series(field, self.count)

    def glide(self, field: str) -> Any:
        """A field's value on its way from the previous step to this one."""
        new, old = attrgetter(field)(self.step), attrgetter(field)(self.previous)
        return new if self.phase >= 1 else old + (new - old) * ease(self.phase)

    def side_result(self, method: Callable[..., Iterator[T | None]], *arguments: Any, stale: bool = False) -> T | None:
        """The latest value that a generator method of the demo has yielded for these hashable arguments.

        On screen the method runs in the background, and this is None until its first value. With `stale` it is
        meanwhile the value from before the last edit, so that nothing blinks. Elsewhere the method is run out.
        """
        job = self._job(method.__name__, arguments)
        waiting = job.latest is None and job.status is None
        return job.earlier if stale and waiting else job.latest

    def _job(self, method: str, arguments: tuple[Any, ...]) -> Job:
        if self._side_job:
            return self._side_job(method, arguments)
        job = Job(self.demo, method, arguments)
        job.advance()
        return job


class Results(Mapping[str, Any]):
    """A demo's results at a moment. Costly ones are computed when they are read."""

    def __init__(self, at: Moment[Any]) -> None:
        with np.errstate(all="ignore"):
            status = {"status": at.status} if at.demo.has_steps() else {}
            self._values: dict[str, Any] = at.demo.results(at)
            self._values = self._values | {name: value for name, value in status.items() if name not in self._values}

    def __getitem__(self, name: str) -> Any:
        if callable(self._values[name]):
            with np.errstate(all="ignore"):
                self._values[name] = self._values[name]()
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def plain(self) -> dict[str, Any]:
        return plain(self)


def verdict(at: Moment[Any]) -> Verdict | None:
    if at.status == Status.CANNOT_COMPUTE:
        return Verdict(_("It cannot go on after step {k}: {reason}").format(k=at.k, reason=at.run.message), "bad")
    return at.demo.verdict(at)


def moment(demo: Demo[S], k: int = END) -> Moment[S]:
    """Run a demo as far as step k."""
    run = Run(demo)
    run.reach(k)
    return Moment(run, k)
