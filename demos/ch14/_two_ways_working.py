"""The calculation beside each view of RTRL and BPTT: the response, the gradient and the cost."""

from __future__ import annotations

from nndgui.demo import Array, Featured, Moment, _, answer, col, frac, mat, num, par

from ._two_ways_study import Progress, Study

RTRL_RULE = [
    "# " + _("RTRL carries $𝐉 = ∂𝐚¹/∂𝐱$ forward"),
    "$𝐉(t) = \\dot{𝐅}(t)[𝐄(t) + \\sum_{d=1}^{D}𝐋𝐖(d)𝐉(t−d)]$",
    Featured(_("RTRL adds {term}").format(term="$−2e(t)[𝐉(t)ᵀ𝐰² + 𝐳(t)]$")),
]
BPTT_RULE = [
    "# " + _("BPTT carries $𝛅 = ∂F/∂𝐧¹$ backward"),
    "$𝛅(t) = \\dot{𝐅}(t)[−2e(t)𝐰² + \\sum_{d=1}^{D}𝐋𝐖(d)ᵀ𝛅(t+d)]$",
    Featured(_("BPTT adds {term}").format(term="$𝐄(t)ᵀ𝛅(t) − 2e(t)𝐳(t)$")),
]
SYMBOLS_EXPLAINED = _(
    "$𝐄$ and $𝐳$ are the direct derivatives of $𝐧¹$ and $a²$ by the weights $𝐱$, and {slopes} holds the slopes of $f$."
).format(slopes="$\\dot{𝐅}$")
MOST_FEATURED_WEIGHTS = 20
"""A sum with more does not fit on a presenter's screen."""


def _factor(values: Array) -> str:
    if values.size == 1:
        return par(values.item())
    return col(values, digits=3) if values.ndim == 1 else mat(values, digits=3)


def response_working(study: Study, at: Moment[Progress]) -> list[str]:
    run, t = study.run, at.step.forward
    layer = run.network.layers["a1"]
    rule = "$𝐧¹(t) = \\sum_{d}𝐈𝐖(d)p(t−d) + \\sum_{d=1}^{D}𝐋𝐖(d)𝐚¹(t−d) + 𝐛¹$"
    if not t:
        return [Featured(rule), Featured(f"$𝐚¹(t) = {layer.transfer}(𝐧¹(t))$")]
    links = [link for link in run.network.links if link.to == "a1"]
    terms = [f"{_factor(link.w)}·{_factor(run.read(link.source, t - 1 - link.delay))}" for link in links]
    n, a = (answer(_factor(values[t - 1])) for values in (run.n["a1"], run.signals["a1"]))
    net_input = f"$𝐧¹({t}) = {' + '.join([*terms, _factor(layer.b)])} = {n}$"
    output = Featured(f"$𝐚¹({t}) = {layer.transfer}(𝐧¹({t})) = {a}$")
    is_short = sum(link.w.size for link in links) <= MOST_FEATURED_WEIGHTS
    return [rule, Featured(net_input) if is_short else net_input, output]


def gradient_working(study: Study, at: Moment[Progress]) -> list[str]:
    t = at.step.time(study.size.times)
    if not t:
        return [*RTRL_RULE, "$𝐉(0) = 0$", SYMBOLS_EXPLAINED]
    index = study.chosen(at.display)
    method, rule, terms = (1, BPTT_RULE, study.bptt) if at.step.backward else (0, RTRL_RULE, study.rtrl)
    before, after = (study.gradients(done)[method][index] for done in (at.previous, at.step))
    term = par(terms[t - 1].gradient[index], digits=3)
    derivative = frac("∂F", "∂" + study.weights[index].symbol)
    calculation = f"${derivative}: {num(before, digits=3)} + {answer(term)} = {answer(num(after, digits=3))}$"
    heading = _("The sum so far, plus the term for $t = {t}$").format(t=t)
    return [*rule, "# " + heading, Featured(calculation), SYMBOLS_EXPLAINED]


def cost_working(study: Study, at: Moment[Progress]) -> list[str]:
    """The largest part of each method's work, as in P14.5."""
    forward, backward = at.step
    s, d = study.size.neurons, max(study.size.delays, 1)
    if backward:
        reason = _("At each time, BPTT needs an outer product of two vectors with $S$ elements for each delay.")
        rule, numbers, total = "D·S²·t", f"{d}·{s}²·{backward}", backward * study.orders[1]
    else:
        reason = _("At each time, RTRL multiplies an $S×S$ matrix by one of about $S×DS²$ for each delay.")
        rule, numbers, total = "D·S²·DS²·t", f"{d}·{s}²·{d}·{s}²·{forward}", forward * study.orders[0]
    heading = "# " + _("The largest part of the work for $t$ time steps")
    return [heading, reason, Featured(f"${rule} = {numbers} = {answer(str(total))}$")]
