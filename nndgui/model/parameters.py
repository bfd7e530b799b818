"""The kinds of parameter. A demo declares each once; its control, validation, saved form and test values follow."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar, Unpack, overload

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _

from .markup.speech import spoken
from .matrix_text import TypedList, is_matrix_text, read_matrix
from .numbers import nearest, parse_number, quoted, typed

T = TypeVar("T")
LARGEST = 1e9
"""No number may be larger in size, which keeps products of several of them far from overflow."""

Limits = tuple[float | None, float | None]
Size = int | tuple[int, int]


class Placing(TypedDict, total=False):
    help: str
    """One sentence, shown as a tool tip and by `nndgui describe`."""
    group: str
    """The heading under which the control sits. Headings that start with "More" are folded at first."""
    place: Literal["panel", "stage", "none"]
    """`stage` puts a Choice or Switch in the bar above the picture; `none` is for what only gestures change."""


def starts_folded(group: str) -> bool:
    return group.startswith("More")


class Parameter(Generic[T]):
    """A descriptor: on a demo it reads as the value, and on the demo's class as the declaration."""

    name = ""

    def __init__(self, default: Any, label: str, **placing: Unpack[Placing]) -> None:
        self.markup = label
        """The label as its control shows it, which may hold mathematics."""
        self.help, self.group = placing.get("help", ""), placing.get("group", "")
        self.place = placing.get("place", "panel")
        self.default: T = self.clean(default)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, demo: None, owner: type) -> Self: ...
    @overload
    def __get__(self, demo: object, owner: type) -> T: ...
    def __get__(self, demo: Any, owner: type) -> Any:
        return self if demo is None else demo.read(self.name)

    @property
    def label(self) -> str:
        """As plain text."""
        return spoken(self.markup)

    @label.setter
    def label(self, markup: str) -> None:
        self.markup = markup

    def but(self, default: Any = ..., **attributes: Any) -> Self:
        """This declaration with another default, range or label, for a sibling demo."""
        other = copy(self)
        for name, value in attributes.items():
            getattr(other, name)
            setattr(other, name, value)
        other.default = other.clean(self.default if default is ... else default)
        return other

    def clean(self, value: Any) -> T:
        """The value in its one stored form, or a ValueError that names the cause."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        return {"default": plain(self.default), "kind": type(self).__name__.lower(), "label": self.label} | (
            {"help": spoken(self.help)} if self.help else {}
        )


def plain(value: Any) -> Any:
    """The value as strict JSON holds it: lists for arrays, and None for numbers that are not finite."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "iub":
            return value.tolist()
        return (value + 0.0).tolist() if value.dtype.kind == "f" and np.isfinite(value).all() else plain(value.tolist())
    if isinstance(value, np.generic):
        value = value.item()
    elif hasattr(value, "tolist"):  # such as a table, which knows that its cells are plain
        return value.tolist()
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return value


def same(a: Any, b: Any) -> bool:
    """Whether two cleaned values are equal."""
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.shape(a) == np.shape(b) and bool(np.all(a == b))
    return bool(a == b)


class Scalar(Parameter[T]):
    """What all numeric parameters share: the slider's range `lo`…`hi`, and hard `limits` for typed values."""

    whole = False
    optional = False

    def __init__(
        self,
        default: Any,
        label: str,
        lo: float,
        hi: float,
        *,
        limits: Limits = (None, None),
        positive: bool = False,
        log: bool = False,
        step: float = 0.0,
        catch: Sequence[float] = (),
        **placing: Unpack[Placing],
    ) -> None:
        """`positive` refuses 0. A `log` slider whose limits allow 0 has it at its left end. It clings to `catch`."""
        self.lo, self.hi, self.limits, self.positive = lo, hi, limits, positive
        self.log, self.step, self.catch = log, step, tuple(catch)
        super().__init__(default, label, **placing)

    @property
    def bounds(self) -> tuple[float, float]:
        """The hard limits. Unless they say otherwise, a range that starts at 0 or above allows nothing negative."""
        least, most = self.limits
        return (
            (-LARGEST if self.lo < 0 else self.lo if self.whole else 0) if least is None else least,
            (self.hi if self.whole else LARGEST) if most is None else most,
        )

    def number(self, value: Any) -> Any:
        if isinstance(value, str):
            value = parse_number(value, whole=self.whole)
        elif isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
        if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
            raise ValueError(_("{value} is not a number").format(value=quoted(value)))
        least, most = self.bounds
        if value != value:
            raise ValueError(_("“nan” is not a number"))
        if self.positive and value <= 0:
            raise ValueError(_("must be above 0"))
        if not least <= value <= most:
            raise ValueError(
                _("must be at least {least}").format(least=typed(least))
                if value < least
                else _("must be at most {most}").format(most=typed(most))
            )
        if self.whole and value != int(value):
            raise ValueError(_("{value} is not a whole number").format(value=typed(float(value))))
        return int(value) if self.whole else float(value) + 0.0

    def clean(self, value: Any) -> T:
        absent = value is None or (isinstance(value, str) and value.strip().lower() in ("", "none", "never"))
        return None if self.optional and absent else self.number(value)  # type: ignore[return-value]

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"range": [self.lo, self.hi], "limits": list(self.bounds)}


