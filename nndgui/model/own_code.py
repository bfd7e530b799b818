"""Running the file of a user's own demo, and telling its author where a mistake is."""

from __future__ import annotations

import ast
import inspect
import io
import re
import sys
import tokenize
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from nndgui.language import _

from .changes import is_parameter
from .demo import CannotCompute, Challenge, Demo, Steps, Verdict
from .numbers import quoted

if TYPE_CHECKING:
    from .registry import Card

MOST_STEPS = 200_000
"""A run that is longer is taken to be a loop without an end."""
_TAKEN_NAMES = {*dir(Demo), "card", "values", "reads", "changed", "kept"}


class Mistake(ValueError):
    """A fault in a user's file. The message is one line, and starts with the file's name and the line's number."""


class Source(NamedTuple):
    """One version of a file."""

    path: Path
    text: bytes
    saved: int
    """When it was saved, in nanoseconds."""

    @classmethod
    def read(cls, path: Path) -> Source:
        try:
            if not path.is_file():
                raise ValueError(_("there is no file {file}").format(file=path))
            return cls(path, path.read_bytes(), path.stat().st_mtime_ns)
        except OSError as error:
            raise _mistake(path, None, error.strerror or str(error)) from None

    def docstring(self) -> str:
        """The docstring, or else nothing. No code is run, and a syntax error further down does no harm."""
        before_it = (tokenize.ENCODING, tokenize.COMMENT, tokenize.NL)
        with suppress(SyntaxError, ValueError, tokenize.TokenError), warnings.catch_warnings(action="ignore"):
            tokens = tokenize.tokenize(io.BytesIO(self.text).readline)
            first = next(token for token in tokens if token.type not in before_it)
            if first.type == tokenize.STRING and isinstance(text := ast.literal_eval(first.string), str):
                return inspect.cleandoc(text)
        return ""

    def mistake(self, error: BaseException) -> Mistake:
        """Any error, as a mistake at the last of the author's lines that led to it."""
        if isinstance(error, Mistake):
            return error
        kind = type(error).__name__
        if isinstance(error, SyntaxError) and self._is_authors(error.filename or ""):
            return _mistake(Path(error.filename or ""), error.lineno, f"{kind}: {error.msg}")
        problem = f"{kind}: {error}" if str(error) else kind
        if frames := self.frames(error):
            return _mistake(Path(frames[-1].filename), frames[-1].lineno, problem)
        # The author's call has returned, and we have stumbled on what it gave us, such as an unknown colour.
        message = str(error.args[0]) if error.args else ""
        name = re.search("“(.*?)”", message)
        return self.mistake_about(name[1] if name else message, problem)

    def mistake_about(self, name: str, problem: str) -> Mistake:
        """A mistake at the first line that defines `name` or has it as a string."""
        lines: list[int] = []
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            lines = [node.lineno for node in ast.walk(ast.parse(self.text)) if _names(node, name)]  # type: ignore[attr-defined]
        return _mistake(self.path, min(lines, default=None), problem)

    def _is_authors(self, file: str) -> bool:
        return Path(file).parent == self.path.parent

    def frames(self, error: BaseException) -> list[traceback.FrameSummary]:
        """The part of a traceback that lies in the file, or in those beside it."""
        frames = traceback.extract_tb(error.__traceback__)
        return [frame for frame in frames if self._is_authors(frame.filename)]


