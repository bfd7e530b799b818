"""The Network and Train stages: the weights, the errors against the step, and why training stopped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.methods import SECOND_ORDER
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes, Verdict
from nndgui.model.notation import count, frac, literal, num
from nndgui.model.parameters import plain
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, series
from nndgui.picture.history import Trace, history
from nndgui.picture.network import Stack, network_diagram
from nndgui.picture.sketch import pairs

from ._common import BRIEF_SETS, SET_COLORS, SETS, corner, short, thinned

if TYPE_CHECKING:
    from ._trained import Trained

MOST_RUNS, MOST_DRAWN = 6, 24
_LOSS = {
    "mse": frac("Σe²", "N"),
    "minkowski": frac("Σ|e|^K", "N"),
    "cross_entropy": "−" + frac("Σ t \\text{ln}(a/t)", "Q"),
}
_UPDATE = {
    "sdbp": "Δ𝐱 = −α𝐠",
    "mobp": "Δ𝐱 ← γΔ𝐱 − (1 − γ)α𝐠",
    "vlbp": "Δ𝐱 ← γΔ𝐱 − (1 − γ)α𝐠",
    "cg": "𝐩 ← −𝐠 + β𝐩",
    "scg": "Δ𝐱 = −(𝐩ᵀ𝐠/δ)𝐩",
    "lm": "(𝐉ᵀ𝐉 + μ𝐈)Δ𝐱 = 𝐉ᵀ𝐞",
    "br": "(𝐉ᵀ𝐉 + (μ + ρ)𝐈)Δ𝐱 = 𝐉ᵀ𝐞 − ρ𝐱",
    "ekf": "Δ𝐱 = 𝐏𝐉ᵀ(𝐉𝐏𝐉ᵀ + 𝐈)⁻¹𝐞",
    "adam": "Δ𝐱 = −α\\hat{m}/(\\sqrt{\\hat{v}} + ε)",
}
_SETTING = {"vlbp": "α", "scg": "λ", "lm": "μ", "br": "μ"}


def reason(demo: Trained, at: Moment[Epoch]) -> str:
    state = at.step.state
    words = {
        "running": f"Step {at.k}: the training F is {num(state.f[0], 3)}.",
        "diverged": f"Diverged at step {state.k}: F passed 10¹². Try a smaller learning rate.",
        "goal": f"Stopped at step {state.k}: F reached its goal.",
        "gradient": f"Stopped at step {state.k}: the gradient has all but vanished.",
        "change": f"Stopped at step {state.k}: F hardly changes any more.",
        "mu": f"Stopped at step {state.k}: μ passed 10¹⁰, so no step lowers F any more.",
        "validation": f"Stopped early at step {state.k}: no lower validation error for {count(demo.patience, 'step')}.",
    }.get(at.status, f"Stopped after the {count(state.k, 'step')} allowed.")
    back = at.status != "running" and state.reached and state.best_step < state.k
    words = f"Network {at.step.member + 1} of {demo.restarts}. " * (demo.restarts > 1) + words
    return words + (f" The weights of step {state.best_step} are kept." if back else "")


def hint(demo: Trained, at: Moment[Epoch]) -> str:
    """The diagnosis of p. 22-27, once training has ended, measured against a network that ignores its inputs."""
    (training, validation, test), baseline = at.step.state.f, demo.baseline
    if at.status == "running":
        slow = demo.algorithm in SECOND_ORDER and demo.network.count > 1000
        return "With over 1000 weights, scaled conjugate gradient is much faster." if slow else ""
    if training > 0.4 * baseline:
        return "All errors are high: try more neurons or steps, or better inputs."
    if validation > 4 * training and validation > 0.15 * baseline:
        return "The validation error is far above the training error: it overfits."
    if test > 4 * np.fmax(training, validation) and test > 0.15 * baseline:
        return f"Only the test error is high: it {'' if validation == validation else 'overfits or '}extrapolates."
    return ""


def verdict(demo: Trained, at: Moment[Epoch]) -> Verdict:
    if at.status == "diverged":
        return Verdict(reason(demo, at), "bad")
    said = hint(demo, at)
    return Verdict(f"{reason(demo, at)} {said}", "warn" if said else "plain" if at.status == "running" else "good")


def network_verdict(demo: Trained) -> Verdict:
    n, known = demo.network.count, int((demo.problem.sets == 0).sum()) * demo.network.sizes[-1]
    shape = "-".join(map(str, demo.network.sizes))
    text = f"This {shape} network has {n:,} weights and biases for {known:,} training target{'s' * (known > 1)}."
    if n > 1000 and demo.algorithm in SECOND_ORDER:
        return Verdict(f"{text} With so many, scaled conjugate gradient is much faster.", "warn")
    return Verdict(text + " It needs early stopping or regularization." * (n > known))


def _equals(value: float) -> str:
    """Where `num` would show rounding noise as 0, the value is only small."""
    return "< 10⁻¹³" if 0 < value < 1e-13 else f"= {num(value, 3)}"


def working(demo: Trained, at: Moment[Epoch], *, brief: bool = False) -> list[str]:
    """F and the method's step, which a `brief` working leaves out."""
    state, name = at.step.state, demo.algorithm
    penalty = "" if name in SECOND_ORDER else " + λΣ|w|" * bool(demo.penalties[0]) + " + λΣw²" * bool(demo.penalties[1])
    lines = [f"$F = {_LOSS[demo.loss_used]}{penalty} = {num(state.f[0])}$"]
    if not brief:
        setting = f",  ${_SETTING[name]} {_equals(state.setting)}$" if name in _SETTING else ""
        lines += [f"${_UPDATE[name]}$", f"$‖𝐠‖ {_equals(state.slope)}${setting}"]
    if state.gamma == state.gamma:
        lines += [f"$ρ = {num(state.rho, 3)}$"] * (not brief)
        lines.append(f"$γ = {num(state.gamma, 3)}$ of {demo.network.count} weights in use")
    return lines


