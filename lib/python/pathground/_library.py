"""The C interface of pathground/pathground.h, through ctypes."""
import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

CODES = {
    1: "invalid_input", 2: "over_limit", 3: "off_map", 4: "road_off_ground", 5: "road_out_of_range",
    6: "ground_out_of_range", 7: "borders_disagree", 8: "unclear_edits", 9: "foreign_history", 10: "damaged_history",
    11: "newer_history", 12: "no_convergence", 100: "out_of_memory", 101: "internal_error",
}


class Error(ValueError):
    """A call that was refused, and changed no height. `code` says why, in a word such as "unclear_edits"."""

    def __init__(self, message: str, code: str = "invalid_input") -> None:
        super().__init__(message)
        self.code = code


class Options(ctypes.Structure):
    _fields_ = [("samples", c_void_p), ("sample_type", c_int32), ("cols", c_int32), ("rows", c_int32),
                ("tile", c_int32), ("cell_x", c_double), ("cell_y", c_double), ("lowest", c_double),
                ("highest", c_double), ("history", c_char_p), ("history_size", c_size_t)]


class TileView(ctypes.Structure):
    _fields_ = [("col", c_int32), ("row", c_int32), ("width", c_int32), ("height", c_int32)]


class WarningView(ctypes.Structure):
    _fields_ = [("code", c_char_p), ("road", c_char_p), ("message", c_char_p), ("x", c_double), ("y", c_double)]


class MeshView(ctypes.Structure):
    _fields_ = [("road", c_char_p), ("material", c_char_p), ("role", c_int32), ("vertices", POINTER(c_double)),
                ("vertex_count", c_size_t), ("indices", POINTER(c_uint32)), ("triangle_count", c_size_t)]


library = ctypes.CDLL(str(Path(__file__).with_name("libpathground.so")))
library.pathground_version.restype = library.pathground_last_error.restype = c_char_p
library.pathground_destroy.restype = None


def text(utf8: bytes) -> str:
    return utf8.decode(errors="replace")


def version() -> str:
    return text(library.pathground_version())


def call(name: str, *arguments: object) -> None:
    status = getattr(library, f"pathground_{name}")(*arguments)
    if status != 0:
        raise Error(text(library.pathground_last_error()), CODES.get(status, "internal_error"))


def listed(name: str, handle: c_void_p, element: type[ctypes.Structure]) -> list[Any]:
    """What a call gives as a pointer and a count. The elements last only until the ground's next call."""
    first, count = POINTER(element)(), c_size_t()
    call(name, handle, ctypes.byref(first), ctypes.byref(count))
    return [first[i] for i in range(count.value)]
