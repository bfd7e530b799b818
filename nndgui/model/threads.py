"""Our matrices are small, and BLAS threads that wait for each other on a busy machine make them 25 times slower."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy  # noqa: F401  # which loads the library to be limited
from threadpoolctl import ThreadpoolController


@cache
def _controller() -> Any:
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> Any:
    """Limit BLAS to one thread: for a `with` block, or for good in a process that is ours.

    Apple's Accelerate, which NumPy uses from macOS 14 on, cannot be limited while it runs, and is left as it is.
    """
    return _controller().limit(limits=1)
