"""An associator's calculation in the book's notation: the weights from the rule, and then the response."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Featured, _, answer, col, mat, par, tup
from nndgui.engine.supervised.hebb import pseudoinverse

from ._memory import Memory

BY_HAND = 7
"""A matrix with more rows or columns is only hinted at, and is not asked for."""


def _fits(matrix: Array) -> bool:
    return max(matrix.shape) <= BY_HAND


def _whole(matrix: Array) -> str:
    return mat(matrix, digits=3, most=BY_HAND)


def _result(matrix: Array) -> str:
    return answer(_whole(matrix)) if _fits(matrix) else mat(matrix, digits=2, most=4)


def weights_working(memory: Memory) -> list[str]:
    design, p = memory.design, memory.rule_inputs.T
    weights = r"[𝐖\quad 𝐛]" if design.use_bias else "𝐖"
    outputs = "𝐓" if len(memory.targets) or design.use_bias else "𝐏"
    rule = f"{weights} = {outputs}{'𝐏ᵀ' if design.rule == 'hebb' else '𝐏^+'}"
    lines = []
    if memory.binary:
        lines.append(_("The rule takes the patterns with −1 in place of 0."))
    if design.use_bias:
        lines.append(_("For the bias, each pattern gets a last element of 1."))
    if _fits(p):
        lines = [f"${rule}$", *lines, f"$𝐏 = {_whole(p)}$"]
        if outputs == "𝐓":
            lines.append(f"$𝐓 = {_whole(memory.rule_targets.T)}$")
        lines += _inner_products(memory) if design.rule == "hebb" else _pseudoinverse(p)
    lines.append(f"${rule} = {_result(memory.learned)}$")
    if memory.clears_diagonal:
        lines.append(_("The diagonal of $𝐖$ has been set to 0."))
    if memory.binary:
        w, b = memory.layer
        bias = "𝐛 − 𝐖𝟏" if design.use_bias else "−𝐖𝟏"
        lines += ["# " + _("The network for inputs of 0 and 1"), f"$𝐖' = 2𝐖 = {_result(w)}$"]
        lines.append(f"$𝐛' = {bias} = {_result(b[:, None])}$")
    return lines


def _inner_products(memory: Memory) -> list[str]:
    """They tell whether the patterns are orthogonal, which more than R patterns cannot be."""
    patterns = memory.rule_inputs
    return [f"$𝐏ᵀ𝐏 = {_result(patterns @ patterns.T)}$"] if len(patterns) <= patterns.shape[1] else []


def _pseudoinverse(p: Array) -> list[str]:
    inverse, rank = _result(pseudoinverse(p)), np.linalg.matrix_rank(p)
    if rank == p.shape[1]:
        return [f"$𝐏ᵀ𝐏 = {_result(p.T @ p)}$", f"$𝐏^+ = (𝐏ᵀ𝐏)^{{−1}}𝐏ᵀ = {inverse}$"]
    if rank == p.shape[0]:
        return [f"$𝐏𝐏ᵀ = {_result(p @ p.T)}$", f"$𝐏^+ = 𝐏ᵀ(𝐏𝐏ᵀ)^{{−1}} = {inverse}$"]
    return [_("Neither $𝐏ᵀ𝐏$ nor $𝐏𝐏ᵀ$ has an inverse, so $𝐏^+$ comes from the singular values."), f"$𝐏^+ = {inverse}$"]


def _net_input(memory: Memory) -> str:
    if memory.binary:
        return "𝐖'𝐩 + 𝐛'"
    return "𝐖𝐩 + 𝐛" if memory.has_bias else "𝐖𝐩"


def boundary_working(memory: Memory) -> list[str]:
    """The line n = 0 of two inputs, and the output for each stored pattern."""
    (w,), (b,) = memory.layer
    line = f"{answer(par(w[0]))}p₁ + {answer(par(w[1]))}p₂"
    if memory.has_bias:
        line += f" + {answer(par(b))}"
    n, a = memory.net_inputs(memory.patterns).T, memory.outputs(memory.patterns).T
    return [
        "# " + _("The decision boundary"),
        Featured(f"${_net_input(memory)} = {line} = 0$"),
        "# " + _("The stored patterns, a column for each"),
        f"$𝐧 = {_result(n)}$",
        Featured(f"$𝐚 = {memory.design.transfer}(𝐧) = {_result(a)}$"),
    ]


def recall_working(memory: Memory, p: Array) -> list[str]:
    recall, transfer = memory.recall(p), memory.design.transfer
    if _fits(memory.learned):
        n, a = _result(recall.n[:, None]), _result(recall.a[:, None])
        lines = [
            "# " + _("The response to the test pattern"),
            f"$𝐩 = {col(p, digits=3, most=BY_HAND)}$",
            Featured(f"$𝐧 = {_net_input(memory)} = {n}$,    $𝐚 = {transfer}(𝐧) = {a}$"),
        ]
    else:
        lines = [Featured(f"$𝐚 = {transfer}({_net_input(memory)})$")]
    if memory.design.rule == "hebb" and not memory.clears_diagonal and not memory.has_bias:
        votes = [f"{answer(par(one))}{memory.target_name(q)}" for q, one in enumerate(memory.patterns @ p)]
        total = f"\\sum_{{q=1}}^{{{len(votes)}}} (𝐩_qᵀ𝐩){'𝐭' if len(memory.targets) else '𝐩'}_q"
        lines.append("# " + _("Each pattern counts by its overlap with the test pattern"))
        lines.append(Featured(f"$𝐖𝐩 = {total} = {' + '.join(votes)}$"))
    return [*lines, "# " + _("Pixels that differ from each stored pattern"), answer(tup(memory.distances(p)))]
