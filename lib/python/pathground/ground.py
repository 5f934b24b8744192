from __future__ import annotations

import ctypes
import json
import weakref
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Error, MeshView, Options, TileView, WarningView, call, library, listed, text

SAMPLE_TYPES = ("float32", "float64", "uint16")
EDITS = ("judge", "as_sculpt", "as_base")
ROLES = {0: "ground", 1: "bridge", 2: "tunnel", 4: "water"}


class Tile(NamedTuple):
    """A part of the ground to rebuild: `heights[row:row + height, col:col + width]`."""

    col: int
    row: int
    width: int
    height: int


class RoadWarning(NamedTuple):
    code: str
    road: str
    x: float
    y: float
    message: str


class Mesh(NamedTuple):
    """One piece of road surface."""

    road: str
    material: str
    role: str  # "ground", "bridge", "tunnel" or "water".
    vertices: NDArray[np.float64]  # Rows of x, y and height.
    triangles: NDArray[np.uint32]  # Rows of three vertices, anticlockwise in x and y.


def _own_copy(heights: ArrayLike) -> NDArray[Any]:
    """The heights in a type that the library takes, and that holds every one. Masked ones become NaN."""
    masked: Any = np.ma  # Older NumPy has no types for it.
    given = masked.asanyarray(heights)
    if given.ndim != 2 or given.dtype.kind not in "fiu":
        raise Error(f"the heights must be a 2-D array of numbers, and are a {given.ndim}-D array of {given.dtype}")
    has_gaps = bool(masked.is_masked(given))
    if given.dtype.name == "uint16" and not has_gaps:
        return np.array(given.data, dtype=np.uint16, order="C")
    if given.dtype.name == "uint16":
        raise Error("16-bit samples cannot mark no data; give heights as floats")
    floats = given.astype(np.float32 if np.can_cast(given.dtype, np.float32) else np.float64)
    return np.array(floats.filled(np.nan), order="C")


def _as_json(document: Mapping[str, Any] | str) -> bytes:
    def plain(value: Any) -> Any:
        if not hasattr(value, "tolist"):
            raise Error(f"a {type(value).__name__} cannot be written as JSON; give lists and numbers")
        return value.tolist()

    encoded = (document if isinstance(document, str) else json.dumps(document, default=plain)).encode()
    if b"\0" in encoded:
        raise Error("the JSON holds a zero byte")
    return encoded


class Ground:
    """A ground that roads are conformed into, and taken out of again.

    `heights[row, col]` stands at x = col * cell and y = row * cell. All lengths are metres, and NaN is no data.
    The array is copied. A Ground is for one thread at a time.
    """

    def __init__(self, heights: ArrayLike, cell: float | tuple[float, float] = 1.0, *, history: bytes | None = None,
                 height_range: tuple[float, float] | None = None, tile: int = 64) -> None:
        """`history` is a restore file's bytes, from `save` or from the command line.

        `height_range` is for a 16-bit terrain: the heights of samples 0 and 65535. A uint16 array then holds
        those samples, and floats are rounded to them.
        """
        self._heights = _own_copy(heights)
        cell_x, cell_y = np.broadcast_to(cell, 2)
        lowest, highest = (0, 0) if height_range is None else height_range
        if min(cell_x, cell_y) <= 0 or not 0 < tile < 2**31 or (height_range is not None and lowest >= highest):
            raise Error("the cell and the tile must be positive, and a height range must rise")
        rows, cols = self._heights.shape
        saved = None if history is None else bytes(history)
        options = Options(self._heights.ctypes.data, SAMPLE_TYPES.index(self._heights.dtype.name), cols, rows, tile,
                          cell_x, cell_y, lowest, highest, saved, len(saved or b""))
        self._handle = ctypes.c_void_p()
        call("create", ctypes.byref(options), ctypes.byref(self._handle))
        weakref.finalize(self, library.pathground_destroy, self._handle)

    @property
    def heights(self) -> NDArray[Any]:
        """The ground as it is now, and not a copy: writing to it sculpts."""
        return self._heights.view()

    @heights.setter
    def heights(self, heights: ArrayLike) -> None:
        self._heights[...] = heights

    def conform(self, roads: Mapping[str, Any] | str, settings: Mapping[str, Any] | str | None = None) -> list[Tile]:
        """Makes the ground that of these roads, with any sculpting taken in. Without settings, the last ones stay."""
        return self._tiles_after("conform", _as_json(roads), None if settings is None else _as_json(settings))

    def settle(self, edits: Literal["judge", "as_sculpt", "as_base"] = "judge") -> list[Tile]:
        """Takes edits into the base, under the roads as they are. This is the way on after "unclear_edits"."""
        if edits not in EDITS:
            raise Error(f"edits must be one of {EDITS}")
        return self._tiles_after("settle", EDITS.index(edits))

    def restore(self) -> list[Tile]:
        """Takes every road out, and keeps what was sculpted."""
        return self._tiles_after("restore")

    def save(self) -> bytes:
        """A restore file. It is the only copy of the ground under the roads, so keep it with the heights."""
        first, size = ctypes.c_void_p(), ctypes.c_size_t()
        call("save", self._handle, ctypes.byref(first), ctypes.byref(size))
        return ctypes.string_at(first, size.value)

    def sample(self, x: float, y: float) -> tuple[float, float]:
        """The height at a place without the roads, and with them."""
        base, now = ctypes.c_double(), ctypes.c_double()
        call("sample", self._handle, ctypes.c_double(x), ctypes.c_double(y), ctypes.byref(base), ctypes.byref(now))
        return base.value, now.value

    @property
    def stale(self) -> bool:
        """Whether any height was edited since the ground was conformed."""
        answer = ctypes.c_int32()
        call("is_stale", self._handle, ctypes.byref(answer))
        return bool(answer.value)

    @property
    def warnings(self) -> list[RoadWarning]:
        return [RoadWarning(text(w.code), text(w.road), w.x, w.y, text(w.message))
                for w in listed("warnings", self._handle, WarningView)]

    @property
    def meshes(self) -> list[Mesh]:
        return [Mesh(text(m.road), text(m.material), ROLES[m.role],
                     np.ctypeslib.as_array(m.vertices, (m.vertex_count, 3)).copy(),
                     np.ctypeslib.as_array(m.indices, (m.triangle_count, 3)).copy())
                for m in listed("meshes", self._handle, MeshView)]

    def _tiles_after(self, name: str, *arguments: object) -> list[Tile]:
        call(name, self._handle, *arguments)
        return [Tile(t.col, t.row, t.width, t.height) for t in listed("changed_tiles", self._handle, TileView)]
