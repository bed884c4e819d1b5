"""simpleperf_report_lib. The expected values follow from simpleperf's rules, and not from ours."""

from __future__ import annotations

import contextlib
import io
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

from support import FIXTURES, SCRATCH, program

from perfsift.simpleperf import GetReportLib, ProtoFileReportLib, ReportLib, SymbolStruct, _reader
from perfsift.simpleperf._tracing import describe_event

GAME = """
    binary /bin/game main _Z4drawi sleep base=0x400000 vaddr=0x1000 offset=0 build-id=abcd
    build-id /bin/game abcd
    binary [kernel.kallsyms] schedule
    mmap [kernel.kallsyms]
    comm game
    mmap /bin/game
"""

JIT = "perf.data_jit_app_cache:0-900"
APP = f"""
    binary /apex/libart.so Invoke art_jni_trampoline JniEntry
    binary /data/base.vdex a.run a.hot a.made kind=dex
    binary /data/{JIT} a.hot a.only_jit kind=jit
    binary /tmp/TemporaryFile-x a.old kind=jit
    comm app
    mmap /apex/libart.so
    mmap /data/base.vdex
    mmap /data/{JIT}
    mmap /tmp/TemporaryFile-x
"""

WAITS = f"""
    event cpu-clock flags=+context_switch period=100
    event sched:sched_switch period=1 format=prev_pid:s32,prev_state:s64
    {GAME}
    sample main time=1000
    sample sleep schedule event=sched:sched_switch time=2000 values=100,1
    switch out time=2000
    sample _Z4drawi tid=101 time=2500
    switch in time=2700
    sample _Z4drawi tid=101 time=2800
    sample main schedule event=sched:sched_switch time=3000 values=100,1
    switch out time=3000
"""

THREADS = f"""
    {GAME}
    comm "pool 1" tid=101
    comm "pool 2" tid=102
    comm other pid=200
    sample main time=10 cpu=0
    sample main tid=101 time=20 cpu=1
    sample main tid=102 time=30 cpu=2
    sample 0x10 pid=200 time=40 cpu=3
"""


def new_path(name: str) -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH), name)


def written(text: str, encoding: str = "utf-8") -> str:
    path = new_path("file.txt")
    path.write_text(text, encoding)
    return str(path)


def record(script: str, settings: str = "simpleperf") -> Path:
    path = new_path("perf.data")
    mkrec = Path(os.environ["BUILD_DIR"], "tests/support/mkrec")
    subprocess.run([mkrec, path, *settings.split()], input=script.encode(), check=True)
    return path


def opened(script: str, settings: str = "simpleperf") -> ReportLib:
    lib = GetReportLib(record(script, settings))
    lib.SetLogSeverity("error")
    return lib


def samples(lib: ReportLib) -> Iterator[Any]:
    return iter(lib.GetNextSample, None)


def symbols(lib: ReportLib) -> list[SymbolStruct]:
    chain = lib.GetCallChainOfCurrentSample()
    return [lib.GetSymbolOfCurrentSample(), *(chain.entries[i].symbol for i in range(chain.nr))]


def stacks(lib: ReportLib) -> list[str]:
    return [" < ".join(symbol.symbol_name for symbol in symbols(lib)) for _ in samples(lib)]


def place(symbol: SymbolStruct) -> tuple[object, ...]:
    ranges = (symbol.vaddr_in_file, symbol.symbol_addr, symbol.symbol_len)
    return (symbol.dso_name, symbol.symbol_name, *ranges)


