"""The Network and Train stages: the weights, the errors against the step, and why training stopped."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Changes,
    DisplayState,
    Featured,
    Figure,
    Moment,
    Plot,
    Stack,
    Stage,
    Status,
    Trace,
    Verdict,
    _,
    answer,
    frac,
    history,
    literal,
    network_diagram,
    ngettext,
    num,
    pairs,
    sentences,
    series,
)
from nndgui.engine.workbench.methods import SECOND_ORDER
from nndgui.engine.workbench.preprocessing import TEST, TRAIN, VALIDATION
from nndgui.engine.workbench.training import Epoch, Stop
from nndgui.model.parameters import plain

from . import _advice
from ._common import SET_COLORS, SET_LABELS, corner, short, thinned
from ._training import ALGORITHMS, Training

MOST_RUNS = 6
MOST_DRAWN = 24
KEPT_RUNS: DisplayState[list[dict[str, Any]]] = DisplayState("runs", [])
LOG_STEPS = DisplayState("log steps", False)
_SUM = "\\sum_{i=1}^{N}"
_DOUBLE_SUM = "\\sum_{q=1}^{Q}\\sum_{i=1}^{S}"
_LOSS = {
    "mse": f"{frac(1, 'N')}{_SUM} e_i^2",
    "minkowski": f"{frac(1, 'N')}{_SUM} |e_i|^K",
    "cross_entropy": f"−{frac(1, 'Q')}{_DOUBLE_SUM} t_{{i,q}} \\text{{ln}}{frac('a_{i,q}', 't_{i,q}')}",
}
_PENALTIES = (" + λ\\sum_{j=1}^{n} |w_j|", " + λ\\sum_{j=1}^{n} w_j^2")
_GRADIENT = 3
_METHOD_SETTING = 4
_GAMMA = 5
"""The columns of `Epoch.curves` that follow the three errors."""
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
_RUN_SHARES = (1.1, 2.4, 1, 0.7, 1.1, 1.3, 1.1)
"""The widths of the columns in the table of runs."""
_MAIN_RUN_COLUMNS = (0, 1, 6)
"""A narrow table has only the run's name, its method and its test error."""


def _ending(training: Training, at: Moment[Epoch]) -> str:
    state = at.step.state
    patience = training.patience
    templates: dict[str, str] = {
        Status.RUNNING: _("At step {now}, the training error $F$ is {f}."),
        Status.DIVERGED: _("Training diverged at step {k}: $F$ passed 10¹²."),
        Stop.GOAL: _("Training stopped at step {k}, because $F$ reached its goal."),
        Stop.GRADIENT: _("Training stopped at step {k}, because the gradient is almost zero."),
        Stop.CHANGE: _("Training stopped at step {k}, because $F$ changes very little."),
        Stop.MU: _("Training stopped at step {k}, because no step lowers $F$, even with $μ = 10¹⁰$."),
        Stop.VALIDATION: ngettext(
            "Training stopped at step {k}, because the validation error did not fall for {patience} step.",
            "Training stopped at step {k}, because the validation error did not fall for {patience} steps.",
            patience,
        ),
    }
    template = templates.get(at.status, _("Training stopped at step {k}, which is the maximum."))
    return template.format(now=at.k, k=state.k, f=num(state.f[TRAIN], digits=3), patience=patience)


def reason(training: Training, at: Moment[Epoch]) -> str:
    """How training stands, or why it has stopped."""
    state = at.step.state
    parts = []
    if training.restarts > 1:
        parts.append(_("This is network {i} of {n}.").format(i=at.step.member + 1, n=training.restarts))
    if steps := training.warm_up_steps:
        warm_up = ngettext("Adam takes the first {steps} step.", "Adam takes the first {steps} steps.", steps)
        parts.append(warm_up.format(steps=steps))
    parts.append(_ending(training, at))
    if at.status == Status.DIVERGED:
        parts.append(_advice.after_diverging(training, state.k))
    if at.status != Status.RUNNING and state.reached and state.best_step < state.k:
        parts.append(_("The weights of step {k} are kept.").format(k=state.best_step))
    return sentences(*parts)


def verdict(training: Training, at: Moment[Epoch]) -> Verdict:
    if at.status == Status.DIVERGED:
        return Verdict(reason(training, at), "bad")
    if advice := _advice.hint(training, at):
        return Verdict(sentences(reason(training, at), advice), "warn")
    return Verdict(reason(training, at), "plain" if at.status == Status.RUNNING else "good")


