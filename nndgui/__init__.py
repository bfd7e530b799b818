"""A live panel for every demonstration in *Neural Network Design*. See docs/scripting.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .shell.window import Window

__version__ = "0.1.0"
__all__ = ["run", "show"]


def run(demo: str, /, *, steps: int | None = None, preset: str | None = None, **parameters: Any) -> dict[str, Any]:
    """The results of a demo after `steps` steps, or at its end, as numbers, lists and text. Needs no display."""
    from .model.demo import END
    from .model.session import Session

    return Session.open(demo, preset, END if steps is None else steps, parameters).results()


def show(
    demo: str | None = None, /, *, steps: int | None = None, preset: str | None = None, **parameters: Any
) -> Window:
    """Open a demo in a window. This blocks until the window closes only if it had to create the QApplication."""
    from .model.session import Session
    from .startup import application

    session = None if demo is None else Session.open(demo, preset, steps, parameters)
    app, ours = application()
    from .shell.window import Window

    window = Window(session)
    window.show()
    if ours:
        app.exec()
    return window
