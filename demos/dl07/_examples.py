"""The networks of the sequel's figures and solved problems, as lists of layers and connections."""

import numpy as np

from ._blueprint import connection, layer

FEEDFORWARD_LAYERS = [
    layer("tansig", [0, 0.5]),
    layer("poslin", [0.5, 0]),
    layer("purelin", [0], target=[1]),
    layer("logsig", [0]),
]
FEEDFORWARD_CONNECTIONS = [
    connection("p1", "a1", [[1, -1], [0.5, 0.5]]),
    connection("p2", "a4", 2),
    connection("a1", "a2", [[1, 0.5], [-1, 1]]),
    connection("a4", "a2", [[1], [-0.5]]),
    connection("a2", "a3", [1, -1]),
    connection("a1", "a3", [0.5, -0.5]),
]

CHAIN = {
    "inputs": [[0.5, 0.8]],
    "layers": [
        layer("logsig", [0, 0.5, -0.5, 0]),
        layer("tansig", [0, 0.2, -0.2]),
        layer("purelin", [0], target=[1]),
    ],
    "connections": [
        connection("p1", "a1", [[1, -1], [0.5, 0.5], [-1, 2], [2, 0]]),
        connection("a1", "a2", [[1, -1, 0.5, 0], [0, 0.5, -1, 1], [-0.5, 1, 0, -1]]),
        connection("a2", "a3", [1, -1, 0.5]),
    ],
}

DISTANCE_LAYER = {
    "inputs": [[1, 2]],
    "layers": [layer("purelin", [0, 0]), layer("purelin", [0.5, 2], net="product", target=[1, 1])],
    "connections": [
        connection("p1", "a1", np.eye(2)),
        connection("a1", "a2", [[0, 0], [1, 1]], function="sqdist"),
    ],
}

RECURRENT_LAYERS = [layer("logsig", [0]), layer("tansig", [0])]
RECURRENT_CONNECTIONS = [
    connection("p1", "a1", 1.2),
    connection("p1", "a1", 0.4, delay=1),
    connection("a1", "a1", 0.55, delay=1),
    connection("a1", "a2", 1),
    connection("a1", "a2", 0.2, delay=1),
    connection("a2", "a2", 0.3, delay=1),
]

OSCILLATOR = {
    "signal": "impulse",
    "layers": [layer("purelin", [0])],
    "connections": [
        connection("p1", "a1", 0.6, delay=1),
        connection("a1", "a1", 1.62, delay=1),
        connection("a1", "a1", -1, delay=2),
    ],
}

NARX = {
    "signal": "custom",
    "start": 2,
    "inputs": [[[1, 0], [2, 1], [1, 2], [2, 3]]],
    "layers": [layer("poslin", [1, -2]), layer("purelin", [-2, 1])],
    "connections": [
        connection("p1", "a1", [[1, -1], [-2, 2]], delay=1),
        connection("p1", "a1", [[3, 1], [1, -3]], delay=2),
        connection("a2", "a1", [[1, -2], [2, 1]], delay=1),
        connection("a2", "a1", [[1, 3], [-3, 1]], delay=2),
        connection("a1", "a2", [[2, -1], [1, -2]]),
    ],
}
