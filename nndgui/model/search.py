"""What the search box finds: demos by their words, and the book's problems, figures and pages by their numbers."""

from __future__ import annotations

import json
import re
import unicodedata
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from nndgui.folders import RESOURCES
from nndgui.language import _, language
from nndgui.language.catalogues import ENGLISH, catalogue, languages

from .notation import spoken
from .problems import Problem, names_a_problem, parts_of
from .registry import BOOK, Card, all_cards, cards

_FIGURE = re.compile(r"(?:figures?|figs?\.?|图)\s*([pe]?(\d{1,2})\.\d{1,3})")
_PAGE = re.compile(r"(?:(?:pages?|pp?\.)\s*)?(\d{1,2})\s*[-–]\s*(\d{1,3})")
_PRESET_FIGURES = re.compile(r"([PE]?\d+)\.(\d+)(?:\s*(?:to|–|-)\s*[PE]?\d+\.(\d+))?")
SHORTEST_MISSPELT = 4
ALIKE = 0.78
"""How like a known word a misspelt one must be. One wrong letter in five passes."""
LONGEST_QUERY = 200


class Hit(NamedTuple):
    """A demo, which may be opened at a problem or a preset."""

    card: Card
    problem: Problem | None = None
    preset: str | None = None

    @property
    def label(self) -> str:
        if self.problem and self.problem.proof:
            return _("{problem} is a proof. See: {title}").format(problem=self.problem.name, title=self.card.title)
        if self.problem or self.preset:
            name = self.problem.name if self.problem else _(str(self.preset))
            return f"{name} · {self.card.title}"
        return self.card.title


def search(query: str) -> list[Hit]:
    """The best hit comes first."""
    words = _folded(query[:LONGEST_QUERY]).strip()
    if names_a_problem(words):
        return [Hit(problem.card, problem) for problem in parts_of(words)]
    if figure := _FIGURE.fullmatch(words):
        return _by_figure(figure[1].upper(), int(figure[2]))
    by_page = _by_page(int(page[1]), int(page[2])) if (page := _PAGE.fullmatch(words)) else []
    return by_page or _by_words(words)


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    return text.replace("isation", "ization").replace("iser", "izer").replace("ising", "izing")


@lru_cache(1024)
def _words_of(card: Card, codes: tuple[str, ...]) -> str:
    """What a demo is found by, in each of these languages."""
    english = (card.words.title, card.words.topics, card.words.sentence, card.chapter.title)
    texts = [catalogue(code).gettext(text) for code in codes for text in english if text]
    return _folded(spoken(" ".join((card.id, *card.also, str(card.chapter.number or ""), *texts))))


def _by_words(query: str) -> list[Hit]:
    codes = tuple(dict.fromkeys([ENGLISH, language(), *([] if query.isascii() else languages())]))
    texts = {card: _words_of(card, codes) for card in all_cards().values()}
    everything = " ".join(texts.values())
    words = [_respelled(word, everything) for word in query.split()]
    found = [card for card, text in texts.items() if all(word in text for word in words)]
    typed = " ".join(words)
    found.sort(key=lambda card: (typed not in (card.id, *card.also), typed not in _folded(card.title)))
    return [Hit(card) for card in found]


def _respelled(word: str, everything: str) -> str:
    """The word itself if any demo has it, and otherwise the known word that is most like it."""
    if word in everything or len(word) < SHORTEST_MISSPELT:
        return word
    known = set(re.findall(r"[\w-]+", everything)) | set(re.findall(r"\w+", everything))
    return next(iter(get_close_matches(word, sorted(known), n=1, cutoff=ALIKE)), word)


def _in_chapter(chapter: int) -> list[Card]:
    return [card for card in cards().values() if card.chapter.part == BOOK and card.chapter.number == chapter]


def _by_page(chapter: int, page: int) -> list[Hit]:
    """A demo names the page on which its subject begins, so this is the last one that has begun by that page."""
    pages = {card: _PAGE.search(card.book) for card in _in_chapter(chapter)}
    numbers = {card: int(found[2]) for card, found in pages.items() if found and int(found[1]) == chapter}
    if not numbers:
        return [Hit(card) for card in pages]
    nearest = max((number for number in numbers.values() if number <= page), default=min(numbers.values()))
    return [Hit(card) for card, number in numbers.items() if number == nearest]


@cache
def _figure_pages() -> dict[str, str]:
    return json.loads((RESOURCES / "book" / "figure-pages.json").read_bytes())


def _figures_in(preset: str) -> set[str]:
    """The figures that a preset's name mentions, as in “Figures 11.14 to 11.16”."""
    named = _PRESET_FIGURES.findall(preset.partition("Fig")[2].partition("Eq")[0])
    return {f"{chapter}.{k}" for chapter, first, last in named for k in range(int(first), int(last or first) + 1)}


def _by_figure(figure: str, chapter: int) -> list[Hit]:
    """The presets that reproduce it, or else the demo that is nearest to its page."""
    presets = ((card, name) for card in _in_chapter(chapter) for name in card.load().presets)
    if hits := [Hit(card, preset=name) for card, name in presets if figure in _figures_in(name)]:
        return hits
    page = _figure_pages().get(figure)
    return _by_page(*map(int, page.split("-"))) if page else []