class Samples(unittest.TestCase):
    def test_every_field(self) -> None:
        lib = opened(f"{GAME}\nsample main _Z4drawi+0x24 tid=101 cpu=3 time=77 period=5")
        sample = next(samples(lib))
        self.assertEqual(
            [sample.ip, sample.pid, sample.tid, sample.cpu, sample.time, sample.period],
            [0x400224, 100, 101, 3, 77, 5],
        )
        self.assertEqual((sample.thread_comm, sample.in_kernel), ("game", 0))
        self.assertEqual(lib.GetProcessNameOfCurrentSample(), "game")
        self.assertEqual(lib.GetEventOfCurrentSample().name, "cpu-clock")
        self.assertIsNone(lib.GetTracingDataOfCurrentSample())
        leaf, caller = symbols(lib)
        self.assertEqual(place(leaf), ("/bin/game", "draw(int)", 0x1224, 0x1200, 0x100))
        self.assertEqual((leaf._dso_name, leaf._symbol_name), (b"/bin/game", b"draw(int)"))
        self.assertEqual(place(caller), ("/bin/game", "main", 0x1110, 0x1100, 0x100))
        self.assertEqual((leaf.mapping[0].start, leaf.mapping.contents.pgoff), (0x400000, 0))
        self.assertEqual(lib.GetCallChainOfCurrentSample().entries[0].ip, 0x400110)

    def test_the_order_is_that_of_the_file_across_blocks_and_batches(self) -> None:
        times = [50, 10, 40, 20, 30, 5, 60]
        script = GAME + "".join(f"sample main time={time}\n" for time in times)
        small_blocks = mock.patch.dict(os.environ, PERFSIFT_BLOCK_SIZE="100")
        with small_blocks, mock.patch.object(_reader, "BATCH_SAMPLES", 2):
            for settings in ("simpleperf", "simpleperf compress=81"):
                self.assertEqual([s.time for s in samples(opened(script, settings))], times)
            self.assertEqual([s.time for s in samples(opened(script, ""))], sorted(times))

    def test_equal_frames_and_chains_are_one_object(self) -> None:
        lib = opened(f"{GAME}\nsample main sleep\nfork pid=200 ppid=100\nsample main sleep pid=200")
        first, second = ((symbols(lib)[0], lib.GetCallChainOfCurrentSample()) for _ in samples(lib))
        self.assertIs(first[0], second[0])
        self.assertIs(first[1], second[1])

    def test_what_has_no_name(self) -> None:
        script = f"{GAME}\nsample 0x400010 0x99 pid=100\nsample 0x99 pid=7\nsample 0x99 pid=0"
        lib = opened(script)
        lib.GetNextSample()
        self.assertEqual(
            [place(symbol) for symbol in symbols(lib)],
            [
                ("unknown", "unknown", 0x99, 0, 2**64 - 1),
                ("/bin/game", "unknown", 0x1010, 0, 2**64 - 1),
            ],
        )
        self.assertEqual([sample.thread_comm for sample in samples(lib)], ["unknown", "swapper"])
        lib = opened(script)
        lib.ShowIpForUnknownSymbol()
        self.assertEqual(stacks(lib)[0], "unknown[+99] < game[+1010]")

    def test_a_map_that_another_cuts_is_a_map_of_its_own(self) -> None:
        cut = "mmap /lib/other start=0x400000 size=0x200"
        lib = opened(f"{GAME}\nsample sleep\n{cut}\nsample sleep")
        maps = [symbols(lib)[0].mapping[0] for _ in samples(lib)]
        self.assertEqual([(m.start, m.pgoff) for m in maps], [(0x400000, 0), (0x400200, 0x200)])

    def test_a_perf_map_names_code_of_its_process_alone(self) -> None:
        script = "binary perf-100.map generated kind=map\nsample generated\n"
        self.assertEqual(
            stacks(opened(script + "sample generated pid=200")), ["generated", "unknown"]
        )

    def test_names_are_demangled_unless_that_is_off(self) -> None:
        script = "binary /bin/ld __dl__Z1fv _Znot\nmmap /bin/ld\nsample _Znot __dl__Z1fv"
        self.assertEqual(stacks(opened(script)), ["[linker]f() < _Znot"])
        lib = opened(script)
        lib.DisableDemangle()
        self.assertEqual(stacks(lib), ["__dl__Z1fv < _Znot"])

    def test_removed_methods_move_the_leaf_and_may_drop_the_sample(self) -> None:
        lib = opened(f"{GAME}\nsample main sleep _Z4drawi\nsample sleep")
        lib.RemoveMethod(r"dra.\(")
        lib.RemoveMethod("leep")
        found = [(sample.ip, [s.symbol_name for s in symbols(lib)]) for sample in samples(lib)]
        self.assertEqual(found, [(0x400110, ["main"])])

    def test_added_counters_ride_on_the_samples(self) -> None:
        lib = opened(f"""
            event cpu-clock fields=+read read=group,id
            event instructions fields=+read read=group,id period=0x4000000000000000
            {GAME}
            sample main read=100,7000
            sample main read=300,9000
        """)
        views = [lib.GetEventCountersOfCurrentSample() for _ in samples(lib)]
        self.assertEqual(
            [[(c.name, c.count) for c in view.event_counter[: view.nr]] for view in views],
            [
                [("cpu-clock", 100), ("instructions", 7000)],
                [("cpu-clock", 300), ("instructions", 9000)],
            ],
        )


