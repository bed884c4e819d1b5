"""An open file, and the objects for its frames and chains."""

from __future__ import annotations

import gc
import os
import struct
import sys
import threading
import weakref
from array import array
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from ctypes import c_char_p
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from .._native import library
from ._native import OFF_CPU_MODES, CBatch, CBytes, CDescription, COptions
from ._structs import (
    CallChainEntryStructure,
    CallChainStructure,
    EventCounterStructure,
    MappingPointer,
    MappingStruct,
    SampleStruct,
    SymbolStruct,
    Thread,
)
from ._tracing import ByteOrder, describe_event

BATCH_SAMPLES = 1 << 15
_CHAIN = struct.Struct("III")
_COUNTER = struct.Struct("QQQ")
_MAPPING = struct.Struct("QQQ")
_FRAME_FIELDS = 7


@dataclass(frozen=True)
class Options:
    """What the engine must know before the first sample."""

    symfs: bytes | None = None
    kallsyms: bytes | None = None
    proguard_paths: tuple[bytes, ...] = ()
    off_cpu_mode: str = OFF_CPU_MODES[0]
    shows_art_frames: bool = False
    merges_java_methods: bool = True
    removes_synthesized: bool = False
    names_unknown_addresses: bool = False
    demangles: bool = True

    def to_native(self) -> COptions:
        count = len(self.proguard_paths)
        converted = {
            "proguard_paths": (c_char_p * count)(*self.proguard_paths),
            "proguard_count": count,
            "off_cpu_mode": OFF_CPU_MODES.index(self.off_cpu_mode),
        }
        return COptions(**{**vars(self), **converted})


class _Batch(NamedTuple):
    """A copy of a struct simpleperf_batch."""

    samples: Iterator[SampleStruct] | None
    texts: list[str]
    mappings: bytes
    frames: array[int]
    chain_frames: array[int]
    chains: bytes
    payload: bytes


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Many new objects, all of which last, would start one useless collection after another."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This moves them to the oldest generation unseen. It would undo a script's own freeze.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