def draw_progress(stage: Stage, at: Moment[Epoch], *, full: bool = False, names: Sequence[str] = ()) -> Plot:
    """F of the three sets, with the best step ringed."""
    curves, state = at.series("curves"), at.step.state
    own, log_steps = curves[:, at.step.member], bool(full and stage.display.get("log steps"))
    title, names = "$F$" if names else "Error $F$", names or (SETS if full else BRIEF_SETS)
    traces = [Trace(own[:, s], SET_COLORS[s], names[s]) for s in (2, 1, 0) if own[0, s] == own[0, s]]
    runs = kept_runs(stage.display) if full else []
    kept = np.concatenate([np.zeros(0), *(np.array(run["curve"], dtype=float)[:, 1] for run in runs)])
    least = (kept[kept > 0].min(), kept[kept > 0].max()) if (kept > 0).any() else None
    plot = history(
        stage, at, "progress", title, traces, log=True, log_steps=log_steps, least=least,
        step_label="step" * full,
    )  # fmt: skip
    steps = np.arange(at.k + 1) + log_steps
    for member in range(curves.shape[1]) if curves.shape[1] > 1 else ():
        plot.line(thinned(pairs(steps, curves[: at.k + 1, member, 0]), 200), SET_COLORS[0], 1, alpha=0.25)
    if (lowest := own[state.best_step, 1]) == lowest:
        plot.dots((state.best_step + log_steps, lowest), SET_COLORS[1], 16, shape="ring")
        if full:
            plot.label((state.best_step + log_steps, lowest), f"best: step {state.best_step}", SET_COLORS[1], gap=11)
    return plot


def kept_runs(display: Any) -> list[dict[str, Any]]:
    return list(display.get("runs") or ())


