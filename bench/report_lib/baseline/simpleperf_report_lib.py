"""The baseline: a module that works as the NDK's does.

Each method is a native call that returns a pointer to ctypes structs, and a name is decoded each
time it is read, through as many Python calls as there. structs.c fills the structs from perfsift's
engine, so only the binding differs.
"""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, Structure, c_char_p, c_uint32, c_uint64, c_void_p
from typing import Any


class Sample(Structure):
    _fields_ = (("ip", c_uint64), ("time", c_uint64), ("period", c_uint64))


class Symbol(Structure):
    _fields_ = (("vaddr_in_file", c_uint64), ("_symbol_name", c_char_p))

    @property
    def symbol_name(self) -> Any:
        return text_of_pointer(self._symbol_name)


class Entry(Structure):
    _fields_ = (("ip", c_uint64), ("symbol", Symbol))


class CallChain(Structure):
    _fields_ = (("nr", c_uint32), ("entries", POINTER(Entry)))


def text_of(name: bytes) -> str:
    return name.decode() if name else ""


def text_of_pointer(name: bytes) -> str:
    return text_of(name)


def is_set(pointer: Any) -> bool:
    return bool(pointer)


class ReportLib:
    def __init__(self) -> None:
        native = self._native = ctypes.CDLL(os.environ["STRUCTS_LIBRARY"])
        native.open_file.restype = c_void_p
        native.next_sample.restype = POINTER(Sample)
        native.current_symbol.restype = POINTER(Symbol)
        native.current_chain.restype = POINTER(CallChain)

    def SetRecordFile(self, path: str) -> None:
        self._file = c_void_p(self._native.open_file(os.fsencode(path)))

    def handle(self) -> c_void_p:
        return self._file

    def GetNextSample(self) -> Any:
        sample = self._native.next_sample(self.handle())
        return sample[0] if is_set(sample) else None

    def GetSymbolOfCurrentSample(self) -> Any:
        symbol = self._native.current_symbol(self.handle())
        assert is_set(symbol)
        return symbol[0]

    def GetCallChainOfCurrentSample(self) -> Any:
        chain = self._native.current_chain(self.handle())
        assert is_set(chain)
        return chain[0]
