"""The working of a linear neuron: one LMS step, and the analysis of its mean square error (Eqs. 10.12 to 10.18)."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from nndgui.demo import Array, Featured, Moment, _, answer, col, frac, mat, num, par, sub, terms, tup
from nndgui.engine.algebra.quadratic import eigensystem
from nndgui.engine.supervised.lms import Update

from ._adaline import Adaline, Finding
from ._predictor import Source

WHOLE_MATRIX = 5
"""The working cuts larger matrices, which would not fit its column."""
MOST_TERMS = 4
"""A sum over more patterns is not written out."""
ERROR_RULE = "$F(𝐱) = c − 2𝐱ᵀ𝐡 + 𝐱ᵀ𝐑𝐱$"
LIMIT = f"α < {frac(1, 'λ_{max}')}"


def listed(values: Any, digits: int = 3) -> str:
    """The number of a single neuron, or a list with that of each."""
    return num(values[0], digits=digits) if len(values) == 1 else tup(values, digits=digits)


def _written(values: Any) -> str:
    """A number, a column or a matrix, without the noise of rounding."""
    array = np.asarray(values, dtype=float)
    array = np.where(np.abs(array) < 1e-12 * np.abs(array).max(), 0, array)
    if array.size == 1:
        return num(array.item())
    most = WHOLE_MATRIX if max(array.shape) <= WHOLE_MATRIX else 3
    return col(array, most=most) if array.ndim == 1 else mat(array, most=most)


def _factor(values: Any) -> str:
    return par(np.ravel(values)[0]) if np.size(values) == 1 else _written(values)


def _equation(*sides: str) -> str:
    return "$" + " = ".join(filter(None, sides)) + "$"


def start_lines(demo: Adaline, w: Array) -> list[str]:
    if demo.analyze and not demo.max_steps:
        return ["# " + _("The mean square error"), Featured(ERROR_RULE)]
    lines = [Featured("$𝐖(k + 1) = 𝐖(k) + 2αe𝐩ᵀ$"), f"$𝐖(0) = {_written(w[:, : demo.size])}$"]
    return [*lines, f"$b(0) = {_written(demo.biases(w))}$"] if demo.biased else lines


def update_lines(demo: Adaline, at: Moment[Update]) -> list[str]:
    """Eqs. (10.33) and (10.34). The numbers of long patterns are left out."""
    w, a, e = at.step
    k, q = at.k, demo.sequence[at.k - 1]
    p, old = demo.patterns[q], at.previous.w[:, : demo.size]
    old_bias = _factor(demo.biases(at.previous.w))
    step = f"2·{num(demo.learning_rate)}·{answer(_factor(e))}"
    product = f"{_factor(old)}·{_factor(p)}" + (f" + {old_bias}" if demo.biased else "")
    update = f"{_written(old)} + {step}·{_factor(p[None])}"
    if demo.size > WHOLE_MATRIX:
        product = update = ""
    heading = _("Step {k} presents pattern {p}").format(k=k, p=f"$𝐩{sub(q + 1)}$")
    lines = [
        f"# {heading}",
        _equation("a", f"𝐖({k - 1})𝐩" + (f" + b({k - 1})" if demo.biased else ""), product, answer(_written(a))),
        Featured(_equation("e = t − a", f"{_written(demo.wanted[q])} − {answer(_factor(a))}", answer(_written(e)))),
        Featured(_equation(f"𝐖({k}) = 𝐖({k - 1}) + 2αe𝐩ᵀ", update, answer(_written(w[:, : demo.size])))),
    ]
    if demo.biased:
        lines.append(_equation(f"b({k}) = b({k - 1}) + 2αe", f"{old_bias} + {step}", answer(_written(demo.biases(w)))))
    return lines


def mean_update_lines(demo: Adaline, at: Moment[Update]) -> list[str]:
    r, h, _c = demo.statistics
    old = _written(at.previous.w[0])
    numbers = f"{old} + 2·{num(demo.learning_rate)}·({_written(h)} − {_written(r)}{old})"
    return [
        "# " + _("The average LMS step"),
        Featured(f"$𝐱({at.k}) = 𝐱({at.k - 1}) + 2α(𝐡 − 𝐑𝐱({at.k - 1}))$"),
        Featured(f"$= {numbers} = {answer(_written(at.step.w[0]))}$"),
    ]


def _probability(chance: float) -> str:
    """A decimal, or a fraction such as 1/3 where only that is exact."""
    exact = Fraction(chance).limit_denominator(12)
    if abs(exact - chance) < 1e-12 and abs(round(chance, 4) - chance) > 1e-12:
        return frac(exact.numerator, exact.denominator)
    return num(chance)


def _average(demo: Adaline, parts: Iterable[str]) -> str:
    """Each pattern's part times its probability, if that sum is short enough to write out."""
    if len(demo.patterns) > MOST_TERMS or len(demo.statistics.r) > WHOLE_MATRIX or demo.wanted.shape[1] > 1:
        return ""
    return " + ".join(f"{_probability(chance)}·{part}" for chance, part in zip(demo.chances, parts, strict=True))


