"""What a script gets for each sample, under the NDK's names.

A frame or a chain is one object for all the samples that have it, and stays valid after them.
"""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import c_uint32, c_uint64
from typing import ClassVar, NamedTuple


class SampleStruct(ctypes.Structure):
    """A view of a struct simpleperf_sample, so that only the fields which are read cost time."""

    _fields_ = (
        ("ip", c_uint64),
        ("time", c_uint64),
        ("period", c_uint64),
        ("addr", c_uint64),
        ("_version", c_uint64),
        ("pid", c_uint32),
        ("tid", c_uint32),
        ("cpu", c_uint32),
        ("in_kernel", c_uint32),
        ("_thread_name", c_uint32),
        ("_process_name", c_uint32),
        ("_event", c_uint32),
        ("_leaf", c_uint32),
        ("_callers", c_uint32),
        ("_payload_offset", c_uint32),
        ("_counter_count", c_uint32),
        ("_tracing_size", c_uint32),
    )
    _thread_name: int
    # Each reader has a subclass with its own texts.
    _texts: ClassVar[dict[int, str]]

    @property
    def thread_comm(self) -> str:
        return self._texts[self._thread_name]

    @property
    def _thread_comm(self) -> bytes:
        return self.thread_comm.encode()


class MappingStruct(NamedTuple):
    start: int
    end: int
    pgoff: int


class MappingPointer:
    """Scripts reach a mapping as through a pointer of ctypes."""

    __slots__ = ("contents",)

    def __init__(self, contents: MappingStruct) -> None:
        self.contents = contents

    def __getitem__(self, index: int) -> MappingStruct:
        return (self.contents,)[index]


class SymbolStruct:
    __slots__ = ("dso_name", "mapping", "symbol_addr", "symbol_len", "symbol_name", "vaddr_in_file")

    def __init__(
        self,
        dso_name: str,
        vaddr_in_file: int,
        symbol_name: str,
        symbol_addr: int,
        symbol_len: int,
        mapping: MappingPointer,
    ) -> None:
        self.dso_name = dso_name
        self.vaddr_in_file = vaddr_in_file
        self.symbol_name = symbol_name
        self.symbol_addr = symbol_addr
        self.symbol_len = symbol_len
        self.mapping = mapping

    # Some scripts, the NDK's purgatorio.py among them, read the undecoded fields.

    @property
    def _dso_name(self) -> bytes:
        return self.dso_name.encode()

    @property
    def _symbol_name(self) -> bytes:
        return self.symbol_name.encode()


class CallChainEntryStructure:
    __slots__ = ("ip", "symbol")

    def __init__(self, ip: int, symbol: SymbolStruct) -> None:
        self.ip = ip
        self.symbol = symbol


class CallChainStructure:
    """The callers, nearest first."""

    __slots__ = ("entries", "nr")

    def __init__(self, nr: int, entries: tuple[CallChainEntryStructure, ...]) -> None:
        self.nr = nr
        self.entries = entries


class EventCounterStructure(NamedTuple):
    name: str
    id: int
    count: int  # type: ignore[assignment]  # the NDK's name, over the method of a tuple


class EventCountersViewStructure(NamedTuple):
    nr: int
    event_counter: Sequence[EventCounterStructure]


class Thread(NamedTuple):
    pid: int
    tid: int
    comm: str
