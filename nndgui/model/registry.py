"""Which demos there are. Only each file's docstring is read until a demo is opened.

An id leads to a built-in demo, to a file in the user's folder of demos, or to one that the user has opened in a window.
It is looked up among these and never made into a path, so no lesson or pasted text can choose a file to run.
"""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from nndgui.folders import demo_folder
from nndgui.language import N_, _, language, use_language

from .demo import Demo
from .markup.speech import spoken
from .numbers import nearest, quoted
from .own_code import Source, demo_class, last_demo

BOOK, TOPICS, SEQUEL = N_("Neural Network Design"), N_("Course topics"), N_("Deep Learning volume")


class Chapter(NamedTuple):
    folder: str
    part: str
    title: str

    @property
    def number(self) -> int | None:
        return int(self.folder[2:]) if self.part in (BOOK, SEQUEL) else None

    @property
    def key(self) -> int | str:
        """For scripts: the book's chapter number, `topics`, `own`, or the sequel's chapter as `dl2`."""
        if self == OWN:
            return "own"
        return "topics" if self.number is None else self.number if self.part == BOOK else f"dl{self.number}"

    @property
    def heading(self) -> str:
        return f"{self.number} · {_(self.title)}" if self.number else _(self.title)


OWN = Chapter("", N_("Your own"), N_("My demos"))
CHAPTERS = (
    Chapter("ch02", BOOK, N_("Neuron model")),
    Chapter("ch03", BOOK, N_("Sorting fruit")),
    Chapter("ch04", BOOK, N_("The perceptron")),
    Chapter("ch05", BOOK, N_("Vector spaces")),
    Chapter("ch06", BOOK, N_("Linear transformations")),
    Chapter("ch07", BOOK, N_("Hebbian learning")),
    Chapter("ch08", BOOK, N_("Performance surfaces")),
    Chapter("ch09", BOOK, N_("Optimization")),
    Chapter("ch10", BOOK, N_("Widrow-Hoff learning")),
    Chapter("ch11", BOOK, N_("Backpropagation")),
    Chapter("ch12", BOOK, N_("Faster training")),
    Chapter("ch13", BOOK, N_("Generalization")),
    Chapter("ch14", BOOK, N_("Dynamic networks")),
    Chapter("ch15", BOOK, N_("Associative learning")),
    Chapter("ch16", BOOK, N_("Competitive networks")),
    Chapter("ch17", BOOK, N_("Radial basis networks")),
    Chapter("ch18", BOOK, N_("Grossberg network")),
    Chapter("ch19", BOOK, N_("Adaptive resonance")),
    Chapter("ch20", BOOK, N_("Stability")),
    Chapter("ch21", BOOK, N_("Hopfield network")),
    Chapter("ch22", BOOK, N_("The workbench")),
    Chapter("neurons", TOPICS, N_("Neurons and fits")),
    Chapter("training", TOPICS, N_("Training")),
    Chapter("energy", TOPICS, N_("Energy and chance")),
    Chapter("dl02", SEQUEL, N_("Multilayer networks")),
    Chapter("dl03", SEQUEL, N_("Network training")),
    Chapter("dl04", SEQUEL, N_("Training procedures")),
    Chapter("dl07", SEQUEL, N_("Modular notation")),
    Chapter("dl08", SEQUEL, N_("Convolution")),
    Chapter("dl09", SEQUEL, N_("Explaining a network")),
    Chapter("dl11", SEQUEL, N_("Linear sequences")),
    Chapter("dl12", SEQUEL, N_("Nonlinear sequences")),
    Chapter("dl13", SEQUEL, N_("Attention")),
)


class Words(NamedTuple):
    """What a demo's docstring says, as it is written."""

    title: str
    sentence: str
    do: str
    topics: str


class Card(NamedTuple):
    """Who a demo is: the docstring of its file, whose name is the id with `_` for `-`."""

    id: str
    chapter: Chapter
    words: Words
    book: str
    also: tuple[str, ...]
    order: int
    source: Source | None = None
    """For a user's own demo, the version of its file that this card was read from."""

    def translated(self, text: str) -> str:
        """One of the demo's own texts. Those of a user's demo stay as they are."""
        return text if self.source else _(text)

    @property
    def title(self) -> str:
        return self.translated(self.words.title)

    @property
    def sentence(self) -> str:
        """What the demo teaches, as markup."""
        return self.translated(self.words.sentence)

    @property
    def teaches(self) -> str:
        """The sentence as plain text."""
        return spoken(self.sentence)

    @property
    def do(self) -> str:
        return self.translated(self.words.do)

    @property
    def topics(self) -> str:
        return self.translated(self.words.topics)

    def load(self) -> type[Demo[Any]]:
        if self.source:
            return demo_class(self.source, self)
        name = f"nndgui.demos.{self.chapter.folder}.{self.id.replace('-', '_')}"
        if not (kind := last_demo(importlib.import_module(name))):
            raise TypeError(f"{name} defines no class that derives from Demo")
        kind.card = self
        return kind


