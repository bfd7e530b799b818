"""One step of backpropagation for one hill and one example, written out as in Problem P17.3."""

from __future__ import annotations

from nndgui.demo import Featured, _, answer, frac, num
from nndgui.engine.supervised.radial_basis import Radial

from ..families.samples import Examples

DIGITS = 5


def _asked(rule: str, value: float) -> str:
    return f"${rule} = {answer(num(value, digits=DIGITS))}$"


def backpropagation_lines(before: Radial, after: Radial, data: Examples, alpha: float) -> list[str]:
    w1, b1, w2, b2 = before.x.tolist()
    p, t = data.p.item(), data.t.item()
    n1, a1, a2 = abs(p - w1) * b1, before.a1(data.p).item(), before.a2(data.p).item()
    s2 = -2 * (t - a2)
    s1 = -2 * n1 * a1 * w2 * s2
    given = {"p": p, "t": t, "w¹": w1, "b¹": b1, "w²": w2, "b²": b2, "α": alpha}
    new_w1, new_b1, new_w2, new_b2 = after.x.tolist()
    return [
        ",  ".join(f"${name} = {num(value, digits=DIGITS)}$" for name, value in given.items()),
        "# " + _("Forward"),
        _asked("n¹ = ‖p − w¹‖b¹", n1),
        _asked("a¹ = radbas(n¹)", a1),
        _asked("a² = w²a¹ + b²", a2),
        _asked("e = t − a²", t - a2),
        "# " + _("Backward"),
        Featured(_asked("s² = −2e", s2)),
        Featured(_asked("s¹ = −2n¹a¹w²s²", s1)),
        "# " + _("The new weights and biases"),
        _asked("w² − αs²a¹", new_w2),
        _asked("b² − αs²", new_b2),
        _asked("w¹ − αs¹" + frac("b¹(w¹ − p)", "‖p − w¹‖"), new_w1),
        _asked("b¹ − αs¹‖p − w¹‖", new_b1),
    ]
