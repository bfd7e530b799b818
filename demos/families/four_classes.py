"""The four classes of Problem P10.8, with its starting weights."""

FOUR_CLASSES = {
    "points": [[1, 1], [1, 2], [2, -1], [2, 0], [-1, 2], [-2, 1], [-1, -1], [-2, -2]],
    "targets": [[-1, -1], [-1, -1], [-1, 1], [-1, 1], [1, -1], [1, -1], [1, 1], [1, 1]],
    "w": [[1, 0], [0, 1]],
    "b": [1, 1],
    "learning_rate": 0.04,
}
