"""1-D feature map.

Neighbors in a chain of neurons learn together, so the chain spreads through the inputs and keeps its order.

Do: Press play. Point at the inputs to see the winner. Choose Paint or Erase, and change the region with the mouse.
Book: p. 16-16
Also: nnd14fm1
Topics: self-organizing feature map, SOFM, SOM, Kohonen, neighborhood, topology, chain
Order: 3
"""

from nndgui.demo import Adjust, Challenge, Integer, Moment, Stage, Status, _
from nndgui.engine.unsupervised.feature_map import MapTraining

from ._map import MOST_NEURONS, FeatureMap

PROBLEM_START = [
    [0.41, 0.41, 0.82],
    [0.45, 0, 0.89],
    [0.41, -0.41, 0.82],
    [0, 0.45, 0.89],
    [0, 0, 1],
    [0, -0.45, 0.89],
    [-0.41, 0.41, 0.82],
    [-0.45, 0, 0.89],
    [-0.41, -0.41, 0.82],
]
"""The weights of P16.4."""


class OneDimensionalFeatureMap(FeatureMap):
    hidden = Integer(20, _("neurons"), 2, 100, limits=(1, MOST_NEURONS))

    first = ("radius", "hidden", "region")
    presets = {
        "No neighbors": {"radius": 0, "learning_rate": 0.3, "start": "random"},
        "Ring": {"region": "ring"},
        "P16.4": {
            "hidden": 9,
            "w": PROBLEM_START,
            "points": [[0.67, 0.07, 0.74]],
            "order": [0],
            "net_input": "inner",
            "learning_rate": 0.1,
            "radius": 1,
        },
    }
    challenges = (
        Challenge(
            _("Make the mean distance smaller than 0.05, with no links that cross."),
            lambda d, r: r["status"] != Status.RUNNING and r["error"] < 0.05 and not r["crossings"],
            {"region": "two_patches"},
        ),
        Challenge(
            _("Make the finished chain cross itself ten times."),
            lambda d, r: r["status"] != Status.RUNNING and r["crossings"] >= 10,
            {"radius": 0, "start": "random"},
        ),
    )

    @property
    def grid(self) -> tuple[int, int]:
        return 1, self.hidden

    def adjust(self) -> dict[str, Adjust]:
        return {"radius": Adjust(range=(0, self.hidden))}

    def draw(self, stage: Stage, at: Moment[MapTraining]) -> None:
        plane, neurons, film, rates = self.figures()
        stage.show(plane, neurons, more=[film, rates], share=0.68)
