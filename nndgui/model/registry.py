"""Which demos there are. Only each file's docstring is read until a demo is opened."""

from __future__ import annotations

import importlib
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .demo import Demo
from .numbers import nearest, quoted

BOOK, TOPICS, SEQUEL = "Neural Network Design", "Course topics", "Deep Learning volume"


class Chapter(NamedTuple):
    folder: str
    part: str
    title: str

    @property
    def number(self) -> int | None:
        return int(self.folder[2:]) if self.part != TOPICS else None

    @property
    def key(self) -> int | str:
        """For scripts: the book's chapter number, `topics`, or the sequel's chapter as `dl2`."""
        return "topics" if self.number is None else self.number if self.part == BOOK else f"dl{self.number}"

    @property
    def heading(self) -> str:
        return f"{self.number} · {self.title}" if self.number else self.title


CHAPTERS = (
    Chapter("ch02", BOOK, "Neuron model"),
    Chapter("ch03", BOOK, "Sorting fruit"),
    Chapter("ch04", BOOK, "The perceptron"),
    Chapter("ch05", BOOK, "Vector spaces"),
    Chapter("ch06", BOOK, "Linear transformations"),
    Chapter("ch07", BOOK, "Hebbian learning"),
    Chapter("ch08", BOOK, "Performance surfaces"),
    Chapter("ch09", BOOK, "Optimization"),
    Chapter("ch10", BOOK, "Widrow-Hoff learning"),
    Chapter("ch11", BOOK, "Backpropagation"),
    Chapter("ch12", BOOK, "Faster training"),
    Chapter("ch13", BOOK, "Generalization"),
    Chapter("ch14", BOOK, "Dynamic networks"),
    Chapter("ch15", BOOK, "Associative learning"),
    Chapter("ch16", BOOK, "Competitive networks"),
    Chapter("ch17", BOOK, "Radial basis networks"),
    Chapter("ch18", BOOK, "Grossberg network"),
    Chapter("ch19", BOOK, "Adaptive resonance"),
    Chapter("ch20", BOOK, "Stability"),
    Chapter("ch21", BOOK, "Hopfield network"),
    Chapter("ch22", BOOK, "The workbench"),
    Chapter("neurons", TOPICS, "Neurons and fits"),
    Chapter("training", TOPICS, "Training"),
    Chapter("energy", TOPICS, "Energy and chance"),
    Chapter("dl02", SEQUEL, "Multilayer networks"),
    Chapter("dl03", SEQUEL, "Network training"),
    Chapter("dl04", SEQUEL, "Training procedures"),
    Chapter("dl07", SEQUEL, "Modular notation"),
    Chapter("dl08", SEQUEL, "Convolution"),
    Chapter("dl09", SEQUEL, "Explaining a network"),
    Chapter("dl11", SEQUEL, "Linear sequences"),
    Chapter("dl12", SEQUEL, "Nonlinear sequences"),
    Chapter("dl13", SEQUEL, "Attention"),
)


class Card(NamedTuple):
    """Who a demo is: the docstring of its file, whose name is the id with `_` for `-`."""

    id: str
    chapter: Chapter
    title: str
    teaches: str
    do: str
    book: str
    also: tuple[str, ...]
    topics: str
    order: int

    def load(self) -> type[Demo[Any]]:
        name = f"nndgui.demos.{self.chapter.folder}.{self.id.replace('-', '_')}"
        members = vars(importlib.import_module(name)).values()
        found = [c for c in members if isinstance(c, type) and issubclass(c, Demo) and c.__module__ == name]
        if not found:
            raise TypeError(f"{name} defines no class that derives from Demo")
        found[-1].card = self
        return found[-1]

    def matches(self, query: str) -> bool:
        """Whether every word of a search is in the title, topics or codes."""
        text = " ".join((self.id, *self.also, self.title, self.topics, self.teaches, self.chapter.heading))
        return all(word in _folded(text) for word in _folded(query).split())


def _folded(text: str) -> str:
    return text.lower().replace("isation", "ization").replace("iser", "izer").replace("ising", "izing")


def _card(file: Path, chapter: Chapter) -> Card:
    with file.open(encoding="utf-8") as source:
        title, _, rest = source.read(2500).partition('"""')[2].partition('"""')[0].partition("\n")
    teaches, *fields = re.split(r"^(Do|Book|Also|Topics|Order): ", rest, flags=re.MULTILINE)
    field = {key: " ".join(text.split()) for key, text in zip(fields[::2], fields[1::2], strict=True)}
    if not title or not field.get("Order", "0").isdecimal():
        raise SyntaxError(f"{file} must start with a docstring that has a title, and a whole number after “Order:”")
    return Card(
        id=file.stem.replace("_", "-"),
        chapter=chapter,
        title=title.rstrip("."),
        teaches=" ".join(teaches.split()),
        do=field.get("Do", ""),
        book=field.get("Book", ""),
        also=tuple(field.get("Also", "").replace(",", " ").split()),
        topics=field.get("Topics", ""),
        order=int(field.get("Order", 0)),
    )


@cache
def cards() -> Mapping[str, Card]:
    """Every demo by id, in the order of the contents."""
    root = Path(importlib.import_module("nndgui.demos").__path__[0])
    found: list[Card] = []
    for chapter in CHAPTERS:
        files = (root / chapter.folder).glob("[a-z]*.py")
        found += sorted((_card(file, chapter) for file in files), key=lambda card: (card.order, card.id))
    return {card.id: card for card in found}


@cache
def _codes() -> dict[str, Card]:
    return {other: card for card in cards().values() for other in card.also} | dict(cards())


def find(code: Any) -> Card:
    """The demo with this id or other printed code, in any letter case."""
    codes = _codes()
    card = codes.get(str(code).strip().lower().replace("_", "-"))
    if card is None:
        raise ValueError(f"there is no demo {quoted(code)}; {nearest(code, codes)}")
    return card