def network_verdict(training: Training) -> Verdict:
    network = training.network
    known = int((training.problem.sets == TRAIN).sum()) * network.sizes[-1]
    text = ngettext(
        "This {shape} network has {n:,} weights and biases for {known:,} training target.",
        "This {shape} network has {n:,} weights and biases for {known:,} training targets.",
        known,
    ).format(shape="-".join(map(str, network.sizes)), n=network.count, known=known)
    if network.count > 1000 and training.algorithm in SECOND_ORDER:
        return Verdict(sentences(text, _("With so many, scaled conjugate gradient is much faster.")), "warn")
    if network.count > known:
        return Verdict(sentences(text, _("It needs early stopping or regularization.")))
    return Verdict(text)


def _equals(value: float) -> str:
    """Where `num` would show rounding noise as 0, the value is only small."""
    return f"< {answer('10⁻¹³')}" if 0 < value < 1e-13 else f"= {answer(num(value, digits=3))}"


def working(training: Training, at: Moment[Epoch], *, brief: bool = False) -> list[str]:
    """The method's rule and the error that it has reached. A `brief` working leaves the method out."""
    state = at.step.state
    method = "adam" if training.warm_up_steps and state.k <= training.warm_up_steps else training.algorithm
    penalty = "".join(term for term, rate in zip(_PENALTIES, training.penalties_used, strict=True) if rate)
    lines: list[str] = [] if brief else [f"${_UPDATE[method]}$"]
    lines.append(Featured(f"$F = {_LOSS[training.loss_used]}{penalty} = {answer(num(state.f[TRAIN]))}$"))
    if not brief:
        lines.append(f"$‖𝐠‖ {_equals(state.slope)}$")
        if method in _SETTING:
            lines.append(f"${_SETTING[method]} {_equals(state.setting)}$")
    if not np.isnan(state.gamma):
        if not brief:
            lines.append(f"$ρ {_equals(state.rho)}$")
        in_use = _("The network uses {gamma} of its {n} weights.")
        lines.append(in_use.format(gamma=f"$γ {_equals(state.gamma)}$", n=training.network.count))
    return lines


def draw_progress(stage: Stage, at: Moment[Epoch], *, full: bool = False, names: Sequence[str] = SET_LABELS) -> Plot:
    """F of the three sets, with the best step ringed. The `full` plot has room for the kept runs."""
    curves = at.series("curves")
    own = curves[:, at.step.member]
    best = at.step.state.best_step
    log_steps = bool(full and LOG_STEPS.of(stage.display))
    traces = [
        Trace(own[:, s], color=SET_COLORS[s], name=names[s])
        for s in (TEST, VALIDATION, TRAIN)
        if not np.isnan(own[0, s])
    ]
    runs = kept_runs(stage.display) if full else []
    kept = np.concatenate([np.zeros(0), *(np.array(run["curve"], dtype=float)[:, 1] for run in runs)])
    kept = kept[kept > 0]
    least = (kept.min(), kept.max()) if len(kept) else None
    title = _("The error $F$ of each set during training") if full else _("Error $F$")
    plot = history(stage, at, "progress", title, traces, log=True, log_steps=log_steps, least=least)
    steps = np.arange(at.k + 1) + log_steps
    if curves.shape[1] > 1:
        for member in curves[: at.k + 1, :, TRAIN].T:
            plot.line(thinned(pairs(steps, member), 200), color=SET_COLORS[TRAIN], width=1, alpha=0.25)
    if not np.isnan(own[best, VALIDATION]):
        lowest = (best + log_steps, own[best, VALIDATION])
        plot.dots(lowest, color=SET_COLORS[VALIDATION], size=16, shape="ring")
        if full:
            plot.label(lowest, _("lowest at step {k}").format(k=best), color=SET_COLORS[VALIDATION], gap=11)
    return plot


def kept_runs(display: Any) -> list[dict[str, Any]]:
    return list(KEPT_RUNS.of(display) or ())


def _this_run(training: Training, at: Moment[Epoch]) -> list[Any]:
    return [training.algorithm, "-".join(map(str, training.network.sizes)), at.step.state.k, *plain(at.step.state.f)]


def kept_with(training: Training, at: Moment[Epoch]) -> Changes:
    curve = pairs(np.arange(at.k + 1), at.series("curves")[: at.k + 1, at.step.member, 0])
    run = {"row": _this_run(training, at), "curve": plain(thinned(curve, 600))}
    return {KEPT_RUNS: [*(old for old in kept_runs(at.display) if old != run), run][-MOST_RUNS:]}


