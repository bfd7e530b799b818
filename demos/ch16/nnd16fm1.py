"""1-D feature map.

Because neighbors learn together, a chain of neurons winds through the input region without crossing itself.

Do: Press play. Paint or erase inputs, or draw a new shape, and the chain follows it. Point anywhere to see the winner.
At step 0 the prototypes can be dragged.
Book: p. 16-16
Also: nnd14fm1
Topics: self-organizing feature map, SOFM, SOM, Kohonen, neighborhood, topology, chain
Order: 3
"""

from nndgui.model.demo import Adjust, Challenge
from nndgui.model.parameters import Integer
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._map import MOST_NEURONS, FeatureMap, Tick
from ._mapview import MapView, folded

_RIGHT = [[0.41, 0.41, 0.82], [0.45, 0, 0.89], [0.41, -0.41, 0.82]]


class OneDimensionalFeatureMap(FeatureMap):
    hidden = Integer(20, "neurons", 2, 100, limits=(1, MOST_NEURONS))

    presets = {
        "No neighbors": {"radius": 0, "learning_rate": 0.3, "start": "random"},
        "Ring": {"region": "ring"},
        "P16.4": {
            "hidden": 9,
            "w": [*_RIGHT, [0, 0.45, 0.89], [0, 0, 1], [0, -0.45, 0.89], *([-x, y, z] for x, y, z in _RIGHT)],
            "points": [[0.67, 0.07, 0.74]],
            "order": [0],
            "net_input": "inner",
            "learning_rate": 0.1,
            "radius": 1,
            "neighbor_share": 1,
        },
    }
    challenges = (
        Challenge(
            "Get the error below 0.05 without a crossing.",
            lambda d, r: r["status"] != "running" and r["error"] < 0.05 and not r["crossings"],
            {"region": "two_patches"},
        ),
        Challenge(
            "Make the finished chain cross itself ten times.",
            lambda d, r: r["status"] != "running" and r["crossings"] >= 10,
            {"radius": 0, "start": "random"},
        ),
    )

    @property
    def grid(self) -> tuple[int, int]:
        return 1, self.hidden

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {"radius": Adjust(range=(0, self.hidden))}

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("plane neurons", "plane rates", widths=(2, 1))
        view = MapView(self, stage, at)
        view.draw_plane()
        view.draw_neurons("The chain", folded(self.hidden, *stage.room("neurons")))
        view.draw_rates()
