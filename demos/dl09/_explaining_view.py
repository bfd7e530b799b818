"""The picture of four ways to share a network's decision between its two inputs."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from nndgui.demo import Array, Stage, _, num, pairs

METHODS = {"saliency": _("Saliency"), "integrated": _("Integrated gradient"), "lrp": "LRP", "deeplift": "DeepLIFT"}
EXPLAIN_THE_CHANGE = ("integrated", "deeplift")
"""These methods explain the change of the net input from the baseline. The others explain the net input itself."""
PASSED_BACK = {
    "saliency": _("The green number of each signal is the gradient of $n$ with respect to it"),
    "integrated": _("The green number of each signal is the mean gradient of $n$ on the path"),
    "lrp": _("The green number of each signal is its relevance"),
    "deeplift": _("The green number of each signal is the change of $n$ divided by its own change"),
}
INPUT_COLORS = ("green", "purple")
WIDTH, ROW, HEADING = 440, 62, 22
ZERO, LONGEST_BAR, SUM, WHOLE = 200, 50, 325, 395
"""Where the bars start, their greatest length, and the middles of the two columns of numbers."""


def short(value: float) -> str:
    return num(value if abs(value) >= 0.01 else round(value, 4), 3)


def draw_shares(stage: Stage, shares: Mapping[str, Array], chosen: str, n: float, change: float, asked: str) -> None:
    """Each method's two shares, and their sum beside what it explains. Those of the method `asked` are hidden."""
    height = HEADING + ROW * len(METHODS)
    canvas = stage.canvas(
        "shares", _("How much each input contributes to the net input $n$"), WIDTH, height, stretch=True
    )
    largest = float(np.abs(list(shares.values())).max())
    unit = LONGEST_BAR / (largest if largest > 1e-10 else 1.0)
    middles = height - HEADING - ROW * (np.arange(len(METHODS)) + 0.5)
    canvas.text((SUM, height - 10), _("sum"), color="muted")
    canvas.text((WHOLE, height - 10), _("it explains"), color="muted", fit=86)
    for (method, name), y in zip(METHODS.items(), middles, strict=True):
        if method == chosen:
            canvas.box((0, y - ROW / 2), (WIDTH, y + ROW / 2), fill="accent", alpha=0.1)
        canvas.text((2, y), name, side="right", bold=method == chosen, wrap=95)
        whole = f"Δn = {short(change)}" if method in EXPLAIN_THE_CHANGE else f"n = {short(n)}"
        canvas.text((WHOLE, y), f"${whole}$", fit=86)
        canvas.text((SUM, y), "?" if method == asked else short(shares[method].sum()), bold=True, fit=50)
        if method == asked:
            continue
        for j, (share, color) in enumerate(zip(shares[method], INPUT_COLORS, strict=True)):
            at, end = y + 10 - 20 * j, ZERO + unit * share
            canvas.boxes((ZERO, at - 8), (end, at + 8), color=color, name=f"$p_{j + 1}$")
            canvas.text((end, at), short(share), color=color, side="left" if share < 0 else "right", fit=46)
    canvas.line([(ZERO, 2), (ZERO, height - HEADING)], color="faint", width=1)
    corners = pairs(0, middles - ROW / 2), pairs(WIDTH, middles + ROW / 2)
    names = list(METHODS)
    canvas.grip_areas("method", *corners, click=lambda i, _point: {"method": names[i]}, labels=list(METHODS.values()))
