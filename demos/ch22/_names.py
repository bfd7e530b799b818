"""How the names of the built-in tables' columns and classes are shown. Scripts and files keep the English ones."""

from nndgui.language import pgettext

_CELL_NUCLEI = {
    "radius": pgettext("breast cancer table", "radius"),
    "texture": pgettext("breast cancer table", "texture"),
    "perimeter": pgettext("breast cancer table", "perimeter"),
    "area": pgettext("breast cancer table", "area"),
    "smoothness": pgettext("breast cancer table", "smoothness"),
    "compactness": pgettext("breast cancer table", "compactness"),
    "concavity": pgettext("breast cancer table", "concavity"),
    "concave_points": pgettext("breast cancer table", "concave_points"),
    "symmetry": pgettext("breast cancer table", "symmetry"),
    "fractal_dimension": pgettext("breast cancer table", "fractal_dimension"),
}
_STATISTICS = {
    "mean": pgettext("breast cancer table", "{measure}_mean"),
    "se": pgettext("breast cancer table, standard error", "{measure}_se"),
    "worst": pgettext("breast cancer table", "{measure}_worst"),
}
SHOWN_NAMES = {
    **{
        f"{measure}_{statistic}": template.format(measure=label)
        for measure, label in _CELL_NUCLEI.items()
        for statistic, template in _STATISTICS.items()
    },
    "diagnosis": pgettext("breast cancer table", "diagnosis"),
    "benign": pgettext("breast cancer table", "benign"),
    "malignant": pgettext("breast cancer table", "malignant"),
    "sepal_length": pgettext("iris table", "sepal_length"),
    "sepal_width": pgettext("iris table", "sepal_width"),
    "petal_length": pgettext("iris table", "petal_length"),
    "petal_width": pgettext("iris table", "petal_width"),
    "species": pgettext("iris table", "species"),
    "setosa": pgettext("iris table", "setosa"),
    "versicolor": pgettext("iris table", "versicolor"),
    "virginica": pgettext("iris table", "virginica"),
    "alcohol": pgettext("wine table", "alcohol"),
    "malic_acid": pgettext("wine table", "malic_acid"),
    "ash": pgettext("wine table", "ash"),
    "ash_alcalinity": pgettext("wine table", "ash_alcalinity"),
    "magnesium": pgettext("wine table", "magnesium"),
    "total_phenols": pgettext("wine table", "total_phenols"),
    "flavanoids": pgettext("wine table", "flavanoids"),
    "nonflavanoid_phenols": pgettext("wine table", "nonflavanoid_phenols"),
    "proanthocyanins": pgettext("wine table", "proanthocyanins"),
    "color_intensity": pgettext("wine table", "color_intensity"),
    "hue": pgettext("wine table", "hue"),
    "proline": pgettext("wine table", "proline"),
    "cultivar": pgettext("wine table", "cultivar"),
    "year": pgettext("sunspots table", "year"),
    "sunspots": pgettext("sunspots table", "sunspots"),
    "stick": pgettext("table of atoms that hit a surface", "stick"),
    "scatter": pgettext("table of atoms that hit a surface", "scatter"),
    "release": pgettext("table of atoms that hit a surface", "release"),
    "red": pgettext("colors table", "red"),
    "green": pgettext("colors table", "green"),
    "blue": pgettext("colors table", "blue"),
    "current": pgettext("maglev table", "current"),
    "position": pgettext("maglev table", "position"),
}
