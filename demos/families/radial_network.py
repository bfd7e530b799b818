"""The 2-4-2-1 network of the sequel's Eq. (2.11), whose response is a round hill."""

# Its large terms nearly cancel, so none of them may be rounded.
RADIAL = {
    "w1": [[-0.2, 0], [-0.2, 0], [0, -0.2], [0, -0.2]],
    "b1": [2, -2, 2, -2],
    "w2": [[79.648, -79.648, 79.648, -79.648], [113.312, -113.312, 113.312, -113.312]],
    "b2": [-120.0208, -175.2374],
    "w3": [[-6.6898, 69.3431]],
    "b3": [1.6693],
}
