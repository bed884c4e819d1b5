"""Calls let other threads run, and stop at Ctrl-C."""

from __future__ import annotations

import os
import shutil
import signal
import threading
import unittest

from support import FIXTURES, SCRATCH

import perfsift


class Host(unittest.TestCase):
    def test_ctrl_c_stops_a_call_that_would_never_end(self) -> None:
        path = SCRATCH / "endless"
        os.mkfifo(path)
        stopped = threading.Event()
        self.addCleanup(stopped.set)
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)

        # It can only write, and so interrupt, if the call has released the interpreter lock.
        def feed() -> None:
            with path.open("wb") as pipe:
                pipe.write(b"main;work 1\n")
                os.kill(os.getpid(), signal.SIGINT)
                stopped.wait()

        threading.Thread(target=feed, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            perfsift.report("top", path)

    def test_threads_may_share_a_profile(self) -> None:
        results = []
        with perfsift.open(FIXTURES / "fp.data") as profile:
            threads = [
                threading.Thread(target=lambda: results.append(profile.top())) for _ in range(4)
            ]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
            self.assertEqual(results, [profile.top()] * 4)

    def test_a_relative_path_outlives_a_change_of_folder(self) -> None:
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(FIXTURES)
        with perfsift.open("fp.data") as profile:
            lines = perfsift.report("top", "fp.data", by="line")["rows"]
            os.chdir(SCRATCH)
            self.assertEqual(profile.top(by="line")["rows"], lines)

    def test_a_file_that_was_replaced_is_not_read_again(self) -> None:
        path = SCRATCH / "replaced.data"
        shutil.copy(FIXTURES / "fp.data", path)
        with perfsift.open(path) as profile:
            shutil.copy(FIXTURES / "simpleperf.data", SCRATCH / "new.data")
            os.replace(SCRATCH / "new.data", path)
            with self.assertRaisesRegex(perfsift.Error, "has changed"):
                profile.diff(FIXTURES / "fp.data")