class Number(Scalar[float]):
    """A real number."""


class OptionalNumber(Scalar[float | None]):
    """A real number, or None for "never" or "automatic"."""

    optional = True


class Integer(Scalar[int]):
    """A whole number. Its range is also its hard limit, unless `limits` widens that."""

    whole = True


class OptionalInteger(Scalar[int | None]):
    whole = optional = True


class Seed(Integer):
    """The source of all of a demo's randomness."""

    def __init__(self, default: int = 0, **placing: Unpack[Placing]) -> None:
        placing.setdefault("help", _("The same seed always gives the same random numbers."))
        super().__init__(default, _("random seed"), 0, 99, limits=(0, 2**53), **placing)

    @staticmethod
    def after(seed: int) -> int:
        """The seed for a button that draws other random numbers."""
        return (seed + 1) % 2**31


class Numbers(Scalar[Array]):
    """A read-only array. `shape` gives each axis's length or (least, most); a least of 0 allows `[]`."""

    def __init__(
        self,
        default: Any,
        label: str,
        lo: float,
        hi: float,
        *,
        shape: Sequence[Size],
        limits: Limits = (None, None),
        positive: bool = False,
        log: bool = False,
        step: float = 0.0,
        whole: bool = False,
        among: Sequence[float] = (),
        optional: bool = False,
        symbol: str = "",
        names: Sequence[str] = (),
        beside: Sequence[str] = (),
        sliders: bool | None = None,
        **placing: Unpack[Placing],
    ) -> None:
        """`among` lists the only values allowed. `optional` takes None for `[]`.

        Elements or columns are headed by `names`, or `symbol` with a subscript. `beside` names parameters that have
        a row for each row of this one and share its table. Short vectors get `sliders` unless told otherwise.
        """
        self.shape = [(size, size) if isinstance(size, int) else size for size in shape]
        self.whole, self.among, self.optional = whole, tuple(among), optional
        self.symbol, self.names, self.beside, self.sliders = symbol, tuple(names), tuple(beside), sliders
        super().__init__(default, label, lo, hi, limits=limits, positive=positive, log=log, step=step, **placing)

    def clean(self, value: Any) -> Array:
        array = self._array([] if value is None and self.optional else value)
        if array.size == 0 and len(array) == 0 and (self.shape[0][0] == 0 or self.optional):
            array = np.zeros((0, *(least for least, __ in self.shape[1:])))
        else:
            self._check_shape(array)
            for extreme in (array.min(), array.max()) if array.size else ():
                self.number(extreme)
        if self.among and not np.isin(array, self.among).all():
            raise ValueError(_("entries must be {names}").format(names=_(" or ").join(map(typed, self.among))))
        if self.whole and (array != np.round(array)).any():
            raise ValueError(_("entries must be whole numbers"))
        array = array.astype(int) if self.whole else array + 0.0
        array.flags.writeable = False
        return array

    def _array(self, value: Any) -> Array:
        if isinstance(value, str) and is_matrix_text(value):
            matrix = read_matrix(value)
            return matrix.ravel() if len(self.shape) == 1 and min(matrix.shape) <= 1 else matrix
        if isinstance(value, TypedList) and len(self.shape) == 2 and value and not isinstance(value[0], list):
            value = [value]
        if isinstance(value, list | tuple | np.ndarray | range):
            try:
                array = np.asarray(value)
            except ValueError:
                raise ValueError(_("its rows must all have the same length")) from None
            if array.ndim and array.dtype.kind in "iufb":
                return array.astype(float)
            if array.ndim:
                return np.array([self.number(item) for item in array.ravel().tolist()], float).reshape(array.shape)
        raise ValueError(_("must be {form}, not {value}").format(form=self._form, value=quoted(value)))

    @property
    def _form(self) -> str:
        forms = {1: _("a list of numbers"), 2: _("a list of rows of numbers")}
        return forms.get(len(self.shape), _("lists of numbers nested {count} deep").format(count=len(self.shape)))

    def _check_shape(self, array: Array) -> None:
        if array.ndim != len(self.shape):
            raise ValueError(_("must be {form}").format(form=self._form))
        for axis, (size, (least, most)) in enumerate(zip(array.shape, self.shape, strict=True)):
            if not least <= size <= most:
                sizes = str(least) if least == most else _("{least} to {most}").format(least=least, most=most)
                if axis < array.ndim - 1:
                    problem = _("needs {sizes} rows, not {size}")
                elif axis:
                    problem = _("needs {sizes} numbers in each row, not {size}")
                else:
                    problem = _("needs {sizes} numbers, not {size}")
                raise ValueError(problem.format(sizes=sizes, size=size))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"shape": plain(self.shape)}


