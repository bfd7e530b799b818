"""Bring a language's catalogue up to date with the English, or start a new one.

    python scripts/messages.py zh

Translations are kept. One whose English has changed a little is marked “fuzzy”, and is not used until it is checked.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

from nndgui.engine.algebra.eigen_game import GameStatus
from nndgui.engine.dynamics.binary_energy import RecallStatus
from nndgui.engine.optimization.second_order import LineStatus
from nndgui.engine.status import Status
from nndgui.engine.workbench.training import Stop
from nndgui.language.catalogues import ENGLISH
from nndgui.model.lesson import LESSON
from nndgui.model.problems import problems
from nndgui.model.registry import Card, cards, switch_language
from nndgui.model.result_words import VALUE, context_of
from nndgui.model.run import Results
from nndgui.model.session import Session

ROOT = Path(__file__).resolve().parents[1]
SYMBOL = re.compile(r"[a-z]\d?")
"""A result with such a name is called the same in every language."""
ENDINGS = (*Status, *GameStatus, *RecallStatus, *LineStatus, *Stop)
KINDS_OF_POINT = (
    *("minimum", "strong minimum", "weak minimum", "maximum", "strong maximum", "weak maximum"),
    *("saddle", "singular", "flat", "no stationary point"),
)
Found = tuple[str | tuple[str, ...], str, str | None]
"""A message, the file that it comes from, and its context."""


def _in_code() -> Iterator[Found]:
    for folder in ("nndgui", "demos"):
        for file, _line, message, _comments, context in extract_from_dir(ROOT / folder, keywords=DEFAULT_KEYWORDS):
            yield message, f"{folder}/{Path(file).as_posix()}", context


def _declared_by(card: Card) -> Iterator[str]:
    """What a demo says without `_`, because it is a docstring or also a name."""
    kind = card.load()
    yield from card.words
    yield card.book
    yield from kind.presets
    yield from (parameter.group for parameter in kind.parameters.values())
    yield from (action.help for action in kind.actions.values())


def _results_of(card: Card, file: str) -> Iterator[Found]:
    """The names that homework can ask for."""
    for preset in card.load().presets:
        results = Results(Session.open(card.id, preset, steps=0).moment(whole=True))
        yield from ((name, file, context_of(card)) for name in results if not SYMBOL.fullmatch(name))


def _in_data() -> Iterator[Found]:
    yield from ((str(word), "nndgui/model/result_words.py", VALUE) for word in (*ENDINGS, *KINDS_OF_POINT))
    for card in cards().values():
        file = f"demos/{card.chapter.folder}/{card.id.replace('-', '_')}.py"
        yield from ((text, file, None) for text in _declared_by(card))
        yield from _results_of(card, file)
    for problem in problems():
        yield problem.read, f"resources/problems/ch{int(problem.number[1:].partition('.')[0]):02}.json", None
    for path in sorted((ROOT / "resources" / "lessons").glob("*.nnd")):
        lesson = json.loads(path.read_bytes())
        texts = [lesson["title"], lesson["summary"]]
        for slide in lesson["slides"]:
            texts += [slide.get(key, "") for key in ("title", "text", "notes")]
            texts.append(slide.get("question", {}).get("text", ""))
        yield from ((text, f"resources/lessons/{path.name}", LESSON) for text in texts)


def template() -> Catalog:
    """Every English message, in the order of the files."""
    switch_language(ENGLISH)
    catalogue = Catalog(project="nndgui", charset="utf-8")
    for message, file, context in sorted([*_in_code(), *_in_data()], key=lambda found: found[1]):
        if message:
            catalogue.add(message, locations=[(file, 0)], context=context)
    return catalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("code", help="of the language, such as zh or pt_BR")
    parser.add_argument("--exact", action="store_true", help="do not look for entries that have changed a little")
    arguments = parser.parse_args()
    path = ROOT / "resources" / "translations" / f"{arguments.code}.po"
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    else:
        catalogue = Catalog(arguments.code, project="nndgui", charset="utf-8", fuzzy=False, header_comment="")
    catalogue.update(template(), no_fuzzy_matching=arguments.exact, update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes “5% of” for a format, and LaTeX's braces for placeholders
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as output:
        write_po(output, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    missing = 0
    for message in catalogue:
        forms = message.string if isinstance(message.string, list | tuple) else [message.string]
        missing += bool(message.id) and (message.fuzzy or not all(forms))
    print(f"{path.name} has {len(catalogue)} entries, and {missing} of them need a translation.")


if __name__ == "__main__":
    main()
