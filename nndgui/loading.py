"""Importing many modules at once, without the work that Python and PySide would do for each of them."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def _without_collections() -> Iterator[None]:
    """What an import makes is no garbage, yet the collector would look through all of it several times."""
    was_on = gc.isenabled()
    modules = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # this moves all objects to the oldest generation, without looking at them
        if was_on:
            gc.enable()


@contextmanager
def _without_reading_sources() -> Iterator[None]:
    """Once PySide is loaded, it reads the source of each new module to see whether that uses PySide.

    The answer yes gives a module Qt's usual names, which is right for all of ours and harmless for the others.
    """
    features: Any = sys.modules.get("shibokensupport.feature")
    if not (read_source := getattr(features, "_mod_uses_pyside", None)):
        yield
        return
    features._mod_uses_pyside = lambda _module: True
    try:
        yield
    finally:
        features._mod_uses_pyside = read_source


@contextmanager
def loading() -> Iterator[None]:
    """Imports inside this are faster. Afterwards the collector and PySide are set as they were."""
    with _without_collections(), _without_reading_sources():
        yield