def _notation(demo: Adaline) -> list[str]:
    if demo.predicts:
        return [_("The input is $𝐳 = [y(k − 1), y(k − 2)]ᵀ$, and the target is $t = y(k)$.")]
    return [_("$𝐳$ is $𝐩$ followed by 1, and $𝐱$ is $𝐰$ followed by $b$.")] if demo.biased else []


def _input(demo: Adaline) -> str:
    return "𝐳" if demo.biased or demo.predicts else "𝐩"


def _target_lines(demo: Adaline) -> list[str]:
    _r, h, c = demo.statistics
    if demo.predicts:
        squares, products = "C_y(0)", "\\mat{C_y(1);C_y(2)}"
    else:
        pairs = zip(demo.wanted[:, 0], demo.inputs(demo.patterns), strict=True)
        squares = _average(demo, (f"{par(t)}²" for t in demo.wanted[:, 0]))
        products = _average(demo, (f"{par(t)}·{_factor(z)}" for t, z in pairs))
    lines = ["# " + _("The terms of the mean square error"), ERROR_RULE, *_notation(demo)]
    if demo.source == Source.SIGNAL:
        lines.append(_("$C_y(n)$ is the mean of $y(k)y(k + n)$ over one period."))
    return [
        *lines,
        Featured(_equation("c = E[t²]", squares, answer(num(c)))),
        Featured(_equation(f"𝐡 = E[t{_input(demo)}]", products, answer(_written(h)))),
    ]


def _correlation_lines(demo: Adaline) -> list[str]:
    z = _input(demo)
    if demo.predicts:
        numbers = "\\mat{C_y(0)&C_y(1);C_y(1)&C_y(0)}"
    else:
        numbers = _average(demo, (_factor(np.outer(one, one)) for one in demo.inputs(demo.patterns)))
    return [
        "# " + _("The correlation matrix of the inputs"),
        Featured(_equation(f"𝐑 = E[{z}{z}ᵀ]", numbers, answer(_written(demo.statistics.r)))),
    ]


def _optimum_lines(demo: Adaline) -> list[str]:
    statistics = demo.statistics
    r, h, c = statistics
    optimum = statistics.optimum.T
    lines = ["# " + _("The optimal weights")]
    if statistics.eigenvalues.all():
        inverse, numbers = "𝐑^{−1}", f"{_factor(r)}^{{−1}}·{_factor(h)}"
    else:
        inverse, numbers = "𝐑^+", f"{_factor(r)}^+·{_factor(h)}"
        lines.append(_("$𝐑$ is singular, so many weights are optimal. The pseudoinverse $𝐑^+$ gives the smallest."))
    if r.shape == (2, 2) and statistics.eigenvalues.all():
        adjugate = np.trace(r) * np.eye(2) - r
        numbers = f"{frac(1, num(np.linalg.det(r)))}{_written(adjugate)}{_written(h)}"
    least = c - float(np.sum(optimum * h))
    return [
        *lines,
        Featured(_equation(f"𝐱^* = {inverse}𝐡", numbers, answer(_written(optimum)))),
        _equation("F(𝐱^*) = c − 𝐡ᵀ𝐱^*", answer(num(least if least > 1e-12 * c else 0))),
    ]