class Switch(Parameter[bool]):
    def clean(self, value: Any) -> bool:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError(_("must be true or false, not {value}").format(value=quoted(value)))
        return word in ("true", "yes", "on", "1")


class Menu(Parameter[T]):
    def __init__(
        self, default: Any, label: str, options: Sequence[Any] | Mapping[Any, str], **placing: Unpack[Placing]
    ) -> None:
        """`options` are the stored values, or a mapping from them to what the menu shows."""
        shown = options if isinstance(options, Mapping) else {key: str(key).replace("_", " ") for key in options}
        self.options: dict[Any, str] = dict(shown)
        super().__init__(default, label, **placing)

    def option(self, value: Any) -> Any:
        for key in self.options:
            if str(value).strip().lower() == str(key).lower() or (isinstance(value, int | float) and value == key):
                return key
        for key, shown in self.options.items():
            if shown.lower() in (str(value).strip().lower(), _(str(value)).lower()):  # a script gives it in English
                return key
        names = [str(key) for key in self.options]
        raise ValueError(
            _("{value} is not one of {names}; {nearest}").format(
                value=quoted(value), names=", ".join(names), nearest=nearest(value, names)
            )
        )

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"options": list(self.options)}


class Choice(Menu[Any]):
    """One of a few names or numbers."""

    def clean(self, value: Any) -> Any:
        return self.option(value)


class Choices(Menu[tuple[Any, ...]]):
    """Any number of the options, in the order given."""

    def clean(self, value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple | np.ndarray) else [value]
        return tuple(dict.fromkeys(self.option(item) for item in plain(items)))


class Text(Parameter[str]):
    """A line of text, such as a formula. `check` raises ValueError; `examples` maps menu entries to texts."""

    def __init__(
        self,
        default: str,
        label: str,
        *,
        check: Callable[[str], object] = str,
        examples: Mapping[str, str] | None = None,
        **placing: Unpack[Placing],
    ) -> None:
        self.check, self.examples = check, dict(examples or {})
        super().__init__(default, label, **placing)

    def clean(self, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError(_("must be text, not {value}").format(value=quoted(value)))
        self.check(str(value))
        return str(value)


class Data(Parameter[Any]):
    """Any other JSON value. `read` returns it in a form that `==` compares and `plain` saves, or raises ValueError.

    Its control is a line of JSON. Tests draw from `examples`.
    """

    def __init__(
        self,
        default: Any,
        label: str,
        read: Callable[[Any], Any],
        *,
        examples: Sequence[Any] = (),
        **placing: Unpack[Placing],
    ) -> None:
        self.read, self.examples = read, tuple(examples)
        super().__init__(default, label, **placing)

    def clean(self, value: Any) -> Any:
        try:
            return self.read(plain(value))
        except (TypeError, LookupError, AttributeError, OverflowError):
            raise ValueError(
                _("{value} does not have the form of {default}").format(
                    value=quoted(value), default=quoted(plain(self.default))
                )
            ) from None
