"""Events, and the values of a tracepoint's fields."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

ByteOrder = Literal["little", "big"]

_FIELD = re.compile(
    r"field:([^;\n]+);\s*offset:(\d{1,9});\s*size:(\d{1,9});(?:[ \t]*signed:(\d);)?", re.ASCII
)
_ARRAY_LENGTH = re.compile(r"\[(\d{1,9})\]", re.ASCII)


def _text_before_nul(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="backslashreplace")


class TracingFieldFormatStruct(NamedTuple):
    name: str
    offset: int
    elem_size: int
    elem_count: int
    is_signed: int
    is_dynamic: int

    def parse_value(self, data: bytes, order: ByteOrder = sys.byteorder) -> Any:
        """A text, an integer, a tuple of integers, or for other sizes bytes or a list of them."""
        own = data[self.offset : self.offset + self.elem_size * self.elem_count]
        if self.is_dynamic:
            length, start = divmod(int.from_bytes(own, order), 1 << 16)
            return _text_before_nul(data[start : start + length])
        if self.elem_size == 1 and self.elem_count > 1:
            return _text_before_nul(own)

        size = self.elem_size
        items = [own[at : at + size] for at in range(0, len(own), size or 1)] or [b""]
        if size not in (1, 2, 4, 8):
            return items if self.elem_count > 1 else items[0]
        numbers = tuple(int.from_bytes(item, order, signed=bool(self.is_signed)) for item in items)
        return numbers if self.elem_count > 1 else numbers[0]


class TracingDataFormatStruct(NamedTuple):
    size: int
    field_count: int
    fields: Sequence[TracingFieldFormatStruct]


class EventStruct(NamedTuple):
    name: str
    tracing_data_format: TracingDataFormatStruct


def _parse_field(declaration: str, offset: str, size: str, signed: str) -> TracingFieldFormatStruct:
    declarator = declaration.rstrip().rpartition(" ")[2]
    length = _ARRAY_LENGTH.search(declarator)
    count = max(int(length[1]), 1) if length else 1
    return TracingFieldFormatStruct(
        name=declarator.partition("[")[0],
        offset=int(offset),
        elem_size=int(size) // count,
        elem_count=count,
        is_signed=int(signed == "1"),
        is_dynamic=int(declaration.startswith("__data_loc char[]")),
    )


def describe_event(name: str, tracefs_format: str) -> EventStruct:
    fields = tuple(_parse_field(*parts) for parts in _FIELD.findall(tracefs_format))
    size = fields[-1].offset + fields[-1].elem_size * fields[-1].elem_count if fields else 0
    return EventStruct(name, TracingDataFormatStruct(size, len(fields), fields))
