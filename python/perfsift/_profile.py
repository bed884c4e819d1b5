"""An open profile, with a method for each report in the program's table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ._handle import Error, Handle, c_words
from ._native import library
from ._reports import COMMANDS, Command, Word, option_words, path_words, python_name
from ._samples import Columns, Sample, samples_of


class Profile:
    """One or more recordings, summed. The first question loads them, and the rest are quick."""

    def __init__(self, *recordings: Word, **options: object) -> None:
        self._handle = Handle()
        words = [*option_words(options), *path_words(recordings)]
        self._handle.call(library.perfsift_open, c_words(words))

    def __enter__(self) -> Profile:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees its memory and files. Samples and columns that it gave stay valid."""
        self._handle.close()

    def cancel(self) -> None:
        """Makes a call that is running on another thread raise Error."""
        self._handle.cancel()

    @property
    def warnings(self) -> list[dict[str, Any]]:
        """Those of the last call, also where its result has no place for them."""
        return self._handle.warnings

    def columns(self, **options: object) -> Columns:
        """The samples as buffers, in order of time. It takes the options of `perfsift samples`."""
        return Columns(self._handle, option_words(options))

    def samples(self, **options: object) -> Iterator[Sample]:
        """The samples one by one, in order of time. It takes the options of `perfsift samples`."""
        return samples_of(self.columns(**options))

    if TYPE_CHECKING:

        def __getattr__(self, report: str) -> Callable[..., Any]: ...


def open(*recordings: Word, **options: object) -> Profile:
    """Opens recordings, or perf.data. Options for input, symbols and names hold for every call."""
    return Profile(*recordings, **options)


def report(command: str, /, *words: Word, **options: object) -> Any:
    """Runs one report on the files that it names, and keeps nothing loaded."""
    if python_name(command) not in COMMANDS or command == "samples":
        raise Error(f"there is no report '{command}'")
    return COMMANDS[python_name(command)].run(Handle(), words, options)


def _add_method(name: str, command: Command) -> None:
    def method(self: Profile, /, *words: Word, **options: object) -> Any:
        return command.run(self._handle, words, options)

    method.__name__ = name
    method.__qualname__ = f"Profile.{name}"
    method.__doc__ = command.documentation()
    method.__dict__["__signature__"] = command.signature()
    setattr(Profile, name, method)


for _name, _command in COMMANDS.items():
    if not hasattr(Profile, _name):
        _add_method(_name, _command)
