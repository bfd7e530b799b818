"""What the kit's widgets need from whoever owns the demo."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from nndgui.model.changes import Changes
from nndgui.model.run import Moment

Edit = Changes | Callable[[], Changes | None]
"""Changes, or a demo's function that makes them, for the host to call under its guard."""


class Host(Protocol):
    awaiting: bool
    """Whether a heavy run is still being prepared. The controls are refreshed again when it is ready."""

    def begin(self) -> None:
        """A gesture starts: all edits until `commit` or `cancel` are one."""

    def edit(self, edit: Edit, *, quiet: bool = False) -> str:
        """Make the edit, or return why not. Unless `quiet`, the host shows that message itself."""

    def commit(self) -> None: ...

    def cancel(self) -> None: ...

    def moment(self) -> Moment[Any]:
        """The step on screen."""

    def redraw(self) -> None:
        """Compose the picture again, because the hand or the size has changed."""
