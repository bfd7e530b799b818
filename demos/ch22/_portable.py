"""The results that let a trained network be used elsewhere. docs/using-the-weights.md describes them."""

from typing import Any

import numpy as np

from nndgui.demo import Array
from nndgui.engine.network import Network
from nndgui.engine.workbench.preprocessing import Scaling, encode
from nndgui.model.data.preparation import Input, Recipe, Roles


def column_names(roles: Roles) -> dict[str, Any]:
    return {"inputs": [one.name for one in roles.inputs], "targets": list(roles.targets)}


def scaling_entry(scaling: Scaling) -> dict[str, Array]:
    return {"center": scaling.centre, "spread": scaling.spread}


def _coding(one: Input, mean: float, encoding: str) -> dict[str, Any]:
    if one.categories is None:
        return {"column": one.name, "function": one.function or None, "fill": mean, "flag": one.flagged}
    *codes, unknown = encode(np.array([*range(len(one.categories)), -1]), len(one.categories), encoding).T
    return {"column": one.name, "categories": one.categories, "codes": codes, "unknown": unknown}


def preprocessing(recipe: Recipe) -> dict[str, Any]:
    """The way from a row of the table to the network's inputs."""
    components = recipe.projection
    pairs = list(zip(recipe.inputs, recipe.means, strict=True))
    return {
        "coding": lambda: [_coding(one, mean, recipe.encoding) for one, mean in pairs],
        "input_scaling": scaling_entry(recipe.scaling),
        "projection": components and {"mean": components.mean, "vectors": components.vectors},
    }


def tapped_lines(recipe: Recipe, roles: Roles) -> dict[str, Any]:
    """The same for a series, whose `recipe` has an input for each delay but a scaling for each column."""
    names = [*(one.name for one in roles.inputs), *roles.targets]
    columns = [names.index(tap.name) for tap in recipe.inputs]
    centre, spread = recipe.scaling
    return {
        "coding": [{"column": tap.name, "function": tap.function or None, "delay": tap.delay} for tap in recipe.inputs],
        "input_scaling": scaling_entry(Scaling(centre[columns], spread[columns])),
        "target_scaling": scaling_entry(Scaling(centre[-1:], spread[-1:])),
        "projection": None,
    }


def networks(network: Network, members: Array) -> list[list[dict[str, Any]]]:
    """The layers of each network whose outputs are averaged."""
    return [
        [
            {"weights": w, "biases": b, "transfer": transfer.name}
            for (w, b), transfer in zip(network.unpack(x), network.transfers, strict=True)
        ]
        for x in members
    ]
