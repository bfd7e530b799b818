"""The LaTeX commands that the markup knows, by their names without the backslash."""

from __future__ import annotations

import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi "
    "chi psi omega"
)
_SMALL = {name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}") for name in _GREEK.split()}

LETTERS = _SMALL | {"varepsilon": "ε", "vartheta": "ϑ", "varphi": "φ", "varrho": "ρ", "ell": "ℓ"}
"""These are italic, like Latin letters."""

RELATIONS = {
    "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "ne": "≠", "neq": "≠",
    "lt": "<", "gt": ">", "ll": "≪", "gg": "≫", "approx": "≈", "sim": "∼", "simeq": "≃", "cong": "≅", "equiv": "≡",
    "propto": "∝", "in": "∈", "notin": "∉", "subset": "⊂", "subseteq": "⊆", "perp": "⊥",
    "to": "→", "rightarrow": "→", "longrightarrow": "→", "mapsto": "↦", "gets": "←", "leftarrow": "←",
    "leftrightarrow": "↔", "Rightarrow": "⇒", "implies": "⇒", "Leftarrow": "⇐", "Leftrightarrow": "⇔", "iff": "⇔",
}  # fmt: skip
PRODUCTS = {"cdot": "⋅", "times": "×", "div": "÷", "circ": "∘", "odot": "⊙", "otimes": "⊗", "ast": "∗", "bullet": "∙"}
SIGNS = {"pm": "±", "mp": "∓", "oplus": "⊕", "cup": "∪", "cap": "∩"}
OPERATORS = {"sum": "Σ", "prod": "Π"}
"""These are large, and take their limits above and below."""
OPENING = {"{": "{", "lbrace": "{", "langle": "⟨", "lfloor": "⌊", "lceil": "⌈", "lvert": "|", "lVert": "‖"}
CLOSING = {"}": "}", "rbrace": "}", "rangle": "⟩", "rfloor": "⌋", "rceil": "⌉", "rvert": "|", "rVert": "‖"}
BARS = {"|": "‖", "Vert": "‖", "vert": "|"}

SYMBOLS = {name.capitalize(): letter.upper() for name, letter in _SMALL.items()} | {
    "partial": "∂", "nabla": "∇", "infty": "∞", "int": "∫", "prime": "′", "top": "T", "intercal": "T", "star": "∗",
    "dagger": "†", "forall": "∀", "exists": "∃", "neg": "¬", "land": "∧", "wedge": "∧", "lor": "∨", "vee": "∨",
    "emptyset": "∅", "angle": "∠", "degree": "°", "Re": "ℜ", "Im": "ℑ", "mid": " | ", "colon": ":", "backslash": "\\",
    "dots": "…", "ldots": "…", "cdots": "⋯", "vdots": "⋮", "ddots": "⋱", "uparrow": "↑", "downarrow": "↓",
}  # fmt: skip
SPACES = {",": "\u2009", ":": " ", ";": " ", " ": " ", "quad": "\u2003", "qquad": "\u2003\u2003"}
BLACKBOARD = str.maketrans("CNPQRZE", "ℂℕℙℚℝℤ𝔼")

IGNORED = frozenset({
    "!", "displaystyle", "textstyle", "limits", "nolimits", "nonumber", "hline", "middle",
    *(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")),
})  # fmt: skip
"""Brackets find their own size."""

FRACTIONS = frozenset({"frac", "dfrac", "tfrac"})
ACCENTS = {
    "hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "dot": "dot", "ddot": "ddot",
    "tilde": "tilde", "widetilde": "tilde", "vec": "vec",
}  # fmt: skip
ENVIRONMENTS = {
    "bmatrix": "[]", "pmatrix": "()", "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖", "cases": "{ ",
}  # fmt: skip
"""The brackets of a table. Any other environment has none."""
