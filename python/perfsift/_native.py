"""The declarations of perfsift.h. ctypes releases the interpreter lock during each call."""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_void_p
from pathlib import Path

# The columns with a value for each sample, and their formats in the words of `struct`.
ROW_COLUMNS = {
    "time": "Q",
    "weight": "Q",
    "count": "Q",
    "pid": "i",
    "tid": "i",
    "cpu": "i",
    "is_wait": "?",
    "is_broken": "?",
    "event": "I",
    "thread": "I",
    "process": "I",
    "stack": "I",
}


class CFrame(ctypes.Structure):
    _fields_ = (
        ("function", c_char_p),
        ("binary", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("is_inlined", c_uint8),
        ("is_kernel", c_uint8),
    )


class CColumns(ctypes.Structure):
    _fields_ = (
        ("rows", c_size_t),
        *((name, c_void_p) for name in ROW_COLUMNS),
        ("name_count", c_size_t),
        ("names", POINTER(c_char_p)),
        ("stack_count", c_size_t),
        ("stack_starts", c_void_p),
        ("stack_frames", c_void_p),
        ("frame_count", c_size_t),
        ("frames", POINTER(POINTER(CFrame))),
    )


# A wheel has the library beside this file. The variable names that of a build in a checkout.
library = ctypes.CDLL(
    os.environ.get("PERFSIFT_LIBRARY") or str(Path(__file__).with_name("libperfsift.so"))
)


def declare(name: str, result: type | None, *arguments: type) -> None:
    function = getattr(library, name)
    function.restype = result
    function.argtypes = arguments


_WORDS = POINTER(c_char_p)
_RESULT = (POINTER(c_void_p), POINTER(c_size_t))

declare("perfsift_version", c_char_p)
declare("perfsift_create", c_void_p)
declare("perfsift_open", c_int, c_void_p, _WORDS)
declare("perfsift_cancel", None, c_void_p)
declare("perfsift_close", None, c_void_p)
declare("perfsift_error", c_char_p, c_void_p)
declare("perfsift_warnings", c_char_p, c_void_p)
declare("perfsift_report", c_int, c_void_p, c_char_p, _WORDS, *_RESULT)
declare("perfsift_commands", c_int, c_void_p, *_RESULT)
declare("perfsift_free", None, c_void_p)
declare("perfsift_select", c_int, c_void_p, _WORDS, POINTER(c_void_p))
declare("perfsift_samples_columns", POINTER(CColumns), c_void_p)
declare("perfsift_samples_free", None, c_void_p)