def _draw_errors(stage: Stage, at: Moment[Epoch]) -> None:
    plot = draw_progress(stage, at, full=True)
    log_steps = bool(LOG_STEPS.of(stage.display))
    for i, run in enumerate(kept_runs(stage.display)):
        curve = np.array(run["curve"], dtype=float) + (log_steps, 0)
        plot.line(curve, color=_run_color(i + 1), width=2.2, dash="dash", name=_run_name(i + 1))
    where = plot.offset((plot.right, plot.top), -36, -16)
    plot.button("logarithmic steps", where, _("log-log"), {LOG_STEPS: not log_steps}, color="muted", on=log_steps)


def _run_color(i: int) -> str:
    """Run 0 is the present one. The kept ones avoid the colors of the three sets."""
    return series(i + 2) if i else "ink"


def _run_name(i: int) -> str:
    return _("kept run {i}").format(i=i) if i else _("this run")


def _draw_gradient(stage: Stage, at: Moment[Epoch]) -> None:
    trace = Trace(at.series("curves")[:, at.step.member, _GRADIENT], color="purple")
    history(stage, at, "gradient", _("Size of the gradient, $‖𝐠‖$"), [trace], log=True)


def _draw_setting(training: Training, stage: Stage, at: Moment[Epoch]) -> None:
    """What the method adjusts by itself. For the other methods it shows the weights."""
    own = at.series("curves")[:, at.step.member]
    if training.algorithm == "br":
        n = training.network.count
        title = _("Weights in use, $γ$ of {n}").format(n=n)
        history(stage, at, "setting", title, [Trace(own[:, _GAMMA], color="teal")], limits=(0, 1.08 * n)).hline(n)
    elif symbol := _SETTING.get(training.algorithm):
        title = _("Learning rate {symbol}") if training.algorithm == "vlbp" else _("Damping {symbol}")
        trace = Trace(own[:, _METHOD_SETTING], color="teal")
        history(stage, at, "setting", title.format(symbol=f"${symbol}$"), [trace], log=True)
    else:
        draw_weights(training, stage, at, name="setting")


def _draw_runs(training: Training, stage: Stage, at: Moment[Epoch]) -> None:
    runs = kept_runs(stage.display)
    rows = [_this_run(training, at), *(run["row"] for run in runs)]

    columns = range(len(_RUN_SHARES)) if stage.room("runs")[0] > 500 else _MAIN_RUN_COLUMNS

    def row(i: int) -> list[Any]:
        cells = (literal(ALGORITHMS.get(cell, cell)) if isinstance(cell, str) else cell for cell in rows[i])
        whole = [_run_name(i), *cells]
        return [whole[j] for j in columns]

    headings = ["", _("method"), _("network"), _("steps"), _("training $F$"), _("validation $F$"), _("test $F$")]
    page = stage.table(
        "runs",
        _("The runs compared"),
        [headings[j] for j in columns],
        len(rows),
        row,
        colors=_run_color,
        digits=3,
        shares=[_RUN_SHARES[j] for j in columns],
    )
    if runs:
        page.button("clear the kept runs", corner(page, 32, 16), _("Clear"), {KEPT_RUNS: None}, color="muted")


def draw_training(training: Training, stage: Stage, at: Moment[Epoch]) -> None:
    errors = Figure("progress", _("Errors"), _draw_errors)
    gradient = Figure("gradient", _("Gradient"), _draw_gradient)
    setting = Figure("setting", _("State of the method"), partial(_draw_setting, training))
    runs = Figure("runs", _("Runs"), partial(_draw_runs, training))
    if kept_runs(stage.display):
        stage.show(errors, runs, more=[gradient, setting], below=True)
    else:
        stage.show(errors, gradient, more=[setting, runs], share=0.66)


def draw_weights(
    training: Training,
    stage: Stage,
    at: Moment[Epoch],
    *,
    name: str = "network",
    names: tuple[Sequence[Any], Sequence[Any]] = ((), ()),
) -> None:
    """`names` are those of the inputs and the outputs."""
    network = training.network
    layers = zip(network.unpack(at.step.state.x), network.transfers, strict=True)
    stacks = [Stack(np.nan_to_num(w[:MOST_DRAWN, :MOST_DRAWN]), b[:MOST_DRAWN], f.name) for (w, b), f in layers]
    title = _("The weights of the network")
    if max(network.sizes) > MOST_DRAWN:
        title = _("The weights of the first {n} neurons of each layer").format(n=MOST_DRAWN)
    inputs, outputs = ([short(one, 16) for one in part[:MOST_DRAWN]] for part in names)
    crowded = max(stack.w.size for stack in stacks) > (3 if stage.room(name)[1] > 330 else 2)
    canvas = network_diagram(stage, name, title, stacks, compact=crowded, names=(inputs, outputs))
    if name == "network":
        canvas.key(_("positive"), "positive", style="")
        canvas.key(_("negative"), "negative", style="")
