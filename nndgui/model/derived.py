"""Values that follow from a demo's parameters, and are kept for as long as those stay the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class _Sealed(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise RuntimeError(f"a derived value read “{name}” after it was made; copy the value instead of keeping self")


_SEALED = _Sealed()


class derived(Generic[T]):
    """A property that is computed once, and kept across edits until a parameter that it read changes."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self.method = method
        self.__doc__ = method.__doc__

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: object, owner: type) -> T: ...
    def __get__(self, holder: Any, owner: type) -> Any:
        """`holder` is a demo or one of its components."""
        if holder is None:
            return self
        demo = holder.demo
        if self not in demo.kept:
            watched = holder.watched()
            demo.kept[self] = (self.method(watched), watched.demo.reads)
            watched.demo.values = _SEALED
        value, reads = demo.kept[self]
        demo.reads.update(reads)
        return value
