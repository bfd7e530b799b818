import gc
import json

import pytest

from nndgui.shell import dialogs
from nndgui.shell.window import Window

SLIDES = [
    {"demo": "nnd4db", "title": "<b>One</b> 神经", "notes": "<i>first</i>"},
    {"demo": "gone", "title": "Lost"},
    {"demo": "nnd9sdq", "parameters": {"learning_rate": 0.041}, "step": 12},
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lecture.nnd").write_text(json.dumps({"format": 1, "slides": SLIDES}))
    return tmp_path / "lecture.nnd"


@pytest.fixture
def answers(monkeypatch):
    """The answers that the user will give. Any further question fails the test."""
    given = []
    monkeypatch.setattr(dialogs, "ask", lambda parent, question, choices: given.pop(0))
    yield given
    assert not given


@pytest.fixture
def interactive(drive):
    """Starts a window as the `nndgui` command does."""
    threshold = gc.get_threshold()

    def start(session=None):
        window = Window(session, interactive=True)
        window.show()
        return drive(window=window)

    yield start
    for window in list(Window._open):
        window.documents.interactive = False
        window.close()
    gc.unfreeze()
    gc.set_threshold(*threshold)
