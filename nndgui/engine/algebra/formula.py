"""Typed formulas. They arrive in saved files, so the text is only ever parsed, never run."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _
from nndgui.language.full_width import narrowed

from .formula_graph import FUNCTIONS, Graph, Program

T = TypeVar("T")

LONGEST = 500
DEEPEST = 30
HIGHEST_POWER = 1000

_CONSTANTS = {"pi": math.pi, "e": math.e}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_PASTED = str.maketrans("−–‐×·⋅∗÷₀₁₂₃₄₅₆₇₈₉", "---****/0123456789")
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+,[0-9]+|[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<word>[A-Za-z_][A-Za-z_0-9]*|π)|(?P<sign>\*\*|[-+*/^()])|\S"
)


class Formula:
    """A function of `variables`, read from `text`; a mistake is a ValueError that names its place.

    Where the function is undefined its values are NaN or infinite, without a warning. `at` takes one argument for each
    variable. The other methods take a point x, and all but `value` and `evaluate` also an array whose last axis is x.
    """

    def __init__(self, text: str, variables: Sequence[str]) -> None:
        self.text, self.variables = text, tuple(variables)
        reader = _Reader(text, self.variables)
        self._graph, self._root = reader.graph, reader.read()
        self._value = self._graph.program([self._root])
        self._series: dict[int, Program] = {}

    def at(self, *values: Any) -> Any:
        """F at numbers, which is the fast way inside a loop, or at arrays, which are broadcast."""
        return self._value(*values)[0]

    def __call__(self, x: Array) -> Array:
        return np.asarray(self.at(*_split(x)))

    def value(self, x: Array) -> float:
        return self._value(*x.tolist())[0]

    def evaluate(self, x: Array) -> tuple[float, Array]:
        f, *g = self.first_order(*x.tolist())
        return f, np.array(g)

    def gradient(self, x: Array) -> Array:
        return np.stack(self.first_order(*_split(x))[1:], axis=-1)

    def hessian(self, x: Array) -> Array:
        n = len(self.variables)
        return np.stack(self.second_order(*_split(x))[1 + n :], axis=-1).reshape(*np.shape(x), n)

    def taylor(self, x0: float, order: int = 6) -> Array:
        """Eq. (8.1), for one variable: F⁽ᵏ⁾(x0)/k! for k = 0…order."""
        if order not in self._series:
            nodes = [self._graph.coefficient(self._root, 0, k) for k in range(order + 1)]
            self._series[order] = self._graph.program(nodes)
        return np.array(self._series[order](x0)) + 0.0

    def interpret(
        self,
        variables: Sequence[T],
        number: Callable[[float], T],
        apply: Callable[[str, list[T]], T],
        *,
        by: int | None = None,
    ) -> T:
        """The formula in another arithmetic, given its variables, its numbers and its operations and functions.

        With `by`, it is the derivative by the variable of that index.
        """

        @cache
        def value(node: int) -> T:
            if node < len(variables):
                return variables[node]
            if node in self._graph.constants:
                return number(self._graph.constants[node])
            operation, *operands = self._graph.nodes[node]
            return apply(operation, [value(operand) for operand in operands])

        return value(self._root if by is None else self._slopes[by])

    @cached_property
    def _slopes(self) -> list[int]:
        return [self._graph.coefficient(self._root, i) for i in range(len(self.variables))]

    @cached_property
    def first_order(self) -> Program:
        """Like `at`, but it gives the list [F, ∂F/∂x₁, ∂F/∂x₂, …]."""
        return self._graph.program([self._root, *self._slopes])

    @cached_property
    def second_order(self) -> Program:
        """Like `first_order`, followed by the Hessian's entries row by row."""
        each = range(len(self.variables))
        entries = [self._graph.coefficient(self._slopes[min(i, j)], max(i, j)) for i in each for j in each]
        return self._graph.program([self._root, *self._slopes, *entries])


@lru_cache(maxsize=32)
def formula(text: str, *variables: str) -> Formula:
    """A shared `Formula`, so that checking a text and then using it parses and differentiates it once."""
    return Formula(text, variables)


def _split(x: Array) -> Any:
    x = np.asarray(x)
    return x.tolist() if x.ndim == 1 else np.moveaxis(x, -1, 0)


