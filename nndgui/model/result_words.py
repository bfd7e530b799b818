"""Results in the reader's language, for homework. Scripts and files always have the English names and values."""

from __future__ import annotations

from typing import Any

from nndgui.language import pgettext

from .registry import Card

VALUE = "value of a result"
"""The context in the catalogue."""


def context_of(card: Card) -> str:
    """One name, such as `recall`, may mean something else in another chapter."""
    return f"result in {card.chapter.folder}"


def result_label(card: Card, name: str) -> str:
    return pgettext(context_of(card), name)


def result_value(name: str, value: Any) -> Any:
    """A status and a kind of point are our words. Any other text may be the user's own, and stays."""
    is_ours = isinstance(value, str) and name.partition("_")[0] in ("status", "kind")
    return pgettext(VALUE, value) if is_ours else value