class Java(unittest.TestCase):
    def test_art_frames_are_hidden_but_for_jni_methods(self) -> None:
        script = f"{APP}\nsample Invoke a.run art_jni_trampoline JniEntry"
        self.assertEqual(stacks(opened(script)), ["JniEntry < a.run"])
        lib = opened(script)
        lib.ShowArtFrames()
        self.assertEqual(stacks(lib), ["JniEntry < art_jni_trampoline < a.run < Invoke"])

    def test_compiled_methods_are_merged_unless_that_is_off(self) -> None:
        script = f"{APP}\nsample a.hot@base.vdex a.hot@{JIT} a.old a.only_jit a.hot@{JIT}"
        cache, dex = "[JIT app cache]", "/data/base.vdex"
        lib = opened(script)
        lib.GetNextSample()
        self.assertEqual([s.dso_name for s in symbols(lib)], [dex, cache, "[JIT cache]", dex])
        self.assertEqual(symbols(lib)[0].vaddr_in_file, symbols(lib)[3].symbol_addr)
        lib = opened(script)
        lib.MergeJavaMethods(False)
        lib.GetNextSample()
        self.assertEqual(
            [s.dso_name for s in symbols(lib)], [cache, cache, "/tmp/TemporaryFile-x", cache, dex]
        )

    def test_a_mapping_restores_names_and_tells_what_r8_made_up(self) -> None:
        mapping = written("""\
Game -> a:
    void play() -> run
    void lambda() -> made
    # {"id":"com.android.tools.r8.synthesized"}
""")
        for setting, expected in (
            ("0", "Game.hot < Game.lambda < Game.play"),
            ("1", "Game.hot < Game.play"),
        ):
            with mock.patch.dict(os.environ, REMOVE_R8_SYNTHESIZED_FRAME=setting):
                lib = opened(f"{APP}\nsample a.run a.made a.hot@base.vdex")
            lib.AddProguardMappingFile(Path(mapping))
            self.assertEqual(stacks(lib), [expected])


class OffCpu(unittest.TestCase):
    def read(self, lib: ReportLib, mode: str | None) -> list[tuple[int, int, str]]:
        if mode:
            lib.SetTraceOffCpuMode(mode)
        return [(s.time, s.period, lib.GetEventOfCurrentSample().name) for s in samples(lib)]

    def test_a_wait_comes_where_it_ends_and_one_without_an_end_never(self) -> None:
        script = f"{WAITS}\nmeta trace_offcpu true"
        running = [(time, 100, "cpu-clock") for time in (1000, 2500, 2800)]
        wait = (2000, 700, "sched:sched_switch")
        for mode, expected in {
            None: [*running[:2], (2000, 700, "cpu-clock"), running[2]],
            "on-off-cpu": [*running[:2], wait, running[2]],
            "on-cpu": running,
            "off-cpu": [wait],
        }.items():
            self.assertEqual(self.read(opened(script), mode), expected)

    def test_perfs_switches_and_a_clock_have_the_modes_too(self) -> None:
        lib = opened(WAITS, "")
        self.assertEqual(len(lib.GetSupportedTraceOffCpuModes()), 4)
        self.assertEqual(self.read(lib, "off-cpu"), [(2000, 700, "sched:sched_switch")])

    def test_without_the_option_a_switch_is_a_plain_sample(self) -> None:
        lib = opened(WAITS)
        self.assertEqual(lib.GetSupportedTraceOffCpuModes(), [])
        self.assertRaises(RuntimeError, lib.SetTraceOffCpuMode, "on-cpu")
        self.assertEqual([sample.period for sample in samples(lib)], [100, 1, 100, 100, 1])

    def test_a_wait_has_its_tracing_data_in_either_byte_order(self) -> None:
        for settings in ("simpleperf", "big-endian"):
            meta = "meta trace_offcpu true" if settings == "simpleperf" else ""
            lib = opened(WAITS + meta, settings)
            lib.SetTraceOffCpuMode("off-cpu")
            lib.GetNextSample()
            data = lib.GetTracingDataOfCurrentSample() or {}
            self.assertEqual(list(data.items())[2:], [("prev_pid", 100), ("prev_state", 1)])