class _Reader:
    """Respells the text in Python's syntax, has `ast` parse that, and copies the allowed nodes into a graph."""

    def __init__(self, text: str, variables: tuple[str, ...]) -> None:
        self.text, self.variables = text, [name.lower() for name in variables]
        self.graph = Graph(len(variables))
        self.places: list[int] = []
        """For each character of the respelled text, where it came from."""

    def mistake(self, place: int, what: str) -> ValueError:
        return ValueError(_("at character {place}: {what}").format(place=place + 1, what=what))

    def read(self) -> int:
        if len(self.text) > LONGEST:
            raise ValueError(
                _("a formula may have {most} characters at most, not {count}").format(
                    most=LONGEST, count=len(self.text)
                )
            )
        if not self.text.strip():
            raise ValueError(_("type a formula in {names}").format(names=", ".join(self.variables)))
        source = ""
        for place, token in self.checked():
            source += token + " "
            self.places += [place] * (len(token) + 1)
        return self.copy(ast.parse(source, mode="eval").body, 0)

    def tokens(self) -> Iterator[tuple[int, str]]:
        names = sorted([*self.variables, *FUNCTIONS, *_CONSTANTS, "ln"], key=len, reverse=True)
        for match in _TOKEN.finditer(narrowed(self.text).translate(_PASTED)):
            place, token, typed = match.start(), match[0], self.text[match.start() : match.end()]
            if match["number"]:
                if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
                    small, large = token.replace(",", "."), token.replace(",", "")
                    raise self.mistake(
                        place,
                        _("“{typed}” could be {small} or {large}; type one of those").format(
                            typed=typed, small=small, large=large
                        ),
                    )
                if not math.isfinite(value := float(token.replace(",", "."))):
                    raise self.mistake(place, _("this number is too large"))
                yield place, repr(value)
            elif match["raised"]:
                yield from ((place, part) for part in ("**", "(", f"{token.translate(_RAISED)}.0", ")"))
            elif match["word"]:
                word = token.lower().replace("π", "pi").replace("_", "")
                parts = re.findall("|".join(names), word)
                if not word or "".join(parts) != word:
                    known = ", ".join([*self.variables, "pi", *FUNCTIONS])
                    raise self.mistake(
                        place, _("“{typed}” is not known; use {known}").format(typed=typed[:20], known=known)
                    )
                yield from ((place, "log" if part == "ln" else part) for part in parts)
            elif match["sign"]:
                yield place, "**" if token == "^" else token
            else:
                shown = typed if typed.isprintable() else ascii(typed)[1:-1]
                raise self.mistake(place, _("“{shown}” has no meaning in a formula").format(shown=shown))

    def checked(self) -> Iterator[tuple[int, str]]:
        """The tokens, in an order that is sure to parse, with the * that 2x₁x₂ leaves out."""
        opened: list[int] = []
        seen: list[str] = []
        """The tokens so far, without the sign of a divisor or exponent."""
        last, last_place, complete = "", 0, False
        for place, token in self.tokens():
            operator = token in ("+", "-", "*", "/", "**", ")")
            if last in FUNCTIONS and token != "(":
                raise self.mistake(
                    last_place,
                    _("{last} needs brackets, as in {last}({variable})").format(last=last, variable=self.variables[0]),
                )
            if operator and not complete and token not in "+-":
                raise self.mistake(place, _("something is missing before “{text}”").format(text=self.text[place]))
            if complete and not operator:
                if token[0].isdigit():
                    raise self.mistake(place, _("an operator is missing before this number"))
                if advice := self.open_ended(seen):
                    raise self.mistake(place, advice)
                yield place, "*"
            if token == "(":
                opened.append(place)
                if len(opened) > DEEPEST:
                    raise self.mistake(place, _("nested too deeply: {most} levels at most").format(most=DEEPEST))
            elif token == ")":
                if not opened:
                    raise self.mistake(place, _("this “)” closes no bracket"))
                opened.pop()
            yield place, token
            complete = token == ")" or not (operator or token == "(" or token in FUNCTIONS)
            last, last_place = token, place
            seen += [token] * (complete or token not in "+-" or not seen or seen[-1] not in ("/", "**"))
        if not complete:
            raise self.mistake(last_place, _("the formula stops short after this"))
        if opened:
            raise self.mistake(opened[-1], _("this “(” is never closed"))

    def open_ended(self, seen: list[str]) -> str:
        """Advice, if a product without a sign is ambiguous here: 1/2x and e^2x can each be read in two ways."""
        base, operator, __ = ["", "", "", *seen][-3:]
        if operator == "**" and (base in _CONSTANTS or base[0].isdigit()):
            return _("add * or brackets to show where the exponent ends")
        return _("add * or brackets to show where the divisor ends") if operator == "/" else ""

    def copy(self, node: ast.expr, depth: int) -> int:
        graph, place = self.graph, self.places[node.col_offset]
        if depth > 2 * DEEPEST:
            raise self.mistake(place, _("nested too deeply"))
        match node:
            case ast.Constant(value=float(value)):
                return graph.constant(value)
            case ast.Name(id=name) if name in self.variables:
                return self.variables.index(name)
            case ast.Name(id=name) if name in _CONSTANTS:
                return graph.constant(_CONSTANTS[name])
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign):
                op, operands = "-" if isinstance(sign, ast.USub) else "+", [graph.zero]
                operands.append(self.copy(node.operand, depth + 1))
            case ast.BinOp() if type(node.op) in _OPERATORS:
                # a + b + c leans to the left, which is length and not nesting.
                op, operands = _OPERATORS[type(node.op)], [self.copy(node.left, depth)]
                operands.append(self.copy(node.right, depth + 1))
            case ast.Call(func=ast.Name(id=op), args=[argument], keywords=[]) if op in FUNCTIONS:
                operands = [self.copy(argument, depth + 1)]
            case _:
                raise self.mistake(place, _("this has no meaning in a formula"))
        if op == "/" and operands[1] == graph.zero:
            raise self.mistake(place, _("this divides by zero"))
        if op == "^" and abs(graph.constants.get(operands[1], 0)) > HIGHEST_POWER:
            raise self.mistake(
                place, _("this power is too large: the exponent may be {most} at most").format(most=HIGHEST_POWER)
            )
        result = graph.apply(op, *operands)
        if not math.isfinite(value := graph.constants.get(result, 0.0)):
            raise self.mistake(place, _("this is too large") if value > 0 else _("this has no value"))
        return result