def _this_run(demo: Trained, at: Moment[Epoch]) -> list[Any]:
    return [demo.algorithm, "-".join(map(str, demo.network.sizes)), at.step.state.k, *plain(at.step.state.f)]


def kept_with(demo: Trained, at: Moment[Epoch]) -> Changes:
    curve = pairs(np.arange(at.k + 1), at.series("curves")[: at.k + 1, at.step.member, 0])
    run = {"row": _this_run(demo, at), "curve": plain(thinned(curve, 600))}
    return {"@runs": [*(old for old in kept_runs(at.display) if old != run), run][-MOST_RUNS:]}


def draw_training(demo: Trained, stage: Stage, at: Moment[Epoch]) -> None:
    runs = kept_runs(stage.display)
    heights = (1, 1, 0.5 + 0.13 * len(runs))
    stage.layout("progress gradient", "progress setting", "runs runs", widths=(1.7, 1), heights=heights)
    plot, log_steps = draw_progress(stage, at, full=True), bool(stage.display.get("log steps"))
    for i, run in enumerate(runs):
        plot.line(np.array(run["curve"], dtype=float) + (log_steps, 0), series(i + 3), 1.8, dash="dash")
    where = plot.offset((plot.right, plot.top), -36, -16)
    plot.button("logarithmic steps", where, "log-log", {"@log steps": not log_steps}, "muted", on=log_steps)

    own = at.series("curves")[:, at.step.member]
    history(stage, at, "gradient", "Gradient $‖𝐠‖$", [Trace(own[:, 3], "purple")], log=True, step_label="")
    if demo.algorithm == "br":
        n = demo.network.count
        title = f"Weights in use, $γ$ of {n}"
        history(stage, at, "setting", title, [Trace(own[:, 5], "teal")], limits=(0, 1.08 * n), step_label="").hline(n)
    elif demo.algorithm in _SETTING:
        title = f"{'Learning rate' if demo.algorithm == 'vlbp' else 'Damping'} ${_SETTING[demo.algorithm]}$"
        history(stage, at, "setting", title, [Trace(own[:, 4], "teal")], log=True, step_label="")
    else:
        draw_weights(demo, stage, at, "setting")

    rows = [_this_run(demo, at), *(run["row"] for run in runs)]
    page = stage.table(
        "runs",
        "Runs" if runs else "Runs: press Keep run, then change the method or the network",
        ["", "method", "network", "steps", "training F", "validation F", "test F"],
        len(rows),
        lambda i: [f"kept {i}" if i else "this run", *(literal(c) if isinstance(c, str) else c for c in rows[i])],
        colors=lambda i: series(i + 2) if i else "ink",
        digits=3,
    )
    if runs:
        page.button("clear the kept runs", corner(page, 32, 16), "Clear", {"@runs": None}, "muted")


def draw_weights(
    demo: Trained,
    stage: Stage,
    at: Moment[Epoch],
    name: str = "network",
    names: tuple[Sequence[Any], Sequence[Any]] = ((), ()),
) -> None:
    """`names` are those of the inputs and the outputs."""
    network = demo.network
    layers = zip(network.unpack(at.step.state.x), network.transfers, strict=True)
    stacks = [Stack(np.nan_to_num(w[:MOST_DRAWN, :MOST_DRAWN]), b[:MOST_DRAWN], f.name) for (w, b), f in layers]
    title = f"Weights (first {MOST_DRAWN} of a layer)" if max(network.sizes) > MOST_DRAWN else "Weights"
    inputs, outputs = ([short(one, 16) for one in part[:MOST_DRAWN]] for part in names)
    crowded = max(stack.w.size for stack in stacks) > (3 if stage.room(name)[1] > 330 else 2)
    canvas = network_diagram(stage, name, title, stacks, compact=crowded, names=(inputs, outputs))
    if name == "network":
        canvas.key("positive", "positive", "")
        canvas.key("negative", "negative", "")
