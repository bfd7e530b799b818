"""Turns markup into rows of nodes, in one pass. Any text at all can be read: what makes no sense stays as typed."""

from __future__ import annotations

import re
import unicodedata
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from . import latex

ESCAPES = {"$": "\ue000", "\\": "\ue001", "{": "\ue002", "}": "\ue003"}
"""Private characters that stand for markup characters until they are painted."""
UNESCAPE = str.maketrans({stand_in: character for character, stand_in in ESCAPES.items()})
DEEPEST = 24
"""Groups within more groups than this are not opened."""


class Kind(IntEnum):
    TEXT = auto()
    SPACE = auto()
    NEWLINE = auto()
    RELATION = auto()
    SIGN = auto()
    PRODUCT = auto()
    COMMA = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    OPERATOR = auto()
    SUP = auto()
    SUB = auto()
    FRACTION = auto()
    ROOT = auto()
    ACCENT = auto()
    MATRIX = auto()
    LINE = auto()
    """One row of a matrix. Its parts are the cells."""


class Look(NamedTuple):
    maths: bool = False
    serif: bool = False
    bold: bool = False
    upright: bool = False
    color: str = ""


class Node(NamedTuple):
    """`text` is also a script as it was typed in Unicode, an accent's name, or a matrix's brackets and alignment."""

    kind: Kind
    text: str
    look: Look
    italic: bool = False
    parts: tuple[tuple[Node, ...], ...] = ()


Row = tuple[Node, ...]

_SUP = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴷᴸᴹᴺᴾᴿⱽ"
_SUB = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ"
_BOLD = "\U0001d400-\U0001d433\U0001d6a8-\U0001d6e1\U0001d7ce-\U0001d7d7"
_RELATIONS = "".join(sorted({"=", *latex.RELATIONS.values()}))
SPECIAL = re.compile(f"[$\\\\\n·{_SUP}{_SUB}{_BOLD}]")
"""Text without any of these is painted as it stands."""

