"""2-D feature map.

Neighbors in a grid of neurons learn together, so the grid unfolds over the inputs and keeps its order.

Do: Press play, or click a small picture. Point at the inputs to see the winner. Choose Paint or Erase to change the
region.
Book: p. 16-16
Also: nnd14fm2
Topics: self-organizing feature map, SOFM, SOM, Kohonen, neighborhood, topology, twist
Order: 4
"""

from nndgui.demo import Challenge, Integer, Moment, Stage, Status, _
from nndgui.engine.unsupervised.feature_map import MapTraining

from ._map import STARTS, FeatureMap

LARGE = {"rows": 10, "columns": 10, "radius": 10}


class TwoDimensionalFeatureMap(FeatureMap):
    radius = FeatureMap.radius.but(6)
    rows = Integer(6, _("rows"), 1, 15, limits=(1, 20), group="More")
    columns = Integer(6, _("columns"), 1, 15, limits=(1, 20), group="More")
    start = FeatureMap.start.but(options=STARTS | {"twisted": _("twisted")})

    first = ("radius", "region", "start")
    presets = {
        "Figure 16.10": {
            "rows": 5,
            "columns": 5,
            "start": "random",
            "radius": 1,
            "max_steps": 2000,
        },
        "L shape (Figure 16.11)": LARGE | {"region": "l_shape"},
        "Two patches (Figure 16.11)": LARGE | {"region": "two_patches"},
        "Twist (Figure 16.12)": LARGE | {"start": "twisted", "radius": 1, "learning_rate": 0.1},
    }
    challenges = (
        Challenge(
            _("Choose the twisted start, and end with no links that cross."),
            lambda d, r: d.start == "twisted" and r["status"] != Status.RUNNING and not r["crossings"],
            {"start": "twisted", "radius": 12},
        ),
        Challenge(
            _("Make the map end with a twist. A small radius helps."),
            lambda d, r: r["status"] != Status.RUNNING and r["crossings"],
            {"start": "twisted", "radius": 1, "learning_rate": 0.1},
        ),
    )

    @property
    def grid(self) -> tuple[int, int]:
        return self.rows, self.columns

    def draw(self, stage: Stage, at: Moment[MapTraining]) -> None:
        plane, neurons, film, rates = self.figures()
        stage.show(plane, film, more=[neurons, rates], share=0.66)