def _card(demo_id: str, chapter: Chapter, docstring: str) -> Card:
    title, _newline, rest = docstring.partition("\n")
    teaches, *fields = re.split(r"^(Do|Book|Also|Topics|Order): ", rest, flags=re.MULTILINE)
    field = {key: " ".join(text.split()) for key, text in zip(fields[::2], fields[1::2], strict=True)}
    order = field.get("Order", "")[:9]
    return Card(
        id=demo_id,
        chapter=chapter,
        words=Words(title.strip().rstrip("."), " ".join(teaches.split()), field.get("Do", ""), field.get("Topics", "")),
        book=field.get("Book", ""),
        also=tuple(field.get("Also", "").replace(",", " ").split()),
        order=int(order) if order.isdecimal() else 0,
    )


def _built_in_card(file: Path, chapter: Chapter) -> Card:
    """Our own files start with their docstring, which saves parsing them at every start."""
    with file.open(encoding="utf-8") as source:
        docstring = source.read(2500).partition('"""')[2].partition('"""')[0]
    return _card(file.stem.replace("_", "-"), chapter, docstring)


def _in_order(found: Iterable[Card]) -> dict[str, Card]:
    return {card.id: card for card in sorted(found, key=lambda card: (card.order, card.id))}


@cache
def cards() -> Mapping[str, Card]:
    """Every built-in demo by id, in the order of the contents."""
    root = Path(importlib.import_module("nndgui.demos").__path__[0])
    found: dict[str, Card] = {}
    for chapter in CHAPTERS:
        found |= _in_order(_built_in_card(file, chapter) for file in (root / chapter.folder).glob("[a-z]*.py"))
    if not found:
        message = _("this installation has no demos, since their .py files are missing from {folder}")
        raise ValueError(message.format(folder=root))
    return found


TEXT_SLIDE = _card("text-slide", Chapter("slides", "", ""), N_("Text slide"))
"""Shown as a demo is, so that it is presented and exported like one."""


@cache
def _codes() -> dict[str, Card]:
    return {other: card for card in cards().values() for other in card.also} | {**cards(), TEXT_SLIDE.id: TEXT_SLIDE}


def switch_language(code: str) -> None:
    """The demos translate their labels as they are loaded, so for another language they must be loaded anew."""
    if code == language():
        return
    use_language(code)
    for name in [name for name in sys.modules if name.startswith("nndgui.demos.")]:
        del sys.modules[name]


# The user's own demos

in_use: dict[str, Card] = {}
"""By id, the last version that loaded of each own demo that a window has. It stands while the file is being mended."""
_COMMANDS = ("list", "describe", "run", "export")


def _own_id(file: Path) -> str:
    """The file's name in the spelling of an id. One that is taken gets “my-” before it."""
    name = "-".join(re.findall(r"[^\W_]+", file.stem.lower())) or "demo"
    return f"my-{name}" if name in _codes() or name in _COMMANDS else name


@cache
def _own_card(source: Source) -> Card:
    card = _card(_own_id(source.path), OWN, source.docstring())
    return card._replace(
        words=card.words._replace(title=card.words.title[:100] or source.path.stem), also=(), source=source
    )


def card_in(file: Path) -> Card:
    """The demo in a file as it is now. Only a path from the user's own command or call may come here."""
    return _own_card(Source.read(Path(os.path.abspath(file))))


def folder_files() -> dict[str, Path]:
    """The files in the user's folder of demos, by id. Those whose name starts with _ or a point are not demos."""
    with suppress(OSError):
        files = sorted(demo_folder().iterdir())
        return {_own_id(file): file for file in files if file.suffix.lower() == ".py" and file.name[0] not in "_."}
    return {}


def all_cards() -> Mapping[str, Card]:
    """The user's own demos as they are now, and then the built-in ones."""
    own = {}
    for demo_id, file in folder_files().items():
        with suppress(ValueError):  # it cannot be read
            own[demo_id] = card_in(file)
    return _in_order((own | in_use).values()) | dict(cards())


def find(code: Any) -> Card:
    """The demo with this id or other printed code, in any letter case. A card stands for itself."""
    if isinstance(code, Card):
        return code
    name = str(code).strip().lower().replace("_", "-")
    if card := _codes().get(name) or in_use.get(name):
        return card
    files = folder_files()
    if name in files:
        return card_in(files[name])
    missing = _("there is no demo {name}; {nearest}. If it is somebody's own demo, put its file in {folder}")
    known = [*_codes(), *in_use, *files]
    raise ValueError(missing.format(name=quoted(code), nearest=nearest(code, known), folder=demo_folder()))
