"""The program's table of commands, and how a Python call becomes a command line."""

from __future__ import annotations

import inspect
import json
import keyword
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Union

from ._handle import Error, Handle, c_words
from ._native import library

Word = Union[str, "os.PathLike[str]"]


def python_name(name: str) -> str:
    name = name.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def _text(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)


def _values(value: object) -> list[object]:
    if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        value = [value]
    return [item for item in value if item is not None and item is not False]


def option_words(options: Mapping[str, object]) -> list[str]:
    """True is a flag, None and False are absent, and a list repeats its option."""
    words = []
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if isinstance(value, (list, tuple, set, frozenset)) and not value:
            raise Error(f"{name} is an empty list; None leaves an option out")
        words += [flag if item is True else f"{flag}={_text(item)}" for item in _values(value)]
    return words


def path_words(paths: Iterable[object]) -> list[str]:
    """A name that starts with a dash must not pass for an option."""
    texts = [_text(path) for path in paths]
    return ["./" + text if text.startswith("-") and text != "-" else text for text in texts]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    details: str | None
    takes_pattern: bool
    gives_json: bool
    gives_file: bool
    options: list[dict[str, Any]]

    def arguments(self, words: Sequence[Word], options: Mapping[str, object]) -> list[str]:
        options = dict(options)
        heads = options.pop("vs", None)
        if self.takes_pattern:
            if not words:
                raise Error(f"{python_name(self.name)} needs a pattern")
            return [*option_words(options), "--", *map(_text, words)]
        other_side = [] if heads is None else ["--vs", *path_words(_values(heads))]
        return [*option_words(options), *path_words(words), *other_side]

    def run(self, handle: Handle, words: Sequence[Word], options: Mapping[str, object]) -> Any:
        arguments = c_words(self.arguments(words, options))
        result = handle.call_for_bytes(library.perfsift_report, self.name.encode(), arguments)
        if options.get("output") and not result:
            return None
        if self.gives_file:
            return result
        if not self.gives_json or options.get("format") not in (None, "json"):
            return result.decode(errors="replace")
        return json.loads(result)

    def signature(self) -> inspect.Signature:
        parameter = inspect.Parameter
        leading = ["self", "pattern"] if self.takes_pattern else ["self"]
        names = dict.fromkeys(python_name(option["name"]) for option in self.options)
        return inspect.Signature(
            [
                *(parameter(name, parameter.POSITIONAL_ONLY) for name in leading),
                parameter("recordings", parameter.VAR_POSITIONAL),
                *(parameter(name, parameter.KEYWORD_ONLY, default=None) for name in names),
            ]
        )

    def documentation(self) -> str:
        options = "\n".join(
            f"{python_name(option['name'])}={option['value'] or True}: {option['help']}"
            for option in self.options
        )
        return "\n\n".join(filter(None, [self.summary, self.details, options]))


def _read_table() -> dict[str, Command]:
    rows = json.loads(Handle().call_for_bytes(library.perfsift_commands))
    return {python_name(row["name"]): Command(**row) for row in rows}


COMMANDS = _read_table()