_CONTROL = r"\\[A-Za-z]+|\\.|."
_PROSE_WORD = re.compile(rf"(?P<word>[^$\\\n{{}}&; ]+ *| +)|{_CONTROL}", re.DOTALL)
_MATHS_WORD = re.compile(rf"(?P<word>[^$\\\n{{}}&; _^]+ *| +)|{_CONTROL}", re.DOTALL)
"""A stretch that needs no look at what follows, or else one command or special character."""
_SHARED = f"(?P<space> +)|(?P<sup>[{_SUP}]+)|(?P<sub>[{_SUB}]+(?:,[{_SUB}]+)*)|(?P<bold>[{_BOLD}]+)"
_WORD = f"[^ ·{_SUP}{_SUB}{_BOLD}]"
_PROSE = re.compile(rf"{_SHARED}|(?P<product>(?<=[\d)])·(?=[\d(]))|(?P<text>.{_WORD}*)", re.DOTALL)
_MATHS = re.compile(
    r"(?P<text>[0-9.]+(?:×10(?=[⁰¹²³⁴-⁹⁻]))?|[A-Za-z]{3,}|ln|if|or|at|of|so|is|to)|(?P<letter>[A-Za-zα-ωϑ])"
    f"|{_SHARED}|(?P<relation><=|>=|!=|->|:=|[{_RELATIONS}])|(?P<sign>[-+−±])|(?P<product>[·⋅×])"
    r"|(?P<open>[(\[⟨])|(?P<close>[)\]⟩])|(?P<bar>[|‖])|(?P<comma>,)|(?P<operator>[Σ∑Π∏])|(?P<other>.)",
    re.DOTALL,
)
_RESPELLED = {"-": "−", "'": "′", "~": "\u00a0", "<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "∑": "Σ", "∏": "Π"}
_KINDS = {kind.name.lower(): kind for kind in Kind}
_SET = re.compile(r"[^{}]{0,80},[^{}]{0,80}\}")
"""Bare braces round a list are a set. Other bare braces only group."""
_DISPLAYED = re.compile(r"\$[^$]+\$\$")
_NAME = re.compile(r" *\{([^{}]{0,40})\}")
_BLANK = re.compile(r"\s*")
_SPACE_BEFORE_OPERAND = re.compile(r" (?=[A-Za-z0-9(]|\\(?:math|bold|bm|hat|bar|left|frac|nabla|partial|[A-Z]))")

_STYLES: dict[str, dict[str, Any]] = {
    "answer": {},
    **{name: {"bold": True} for name in ("bold", "boldsymbol", "bm")},
    **{name: {"upright": False} for name in ("mathit", "mathcal", "emph", "textit")},
    **{name: {"upright": True} for name in ("mathrm", "operatorname", "mathsf", "mathtt")},
    **{name: {"maths": False} for name in ("text", "textrm", "mbox")},
    "mathbf": {"bold": True, "upright": True},
    "textbf": {"bold": True, "maths": False},
}
"""Commands that only change the look of their argument, so that a line may still break within it."""
_WITH_ARGUMENT = {*_STYLES, *latex.FRACTIONS, *latex.ACCENTS, "color", "textcolor", "mat", "sqrt", "begin"}
_SINGLE = {
    name: (kind, text)
    for kind, table in (
        (Kind.TEXT, latex.SYMBOLS | latex.LETTERS),
        (Kind.RELATION, latex.RELATIONS),
        (Kind.PRODUCT, latex.PRODUCTS),
        (Kind.SIGN, latex.SIGNS),
        (Kind.OPERATOR, latex.OPERATORS),
        (Kind.OPEN, latex.OPENING),
        (Kind.CLOSE, latex.CLOSING),
        (Kind.BAR, latex.BARS),
        (Kind.SPACE, latex.SPACES),
    )
    for name, text in table.items()
}
"""Commands that stand for one node."""
_GROUP_END = frozenset("}")
_MAT_ENDS, _CELL_ENDS = frozenset("&;}"), frozenset({"&", "\\\\", "\\end"})


def parse(markup: str) -> Row:
    return _Parser(markup).row(Look(), frozenset())[0]


@lru_cache(4096)
def _leaf(group: str, word: str, look: Look) -> Node:
    """The node for a token that needs no argument. `group` names the part of the pattern that matched it."""
    if group == "bold":
        return Node(Kind.TEXT, unicodedata.normalize("NFKC", word), look._replace(bold=True, serif=True))
    if group in ("sup", "sub"):
        script = _Parser(unicodedata.normalize("NFKC", word)).row(look, frozenset())[0]
        return Node(_KINDS[group], word, look, False, (script,))
    text = _RESPELLED.get(word, word) if look.maths else word
    return Node(_KINDS.get(group, Kind.TEXT), text.translate(UNESCAPE), look, group == "letter" and not look.upright)


@lru_cache(4096)
def _leaves(word: str, look: Look) -> Row:
    """Words are kept, so that a line in which one number changes is read again quickly."""
    tokens = (_MATHS if look.maths else _PROSE).finditer(word)
    return tuple([_leaf(token.lastgroup or "", token[0], look) for token in tokens])


@lru_cache(256)
def _switched(look: Look, maths: bool) -> Look:
    return look._replace(maths=maths, serif=maths)


def _stripped(row: Row) -> Row:
    filled = [index for index, node in enumerate(row) if node.kind != Kind.SPACE]
    return row[filled[0] : filled[-1] + 1] if filled else ()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.last_dollar = text.rfind("$")
        self.displayed = False
        """Within `$$…$$` or `\\[…\\]`, which may run over several lines."""

    def row(self, look: Look, ends: frozenset[str]) -> tuple[Row, str]:
        """The nodes up to one of the tokens `ends`, and that token."""
        nodes: list[Node] = []
        text, braces = self.text, 0
        while token := (_MATHS_WORD if look.maths else _PROSE_WORD).match(text, self.at):
            word, self.at = token[0], token.end()
            if token.lastgroup:
                nodes += _leaves(word, look)
            elif word in "_^":
                nodes.append(self.script(word, look))
            elif word == "}" and braces:
                braces -= 1
                nodes.append(_leaf("close" if look.maths else "text", word, look))
            elif word in ends:
                return tuple(nodes), word
            elif word == "{" and (not look.maths or _SET.match(text, self.at) or self.depth >= DEEPEST):
                braces += 1
                nodes.append(_leaf("open" if look.maths else "text", word, look))
            else:
                look = self.control(word, look, nodes)
        return tuple(nodes), ""

    def control(self, word: str, look: Look, nodes: list[Node]) -> Look:
        """Add what a command or special character stands for. Returns the look of what follows it."""
        if word == "$" and (look.maths or self.at <= self.last_dollar):
            doubled = self.text.startswith("$", self.at) if look.maths else _DISPLAYED.match(self.text, self.at)
            if doubled and self.displayed == look.maths:
                self.at, self.displayed = self.at + 1, not look.maths
            return _switched(look, not look.maths)
        if word in (("\\)", "\\]") if look.maths else ("\\(", "\\[")):
            self.displayed = word == "\\["
            return _switched(look, not look.maths)
        if word == "\n" and look.maths and (self.depth or self.displayed):
            nodes.append(_leaf("space", " ", look))
        elif word == "\n" or (word == "\\\\" and look.maths):
            nodes.append(_leaf("newline", "\n", look))
            return _switched(look, False) if word == "\n" and look.maths else look
        elif word == "{":
            nodes += self.nested(look, _GROUP_END)[0]
        elif word == "\\bf" and look.maths:
            self.skip(_BLANK)
            return look._replace(bold=True, upright=True)
        elif word[0] == "\\" and word[1:] and (look.maths or self.is_command_in_prose(word[1:])):
            nodes += self.command(word[1:], look)
        else:
            nodes.append(_leaf("comma" if word == ";" and look.maths else "text", word, look))
        return look

    def is_command_in_prose(self, name: str) -> bool:
        """Any other backslash stays, as in the name of a file."""
        return name in ("$", "%", "&") or (name in _WITH_ARGUMENT and self.text.startswith("{", self.at))

    def skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def name(self) -> str:
        """An argument that is not markup."""
        found = self.skip(_NAME)
        return found[1] if found else ""

    def nested(self, look: Look, ends: frozenset[str]) -> tuple[Row, str]:
        if self.depth >= DEEPEST:
            return (), ""
        self.depth += 1
        found = self.row(look, ends)
        self.depth -= 1
        return found

    def argument(self, look: Look) -> Row:
        """A braced group, one command or one character."""
        self.skip(_BLANK)
        character = self.text[self.at : self.at + 1]
        if character in ("", "$", "}") or self.depth >= DEEPEST:
            return ()
        if character == "{":
            self.at += 1
            return self.nested(look, _GROUP_END)[0]
        if character != "\\":
            self.at += 1
            return _leaves(character, look)
        token = self.skip(_MATHS_WORD)
        assert token
        self.depth += 1
        found = self.command(token[0][1:], look)
        self.depth -= 1
        return found

    def script(self, sign: str, look: Look) -> Node:
        return Node(Kind.SUP if sign == "^" else Kind.SUB, "", look, False, (self.argument(look),))

    def command(self, name: str, look: Look) -> Row:
        if name in _STYLES:
            return self.argument(look._replace(**_STYLES[name]))
        if name in ("color", "textcolor"):
            return self.argument(look._replace(color=self.name()))
        if name in latex.FRACTIONS:
            return (Node(Kind.FRACTION, "", look, False, (self.argument(look), self.argument(look))),)
        if name in latex.ACCENTS:
            return (Node(Kind.ACCENT, latex.ACCENTS[name], look, False, (self.argument(look),)),)
        if name == "sqrt":
            return self.root(look)
        if name in ("mat", "begin"):
            return self.matrix(name, look)
        if name == "mathbb":
            letters = self.argument(look._replace(upright=True))
            return tuple(node._replace(text=node.text.translate(latex.BLACKBOARD)) for node in letters)
        if name in ("left", "right"):
            bracket = (node for node in self.argument(look) if node.text != "." and not node.parts)
            return tuple(node._replace(kind=Kind.OPEN if name == "left" else Kind.CLOSE) for node in bracket)
        if name in latex.IGNORED:
            return ()
        if name not in _SINGLE:  # such as \sin, \max or \%
            return (_leaf("text", name, look),)
        kind, text = _SINGLE[name]
        is_infix = kind in (Kind.RELATION, Kind.PRODUCT, Kind.SIGN)
        if name.isalpha() and not (is_infix and self.text.endswith(f" \\{name}", 0, self.at)):
            self.skip(_SPACE_BEFORE_OPERAND)  # which only ends the command's name
        return (Node(kind, text, look, name in latex.LETTERS and not (look.upright and not look.bold)),)

    def root(self, look: Look) -> Row:
        degree: Row = ()
        if self.text.startswith("[", self.at) and self.text.startswith("]", self.at + 2):
            digit = _leaf("text", self.text[self.at + 1], look)
            degree, self.at = (Node(Kind.SUP, "", look, False, ((digit,),)),), self.at + 3
        return *degree, Node(Kind.ROOT, "", look, False, (self.argument(look),))

    def matrix(self, command: str, look: Look) -> Row:
        """Its text is its two brackets, or spaces, and then `<`, `^` or `>` for cells set left, centred or right."""
        if command == "mat":
            if not self.text.startswith("{", self.at) or self.depth >= DEEPEST:
                return ()
            self.at, form, ends = self.at + 1, "[]>", _MAT_ENDS
        else:
            environment, ends = self.name(), _CELL_ENDS
            flush_left = environment.startswith(("cases", "align"))
            form, look = latex.ENVIRONMENTS.get(environment, "  ") + ("<" if flush_left else "^"), _switched(look, True)
            if environment == "array":
                self.name()  # the columns' alignments
        lines: list[list[Row]] = [[]]
        while True:
            cell, end = self.nested(look, ends)
            lines[-1].append(_stripped(cell))
            if end in (";", "\\\\"):
                lines.append([])
            elif end != "&":
                break
        if end == "\\end":
            self.name()
        if len(lines) > 1 and lines[-1] == [()]:
            lines.pop()
        rows = tuple(Node(Kind.LINE, "", look, False, tuple(cells)) for cells in lines)
        return (Node(Kind.MATRIX, form, look, False, (rows,)),)