def _names(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Constant(value=found) | ast.Name(id=found, ctx=ast.Store()):
            return bool(name) and found == name
        case ast.ClassDef(name=found) | ast.FunctionDef(name=found):
            return found == name
    return False


def _mistake(path: Path, line: int | None, problem: str) -> Mistake:
    text = _("{file}, line {line}: {problem}") if line else _("{file}: {problem}")
    return Mistake(text.format(file=path.name, line=line, problem=" ".join(problem[:600].split())))


_loaded: dict[Path, Source] = {}
"""The latest version of each file that has been run."""


@contextmanager
def blamed(suspect: Source | None = None) -> Iterator[None]:
    """Turn what a user's code raises into a `Mistake`. The `suspect` also answers for what it has handed to us."""
    try:
        yield
    except (Mistake, CannotCompute):
        raise
    except (Exception, SystemExit) as error:
        for source in _loaded.values():
            if frames := source.frames(error):
                if isinstance(error, ValueError) and frames[0].name == "check":  # which only refuses a value
                    raise
                raise source.mistake(error) from error
        if suspect and isinstance(error, LookupError | TypeError | AttributeError | NotImplementedError):
            raise suspect.mistake(error) from error
        raise


@cache
def demo_class(source: Source, card: Card) -> type[Demo[Any]]:
    """Run a file, once for each version, and return the last demo that it defines."""
    module = ModuleType(f"nndgui_own_{card.id}")
    module.__file__ = str(source.path)
    sys.modules[module.__name__] = module  # where dataclasses look for it
    _loaded[source.path] = source
    try:
        with _neighbours_importable(source.path.parent):
            # An import would trust its cached bytecode when two saves of one length fall within a second.
            exec(compile(source.text, source.path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise source.mistake(error) from error
    if not (kind := last_demo(module)):
        raise _mistake(source.path, None, _("it defines no class that derives from Demo"))
    kind.card = card
    _check_declarations(kind, source)
    _check_values(kind, source)
    _check_answers(kind, source, "results", dict, _("results() must return a dict of named values"))
    _check_answers(kind, source, "working", list | tuple, _("working() must return a list of lines"))
    _check_answers(kind, source, "verdict", Verdict | None, _("verdict() must return Verdict(…) or None"))
    if kind.has_steps():
        _limit_steps(kind)
    return kind


def last_demo(module: ModuleType) -> type[Demo[Any]] | None:
    """The last demo that a module defines itself."""
    classes = [member for member in vars(module).values() if isinstance(member, type)]
    return next((one for one in classes[::-1] if issubclass(one, Demo) and one.__module__ == module.__name__), None)


@contextmanager
def _neighbours_importable(folder: Path) -> Iterator[None]:
    """A file may import the files beside it. They hide no installed module, and are read anew with each version."""
    known = set(sys.modules)
    sys.path.append(str(folder))
    sys.path_importer_cache.pop(str(folder), None)
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


def _check_declarations(kind: type[Demo[Any]], source: Source) -> None:
    """Refuse what would otherwise fail much later, and far from its line."""
    for name, parameter in kind.parameters.items():
        if name in _TAKEN_NAMES:
            raise source.mistake_about(name, _("a parameter cannot be called {name}").format(name=quoted(name)))
        if not isinstance(parameter.label, str):
            raise source.mistake_about(name, _("a parameter takes its default first, and then its label"))
    challenges, presets = kind.challenges, kind.presets
    if not isinstance(challenges, list | tuple) or not all(isinstance(one, Challenge) for one in challenges):
        raise source.mistake_about("challenges", _("challenges must be a list of Challenge(…)"))
    if not isinstance(presets, Mapping) or not all(
        isinstance(name, str) and isinstance(values, Mapping) for name, values in presets.items()
    ):
        raise source.mistake_about("presets", _("presets must be a dict with a dict of values for each name"))


def _check_values(kind: type[Demo[Any]], source: Source) -> None:
    """Refuse defaults and presets that the demo itself refuses."""
    for preset, changes in {kind.__name__: {}, **kind.presets}.items():
        try:
            kind({name: value for name, value in changes.items() if is_parameter(name)})
        except Exception as error:
            if changes and isinstance(error, ValueError):
                raise source.mistake_about(preset, f"{quoted(preset)}: {error}") from error
            raise source.mistake(error) from error


def _check_answers(kind: type[Demo[Any]], source: Source, name: str, expected: Any, problem: str) -> None:
    """Have a method's answers checked, since a wrong one fails only when the author's line is no longer known."""
    unchecked = getattr(kind, name)

    def checked(self: Demo[Any], at: Any) -> Any:
        if not isinstance(answer := unchecked(self, at), expected):
            raise source.mistake_about(name, problem)
        return answer

    setattr(kind, name, checked)


def _limit_steps(kind: type[Demo[Any]]) -> None:
    unlimited = kind.steps

    def steps(self: Demo[Any]) -> Steps[Any]:
        run, taken = iter(unlimited(self)), 0
        while taken <= MOST_STEPS:
            try:
                step = next(run)
            except StopIteration as end:
                return end.value
            taken += step is not None
            yield step
        raise CannotCompute(_("steps() does not seem to end. It must return at some step."))

    kind.steps = steps  # type: ignore[method-assign]