class Reader:
    def __init__(self, path: bytes) -> None:
        self._handle = library.perfsift_simpleperf_create()
        self._destroy = weakref.finalize(self, library.perfsift_simpleperf_destroy, self._handle)
        self._lock = threading.Lock()
        self._options: Options | None = None

        facts = CDescription()
        self._check(library.perfsift_simpleperf_open(self._handle, path, facts))
        machine: list[str] = facts.machine.texts()
        self.arch, self.clock = machine
        self.command = facts.command.texts()
        self.meta_info = dict(facts.meta_info.pairs())
        self.events = [describe_event(*pair) for pair in facts.events.pairs()]
        self.build_ids: dict[str, str] = {
            name: "0x" + digits for name, digits in facts.build_ids.pairs()[::-1]
        }
        self.traces_off_cpu: bool = facts.traces_off_cpu
        self.tsc = (facts.tsc_shift, facts.tsc_mult, facts.tsc_zero)
        self.byte_order: ByteOrder = (
            "big" if (sys.byteorder == "big") != facts.is_swapped else "little"
        )

        # All by their native ids. The names of aggregated threads get ids from the other end.
        self.texts: dict[int, str] = {}
        self.entries: list[CallChainEntryStructure] = []
        self.chains = [CallChainStructure(0, ())]
        self._text_count = 0
        self._mappings: list[MappingPointer] = []
        self._payload = b""
        self._next_batch: Future[_Batch] | None = None
        self._sample_type: type[SampleStruct] = type(
            "SampleStruct", (SampleStruct,), {"_texts": self.texts}
        )

    def _check(self, succeeded: bool) -> None:
        if not succeeded:
            raise RuntimeError(os.fsdecode(library.perfsift_simpleperf_error(self._handle)))

    def close(self) -> None:
        with self._lock:
            self._destroy()

    def _live_handle(self) -> int:
        if not self._destroy.alive:
            raise RuntimeError("the ReportLib is closed")
        return int(self._handle)

    def configure(self, options: Options) -> None:
        if options != self._options:
            with self._lock:
                native = options.to_native()
                self._check(library.perfsift_simpleperf_configure(self._live_handle(), native))
            self._options = options

    def add_text(self, text: str) -> int:
        text_id = 0xFFFFFFFF - (len(self.texts) - self._text_count)
        self.texts[text_id] = text
        return text_id

    def _read_native(self) -> _Batch:
        samples = (self._sample_type * BATCH_SAMPLES)()
        batch = CBatch()
        with self._lock:
            handle = self._live_handle()
            self._check(library.perfsift_simpleperf_read(handle, samples, len(samples), batch))
            return _Batch(
                samples=islice(samples, batch.sample_count) if batch.sample_count else None,
                texts=batch.texts.texts(),
                mappings=batch.mappings.copy(),
                frames=batch.frames.numbers("Q"),
                chain_frames=batch.chain_frames.numbers("I"),
                chains=batch.chains.copy(),
                payload=batch.payload.copy(),
            )

    def _read_ahead(self) -> Future[_Batch]:
        """The engine reads the next batch while the script works on this one."""
        executor = ThreadPoolExecutor(1)
        future = executor.submit(self._read_native)
        executor.shutdown(wait=False)
        return future

    def _add_frames(self, batch: _Batch) -> None:
        self.texts.update(enumerate(batch.texts, self._text_count))
        self._text_count += len(batch.texts)
        self._mappings += (
            MappingPointer(MappingStruct(*fields))
            for fields in _MAPPING.iter_unpack(batch.mappings)
        )

        ip, dso, vaddr, name, start, length, mapping = (
            batch.frames[field::_FRAME_FIELDS] for field in range(_FRAME_FIELDS)
        )
        text_of = self.texts.__getitem__
        mappings = map(self._mappings.__getitem__, mapping)
        symbols = map(
            SymbolStruct, map(text_of, dso), vaddr, map(text_of, name), start, length, mappings
        )
        self.entries += map(CallChainEntryStructure, ip, symbols)

    def _add_chains(self, batch: _Batch) -> None:
        own = tuple(map(self.entries.__getitem__, batch.chain_frames))
        chains, start = self.chains, 0
        # Slicing a tuple is far quicker than looking up each frame again.
        for trunk, shared, end in _CHAIN.iter_unpack(batch.chains):
            entries = own[start:end] + chains[trunk].entries[-shared:]
            chains.append(CallChainStructure(len(entries), entries))
            start = end

    def read_batch(self) -> Iterator[SampleStruct] | None:
        """None at the end. The payloads of the batch before are gone."""
        if self._next_batch is None:
            self._next_batch = self._read_ahead()
        batch = self._next_batch.result()
        if batch.samples is None:
            return None
        self._next_batch = self._read_ahead()
        with _collector_paused():
            self._add_frames(batch)
            self._add_chains(batch)
        self._payload = batch.payload
        return batch.samples

    def counters(self, sample: SampleStruct) -> list[EventCounterStructure]:
        start = sample._payload_offset
        packed = self._payload[start : start + sample._counter_count * _COUNTER.size]
        return [
            EventCounterStructure(self.events[event].name, counter_id, count)
            for event, counter_id, count in _COUNTER.iter_unpack(packed)
        ]

    def tracing_data(self, sample: SampleStruct) -> bytes:
        start = sample._payload_offset + sample._counter_count * _COUNTER.size
        return self._payload[start : start + sample._tracing_size]

    def thread(self, tid: int, version: int) -> Thread | None:
        answer = CBytes()
        with self._lock:
            library.perfsift_simpleperf_thread(self._live_handle(), tid, version, answer)
            return next((Thread(int(pid), tid, name) for pid, name in answer.pairs()), None)

    def symbols(self, path: bytes) -> list[tuple[int, int, str]]:
        answer = CBytes()
        with self._lock:
            self._check(library.perfsift_simpleperf_symbols(self._live_handle(), path, answer))
            texts = answer.texts()
        return list(zip(map(int, texts[::3]), map(int, texts[1::3]), texts[2::3]))

    def warnings(self) -> list[str]:
        answer = CBytes()
        with self._lock:
            self._check(library.perfsift_simpleperf_warnings(self._live_handle(), answer))
            return answer.texts()
