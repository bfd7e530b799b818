"""What a demo draws on. A picture is described afresh for each frame as plain data, which the kit paints."""

from .axes import Axis, extent, span
from .canvas import Canvas
from .colors import ramp, series, shape_of, sign_color
from .figures import Figure
from .panel import Panel
from .plot import Plot
from .space import Space
from .stage import Stage

__all__ = ["Axis", "Canvas", "Figure", "Panel", "Plot", "Space", "Stage"]
__all__ += ["extent", "ramp", "series", "shape_of", "sign_color", "span"]
