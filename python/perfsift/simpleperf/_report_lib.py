"""ReportLib, with the NDK's methods and their behaviour."""

from __future__ import annotations

import dataclasses
import os
import sys
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn, Union

from ._edits import MethodRemover, ThreadAggregator
from ._filters import SampleFilter, compile_regex
from ._native import OFF_CPU_MODES
from ._reader import Options, Reader
from ._structs import (
    CallChainEntryStructure,
    CallChainStructure,
    EventCountersViewStructure,
    SampleStruct,
    SymbolStruct,
    Thread,
)
from ._tracing import EventStruct

AnyPath = Union[str, "os.PathLike[str]"]

_SEVERITIES = ("verbose", "debug", "info", "warning", "error", "fatal")
_TRUE_WORDS = ("1", "y", "yes", "on", "true")
_TRACE_MAGIC = b"SIMPLEPERF"


def _readable(path: AnyPath, error_type: type[Exception]) -> bytes:
    try:
        with open(path, "rb"):
            return os.fsencode(os.path.abspath(path))
    except OSError as error:
        raise error_type(f"cannot read {path}: {error.strerror}") from None


class ReportLib:
    """Reads the samples of a recording of simpleperf or perf, or of a protobuf trace."""

    def __init__(self, native_lib_path: AnyPath | None = None) -> None:
        """The path is that of the NDK's native library, which is not needed."""
        self.current_sample: SampleStruct | None = None
        self.meta_info: dict[str, str] | None = None
        self.record_cmd: str | None = None

        self._reader: Reader | None = None
        self._is_closed = False
        self._has_begun = False
        self._shows_warnings = True
        self._options = Options(
            removes_synthesized=os.environ.get("REMOVE_R8_SYNTHESIZED_FRAME") in _TRUE_WORDS
        )
        self._filter = SampleFilter()
        self._aggregator = ThreadAggregator()
        self._remover = MethodRemover()

        self._batch: Iterator[SampleStruct] = iter(())
        # The batch itself if it needs no edits. When it runs out, GetNextSample takes the slow way.
        self._ready = self._batch
        # What the ids of the current sample refer to.
        self._entries: list[CallChainEntryStructure] = []
        self._chains: list[CallChainStructure] = []

    # The file

    def getInstance(self) -> ReportLib:
        if self._is_closed:
            raise RuntimeError("the ReportLib is closed")
        return self

    def Close(self) -> None:
        if self._reader:
            self._reader.close()
        self._is_closed = True
        self._reader = self.current_sample = None
        self._ready = self._batch = iter(())
        self._entries, self._chains, self._remover = [], [], MethodRemover()

    def SetRecordFile(self, record_file: AnyPath) -> None:
        if self.getInstance()._reader:
            raise RuntimeError("a recording is open already: make a new ReportLib for another")
        # `perf record --threads` makes a folder.
        path = os.path.join(record_file, "data") if os.path.isdir(record_file) else record_file
        self._reader = Reader(os.fsencode(path))

    def _open(self) -> Reader:
        if not self._reader:
            self.SetRecordFile("perf.data")
        assert self._reader
        return self._reader

    def _configured(self) -> Reader:
        reader = self._open()
        reader.configure(self._options)
        return reader

    # Options

    def _set(self, **changes: Any) -> None:
        options = dataclasses.replace(self.getInstance()._options, **changes)
        if self._has_begun and options != self._options:
            raise RuntimeError("this option must be set before the first GetNextSample")
        self._options = options

    def SetReportOptions(self, options: Any) -> None:
        SetReportOptionsForReportLib(self, options)

    def SetLogSeverity(self, log_level: str = "info") -> None:
        if log_level not in _SEVERITIES:
            raise RuntimeError(f"{log_level!r} is not one of {', '.join(_SEVERITIES)}")
        self.getInstance()._shows_warnings = log_level not in ("error", "fatal")

    def SetSymfs(self, symfs_dir: AnyPath) -> None:
        if not os.path.isdir(symfs_dir):
            raise RuntimeError(f"the symfs {os.fspath(symfs_dir)!r} is not a folder")
        self._set(symfs=os.fsencode(os.path.abspath(symfs_dir)))

    def SetKallsymsFile(self, kallsym_file: AnyPath) -> None:
        self._set(kallsyms=_readable(kallsym_file, RuntimeError))

    def AddProguardMappingFile(self, mapping_file: AnyPath) -> None:
        path = _readable(mapping_file, ValueError)
        self._set(proguard_paths=(*self._options.proguard_paths, path))

    def ShowIpForUnknownSymbol(self) -> None:
        self._set(names_unknown_addresses=True)

    def ShowArtFrames(self, show: bool = True) -> None:
        self._set(shows_art_frames=bool(show))

    def MergeJavaMethods(self, merge: bool = True) -> None:
        self._set(merges_java_methods=bool(merge))

    def DisableDemangle(self) -> None:
        self._set(demangles=False)

    def GetSupportedTraceOffCpuModes(self) -> list[str]:
        return list(OFF_CPU_MODES) if self._open().traces_off_cpu else []

    def SetTraceOffCpuMode(self, mode: str) -> None:
        if mode not in OFF_CPU_MODES:
            raise RuntimeError(f"{mode!r} is not one of {', '.join(OFF_CPU_MODES)}")
        if not self._open().traces_off_cpu:
            raise RuntimeError(f"the mode {mode} needs a recording with time off the CPU")
        self._set(off_cpu_mode=mode)

    def _leave_fast_way(self) -> None:
        self.getInstance()._ready = iter(())

    def SetSampleFilter(self, filters: Iterable[str]) -> None:
        self._leave_fast_way()
        self._filter.add(filters)

    def AggregateThreads(self, thread_name_regex_list: Iterable[str]) -> None:
        self._leave_fast_way()
        self._aggregator.add([compile_regex(pattern) for pattern in thread_name_regex_list])

    def RemoveMethod(self, method_name_regex: str) -> None:
        self._leave_fast_way()
        self._remover.add(compile_regex(method_name_regex))

    # Samples. The first three methods are most of a script's calls, so they do the least.

    def GetNextSample(self) -> SampleStruct | None:
        sample = self.current_sample = next(self._ready, None) or self._next_slowly()
        return sample

    def GetSymbolOfCurrentSample(self) -> SymbolStruct:
        entry: CallChainEntryStructure = self._entries[(self.current_sample or self._fail())._leaf]
        return entry.symbol

    def GetCallChainOfCurrentSample(self) -> CallChainStructure:
        chain: CallChainStructure = self._chains[(self.current_sample or self._fail())._callers]
        return chain

    def _fail(self) -> NoReturn:
        self.getInstance()
        raise RuntimeError("there is no current sample: GetNextSample gives one")

    def _begin(self, reader: Reader) -> None:
        if self._filter.file and reader.clock and self._filter.file.clock != reader.clock:
            raise RuntimeError(
                f"the filter file has the clock {self._filter.file.clock}, "
                f"and the recording {reader.clock}"
            )
        reader.configure(self._options)
        self._has_begun = True

    def _read_batch(self, reader: Reader) -> bool:
        batch = reader.read_batch()
        if batch is None and self._shows_warnings:
            self._shows_warnings = False
            for warning in reader.warnings():
                print(f"perfsift: warning: {warning}", file=sys.stderr)
        self._batch = batch or iter(())
        return batch is not None

    def _next_slowly(self) -> SampleStruct | None:
        reader = self._open()
        if not self._has_begun:
            self._begin(reader)
        filters, aggregates = bool(self._filter), bool(self._aggregator.patterns)
        removes = bool(self._remover.patterns)
        owner = self._remover if removes else reader
        self._entries, self._chains = owner.entries, owner.chains

        while True:
            for sample in self._batch:
                if filters and not self._filter.accepts(sample):
                    continue
                if aggregates:
                    self._aggregator.edit(reader, sample)
                if not (filters or aggregates or removes):
                    self._ready = self._batch
                if not removes or self._remover.edit(reader, sample):
                    return sample
            if not self._read_batch(reader):
                return None

    def GetCurrentSample(self) -> SampleStruct | None:
        return self.current_sample

    def GetEventOfCurrentSample(self) -> EventStruct:
        event: EventStruct = self._open().events[(self.current_sample or self._fail())._event]
        return event

    def GetProcessNameOfCurrentSample(self) -> str:
        sample = self.current_sample or self._fail()
        return sample._texts[sample._process_name]

    def GetEventCountersOfCurrentSample(self) -> EventCountersViewStructure:
        counters = self._open().counters(self.current_sample or self._fail())
        return EventCountersViewStructure(len(counters), counters)

    def GetTracingDataOfCurrentSample(self) -> dict[str, Any] | None:
        reader = self._open()
        data = reader.tracing_data(self.current_sample or self._fail())
        fields = self.GetEventOfCurrentSample().tracing_data_format.fields
        if not data or not fields:
            return None
        return OrderedDict(
            (field.name, field.parse_value(data, reader.byte_order)) for field in fields
        )

    # Facts

    def GetThread(self, tid: int) -> Thread | None:
        """As it was at the current sample, or after the last one."""
        if self.current_sample:
            return self._open().thread(tid, self.current_sample._version)
        return self._open().thread(tid, (1 << 64) - 1 if self._has_begun else 0)

    def GetSymbols(self, path: str) -> list[tuple[int, int, str]] | None:
        return self._configured().symbols(os.fsencode(path)) or None

    def GetBuildIdForPath(self, path: str) -> str:
        return self._open().build_ids.get(path, "")

    def GetAllBuildIds(self) -> dict[str, str]:
        return dict(self._open().build_ids)

    def GetArch(self) -> str:
        return self._open().arch

    def GetRecordCmd(self) -> str:
        if self.record_cmd is None:
            words = self._open().command
            self.record_cmd = " ".join(f'"{word}"' if " " in word else word for word in words)
        return self.record_cmd

    def MetaInfo(self) -> dict[str, str]:
        if self.meta_info is None:
            self.meta_info = self._open().meta_info
        return self.meta_info

    def _time_conversion(self) -> tuple[int, int, int]:
        shift, mult, zero = self._open().tsc
        if not mult or shift >= 64:
            raise RuntimeError("the recording does not say how its clock relates to the hardware's")
        return shift, mult, zero

    def ConvertHWTimeToPerfTime(self, hw_time: int) -> int:
        shift, mult, zero = self._time_conversion()
        return (zero + (hw_time * mult >> shift)) % (1 << 64)

    def ConvertPerfTimeToHWTime(self, perf_time: int) -> int:
        shift, mult, zero = self._time_conversion()
        return ((perf_time - zero) % (1 << 64) << shift) // mult

    def SetETMCallback(self, callback: object) -> NoReturn:
        raise NotImplementedError("perfsift does not decode ETM traces: use the NDK's module")

    def ConvertETMAddressToVaddrInFile(self, trace_id: int, addr: int) -> NoReturn:
        self.SetETMCallback(None)