class TracingFields(unittest.TestCase):
    def test_each_kind_of_value(self) -> None:
        event = describe_event(
            "made:up",
            "\tfield:char comm[4];\toffset:0;\tsize:4;\tsigned:1;\n"
            "\tfield:__data_loc char[] name;\toffset:4;\tsize:4;\tsigned:1;\n"
            "\tfield:short pair[2];\toffset:8;\tsize:4;\tsigned:1;\n"
            "\tfield:u8 odd[LENGTH];\toffset:12;\tsize:3;\tsigned:0;\n",
        )
        data = struct.pack("<4sHHhh3s4s", b"ab\0x", 15, 4, -1, 2, b"xyz", b"h\xffi\0")
        fields = event.tracing_data_format.fields
        self.assertEqual(
            {field.name: field.parse_value(data, "little") for field in fields},
            {"comm": "ab", "name": "h\\xffi", "pair": (-1, 2), "odd": b"xyz"},
        )
        self.assertEqual(event.tracing_data_format.size, 15)


class Threads(unittest.TestCase):
    def test_filters(self) -> None:
        ranges = written("THREAD_BEGIN 101 20\r\nTHREAD_BEGIN 102 5\nTHREAD_END 102 30", "utf-16")
        overall = written("GLOBAL_BEGIN 20\nGLOBAL_END 40\nPROCESS_BEGIN 100 25\n")
        for words, expected in (
            (["--cpu", "0,2-3"], [100, 102, 200]),
            (["--include-pid", "100", "--exclude-tid", "100,102"], [101]),
            (["--include-tid", "100", "--include-tid", "200"], [100, 200]),
            (["--include-thread-name", r"l \d"], [101, 102]),
            (["--exclude-process-name", "am"], [200]),
            (["--filter-file", ranges], [101]),
            (["--filter-file", overall], [102]),
        ):
            lib = opened(f"meta clockid monotonic\n{THREADS}")
            lib.SetSampleFilter(words)
            self.assertEqual([sample.tid for sample in samples(lib)], expected, words)

    def test_bad_filters_name_the_cause(self) -> None:
        for words, cause in (
            (["--pid", "1"], "not a sample filter"),
            (["--cpu"], "needs a value"),
            (["--include-pid", "x"], "takes numbers"),
            (["--include-thread-name", "("], "not a regular expression"),
            (["--filter-file", written("GLOBAL_BEGIN 5\nGLOBAL_END 5")], "line 2"),
        ):
            self.assertRaisesRegex(RuntimeError, cause, ReportLib().SetSampleFilter, words)
        lib = opened(f"meta clockid monotonic\n{THREADS}")
        lib.SetSampleFilter(["--filter-file", written("CLOCK boottime")])
        self.assertRaisesRegex(RuntimeError, "clock boottime", lib.GetNextSample)

    def test_threads_are_aggregated_by_whole_names_after_filtering(self) -> None:
        lib = opened(THREADS)
        lib.SetReportOptions(
            SimpleNamespace(aggregate_threads=["gam", "pool.*"], sample_filters=["--cpu", "0-2"])
        )
        self.assertEqual(
            [(sample.tid, sample.thread_comm) for sample in samples(lib)],
            [(100, "game"), (101, "pool.*"), (101, "pool.*")],
        )

    def test_a_filter_applies_from_the_next_sample_on(self) -> None:
        lib = opened(THREADS)
        lib.GetNextSample()
        lib.SetSampleFilter(["--exclude-tid", "101"])
        self.assertEqual([sample.tid for sample in samples(lib)], [102, 200])

    def test_a_thread_is_as_it_was_at_the_current_sample(self) -> None:
        lib = opened(f"{GAME}\ncomm old tid=101\nsample main\ncomm new tid=101\nsample main")
        threads = [lib.GetThread(101) for _ in samples(lib)]
        self.assertEqual(threads, [(100, 101, "old"), (100, 101, "new")])
        self.assertIsNone(lib.GetThread(5))


