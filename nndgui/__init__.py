"""A live panel for every demonstration in *Neural Network Design*. See docs/scripting.md."""

from .loading import loading

with loading():
    from .api import run, show

__version__ = "0.1.0"
__all__ = ["run", "show"]
