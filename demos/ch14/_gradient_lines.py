"""The equations of BPTT (p. 14-26) and of RTRL (p. 14-17) for one time step, with only the terms that are not zero."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from nndgui.demo import CannotCompute, _, frac
from nndgui.engine.dynamics.architecture import Architecture

from ._architecture_lines import Line, braces, signal, source_signal, time, weight_matrix, weights_into
from ._connections import Connection

OVER_TIME = "\\sum_{t=1}^{Q}"


def _sensitivity(u: int, m: int, shift: int = 0) -> str:
    return f"𝐒^{{{u},{m}}}{time(shift)}"


def _by_output(u: int, shift: int = 0, top: str = "∂F") -> str:
    return frac(top, "∂" + signal("𝐚", u, shift))


def _by_weights(u: int, shift: int = 0, sign: str = "∂") -> str:
    return frac(sign + signal("𝐚", u, shift), "∂𝐱^T")


def _order(net: Architecture) -> list[int]:
    if not (order := net.order()):
        raise CannotCompute(_("A loop has no delay, so there is no simulation order, and neither method can be used."))
    return order


def _sensitivities(net: Architecture, m: int) -> Iterator[Line]:
    """Eqs. (14.36) and (14.38). A layer that reaches no output layer has none."""
    slopes = f"\\dot{{𝐅}}^{{{m}}}({signal('𝐧', m)})"
    equations = []
    for u in net.reached(m):
        onward = [to for to in net.backward(m) if to in net.reaching[u]]
        total = " + ".join(_sensitivity(u, to) + weight_matrix(Connection(m, to), 0) for to in onward)
        equations.append((_sensitivity(u, m), (f"[{total}]" if len(onward) > 1 else total) + slopes))
    if equations:
        reason = _("Layer {m} has a sensitivity for each output layer that it reaches without a delay line.")
        found = {"sensitivities": [[u, m] for u in net.reached(m)]}
        lit = [Connection(m, to) for to in net.backward(m)]
        rule = "𝐒^{u,m}(t) = [\\sum_{l}𝐒^{u,l}(t)𝐋𝐖^{l,m}(0)]\\dot{𝐅}^m(𝐧^m(t))"
        yield Line(reason.format(m=m), equations, found, [m], lit, rule)


def _backward_derivative(net: Architecture, u: int) -> Line:
    paths = [path for path in net.paths if path.start == u]
    terms = [_by_output(u, top="∂^eF")]
    for _start, x, delay, end in paths:
        matrices = f"{weight_matrix(Connection(u, x), delay)}^T{_sensitivity(end, x, delay)}^T"
        terms.append(matrices + _by_output(end, delay))
    reason = _("Eq. (14.63): the output of layer {u} changes $F$ directly, and through each delay line that it feeds.")
    found = {"bptt_terms": [[u, [[x, delay, end] for _start, x, delay, end in paths]]]}
    rule = (
        "\\frac{∂F}{∂𝐚^u(t)} = \\frac{∂^eF}{∂𝐚^u(t)} + "
        "\\sum_{x,d,u′}𝐋𝐖^{x,u}(d)^T𝐒^{u′,x}(t+d)^T\\frac{∂F}{∂𝐚^{u′}(t+d)}"
    )
    lit = [Connection(u, path.x) for path in paths]
    return Line(reason.format(u=u), [(_by_output(u), " + ".join(terms))], found, [u], lit, rule)


def bptt_lines(net: Architecture) -> Iterator[Line]:
    for m in reversed(_order(net)):
        yield from _sensitivities(net, m)
        if m in net.output_layers:
            yield _backward_derivative(net, m)
        total = " + ".join(f"{_sensitivity(u, m)}^T{_by_output(u)}" for u in net.reached(m))
        reason = _("This is the derivative of $F$ by the net input of layer {m}.").format(m=m)
        rule = "𝐝^m(t) = \\sum_{u}𝐒^{u,m}(t)^T\\frac{∂F}{∂𝐚^u(t)}"
        yield Line(reason, [(signal("𝐝", m), total or "0")], {}, [m], rule=rule)
    for m in net.layers:
        weights, summed = weights_into(net, m), OVER_TIME + signal("𝐝", m)
        equations = [(frac("∂F", "∂" + weight_matrix(*one)), f"{summed}{source_signal(*one)}^T") for one in weights]
        equations.append((frac("∂F", f"∂𝐛^{{{m}}}"), summed))
        reason = _("After all times from $Q$ back to 1, these sums give the gradient for layer {m}.").format(m=m)
        yield Line(reason, equations, {}, [m], [connection for connection, _delay in weights])


def _explicit_derivatives(net: Architecture, m: int) -> Line:
    """Eqs. (14.42) to (14.44)."""
    weights = weights_into(net, m)
    top, sensitivity = "∂^e𝐚^u(t)", f"𝐒^{{u,{m}}}(t)"
    equations = [
        (frac(top, f"∂vec({weight_matrix(*one)})^T"), f"{source_signal(*one)}^T ⊗ {sensitivity}") for one in weights
    ]
    equations.append((frac(top, f"∂(𝐛^{{{m}}})^T"), sensitivity))
    reason = _("These are the explicit derivatives by the weights of layer {m}, for $u$ = {layers}.")
    reason = reason.format(m=m, layers=", ".join(map(str, net.reached(m))))
    return Line(reason, equations, {}, [m], [connection for connection, _delay in weights])


def _forward_derivative(net: Architecture, u: int) -> Line:
    paths = [path for path in net.paths if path.end == u]
    terms = [_by_weights(u, sign="∂^e")]
    for x, into_x in groupby(paths, lambda path: path.x):
        delayed = (weight_matrix(Connection(start, x), d) + _by_weights(start, -d) for start, _x, d, _end in into_x)
        terms.append(f"{_sensitivity(u, x)}[{' + '.join(delayed)}]")
    reason = _("Eq. (14.34): the weights change the output of layer {u} directly, and through the delay lines.")
    found = {"rtrl_terms": [[u, [[x, delay, start] for start, x, delay, _end in paths]]]}
    rule = (
        "\\frac{∂𝐚^u(t)}{∂𝐱^T} = \\frac{∂^e𝐚^u(t)}{∂𝐱^T} + "
        "\\sum_{x,u′,d}𝐒^{u,x}(t)𝐋𝐖^{x,u′}(d)\\frac{∂𝐚^{u′}(t−d)}{∂𝐱^T}"
    )
    lit = [Connection(path.start, path.x) for path in paths]
    return Line(reason.format(u=u), [(_by_weights(u), " + ".join(terms))], found, [u], lit, rule)


def rtrl_lines(net: Architecture) -> Iterator[Line]:
    order = _order(net)
    reaching = {u: [x for x in net.reaching[u] if x in net.input_layers] for u in net.output_layers}
    reason = _("{symbol} is needed for these input layers $x$, which reach layer $u$ without a delay line.")
    reason = reason.format(symbol="$𝐒^{u,x}$")
    equations = [(f"E^X_S({u})", braces(layers)) for u, layers in reaching.items()]
    yield Line(reason, equations, {"reaching_inputs": [[u, layers] for u, layers in reaching.items()]})
    for m in reversed(order):
        yield from _sensitivities(net, m)
    yield from (_explicit_derivatives(net, m) for m in order if net.reached(m))
    yield from (_forward_derivative(net, u) for u in order if u in net.output_layers)
    total = " + ".join(f"[{_by_output(u, top='∂^eF')}]^T{_by_weights(u)}" for u in net.targets)
    reason = _("After all times from 1 to $Q$, this sum gives the gradient. Only layers with a target add to it.")
    yield Line(reason, [(frac("∂F", "∂𝐱^T"), f"{OVER_TIME}({total})")], {}, net.targets)