class Files(unittest.TestCase):
    def test_facts(self) -> None:
        lib = opened(f"""
            {GAME}
            meta app_type debuggable
            feature 11 u32:3 str:simpleperf "str:a b" str:c
            sample main
        """)
        self.assertEqual(lib.GetRecordCmd(), 'simpleperf "a b" c')
        self.assertEqual((lib.GetArch(), lib.MetaInfo()["app_type"]), ("x86_64", "debuggable"))
        self.assertEqual(lib.GetBuildIdForPath("/bin/game"), "0xabcd" + "0" * 36)
        self.assertEqual(lib.GetAllBuildIds()["/bin/game"], "0xabcd" + "0" * 36)
        self.assertEqual(lib.GetBuildIdForPath("/nowhere"), "")
        self.assertIn((0x1200, 0x100, "draw(int)"), lib.GetSymbols("/bin/game") or [])
        self.assertIsNone(lib.GetSymbols("/nowhere"))

    def test_the_hardwares_clock(self) -> None:
        lib = opened(f"record 79 u64:4 u64:8 u64:1000\n{GAME}\nsample main")
        self.assertEqual(lib.ConvertHWTimeToPerfTime(600), 1300)
        self.assertEqual(lib.ConvertPerfTimeToHWTime(1300), 600)

    def test_real_recordings_have_the_programs_stacks(self) -> None:
        for name in ("simpleperf.data", "fp.data", "dwarf.data"):
            lines = program("samples", FIXTURES / name, "--format=json").splitlines()
            expected = [
                (line["time"], line["thread"], [frame["function"] for frame in line["frames"]])
                for line in map(json.loads, lines)
            ]
            lib = GetReportLib(FIXTURES / name)
            lib.SetSymfs(FIXTURES / "binary_cache")
            got = []
            for sample in samples(lib):
                found = symbols(lib)
                got.append((sample.time, sample.thread_comm, [s.symbol_name for s in found]))
                for symbol in found:
                    self.assertLess(symbol.vaddr_in_file - symbol.symbol_addr, symbol.symbol_len)
                    self.assertGreater(symbol.symbol_len, 1)
            self.assertEqual(sorted(got), sorted(expected), name)

    def test_perfs_return_addresses_are_stepped_back_as_simpleperfs_are(self) -> None:
        lib = opened(f"{GAME}\nsample main+0x100 sleep schedule", "")
        self.assertTrue(next(samples(lib)).in_kernel)
        self.assertEqual([s.vaddr_in_file for s in symbols(lib)[1:]], [0x1310, 0x11FF])
        self.assertEqual(symbols(lib)[2].symbol_name, "main")

    def test_mistakes_are_errors(self) -> None:
        lib = ReportLib()
        self.assertRaisesRegex(RuntimeError, "nowhere", lib.SetRecordFile, "nowhere")
        self.assertRaisesRegex(RuntimeError, "neither", lib.SetRecordFile, written("main 1\n"))
        self.assertRaises(RuntimeError, lib.SetSymfs, "nowhere")
        self.assertRaises(ValueError, lib.AddProguardMappingFile, "nowhere")
        self.assertRaisesRegex(NotImplementedError, "ETM", lib.SetETMCallback, print)
        lib.SetRecordFile(FIXTURES / "simpleperf.data")
        self.assertRaisesRegex(RuntimeError, "already", lib.SetRecordFile, FIXTURES / "fp.data")
        self.assertRaisesRegex(RuntimeError, "no current", lib.GetSymbolOfCurrentSample)
        sample = next(samples(lib))
        self.assertRaisesRegex(RuntimeError, "before the first", lib.ShowArtFrames)
        lib.Close()
        lib.Close()
        self.assertRaisesRegex(RuntimeError, "closed", lib.GetNextSample)
        self.assertTrue(sample.thread_comm)

    def test_a_cut_file_gives_what_is_left_and_a_warning(self) -> None:
        path = new_path("cut.data")
        path.write_bytes((FIXTURES / "simpleperf.data").read_bytes()[:100_000])
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            self.assertGreater(len(stacks(GetReportLib(path))), 100)
        self.assertIn("cut off", errors.getvalue())


