"""Which languages there are, which one the user prefers, and each one's gettext catalogue."""

from __future__ import annotations

import os
import re
import sys
import zlib
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING

from nndgui.folders import RESOURCES, home

if TYPE_CHECKING:
    from babel.messages import Message

ENGLISH = "en"
_CODE = re.compile(r"[a-z]{2,3}(_\w+)?")
_WORDS_IN_BRACES = re.compile(r"\\(bold|text)\{[^{]")
"""Such a message is never filled in, since a template would double these braces."""
_TRADITIONAL_CHINESE = ("zh_tw", "zh_hk", "zh_mo", "zh_hant")


def catalogue_files() -> dict[str, Path]:
    """The `.po` file of each language but English, by code. One in the user's folder wins over ours."""
    files = (file for folder in (RESOURCES, home()) for file in sorted((folder / "translations").glob("*.po")))
    return {file.stem: file for file in files if _CODE.fullmatch(file.stem) and file.stem != ENGLISH}


def languages() -> list[str]:
    return [ENGLISH, *catalogue_files()]


def nearest_language(name: str) -> str | None:
    """The language that we have for a name such as `zh-Hans-CN` or `pt_BR.UTF-8`."""
    wanted = re.split(r"[.@]", name.strip().lower().replace("-", "_"))[0]
    known = {code.lower(): code for code in languages()}
    if wanted.startswith(_TRADITIONAL_CHINESE):
        wanted = next((code for code in _TRADITIONAL_CHINESE if code in known), wanted)
    return known.get(wanted) or known.get(wanted.partition("_")[0])


def _choice_file() -> Path:
    return home() / "language.txt"


def remember_language(code: str) -> None:
    """Keep the choice of the View menu for later starts."""
    with suppress(OSError):  # then it holds for this start alone
        home().mkdir(parents=True, exist_ok=True)
        _choice_file().write_text(code, encoding="utf-8")


def _remembered() -> list[str]:
    with suppress(OSError, UnicodeError):
        return [_choice_file().read_text(encoding="utf-8")]
    return []


def _system_languages() -> list[str]:
    """In the order of the user's preference. Commands must find them without Qt."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":  # a program that is opened from the Finder gets no LANG
        import plistlib

        with suppress(OSError, ValueError):
            preferences = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return list(plistlib.loads(preferences.read_bytes()).get("AppleLanguages", []))
    variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    return next((os.environ[name].split(":") for name in variables if os.environ.get(name)), [])


def preferred_language() -> str:
    """That of NNDGUI_LANGUAGE, or else of the View menu, or else of the system, as far as we have it."""
    names = [os.environ.get("NNDGUI_LANGUAGE", ""), *_remembered(), *_system_languages()]
    return next(filter(None, map(nearest_language, filter(None, names))), ENGLISH)


def placeholders(template: str) -> set[tuple[str, str | None, str | None]] | None:
    """The named values of a template, with their formats. It is None for a text that is no template."""
    if _WORDS_IN_BRACES.search(template):
        return None
    try:
        return {(name, form, how) for _text, name, form, how in Formatter().parse(template) if name is not None}
    except ValueError:
        return None


def fits(message: Message) -> bool:
    """Whether a translation names no value that the English lacks, so that filling it in cannot fail."""
    english = [message.id] if isinstance(message.id, str) else message.id
    translated = [message.string or ""] if not isinstance(message.string, list | tuple) else message.string
    known = [placeholders(text) for text in english]
    if None in known:
        return True
    offered = set().union(*filter(None, known))
    return all((used := placeholders(text)) is not None and used <= offered for text in translated)


def _compiled(source: bytes) -> bytes:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    messages = read_po(BytesIO(source), abort_invalid=True)
    for message in [message for message in messages if message.id and not fits(message)]:
        messages.delete(message.id, message.context)
    compiled = BytesIO()
    write_mo(compiled, messages)
    return compiled.getvalue()


def catalogue(code: str) -> NullTranslations:
    """A language's catalogue, or a ValueError. An entry that is missing, fuzzy or unfit falls back to English."""
    if code == ENGLISH:
        return NullTranslations()
    file = catalogue_files()[code]
    return _catalogue_in(file, file.stat().st_mtime_ns)


@cache
def _catalogue_in(file: Path, _version: int) -> NullTranslations:
    """Compiling would slow each start by half, so the result is kept in the user's folder until the file changes."""
    source = file.read_bytes()
    kept = home() / "cache" / f"{file.stem}-{zlib.crc32(source):08x}.mo"
    with suppress(Exception):  # it is missing or damaged
        return GNUTranslations(BytesIO(kept.read_bytes()))
    try:
        compiled = _compiled(source)
        translations = GNUTranslations(BytesIO(compiled))
    except Exception as error:  # Babel and gettext raise several kinds
        raise ValueError(f"{file}: {error}") from None
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        for old in kept.parent.glob(f"{file.stem}-*.mo"):
            old.unlink()
        kept.write_bytes(compiled)
    return translations
