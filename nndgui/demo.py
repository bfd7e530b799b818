"""All that the author of a demo imports. It loads no Qt. See docs/writing-a-demo.md."""

from .engine.arrays import Array, diverged, norm, stream, unit
from .engine.status import Status
from .engine.transfer import hardlim, hardlims, logsig, poslin, purelin, radbas, satlin, satlins, softmax, tansig
from .language import _, ngettext, pgettext, sentences
from .model.changes import ASK, CAMERA, END, FIGURES, OPEN, PINS, PLAY, REPLAY, STEP, VIEW, Changes, DisplayState
from .model.component import Component
from .model.demo import Adjust, CannotCompute, Challenge, Demo, Steps, Verdict, action
from .model.derived import derived
from .model.needs import EMPTY, GIVEN, Needs
from .model.notation import Featured, answer, col, frac, literal, mat, num, par, row, signed, sub, sup, terms, tint, tup
from .model.parameters import Choice, Choices, Integer, Number, Numbers, OptionalNumber, Seed, Switch, Text
from .model.run import Moment
from .picture import Axis, Canvas, Figure, Panel, Plot, Space, Stage, extent, series, span
from .picture.diagrams.network import Stack, network_diagram
from .picture.editing import edit_points, edit_values
from .picture.history import Trace, history, path
from .picture.sketch import pairs

# The contract
__all__ = ["Adjust", "CannotCompute", "Challenge", "Component", "Demo", "Moment", "Status", "Steps", "Verdict"]
__all__ += ["EMPTY", "GIVEN", "Needs", "action", "derived"]
# What a gesture or button can change besides parameters
__all__ += ["END", "OPEN", "PLAY", "REPLAY", "STEP", "Changes"]
__all__ += ["ASK", "CAMERA", "FIGURES", "PINS", "VIEW", "DisplayState"]
# Parameters
__all__ += ["Choice", "Choices", "Integer", "Number", "Numbers", "OptionalNumber", "Seed", "Switch", "Text"]
# The picture
__all__ += ["Axis", "Canvas", "Figure", "Panel", "Plot", "Space", "Stage", "extent", "pairs", "series", "span"]
__all__ += ["Stack", "Trace", "edit_points", "edit_values", "history", "network_diagram", "path"]
# Equations and sentences
__all__ += ["Featured", "answer", "col", "frac", "literal", "mat", "num", "par", "row", "signed", "sub", "sup"]
__all__ += ["_", "ngettext", "pgettext", "sentences", "terms", "tint", "tup"]
# Mathematics
__all__ += ["Array", "diverged", "norm", "stream", "unit"]
__all__ += ["hardlim", "hardlims", "logsig", "poslin", "purelin", "radbas", "satlin", "satlins", "softmax", "tansig"]
