"""Compares results with a known answer, as `tests/cases/` and `tests/problems/` hold them."""

import numpy as np


def agrees(got, want, tol):
    if isinstance(want, dict):
        return np.size(got) > 0 and np.all(
            (want.get("min", -np.inf) <= np.array(got)) & (np.array(got) <= want.get("max", np.inf))
        )
    if isinstance(want, list):
        return len(got) == len(want) and all(agrees(g, w, tol) for g, w in zip(got, want, strict=True))
    return got == want if want is None or isinstance(want, str | bool) else abs(got - want) <= tol


def assert_agrees(results, case):
    """A key of `expect` is a result's name, which may go on with indices, as in `w.0`."""
    for key, want in case["expect"].items():
        name, *indices = key.split(".")
        got = results[name]
        for index in indices:
            got = got[int(index)]
        assert agrees(got, want, case.get("tol", 1e-9)), f"{case['source']}: {key} is {got}, not {want}"
