"""A table that is dropped on the window or opened from the menu goes to a workbench demo."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from nndgui.kit.data.dialog import open_table
from nndgui.language import _
from nndgui.model.data.choosing import last_usable
from nndgui.model.data.mending import mended
from nndgui.model.data.parameters import TableParameter

if TYPE_CHECKING:
    from .window import Window


def offer_table(window: Window, path: Path) -> None:
    """The demo on screen takes it if it can. Otherwise labels and probabilities are classified, and numbers fitted."""

    def take(table: Any) -> str:
        if not (window.page and isinstance(window.page.session.demo.parameters.get("table"), TableParameter)):
            last = mended(table.only([table.target]))[table.target]
            labels = not last.numeric or len(last.categories()[0]) <= min(10, table.length // 5)
            window.open_demo("classify" if labels or table.shares() else "fit")
        return (
            window.page.player.edit({"table": table}, quiet=True)
            if window.page
            else _("the workbench cannot be opened")
        )

    def take_second(table: Any) -> str:
        return (
            window.page.player.edit({"apply_to": table}, quiet=True) if window.page else _("the demo has been closed")
        )

    values = window.page.session.demo.values if window.page else {}
    applying = "apply_to" in values and values["view"] == "apply"
    aim = getattr(window.page and window.page.session.demo, "likely_target", last_usable)
    open_table(
        window, path, None if applying else take, target=aim, second=take_second if "apply_to" in values else None
    )
