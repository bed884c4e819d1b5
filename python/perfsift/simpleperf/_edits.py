"""Changes to samples that go by regular expressions: merged threads and removed methods."""

from __future__ import annotations

import re

from ._reader import Reader
from ._structs import CallChainEntryStructure, CallChainStructure, SampleStruct


class ThreadAggregator:
    """Threads whose whole name matches become one: the first of them, named by the pattern."""

    def __init__(self) -> None:
        self.patterns: list[re.Pattern[str]] = []
        self._merged: dict[re.Pattern[str], tuple[int, int, int]] = {}
        self._pattern_by_name: dict[str, re.Pattern[str] | None] = {}

    def add(self, patterns: list[re.Pattern[str]]) -> None:
        self.patterns += patterns
        self._pattern_by_name.clear()

    def edit(self, reader: Reader, sample: SampleStruct) -> None:
        name = sample.thread_comm
        if name not in self._pattern_by_name:
            matching = (pattern for pattern in self.patterns if pattern.fullmatch(name))
            self._pattern_by_name[name] = next(matching, None)
        pattern = self._pattern_by_name[name]
        if pattern is None:
            return
        if pattern not in self._merged:
            self._merged[pattern] = (sample.pid, sample.tid, reader.add_text(pattern.pattern))
        sample.pid, sample.tid, sample._thread_name = self._merged[pattern]


class MethodRemover:
    """Its samples have ids among its own entries and chains, rather than the reader's."""

    def __init__(self) -> None:
        self.patterns: list[re.Pattern[str]] = []
        self.entries: list[CallChainEntryStructure] = []
        self.chains: list[CallChainStructure] = []
        self._keeps_name: dict[str, bool] = {}
        self._stack_ids: dict[tuple[int, int], int | None] = {}

    def add(self, pattern: re.Pattern[str]) -> None:
        self.patterns.append(pattern)
        self._keeps_name.clear()
        self._stack_ids.clear()

    def _keeps(self, entry: CallChainEntryStructure) -> bool:
        name = entry.symbol.symbol_name
        if name not in self._keeps_name:
            self._keeps_name[name] = not any(pattern.search(name) for pattern in self.patterns)
        return self._keeps_name[name]

    def _add_stack(self, leaf: CallChainEntryStructure, callers: CallChainStructure) -> int | None:
        kept = tuple(filter(self._keeps, (leaf, *callers.entries)))
        if not kept:
            return None
        self.entries.append(kept[0])
        self.chains.append(CallChainStructure(len(kept) - 1, kept[1:]))
        return len(self.chains) - 1

    def edit(self, reader: Reader, sample: SampleStruct) -> bool:
        """False if no frame is left."""
        key = (sample._leaf, sample._callers)
        if key not in self._stack_ids:
            self._stack_ids[key] = self._add_stack(reader.entries[key[0]], reader.chains[key[1]])
        stack_id = self._stack_ids[key]
        if stack_id is None:
            return False
        sample._leaf = sample._callers = stack_id
        sample.ip = self.entries[stack_id].ip
        return True
