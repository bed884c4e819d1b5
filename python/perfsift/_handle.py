"""One handle of the C library: its calls one at a time, their errors, and Ctrl-C."""

from __future__ import annotations

import ctypes
import json
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from ._native import library

_KINDS = {-1: "usage", -2: "no-match", -3: "io", -4: "corrupt", -5: "unsupported", -6: "cancelled"}
_WAKE_SECONDS = 0.05


class Error(Exception):
    """A call failed. `kind` is usage, no-match, io, corrupt, unsupported or cancelled."""

    def __init__(self, message: str, kind: str = "usage") -> None:
        super().__init__(message)
        self.kind = kind


def c_words(words: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    if any("\0" in word for word in words):
        raise Error("an argument holds a NUL character")
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))


class Handle:
    def __init__(self) -> None:
        self.warnings: list[dict[str, Any]] = []
        self._pointer = library.perfsift_create()
        self._calling = threading.Lock()
        self._closing = threading.Lock()
        self._free = weakref.finalize(self, library.perfsift_close, self._pointer)
        # At exit, another thread may still be in a call.
        self._free.atexit = False  # type: ignore[misc]

    def close(self) -> None:
        with self._calling, self._closing:
            self._free()

    def cancel(self) -> None:
        with self._closing:
            if self._free.alive:
                library.perfsift_cancel(self._pointer)

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        """Calls a function that takes the handle first and returns a status."""
        failures: list[BaseException] = []
        abandoned = threading.Event()
        finished = threading.Event()

        def run() -> None:
            try:
                self._call_locked(function, arguments, abandoned)
            except BaseException as failure:
                failures.append(failure)
            finished.set()

        # Python runs signal handlers only on the main thread, and only between its own steps.
        if threading.current_thread() is threading.main_thread():
            threading.Thread(target=run, daemon=True).start()
            self._wait(finished, abandoned)
        else:
            run()
        if failures:
            raise failures.pop()

    def _wait(self, finished: threading.Event, abandoned: threading.Event) -> None:
        try:
            while not finished.wait(_WAKE_SECONDS):
                pass
        except BaseException:
            abandoned.set()
            # Cancelling does nothing until the call has begun, so it is repeated.
            while not finished.is_set():
                self.cancel()
                finished.wait(_WAKE_SECONDS)
            raise

    def _call_locked(
        self, function: Callable[..., int], arguments: Sequence[object], abandoned: threading.Event
    ) -> None:
        with self._calling:
            if abandoned.is_set():
                return
            if not self._free.alive:
                raise Error("the profile is closed")
            status = function(self._pointer, *arguments)
            self.warnings = json.loads(library.perfsift_warnings(self._pointer))
            if status < 0:
                message = library.perfsift_error(self._pointer).decode(errors="replace")
                raise Error(message, _KINDS[status])

    def call_for_bytes(self, function: Callable[..., int], *arguments: object) -> bytes:
        """The same for a function whose last two arguments receive a result and its size."""
        result, size = ctypes.c_void_p(), ctypes.c_size_t()
        try:
            self.call(function, *arguments, ctypes.byref(result), ctypes.byref(size))
            return bytes((ctypes.c_char * size.value).from_address(result.value or 0))
        finally:
            library.perfsift_free(result)