def message(*fields: tuple[int, int | bytes]) -> bytes:
    """Numbers and lengths are below 128."""
    return b"".join(
        bytes([key << 3, value])
        if isinstance(value, int)
        else bytes([key << 3 | 2, len(value)]) + value
        for key, value in fields
    )


class Trace(unittest.TestCase):
    def test_a_protobuf_trace(self) -> None:
        def sample(time: int, event: int, symbol: int) -> tuple[int, bytes]:
            frame = message((1, 0x40), (2, 0), (3, symbol))
            return 1, message((1, time), (2, 11), (3, frame), (4, 5), (5, event))

        records = map(
            message,
            [
                (5, message((1, b"cpu-clock"), (1, b"sched:sched_switch"), (6, 1))),
                sample(10, 1, 0),
                sample(40, 0, 9),
                sample(50, 1, 0),
                (3, message((1, 0), (2, b"/lib/a.so"), (3, b"f()"), (4, b"_Z1fv"))),
                (4, message((1, 11), (2, 10), (3, b"Render"))),
            ],
        )
        path = new_path("perf.trace")
        body = b"".join(struct.pack("<I", len(record)) + record for record in records)
        path.write_bytes(b"SIMPLEPERF\1\0" + body + bytes(4))
        lib = GetReportLib(path)
        self.assertIsInstance(lib, ProtoFileReportLib)
        self.assertEqual(
            [(s.pid, s.thread_comm, s.period, place(symbols(lib)[0])) for s in samples(lib)],
            [
                (10, "Render", 30, ("/lib/a.so", "f()", 0x40, 0, 1)),
                (10, "Render", 5, ("/lib/a.so", "unknown", 0x40, 0, 1)),
            ],
        )


class Launcher(unittest.TestCase):
    def setUp(self) -> None:
        self.script = new_path("count.py")
        self.script.write_text("""
import os, sys
sys.path.insert(0, os.environ["SIMPLEPERF_DIR"])
from simpleperf_report_lib import *
import neighbour
if __name__ == "__main__":
    print(GetReportLib(sys.argv[1]).GetArch(), sys.argv[2:])
    sys.exit(7)
""")
        self.script.with_name("neighbour.py").touch()
        self.words = [self.script, FIXTURES / "fp.data", "--dir"]

    def python(self, *words: object, **environment: str) -> tuple[int, str]:
        result = subprocess.run(
            [sys.executable, *map(str, words)],
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
        )
        return result.returncode, result.stdout + result.stderr

    def test_our_module_wins_over_the_folder_that_a_script_puts_first(self) -> None:
        ndk = new_path("simpleperf_report_lib.py")
        ndk.write_text("raise SystemExit('the other module')")
        self.assertEqual(
            self.python("-m", "perfsift.simpleperf", *self.words, SIMPLEPERF_DIR=str(ndk.parent)),
            (7, "x86_64 ['--dir']\n"),
        )

    def test_the_folder_works_for_an_interpreter_that_lacks_the_package(self) -> None:
        folder = self.python("-m", "perfsift.simpleperf", "--dir")[1].strip()
        self.assertEqual(
            self.python(*self.words, SIMPLEPERF_DIR=folder, PYTHONPATH=""),
            (7, "x86_64 ['--dir']\n"),
        )

    def test_a_missing_script_is_an_error(self) -> None:
        status, output = self.python("-m", "perfsift.simpleperf", "nowhere.py")
        self.assertEqual((status, output), (2, "perfsift.simpleperf: nowhere.py: no such script\n"))