def _rate_lines(demo: Adaline) -> list[str]:
    statistics = demo.statistics
    r = statistics.r
    polynomial = ""
    if r.shape == (2, 2):
        polynomial = terms([(1, "λ²"), (-np.trace(r), "λ"), (float(np.prod(statistics.eigenvalues)), "")])
    largest = statistics.eigenvalues[-WHOLE_MATRIX:]
    dots = "…, " if len(r) > WHOLE_MATRIX else ""
    lines = [
        "# " + _("The largest stable learning rate"),
        _equation("|𝐑 − λ𝐈|", polynomial, "0"),
        Featured(f"$λ = {dots}{', '.join(answer(num(value)) for value in largest)}$"),
    ]
    return [*lines, Featured(f"${LIMIT} = {answer(num(statistics.max_rate))}$")] if statistics.max_rate else lines


def _contour_lines(demo: Adaline) -> list[str]:
    r, h, c = demo.statistics
    lines = ["# " + _("The shape of the contours")]
    if h.shape == (2, 1):
        linear = [(-2 * h[0, 0], "w₁"), (-2 * h[1, 0], "w₂")]
        lines.append(f"$F = {terms([(c, ''), *linear, (r[0, 0], 'w₁²'), (2 * r[0, 1], 'w₁w₂'), (r[1, 1], 'w₂²')])}$")
    lines.append(Featured(f"$∇²F = 2𝐑 = {answer(_written(2 * r))}$"))
    if len(r) <= WHOLE_MATRIX:
        for i, (value, vector) in enumerate(zip(demo.statistics.eigenvalues, eigensystem(r).vectors, strict=True), 1):
            leading = vector[np.abs(vector) > 1e-9][0]
            lines.append(f"$λ{sub(i)} = {answer(num(2 * value))}$,  $𝐯{sub(i)} = {answer(_written(vector / leading))}$")
        lines.append(_("Each eigenvector $𝐯$ is scaled so that it starts with 1."))
    return lines


FINDING_LINES = {
    Finding.TARGETS: _target_lines,
    Finding.CORRELATION: _correlation_lines,
    Finding.OPTIMUM: _optimum_lines,
    Finding.RATE: _rate_lines,
    Finding.CONTOURS: _contour_lines,
}


def summary_lines(demo: Adaline) -> list[str]:
    """The results of the analysis, without their working."""
    statistics, z = demo.statistics, _input(demo)
    inverse = "𝐑^{−1}" if statistics.eigenvalues.all() else "𝐑^+"
    lines = [
        "# " + _("The optimal weights"),
        *_notation(demo),
        f"$𝐑 = E[{z}{z}ᵀ] = {_written(statistics.r)}$",
        f"$𝐡 = E[t{z}] = {_written(statistics.h.T)}ᵀ$",
        f"$𝐱^* = {inverse}𝐡 = {_written(statistics.optimum)}ᵀ$",
    ]
    if statistics.max_rate:
        limit = f"${LIMIT} = {num(statistics.max_rate, digits=3)}$"
        lines.append(_("LMS is stable on average for {limit}.").format(limit=limit))
    return lines


def step_lines(demo: Adaline, at: Moment[Update]) -> list[str]:
    if finding := demo.finding(at):
        return FINDING_LINES[finding](demo)
    if not at.k:
        return start_lines(demo, at.step.w)
    return mean_update_lines(demo, at) if demo.source == Source.AUTOCORRELATION else update_lines(demo, at)
