"""Groups of parameters that demos reuse by holding them, with no inheritance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .changes import Changes
from .needs import Needs

if TYPE_CHECKING:
    from .demo import Adjust, Demo


class Component:
    """Parameters that belong together, with their derived values, buttons, checks and drawings.

    A demo holds one as a class attribute, `bowl = QuadraticForm()`, and `self.bowl` then reads that demo's values.
    The component's parameters and buttons become the demo's, at that place in their order. For another default or
    range, the demo declares the parameter again: `d = QuadraticForm.d.but([1, 1])`.
    """

    needs: ClassVar[Sequence[Needs]] = ()
    demo: Demo[Any]

    def __get__(self, holder: Demo[Any] | Component | None, owner: type) -> Self:
        return self if holder is None else self.of(holder.demo)

    @classmethod
    def of(cls, demo: Demo[Any]) -> Self:
        """The component as a demo holds it. A component that builds on another one reaches it in this way."""
        component = cls()
        component.demo = demo
        return component

    def read(self, name: str) -> Any:
        return self.demo.read(name)

    def watched(self) -> Self:
        return self.of(self.demo.watched())

    def check(self) -> None:
        """Like `Demo.check`, and called before it."""

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Like `Demo.follow`, which calls it."""
        return changes

    def adjust(self) -> Mapping[str, Adjust]:
        """Like `Demo.adjust`, which has the last word."""
        return {}
