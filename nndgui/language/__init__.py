"""Marks the sentences that users read, and translates them with gettext. See docs/translating.md.

A sentence is one whole template with named values: `_("The error is {error}.").format(error=num(e))`. With a count
it is `ngettext("It took {k} step.", "It took {k} steps.", k).format(k=k)`. Sentences may be joined to each other, but
parts of a sentence never are. Mathematics with braces goes in as a named value, since `format` would read them.

A demo may call `_` anywhere, since its modules are loaded anew for another language. All other modules stay, so a
constant of theirs is marked with `N_` and passed through `_` where it is shown.
"""

from __future__ import annotations

from gettext import NullTranslations

from .catalogues import catalogue, preferred_language

_language: str | None = None
_translations = NullTranslations()


def language() -> str:
    """The code of the language in use, such as `en` or `zh`."""
    return _language or use_language(preferred_language())


def use_language(code: str) -> str:
    """Translate into this language from now on. `registry.switch_language` also renews the demos."""
    global _language, _translations
    _translations = catalogue(code)
    _language = code
    return code


def _current() -> NullTranslations:
    language()
    return _translations


def _(message: str) -> str:
    return message and _current().gettext(message)  # the empty message stands for a catalogue's header


def ngettext(singular: str, plural: str, count: int) -> str:
    return _current().ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a word whose translation depends on where it stands."""
    return message and _current().pgettext(context, message)


def N_(message: str) -> str:
    """Marks a constant for the catalogue, without translating it."""
    return message


def sentences(*parts: str) -> str:
    """Whole sentences one after the other. Empty ones are left out, and a Chinese full stop needs no space."""
    joined = ""
    for part in filter(None, parts):
        joined += part if not joined or joined.endswith(("。", "！", "？")) else " " + part
    return joined
