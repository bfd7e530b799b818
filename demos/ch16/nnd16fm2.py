"""2-D feature map.

A sheet of neurons unfolds over the input region and keeps its order; a wide early neighborhood prevents twists.

Do: Press play, or click the film. Paint or erase inputs, or draw a new shape. Point at a neuron to see its
neighborhood. At step 0 the prototypes can be dragged.
Book: p. 16-16
Also: nnd14fm2
Topics: self-organizing feature map, SOFM, SOM, Kohonen, neighborhood, topology, twist
Order: 4
"""

from nndgui.engine.feature_map import grid_places
from nndgui.model.demo import Challenge
from nndgui.model.parameters import Integer
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._map import FeatureMap, Tick
from ._mapview import MapView

LARGE = {"rows": 10, "columns": 10, "radius": 10}


class TwoDimensionalFeatureMap(FeatureMap):
    radius = FeatureMap.radius.but(6)
    rows = Integer(6, "rows", 1, 15, limits=(1, 20))
    columns = Integer(6, "columns", 1, 15, limits=(1, 20))
    start = FeatureMap.start.but(options={name: name for name in ("center", "random", "twisted")})

    first = ("radius", "learning_rate", "neighbor_share", "region", "start")
    presets = {
        "Figure 16.10": {
            "rows": 5,
            "columns": 5,
            "start": "random",
            "radius": 1,
            "neighbor_share": 1,
            "max_steps": 2000,
        },
        "L shape (Figure 16.11)": LARGE | {"region": "l_shape", "seed": 4},
        "Two patches (Figure 16.11)": LARGE | {"region": "two_patches"},
        "Twist (Figure 16.12)": LARGE | {"start": "twisted", "radius": 1, "learning_rate": 0.1},
    }
    challenges = (
        Challenge(
            "Start twisted, and still end with no links crossing.",
            lambda d, r: d.start == "twisted" and r["status"] != "running" and not r["crossings"],
            {"start": "twisted", "radius": 12},
        ),
        Challenge(
            "Make the sheet end with a twist.",
            lambda d, r: r["status"] != "running" and r["crossings"],
            {"start": "twisted", "radius": 1, "learning_rate": 0.1},
        ),
    )

    @property
    def grid(self) -> tuple[int, int]:
        return self.rows, self.columns

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        if stage.is_wide():
            stage.layout("plane neurons rates", "plane film film", widths=(1.8, 1, 1.1), heights=(3.6, 1))
        else:
            stage.layout("plane neurons", "plane rates", "film film", widths=(1.9, 1), heights=(2.3, 1.9, 1))
        view = MapView(self, stage, at)
        view.draw_plane()
        view.draw_neurons("The grid", grid_places(*self.grid))
        view.draw_rates()
        view.draw_film()
