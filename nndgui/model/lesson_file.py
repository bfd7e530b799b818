"""Reading and writing `.nnd` files. See docs/file-format.md."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nndgui.language import _

from .atomic import replacing
from .migration import from_format_1
from .numbers import quoted
from .parameters import plain

FORMAT = 2
MOST_BYTES, MOST_SLIDES, MOST_NESTING = 250_000_000, 1000, 50
_SHARED_FROM = 2000
"""Characters from which any list that several slides use is stored once, as a table always is."""
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def _nesting(text: str) -> int:
    """How deep the brackets outside strings go, found without building anything."""
    data = text.encode("ascii", "ignore").replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    depth = deepest = quotes = 0
    for start in range(0, len(data), 1 << 20):
        signs = np.frombuffer(data[start : start + (1 << 20)], np.uint8)
        seen = np.cumsum(signs == ord('"')) + quotes
        opens, closes = np.isin(signs, list(b"[{")), np.isin(signs, list(b"]}"))
        levels = np.cumsum((opens.astype(int) - closes) * (seen % 2 == 0)) + depth
        depth, deepest, quotes = int(levels[-1]), max(deepest, int(levels.max())), int(seen[-1])
        if deepest > MOST_NESTING:
            break
    return deepest


def parse(text: str, most_slides: int = MOST_SLIDES) -> dict[str, Any]:
    """A file's content, in today's format and with its shared tables in place. Its slides are not checked."""
    if not text.strip():
        raise ValueError(_("the file is empty"))
    if not text.lstrip().startswith("{"):
        raise ValueError(_("this is not an nndgui file"))
    if _nesting(text) > MOST_NESTING:
        raise ValueError(_("it is nested more than {most} levels deep").format(most=MOST_NESTING))
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        problem = _("the file is cut short or damaged at line {line}, column {column}: {cause}")
        raise ValueError(problem.format(line=error.lineno, column=error.colno, cause=error.msg)) from None
    except ValueError:
        raise ValueError(_("it holds a number with too many digits")) from None
    if not isinstance(content.get("slides"), list):
        raise ValueError(_("this is not an nndgui file: it has no list of “slides”"))
    version = content.get("format", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise ValueError(_("its format {version} is not a version number").format(version=quoted(version)))
    if version > FORMAT:
        raise ValueError(
            _("it has the newer format {version}, and this nndgui reads format {ours}; upgrade it").format(
                version=quoted(version), ours=FORMAT
            )
        )
    if len(content["slides"]) > most_slides:
        raise ValueError(_("it has more than {most} slides").format(most=most_slides))
    tables = content.pop("tables", {})
    for slide in content["slides"]:
        for name, value in _parameters(slide).items():
            if isinstance(value, dict) and isinstance(tables, dict) and str(value.get("table")) in tables:
                slide["parameters"][name] = tables[str(value["table"])]
    if version < 2:
        seen: dict[int, Any] = {}
        content["slides"] = [from_format_1(slide, seen) for slide in content["slides"]]
    return content


def digest(path: Path) -> str:
    """What tells this file's content from any other, as its time does not. It is empty if there is no such file."""
    try:
        if not path.is_file():
            return ""
        if path.stat().st_size > MOST_BYTES:
            return "too large"
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return "unreadable"


def read(path: Path, most_slides: int = MOST_SLIDES) -> dict[str, Any]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(_("it is larger than {most} MB").format(most=MOST_BYTES // 10**6))
        if not path.is_file():
            raise ValueError(_("it is not a file"))
        data = path.read_bytes()
        return parse(data.decode(json.detect_encoding(data)), most_slides)
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(
            _("{name}: this is not an nndgui file, or not saved as UTF-8").format(name=path.name)
        ) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _parameters(slide: Any) -> dict[str, Any]:
    found = slide.get("parameters") if isinstance(slide, dict) else None
    return found if isinstance(found, dict) else {}


def _json(value: Any) -> str:
    """One line. A long list goes in pieces, between which other threads can run."""
    value = value if isinstance(value, list | dict | float) else plain(value)
    if isinstance(value, list) and len(value) > 200:
        return "[" + ", ".join(_json(value[k : k + 200])[1:-1] for k in range(0, len(value), 200)) + "]"
    return json.dumps(value, ensure_ascii=False, default=plain)


def _object(entries: Mapping[str, str], indent: str) -> str:
    lines = ",\n".join(f"{indent}  {_json(key)}: {text}" for key, text in entries.items())
    return f"{{\n{lines}\n{indent}}}" if entries else "{}"


def dump(slides: Sequence[Any], extras: Mapping[str, Any] | None = None) -> str:
    """A file's text, with a line for each parameter. Whatever is not understood is written back as it was."""
    values = [value for slide in slides for value in _parameters(slide).values()]
    texts = {key: _json(value) for key, value in {id(value): value for value in values}.items()}
    uses = Counter(texts[id(value)] for value in values)
    shared = [t for t, n in uses.items() if n > 1 and (t.startswith('[["') or (t[0] == "[" and len(t) > _SHARED_FROM))]
    keys = {text: str(number + 1) for number, text in enumerate(shared)}

    def slide_text(slide: Any) -> str:
        if not isinstance(slide, dict):
            return _json(slide)
        own = {name: texts[id(value)] for name, value in _parameters(slide).items()}
        own = {name: _json({"table": keys[text]}) if text in keys else text for name, text in own.items()}
        return _object(
            {k: _object(own, "      ") if k == "parameters" and own else _json(v) for k, v in slide.items()}, "    "
        )

    entries = {key: _json(value) for key, value in {"format": FORMAT, **(extras or {})}.items()}
    entries["slides"] = "[\n    " + ",\n    ".join(map(slide_text, slides)) + "\n  ]"
    if keys:
        entries["tables"] = _object({key: text for text, key in keys.items()}, "  ")
    return _object(entries, "") + "\n"


def write(path: Path, slides: Sequence[Any], extras: Mapping[str, Any] | None = None) -> str:
    """Write a file, and return its `digest`."""
    data = dump(slides, extras).encode("utf-8", "backslashreplace")  # half a surrogate pair becomes its JSON escape
    if len(data) > MOST_BYTES:
        raise ValueError(
            _("cannot write {path}: it would be larger than {most} MB; split the lesson").format(
                path=path, most=MOST_BYTES // 10**6
            )
        )
    with replacing(path) as file:
        file.write(data)
    return hashlib.sha256(data).hexdigest()
