"""The words of SetSampleFilter, and the time ranges of a filter file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ._structs import SampleStruct

_FOREVER = 1 << 64
_RANGE_LINE = re.compile(r"\b(GLOBAL|PROCESS|THREAD)_(BEGIN|END)\b(.*)")
_CLOCK_LINE = re.compile(r"\bCLOCK\s+(\S+)")
_CHOICE = re.compile(r"--(include|exclude)-(pid|tid|process-name|thread-name)")


def compile_regex(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise RuntimeError(f"{pattern!r} is not a regular expression: {error}") from None


class _TimeRanges:
    """Half-open ranges. One that is never ended lasts to the end of the recording."""

    def __init__(self) -> None:
        self._open_since: int | None = None
        self._ranges: list[tuple[int, int]] = []

    def begin(self, time: int) -> None:
        if self._open_since is None:
            self._open_since = time

    def end(self, time: int) -> None:
        if self._open_since is not None:
            if time <= self._open_since:
                raise ValueError("a range must end after it begins")
            self._ranges.append((self._open_since, time))
        self._open_since = None

    def finish(self) -> None:
        self.end(_FOREVER)
        self._ranges.sort()

    def __bool__(self) -> bool:
        return bool(self._ranges)

    def __contains__(self, time: int) -> bool:
        begun = bisect_right(self._ranges, (time, _FOREVER))
        return begun > 0 and time < self._ranges[begun - 1][1]


class FilterFile:
    def __init__(self, path: str) -> None:
        self.clock = "monotonic"
        self._ranges: dict[str, defaultdict[int, _TimeRanges]] = {
            scope: defaultdict(_TimeRanges) for scope in ("GLOBAL", "PROCESS", "THREAD")
        }
        try:
            data = Path(path).read_bytes()
            is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise RuntimeError(f"cannot read the filter file {path}: {error}") from None
        for number, line in enumerate(text.splitlines(), 1):
            try:
                self._read_line(line)
            except ValueError as error:
                raise RuntimeError(f"{path}: line {number}: {error}") from None
        for ranges_by_id in self._ranges.values():
            for ranges in ranges_by_id.values():
                ranges.finish()

    def _read_line(self, line: str) -> None:
        if clock := _CLOCK_LINE.search(line):
            self.clock = clock[1]
        elif found := _RANGE_LINE.search(line):
            scope, edge, rest = found.groups()
            words = ["0", *rest.split()] if scope == "GLOBAL" else rest.split()
            if len(words) != 2 or not all(w.isdecimal() and int(w) < _FOREVER for w in words):
                wanted = "a time" if scope == "GLOBAL" else "an id and a time"
                raise ValueError(f"{scope}_{edge} takes {wanted} in nanoseconds")
            ranges = self._ranges[scope][int(words[0])]
            (ranges.begin if edge == "BEGIN" else ranges.end)(int(words[1]))

    def accepts(self, sample: SampleStruct) -> bool:
        overall = self._ranges["GLOBAL"].get(0)
        by_pid, by_tid = self._ranges["PROCESS"], self._ranges["THREAD"]
        return (
            (not overall or sample.time in overall)
            and (not by_pid or sample.time in by_pid.get(sample.pid, ()))
            and (not by_tid or sample.time in by_tid.get(sample.tid, ()))
        )


def _parse_ids(option: str, text: str, *, takes_ranges: bool = False) -> list[range]:
    ranges = []
    for item in text.split(","):
        ends = item.split("-", 1) if takes_ranges else [item]
        if not all(end.strip().isdecimal() for end in ends):
            raise RuntimeError(f"{option} takes numbers with commas between them, not {text!r}")
        ranges.append(range(int(ends[0]), int(ends[-1]) + 1))
    return ranges


class SampleFilter:
    """The values of one option add up. A sample must pass every option, and the last file."""

    def __init__(self) -> None:
        self.file: FilterFile | None = None
        self._ids: defaultdict[tuple[str, bool], list[range]] = defaultdict(list)
        self._names: defaultdict[tuple[str, bool], list[re.Pattern[str]]] = defaultdict(list)
        self._verdicts: dict[tuple[int, ...], bool] = {}

    def __bool__(self) -> bool:
        return bool(self.file or self._ids or self._names)

    def add(self, words: Iterable[str]) -> None:
        self._verdicts.clear()
        rest = iter(words)
        for option in rest:
            choice = _CHOICE.fullmatch(option)
            if not choice and option not in ("--cpu", "--filter-file"):
                raise RuntimeError(f"{option} is not a sample filter")
            value = next(rest, None)
            if value is None:
                raise RuntimeError(f"{option} needs a value")

            if option == "--filter-file":
                self.file = FilterFile(value)
            elif not choice:
                cpus = _parse_ids(option, value, takes_ranges=True)
                self._ids["cpu", True] += cpus
            elif choice[2].endswith("name"):
                pattern = compile_regex(value)
                self._names[choice[2], choice[1] == "include"].append(pattern)
            else:
                ids = _parse_ids(option, value)
                self._ids[choice[2], choice[1] == "include"] += ids

    def _judge(self, sample: SampleStruct) -> bool:
        names = {
            "thread-name": sample.thread_comm,
            "process-name": sample._texts[sample._process_name],
        }
        return all(
            any(getattr(sample, field) in ids for ids in listed) == includes
            for (field, includes), listed in self._ids.items()
        ) and all(
            any(pattern.search(names[field]) for pattern in patterns) == includes
            for (field, includes), patterns in self._names.items()
        )

    def accepts(self, sample: SampleStruct) -> bool:
        key = (sample.pid, sample.tid, sample.cpu, sample._thread_name, sample._process_name)
        verdict = self._verdicts.get(key)
        if verdict is None:
            verdict = self._verdicts[key] = self._judge(sample)
        return verdict and (self.file is None or self.file.accepts(sample))
