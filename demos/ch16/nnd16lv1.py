"""LVQ1.

Labeled prototypes, drawn to their own class and pushed from others, build class regions that need not be convex or
connected.

Do: Click to add a point or prototype; drag, double-click or right-click one to move, relabel or remove it. Knobs are
where prototypes start. Click a point to present it next.
Book: p. 16-21
Also: nnd14lv1
Topics: learning vector quantization, prototypes, subclasses, Voronoi, supervised competitive learning, XOR
Order: 5
"""

from nndgui.model.demo import VIEW, Challenge

from ._lvq import BOOK_EXAMPLE, Quantizer, second_layer


class Lvq1(Quantizer):
    presets = {
        "Book example, Eqs. (16.33) to (16.40)": BOOK_EXAMPLE,
        "Three classes (P16.6)": {
            "w1": [[x, y] for y in (1, 0, -1) for x in (-1, 0, 1)],
            "w2": second_layer([0, 1, 2, 2, 1, 0, 1, 0, 2]),
            "points": [],
            "targets": [],
            VIEW: {"plane": (-1.7, 1.7, -1.7, 1.7)},
        },
    }
    challenges = (
        Challenge(
            "Start the prototypes so that learning ends with points still wrong.",
            lambda d, r: r["status"] == "max_steps" and r["errors"] and d.learning_rate > 0.2,
            {"w1": [[2, 2.5], [-2.5, 0.5], [2.5, -2], [-2, -2]]},
        ),
        Challenge(
            "Add a third class, with a prototype, and get every point right.",
            lambda d, r: len(set(d.targets)) > 2 and not r["errors"],
            {
                "points": [[-2, 2], [2, 2], [0, -2]],
                "targets": [0, 1, 2],
                "w1": [[-1, 1], [1, 1], [0, -1]],
                "w2": second_layer([0, 1, 2]),
            },
        ),
    )
