"""The declarations of lib/simpleperf/reader.h."""

from __future__ import annotations

import ctypes
from array import array
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

from .._native import declare

# In the order of enum simpleperf_off_cpu_mode. The first is the default.
OFF_CPU_MODES = ("mixed-on-off-cpu", "on-off-cpu", "on-cpu", "off-cpu")


class CBytes(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def copy(self) -> bytes:
        return ctypes.string_at(self.data, self.size) if self.size else b""

    def texts(self) -> list[str]:
        return self.copy().decode(errors="backslashreplace").split("\0")[:-1]

    def pairs(self) -> list[tuple[str, str]]:
        texts = self.texts()
        return list(zip(texts[::2], texts[1::2]))

    def numbers(self, typecode: str) -> array[int]:
        return array(typecode, self.copy())


class CDescription(ctypes.Structure):
    _fields_ = (
        ("machine", CBytes),
        ("command", CBytes),
        ("meta_info", CBytes),
        ("events", CBytes),
        ("build_ids", CBytes),
        ("tsc_shift", c_uint64),
        ("tsc_mult", c_uint64),
        ("tsc_zero", c_uint64),
        ("traces_off_cpu", c_bool),
        ("is_swapped", c_bool),
    )


class COptions(ctypes.Structure):
    _fields_ = (
        ("symfs", c_char_p),
        ("kallsyms", c_char_p),
        ("proguard_paths", POINTER(c_char_p)),
        ("proguard_count", c_size_t),
        ("off_cpu_mode", c_uint32),
        ("shows_art_frames", c_bool),
        ("merges_java_methods", c_bool),
        ("removes_synthesized", c_bool),
        ("names_unknown_addresses", c_bool),
        ("demangles", c_bool),
    )


class CBatch(ctypes.Structure):
    _fields_ = (
        ("sample_count", c_size_t),
        ("texts", CBytes),
        ("mappings", CBytes),
        ("frames", CBytes),
        ("chain_frames", CBytes),
        ("chains", CBytes),
        ("payload", CBytes),
    )


declare("perfsift_simpleperf_create", c_void_p)
declare("perfsift_simpleperf_destroy", None, c_void_p)
declare("perfsift_simpleperf_error", c_char_p, c_void_p)
declare("perfsift_simpleperf_open", c_bool, c_void_p, c_char_p, POINTER(CDescription))
declare("perfsift_simpleperf_configure", c_bool, c_void_p, POINTER(COptions))
declare("perfsift_simpleperf_read", c_bool, c_void_p, c_void_p, c_size_t, POINTER(CBatch))
declare("perfsift_simpleperf_thread", None, c_void_p, c_int32, c_uint64, POINTER(CBytes))
declare("perfsift_simpleperf_symbols", c_bool, c_void_p, c_char_p, POINTER(CBytes))
declare("perfsift_simpleperf_warnings", c_bool, c_void_p, POINTER(CBytes))
