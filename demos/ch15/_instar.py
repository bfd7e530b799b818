"""The calculation of the instar rule, which two demos show."""

from __future__ import annotations

from nndgui.demo import Featured, Moment, _, answer, col, num, signed, tup
from nndgui.engine.unsupervised.associative import Association


def response_working(at: Moment[Association], w0: float, b: float) -> list[str]:
    lines = ["# " + _("The instar responds"), "$a = hardlim(w⁰p⁰ + 𝐰ᵀ𝐩 + b)$"]
    if at.k:
        step = at.step
        terms = f"{num(w0)}·{step.p0} {signed(at.previous.w @ step.p)} {signed(b)}"
        lines.append(f"$a({at.k}) = hardlim({terms}) = {answer(step.a)}$")
    return lines


def update_working(at: Moment[Association], alpha: float) -> list[str]:
    step, old = at.step, at.previous.w
    rule = ["# " + _("The weights learn"), Featured("$𝐰(q) = 𝐰(q − 1) + αa(𝐩 − 𝐰(q − 1))$")]
    if not at.k:
        return [*rule, f"$𝐰(0) = {col(step.w)}$"]
    held_active = step.n is None
    a = step.a if held_active else answer(step.a)
    change = f"{num(alpha)}·{a}·({col(step.p)} − {col(old)})"
    return [*rule, f"$= {col(old)} + {change}$", Featured(f"$𝐰({at.k}) = {answer(tup(step.w) + 'ᵀ')}$")]
