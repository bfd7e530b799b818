"""The demo contract: parameters → steps → picture. See docs/writing-a-demo.md."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np

from nndgui.engine.status import Status
from nndgui.language import _, ngettext

from .changes import END, Changes
from .component import Component
from .needs import Needs, blocked, implied_switches
from .numbers import nearest, quoted
from .parameters import Parameter, same

if TYPE_CHECKING:
    from .registry import Card
    from .run import Moment

S = TypeVar("S")
T = TypeVar("T")

Steps = Generator[S | None, None, StrEnum]
"""Yields a record per step, from step 0, and returns the status. A long step yields None now and then to pause."""

Tone = Literal["plain", "good", "warn", "bad"]


class CannotCompute(ValueError):
    """Raised in `steps` when valid parameters lead nowhere: the run ends and the message is shown."""


class Verdict(NamedTuple):
    """The sentence above the picture."""

    text: str
    tone: Tone = "plain"
    hint: str = ""
    """What to do with the mouse or the keys. It follows the text, except on paper."""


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
    component: type[Component] | None = None
    """What declares it, if the demo itself does not."""

    def _owner(self, demo: Demo[Any]) -> Any:
        return self.component.of(demo) if self.component else demo

    def is_enabled(self, demo: Demo[Any]) -> bool:
        return not self.enabled or bool(self.enabled(self._owner(demo)))

    def changes(self, at: Moment[Any]) -> Changes:
        return getattr(self._owner(at.demo), self.method)(at)


def action(label: str, enabled: Callable[[Any], object] | None = None) -> Callable[[T], T]:
    """Make a button of a method `(self, at) -> Changes`. Its docstring is the tool tip, and `enabled` gets `self`."""

    def mark(method: Any) -> Any:
        method.action = Action(label, (method.__doc__ or "").strip(), method.__name__, enabled)
        return method

    return mark


def _members(kind: type) -> dict[str, Any]:
    """The public attributes of a class in the order of their declaration: its own before those of its family."""
    return {name: getattr(kind, name) for base in kind.__mro__ for name in vars(base) if name[0] != "_"}


def _parameters(kind: type) -> dict[str, Parameter[Any]]:
    """A class's parameters, with those of each component at its place. The class's own declaration wins."""
    found: dict[str, Parameter[Any]] = {}
    for name, member in _members(kind).items():
        if isinstance(member, Parameter):
            found[name] = member
        elif isinstance(member, Component):
            found |= {name: one for name, one in _parameters(type(member)).items() if name not in found}
    return found


def _actions(kind: type, component: type[Component] | None = None) -> dict[str, Action]:
    found: dict[str, Action] = {}
    for name, member in _members(kind).items():
        if isinstance(member, Component):
            found |= {name: one for name, one in _actions(type(member), type(member)).items() if name not in found}
        elif hasattr(member, "action"):
            found[name] = member.action._replace(component=component)
    return found


def _components(kind: type) -> list[type[Component]]:
    """The kinds of component that a class holds, each after those that it holds in turn."""
    held = [type(member) for member in _members(kind).values() if isinstance(member, Component)]
    return list(dict.fromkeys(one for outer in held for one in (*_components(outer), outer)))


class Demo(Generic[S]):
    """One immutable set of parameter values, and all that follows from it. `S` is the record of a step."""

    card: ClassVar[Card]
    parameters: ClassVar[dict[str, Parameter[Any]]] = {}
    actions: ClassVar[dict[str, Action]] = {}
    components: ClassVar[Sequence[type[Component]]] = ()
    presets: ClassVar[Mapping[str, Changes]] = {}
    challenges: ClassVar[Sequence[Challenge]] = ()
    needs: ClassVar[Sequence[Needs]] = ()
    """Which values count only at some settings of a switch. A demo's own are added to those of its family."""

    first: ClassVar[Sequence[str]] = ()
    """Parameters whose controls come first. Presenter mode shows the first three."""
    opens_at: ClassVar[int] = END
    """The step at which the mechanism can be seen. A preset names its own with `STEP`."""
    pace: ClassVar[float | None] = None
    """Steps per second at normal speed. By default any run takes some seconds."""
    trails: ClassVar[int] = 0
    """How many earlier settings stay on screen as fading curves."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        found = _parameters(cls)
        cls.parameters = {name: found[name] for name in cls.first if name in found} | found
        cls.actions = _actions(cls)
        cls.components = _components(cls)
        declared = (need for base in (*cls.__mro__, *cls.components) for need in vars(base).get("needs", ()))
        cls.needs = tuple(need for need in dict.fromkeys(declared) if need.switch in found)

    if not TYPE_CHECKING:  # which would then accept any misspelt attribute

        def __getattr__(self, name):
            """A component's parameter reads like one of the demo's own."""
            return self.read(name) if name in self.parameters else object.__getattribute__(self, name)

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
            for component in self.components:
                component.of(self).check()
            self.check()

    @property
    def demo(self) -> Self:
        """Itself, so that a demo and its components can be treated alike."""
        return self

    def cleaned(self, name: str, value: Any) -> Any:
        if name not in self.parameters:
            raise ValueError(
                _("{id} has no parameter {name}; {nearest}").format(
                    id=self.card.id, name=quoted(name), nearest=nearest(name, self.parameters)
                )
            )
        try:
            return value if value is self.values[name] else self.parameters[name].clean(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None

    def read(self, name: str) -> Any:
        self.reads.add(name)
        return self.values[name]

    def member(self, name: str) -> Any:
        """The attribute of this name of the demo, or else of the component that has it."""
        holders = (component.of(self) for component in self.components if hasattr(component, name))
        return getattr(self if hasattr(type(self), name) else next(holders, self), name)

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
            raise ValueError(
                _("{name} fits several presets of {id}: {names}").format(
                    name=quoted(name), id=cls.card.id, names="; ".join(found)
                )
            )
        raise ValueError(
            _("{id} has no preset {name}; {nearest}").format(
                id=cls.card.id, name=quoted(name), nearest=nearest(name, cls.presets)
            )
        )

    def adjustments(self) -> dict[str, Adjust]:
        """How the controls stand: as the components and the demo adjust them, and disabled if a switch blocks them."""
        adjusted: dict[str, Adjust] = {}
        for component in self.components:
            adjusted |= component.of(self).adjust()
        adjusted |= self.adjust()
        for name, need in blocked(self).items():
            if not need.implied:
                adjusted[name] = replace(adjusted.get(name, Adjust()), enabled=False)
        return adjusted

    # What a demo overrides

    def check(self) -> None:
        """Raise ValueError, naming the parameter, if the values do not fit together."""

    def implied(self, given: Collection[str]) -> Changes:
        """Further values without which those that a call has `given` would do nothing. `self` holds the given ones."""
        return implied_switches(self, given)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Complete an edit made on screen with what must change along with it. `self` holds the old values.

        Pass the changes through `super()`, which asks the components.
        """
        for component in self.components:
            changes = dict(component.of(self).follow(changes))
        return changes

    def adjust(self) -> Mapping[str, Adjust]:
        """Controls that are disabled, hidden, rescaled or marked at these values."""
        return {}

    def steps(self) -> Steps[S]:
        """The run. A demo that does not override this is a picture of its parameters alone."""
        yield ()  # type: ignore[misc]
        return Status.FINISHED

    def heavy(self) -> bool:
        """Whether single steps are too long for a frame and cannot pause, so that the run needs its own thread."""
        return False

    def results(self, at: Moment[S]) -> dict[str, Any]:
        """Named values at a step; `status` is added. A costly one may be a function, called only when it is read."""
        return {}

    def draw(self, stage: Any, at: Moment[S]) -> None:
        """Describe the whole picture on a `nndgui.picture.Stage`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method draw(self, stage, at)")

    def working(self, at: Moment[S]) -> Sequence[str]:
        """How this step was reached, a line each: first the rule, then the numbers put in.

        Each number that is new in this step is wrapped in `answer`, so that Ask can hide it. The lines that a
        presenter shows are `Featured`.
        """
        return ()

    def verdict(self, at: Moment[S]) -> Verdict | None:
        """The sentence above the picture. By default, how the run stands."""
        if not self.has_steps():
            return None
        if at.status == Status.RUNNING:
            if at.k:
                return Verdict(_("This is step {k}.").format(k=at.k))
            return Verdict(_("This is the start."), hint=_("Press play, or step forward."))
        endings: dict[str, tuple[str, Tone]] = {
            Status.CONVERGED: (ngettext("It converged in {k} step.", "It converged in {k} steps.", at.k), "good"),
            Status.DIVERGED: (_("It diverged at step {k}."), "bad"),
            Status.MAX_STEPS: (_("It had not converged when it was stopped at step {k}."), "warn"),
            Status.STALLED: (_("It stopped at step {k}, because it found no lower point."), "warn"),
        }
        text, tone = endings.get(at.status, (_("It finished at step {k}."), "plain"))
        return Verdict(text.format(k=at.k), tone)
