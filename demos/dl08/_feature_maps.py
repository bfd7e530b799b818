"""All stages of one convolution layer, and which cells of them each output depends on."""

from __future__ import annotations

from typing import NamedTuple

from nndgui.demo import Array

Window = tuple[slice, slice]


class Focus(NamedTuple):
    """A cell of z and a, or of the pooled map."""

    pooling: bool
    row: int
    column: int

    @property
    def cell(self) -> tuple[int, int]:
        return self.row, self.column


def field_of(window: Window, shape: tuple[int, ...], stride: int) -> Window:
    """The input cells on which a block of outputs depends."""
    rows, columns = (slice(s.start * stride, (s.stop - 1) * stride + r) for s, r in zip(window, shape, strict=True))
    return rows, columns


class FeatureMaps(NamedTuple):
    """`p` is the padded image, in which the drawing starts at `corner`. `w` is the kernel as it lies on it."""

    image: Array
    p: Array
    corner: tuple[int, int]
    w: Array
    turned: bool
    stride: int
    z: Array
    b: float
    transfer: str
    a: Array
    pool: str
    pool_size: int
    pool_stride: int
    pooled: Array

    @property
    def steps(self) -> int:
        return self.z.size if self.pool == "none" else self.z.size + self.pooled.size

    def focus(self, k: int) -> Focus | None:
        """The cell that step k computes."""
        if not k:
            return None
        if k <= self.z.size:
            return Focus(False, *divmod(k - 1, self.z.shape[1]))
        return Focus(True, *divmod(k - 1 - self.z.size, self.pooled.shape[1]))

    def fields(self, focus: Focus) -> dict[str, Window]:
        """The cell and its receptive field in every earlier stage, by name."""
        cell = slice(focus.row, focus.row + 1), slice(focus.column, focus.column + 1)
        middle = field_of(cell, (self.pool_size,) * 2, self.pool_stride) if focus.pooling else cell
        fields = {"image": field_of(middle, self.w.shape, self.stride), "z": middle, "a": middle}
        return fields | {"pooled": cell} if focus.pooling else fields

    def under(self, focus: Focus) -> Array:
        """The window from which the cell is computed."""
        return self.a[self.fields(focus)["a"]] if focus.pooling else self.p[self.fields(focus)["image"]]

    def with_kernel(self, w: Array) -> dict[str, Array]:
        """The change that makes `w` lie on the image."""
        return {"kernel": w[::-1, ::-1] if self.turned else w}
