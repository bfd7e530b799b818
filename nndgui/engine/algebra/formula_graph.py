"""Arithmetic as a graph of shared nodes, which can be differentiated exactly and evaluated on numbers or grids."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def _power(u: Any, v: Any) -> Any:
    """Small whole powers by squaring, which on a grid is many times faster than `np.power`."""
    if isinstance(v, float) and v in (2, 3, 4, 5, 6, 7, 8):
        half = _power(u, v // 2) if v > 3 else u
        return half * half * u if v % 2 else half * half
    return np.power(u, v)


FUNCTIONS = ("sin", "cos", "exp", "log", "sqrt", "tanh")
_ON_FLOATS: dict[str, Any] = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ON_FLOATS |= {"^": math.pow} | {name: getattr(math, name) for name in FUNCTIONS}
_ON_ARRAYS: dict[str, Any] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_ON_ARRAYS |= {"^": _power} | {name: getattr(np, name) for name in FUNCTIONS}

Program = Callable[..., list[Any]]


class Graph:
    """A node is its index. The variables come first, operands precede their use, and equal expressions are one node."""

    def __init__(self, variables: int) -> None:
        self.variables = variables
        self.nodes: list[tuple[Any, ...]] = [("variable",)] * variables
        self.constants: dict[int, float] = {}
        self._known: dict[tuple[Any, ...], int] = {}
        self._coefficients: dict[tuple[int, int, int], int] = {}
        self.zero, self.one = self.constant(0.0), self.constant(1.0)

    def _node(self, key: tuple[Any, ...], entry: tuple[Any, ...]) -> int:
        if key not in self._known:
            self._known[key] = len(self.nodes)
            self.nodes.append(entry)
        return self._known[key]

    def constant(self, value: float) -> int:
        node = self._node(("constant", value), ("constant",))
        self.constants[node] = value + 0.0
        return node

    def apply(self, op: str, *operands: int) -> int:
        """The node for one of + − * / ^ or a function, simplified where an operand is 0 or 1 or all are constant."""
        u, v = sorted(operands) if op in "+*" else (operands[0], operands[-1])
        if u in self.constants and v in self.constants:
            with np.errstate(all="ignore"):
                return self.constant(float(_ON_ARRAYS[op](*(self.constants[node] for node in operands))))
        if op == "*" and self.zero in operands:
            return self.zero
        if op == "^" and v == self.zero:
            return self.one
        neutral = self.zero if op in "+-" else self.one
        if v == neutral or (u == neutral and op in "+*"):
            return u if v == neutral else v
        entry = (op, u, v)[: 1 + len(operands)]
        return self._node(entry, entry)

    def _partial(self, y: int, which: int) -> int:
        """The derivative of node y by its first or second operand."""
        (op, u), v, do, one = self.nodes[y][:2], self.nodes[y][-1], self.apply, self.one
        rules: dict[str, Callable[[], int]] = {
            "*": lambda: u if which else v,
            "/": lambda: do("-", self.zero, do("/", y, v)) if which else do("/", one, v),
            "^": lambda: do("*", y, do("log", u)) if which else do("*", v, do("^", u, do("-", v, one))),
            "sin": lambda: do("cos", u),
            "cos": lambda: do("-", self.zero, do("sin", u)),
            "exp": lambda: y,
            "log": lambda: do("/", one, u),
            "sqrt": lambda: do("/", self.constant(0.5), y),
            "tanh": lambda: do("-", one, do("*", y, y)),
        }
        return rules[op]()

    def _coefficient(self, y: int, x: int, k: int) -> int:
        """From y′ = Σ (∂y/∂u)u′ follows k·yₖ = Σ Σⱼ j·uⱼ(∂y/∂u)ₖ₋ⱼ, so the work grows with a power of k only."""
        op, *operands = self.nodes[y]
        if not k or not operands:
            return y if not k else self.one if (y, k) == (x, 1) else self.zero
        if (y, x, k) not in self._coefficients:
            if op in "+-":
                total = self.apply(op, *(self._coefficient(u, x, k) for u in operands))
            else:
                total = self.zero
                for which, u in enumerate(operands):
                    for j in range(1, k + 1):
                        if (u_j := self._coefficient(u, x, j)) != self.zero:
                            term = self.apply("*", u_j, self._coefficient(self._partial(y, which), x, k - j))
                            total = self.apply("+", total, self.apply("*", self.constant(j / k), term))
            self._coefficients[y, x, k] = total
        return self._coefficients[y, x, k]

    def coefficient(self, y: int, x: int, k: int = 1) -> int:
        """The node for the kth derivative of y by the variable x, divided by k!."""
        for node in self._needed([y]):  # operands first, which keeps the recursion shallow
            self._coefficient(node, x, k)
        return self._coefficient(y, x, k)

    def _needed(self, outputs: Sequence[int]) -> list[int]:
        needed = set(outputs)
        for node in range(max(outputs), -1, -1):
            if node in needed:
                needed.update(self.nodes[node][1:])
        return sorted(needed)

    def program(self, outputs: Sequence[int]) -> Program:
        """A function from the variables, numbers or arrays, to these nodes' values. It neither raises nor warns."""
        needed = self._needed(outputs)
        constants = [node for node in needed if node in self.constants]
        operations = [node for node in needed if len(self.nodes[node]) > 1]
        slot = {node: i for i, node in enumerate([*range(self.variables), *constants, *operations])}
        start, wanted = [self.constants[node] for node in constants], [slot[node] for node in outputs]
        on_floats, on_arrays = (
            [(table[op], slot[u], slot[v[0]] if v else -1) for op, u, *v in (self.nodes[y] for y in operations)]
            for table in (_ON_FLOATS, _ON_ARRAYS)
        )

        def walk(tape: list[tuple[Any, int, int]], values: list[Any]) -> list[Any]:
            for function, u, v in tape:
                values.append(function(values[u]) if v < 0 else function(values[u], values[v]))
            return [values[i] for i in wanted]

        def run(*x: Any) -> list[Any]:
            if np.ndarray not in map(type, x):
                try:
                    return walk(on_floats, [*map(float, x), *start])
                except (ArithmeticError, ValueError):  # NumPy gives ∞ or NaN instead
                    return [float(value) for value in run(*map(np.asarray, x))]
            grids = np.broadcast_arrays(*(np.asarray(value, dtype=float) for value in x))
            with np.errstate(all="ignore"):
                return [value + np.zeros(grids[0].shape) for value in walk(on_arrays, [*grids, *start])]

        return run