class ProtoFileReportLib(ReportLib):
    """For the output of `simpleperf report-sample --protobuf`."""

    @staticmethod
    def is_supported_format(record_file: AnyPath) -> bool:
        # Looking into a pipe would take bytes out of it.
        if not os.path.isfile(record_file):
            return False
        with open(record_file, "rb") as file:
            return file.read(len(_TRACE_MAGIC)) == _TRACE_MAGIC

    def SetTraceOffCpuMode(self, mode: str) -> None:
        """A trace without time off the CPU takes any mode, as in the NDK."""
        if mode not in OFF_CPU_MODES or self._open().traces_off_cpu:
            super().SetTraceOffCpuMode(mode)


def GetReportLib(record_file: AnyPath) -> ReportLib:
    is_trace = ProtoFileReportLib.is_supported_format(record_file)
    report_lib = ProtoFileReportLib() if is_trace else ReportLib()
    report_lib.SetRecordFile(record_file)
    return report_lib


def SetReportOptionsForReportLib(report_lib: ReportLib, options: Any) -> None:
    """Takes the ReportLibOptions of any NDK, whose fields differ."""

    def given(name: str) -> Any:
        return getattr(options, name, None)

    for path in given("proguard_mapping_files") or ():
        report_lib.AddProguardMappingFile(path)
    for pattern in given("remove_method") or ():
        report_lib.RemoveMethod(pattern)
    if given("show_art_frames"):
        report_lib.ShowArtFrames()
    if given("no_demangle"):
        report_lib.DisableDemangle()
    if given("trace_offcpu"):
        report_lib.SetTraceOffCpuMode(options.trace_offcpu)
    report_lib.SetSampleFilter(given("sample_filters") or ())
    report_lib.AggregateThreads(given("aggregate_threads") or ())
