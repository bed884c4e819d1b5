"""Selected samples, as views on the library's memory and as objects."""

from __future__ import annotations

import ctypes
import struct
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ._handle import Handle, c_words
from ._native import ROW_COLUMNS, CFrame, library


class Frame(NamedTuple):
    function: str | None  # None if the code has no name
    binary: str | None
    file: str | None  # with lines=True
    line: int | None
    is_inlined: bool
    is_kernel: bool


class Sample(NamedTuple):
    time: int  # in nanoseconds; of a wait, its start
    weight: int
    samples: int  # 1, unless the file holds only totals
    pid: int
    tid: int
    cpu: int  # -1 when unknown, as are the two before
    is_wait: bool
    is_broken: bool
    event: str
    thread: str
    process: str
    frames: tuple[Frame, ...]  # leaf first


class _Memory:
    """Owns a struct perfsift_samples, for as long as any view on it lives."""

    def __init__(self) -> None:
        self.pointer = ctypes.c_void_p()
        free = weakref.finalize(self, library.perfsift_samples_free, self.pointer)
        free.atexit = False  # type: ignore[misc]

    def view(self, address: int | None, count: int, code: Any) -> memoryview:
        if not address or not count:
            return memoryview(bytes(struct.calcsize(code))).cast(code)[:0]
        array: Any = (ctypes.c_char * (count * struct.calcsize(code))).from_address(address)
        array.owner = self
        return memoryview(array).cast("B").cast(code).toreadonly()


def _text(text: bytes | None) -> str | None:
    return None if text is None else text.decode(errors="replace")


def _frame(frame: CFrame) -> Frame:
    return Frame(
        function=_text(frame.function),
        binary=_text(frame.binary),
        file=_text(frame.file),
        line=frame.line if frame.file else None,
        is_inlined=bool(frame.is_inlined),
        is_kernel=bool(frame.is_kernel),
    )


class Columns(dict[str, memoryview]):
    """Buffers of equal length, with a row for each sample.

    The columns event, thread and process index `names`, and stack is an argument for `stack()`.
    Stack s is also `stack_frames[stack_starts[s]:stack_starts[s + 1]]`, which indexes `frames`.
    """

    def __init__(self, handle: Handle, arguments: Sequence[str]) -> None:
        memory = _Memory()
        handle.call(library.perfsift_select, c_words(arguments), ctypes.byref(memory.pointer))
        native = library.perfsift_samples_columns(memory.pointer).contents
        super().__init__(
            (name, memory.view(getattr(native, name), native.rows, code))
            for name, code in ROW_COLUMNS.items()
        )
        self.names = [native.names[i].decode(errors="replace") for i in range(native.name_count)]
        self.frames = [_frame(native.frames[i].contents) for i in range(native.frame_count)]
        self.stack_starts = memory.view(native.stack_starts, native.stack_count + 1, "Q")
        self.stack_frames = memory.view(native.stack_frames, self.stack_starts[-1], "I")
        self._stacks: list[tuple[Frame, ...] | None] = [None] * native.stack_count

    def stack(self, number: int) -> tuple[Frame, ...]:
        """Leaf first. Each distinct stack is one object."""
        stack = self._stacks[number]
        if stack is None:
            ids = self.stack_frames[self.stack_starts[number] : self.stack_starts[number + 1]]
            stack = self._stacks[number] = tuple(map(self.frames.__getitem__, ids))
        return stack


def samples_of(columns: Columns) -> Iterator[Sample]:
    fields: dict[str, Any] = dict(columns)
    for name in ("event", "thread", "process"):
        fields[name] = map(columns.names.__getitem__, columns[name])
    fields["stack"] = map(columns.stack, columns["stack"])
    return map(Sample._make, zip(*fields.values()))
