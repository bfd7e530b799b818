"""The demo contract: parameters → steps → picture. See docs/writing-a-demo.md."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, overload

import numpy as np

from .numbers import count, nearest, quoted
from .parameters import Parameter, same

if TYPE_CHECKING:
    from .registry import Card
    from .run import Moment

S = TypeVar("S")
T = TypeVar("T")

Steps = Generator[S | None, None, str]
"""Yields a record per step, from step 0, and returns the status. A long step yields None now and then to pause."""

Changes = Mapping[str, Any]
"""New parameter values by name. A name that starts with @ sets display state instead, or is one of these:"""

STEP = "@step"
"""Go to this step; `END` is the last one."""
PLAY = "@play"
"""Play on from the current step: to this step, or to `END`."""
REPLAY = "@replay"
"""Run `Moment.phase` from 0 to 1 again, over this many seconds."""
OPEN = "@open"
"""Open another demo: (id, its parameters)."""
VIEW = "@view"
"""Zoom: {plot's name: (left, right, bottom, top)}. None for a plot resets it."""
END = 2**31 - 1

Tone = Literal["plain", "good", "warn", "bad"]


class CannotCompute(ValueError):
    """Raised in `steps` when valid parameters lead nowhere: the run ends and the message is shown."""


class Verdict(NamedTuple):
    """The sentence above the picture."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Challenge:
    """Something to try. With `met`, a test of (demo, results) that earns the tick, it needs a `solution`."""

    text: str
    met: Callable[[Any, Mapping[str, Any]], object] | None = None
    solution: Changes = field(default_factory=dict)


@dataclass(frozen=True)
class Adjust:
    """How one control differs from its declaration at the present values."""

    enabled: bool = True
    visible: bool = True
    range: tuple[float, float] | None = None
    marks: tuple[tuple[float, str], ...] = ()
    """(value, label) ticks on the slider."""
    zones: tuple[tuple[float, str, str], ...] = ()
    """(where it ends, label, colour) stretches of the slider, from the left."""


class Action(NamedTuple):
    label: str
    help: str
    method: str
    enabled: Callable[[Any], object] | None


def action(label: str, enabled: Callable[[Any], object] | None = None) -> Callable[[T], T]:
    """Make a button of a method `(self, at) -> Changes`. Its docstring is the tool tip."""

    def mark(method: Any) -> Any:
        method.action = Action(label, (method.__doc__ or "").strip(), method.__name__, enabled)
        return method

    return mark


class derived(Generic[T]):
    """A property that is computed once, and kept across edits until a parameter that it read changes."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self.method, self.__doc__ = method, method.__doc__

    @overload
    def __get__(self, demo: None, owner: type) -> Self: ...
    @overload
    def __get__(self, demo: Demo[Any], owner: type) -> T: ...
    def __get__(self, demo: Demo[Any] | None, owner: type) -> Any:
        if demo is None:
            return self
        if self not in demo.kept:
            watched = demo.watched()
            demo.kept[self] = (self.method(watched), watched.reads)
            watched.values = _SEALED
        value, reads = demo.kept[self]
        demo.reads.update(reads)
        return value


class _Sealed(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise RuntimeError(f"a derived value read “{name}” after it was made; copy the value instead of keeping self")


_SEALED = _Sealed()


class Demo(Generic[S]):
    """One immutable set of parameter values, and all that follows from it. `S` is the record of a step."""

    card: ClassVar[Card]
    parameters: ClassVar[dict[str, Parameter[Any]]] = {}
    actions: ClassVar[dict[str, Action]] = {}
    presets: ClassVar[Mapping[str, Changes]] = {}
    challenges: ClassVar[Sequence[Challenge]] = ()

    first: ClassVar[Sequence[str]] = ()
    """Parameters whose controls come first. They are the ones that presenter mode shows."""
    opens_at: ClassVar[int] = END
    """`END` where the path is the point, 0 where watching it unfold is."""
    pace: ClassVar[float | None] = None
    """Steps per second at normal speed. By default any run takes some seconds."""
    trails: ClassVar[int] = 0
    """How many earlier settings stay on screen as fading curves."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A demo's own declarations come before those of its family.
        members = {name: getattr(cls, name) for base in cls.__mro__ for name in vars(base) if name[0] != "_"}
        found = {name: member for name, member in members.items() if isinstance(member, Parameter)}
        cls.parameters = {name: found[name] for name in cls.first if name in found} | found
        cls.actions = {name: member.action for name, member in members.items() if hasattr(member, "action")}

    def __init__(self, values: Mapping[str, Any] | None = None, base: Self | None = None) -> None:
        """The defaults, or the values of `base`, with `values` laid over them."""
        self.values: dict[str, Any] = (
            dict(base.values) if base else {name: parameter.default for name, parameter in self.parameters.items()}
        )
        self.reads: set[str] = set()
        self.changed: set[str] = set()
        for name, value in (values or {}).items():
            value = self.cleaned(name, value)
            if not same(value, self.values[name]):
                self.values[name] = value
                self.changed.add(name)
        self.kept: dict[object, tuple[Any, set[str]]] = {
            key: entry for key, entry in (base.kept.copy().items() if base else ()) if not entry[1] & self.changed
        }
        with np.errstate(all="ignore"):
            self.check()

    def cleaned(self, name: str, value: Any) -> Any:
        if name not in self.parameters:
            raise ValueError(f"{self.card.id} has no parameter {quoted(name)}; {nearest(name, self.parameters)}")
        try:
            return value if value is self.values[name] else self.parameters[name].clean(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None

    def read(self, name: str) -> Any:
        self.reads.add(name)
        return self.values[name]

    def watched(self) -> Self:
        """A twin whose `reads` will tell which parameters a computation depends on."""
        twin = object.__new__(type(self))
        twin.values, twin.kept, twin.changed, twin.reads = self.values, self.kept, self.changed, set()
        return twin

    def but(self, **values: Any) -> Self:
        """The same demo with other values, for comparisons. It depends on every parameter not named."""
        self.reads.update(self.values.keys() - values.keys())
        return type(self)(values, self)

    @classmethod
    def has_steps(cls) -> bool:
        return cls.steps is not Demo.steps

    @classmethod
    def preset(cls, name: Any) -> str:
        """The full name of a preset, given in any letter case or by a part that only one name has."""
        wanted = str(name).strip().lower()
        for matches in (str.__eq__, str.startswith, str.__contains__):
            found = [full for full in cls.presets if wanted and matches(full.lower(), wanted)]
            if len(found) == 1:
                return found[0]
        if found:
            raise ValueError(f"{quoted(name)} fits several presets of {cls.card.id}: {'; '.join(found)}")
        raise ValueError(f"{cls.card.id} has no preset {quoted(name)}; {nearest(name, cls.presets)}")

    # What a demo overrides

    def check(self) -> None:
        """Raise ValueError, naming the parameter, if the values do not fit together."""

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Complete an edit made on screen with what must change along with it. `self` holds the old values."""
        return changes

    def adjust(self) -> Mapping[str, Adjust]:
        """Controls that are disabled, hidden, rescaled or marked at these values."""
        return {}

    def steps(self) -> Steps[S]:
        """The run. A demo that does not override this is a picture of its parameters alone."""
        yield ()  # type: ignore[misc]
        return "finished"

    def heavy(self) -> bool:
        """Whether single steps are too long for a frame and cannot pause, so that the run needs its own thread."""
        return False

    def results(self, at: Moment[S]) -> dict[str, Any]:
        """Named values at a step; `status` is added. A costly one may be a function, called only when it is read."""
        raise NotImplementedError

    def draw(self, stage: Any, at: Moment[S]) -> None:
        """Describe the whole picture on a `nndgui.picture.Stage`."""
        raise NotImplementedError

    def working(self, at: Moment[S]) -> Sequence[str]:
        """The equations of this step with the numbers put in, a line each."""
        return ()

    def verdict(self, at: Moment[S]) -> Verdict | None:
        """The sentence above the picture. By default, how the run stands."""
        if not self.has_steps():
            return None
        steps = count(at.k, "step")
        return {
            "running": Verdict(f"Step {at.k}" if at.k else "At the start. Press play or step forward."),
            "converged": Verdict(f"Converged in {steps}.", "good"),
            "diverged": Verdict(f"Diverged at step {at.k}.", "bad"),
            "max_steps": Verdict(f"Out of steps: stopped after {steps}.", "warn"),
            "stalled": Verdict(f"Stalled after {steps}: no lower point can be found.", "warn"),
        }.get(at.status, Verdict(f"Finished after {steps}."))
