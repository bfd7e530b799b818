"""LVQ1.

Each prototype has a class and moves toward the inputs of that class. Several prototypes together form a class region.

Do: Press play. Drag an input or the start of a prototype. Click to add one, double-click to change its class, or
right-click to remove it.
Book: p. 16-21
Also: nnd14lv1
Topics: learning vector quantization, prototypes, subclasses, Voronoi, supervised competitive learning, XOR
Order: 5
"""

from nndgui.demo import END, STEP, Challenge, Status, _

from ._lvq import BOOK_EXAMPLE, Quantizer, second_layer


class Lvq1(Quantizer):
    opens_at = 7
    presets = {
        "Book example, Eqs. (16.33) to (16.40)": BOOK_EXAMPLE,
        "Three classes (P16.6)": {
            "w1": [[x, y] for y in (1, 0, -1) for x in (-1, 0, 1)],
            "w2": second_layer([0, 1, 2, 2, 1, 0, 1, 0, 2]),
            "points": [],
            "targets": [],
        },
    }
    challenges = (
        Challenge(
            _("Find starts for the prototypes so that some inputs are still wrong at the last step."),
            lambda d, r: r["status"] == Status.MAX_STEPS and r["errors"] and d.learning_rate > 0.2,
            {"w1": [[2, 2.5], [-2.5, 0.5], [2.5, -2], [-2, -2]], STEP: END},
        ),
        Challenge(
            _("Add a third class with its own prototype, and classify all inputs correctly."),
            lambda d, r: len(set(d.targets)) > 2 and not r["errors"],
            {
                "points": [[-2, 2], [2, 2], [0, -2]],
                "targets": [0, 1, 2],
                "w1": [[-1, 1], [1, 1], [0, -1]],
                "w2": second_layer([0, 1, 2]),
            },
        ),
    )
