"""A loaded profile gives the program's answers, whatever it was asked before."""

from __future__ import annotations

import inspect
import json
import re
import shutil
import unittest
from pathlib import Path

from support import FIXTURES, SCRATCH, program, program_json

import perfsift

FP = FIXTURES / "fp.data"
RULES = FIXTURES.parent / "examples/android-graphics.ini"
Question = tuple[str, list[str], dict[str, object]]

QUESTIONS: list[Question] = [
    ("split", ["main"], {"depth": 3}),
    ("top", [], {"tail": "30%"}),
    ("owners", ["@kernel"], {}),
    ("split", ["main"], {"weight": "samples", "from_": "10%", "names": "short"}),
    ("top", [], {"by": "thread"}),
    ("top", [], {"thread": "Render", "tail": "60%"}),
    ("top", [], {"cpu": 0}),
    ("top", [], {"by": "line"}),
    ("top", [], {"by": "binary", "ignore": "main", "jobs": 3}),
    ("callers", ["@kernel"], {"until_last": "main", "tail": "50%"}),
    ("layers", [], {"rules": RULES}),
    ("tree", [], {"inline": True}),
    ("info", [], {}),
    ("binaries", [], {"tail": "5%"}),
    ("fold", [], {}),
    ("split", ["main"], {"depth": 3}),
]


def flags(options: dict[str, object]) -> list[str]:
    return [
        f"--{name.rstrip('_').replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


class Reports(unittest.TestCase):
    maxDiff = None

    def agree(self, paths: list[Path], questions: list[Question]) -> None:
        with perfsift.open(*paths) as profile:
            for name, words, options in questions:
                with self.subTest(paths=paths, name=name, options=options):
                    self.assertEqual(
                        getattr(profile, name)(*words, **options),
                        program_json(name, *words, *paths, *flags(options)),
                    )

    def test_each_kind_of_file(self) -> None:
        snapshot = SCRATCH / "fp.sift"
        program("pack", FP, "-o", snapshot)
        for name in ("fp.data", "dwarf.data", "simpleperf.data"):
            self.agree([FIXTURES / name], QUESTIONS)
        self.agree([snapshot], QUESTIONS)
        self.agree([FP, FIXTURES / "dwarf.data"], QUESTIONS[:3])

    def test_inlined_calls_come_and_go(self) -> None:
        owners: Question = ("owners", ["@alloc"], {"depth": 2})
        with perfsift.open(FIXTURES / "dwarf.data") as profile:
            real = {row["name"] for row in profile.top()["rows"]}
            inlined = {row["name"] for row in profile.top(inline=True)["rows"]} - real
        callers: Question = ("callers", ["=" + min(inlined)], {})
        self.agree([FIXTURES / "dwarf.data"], [owners, callers, ("top", [], {}), owners])

    def test_waits_and_several_events(self) -> None:
        self.agree(
            [SCRATCH / "waits.data"],
            [
                ("split", ["main"], {}),
                ("split", ["main"], {"from_": "1500ns", "to": "2500ns"}),
                ("top", [], {"state": "sleeping"}),
                ("waits", [], {}),
                ("top", [], {"event": "sched:sched_waking"}),
            ],
        )

    def test_warnings_are_of_the_selected_samples(self) -> None:
        path = SCRATCH / "unnamed.data"
        self.agree([path], [("top", [], {"tid": tid}) for tid in ("100,101", 100, 101)])
        with perfsift.open(path) as profile:
            self.assertNotIn("libgone", json.dumps(profile.top(tid=100)["warnings"]))
            self.assertIn("libgone", json.dumps(profile.top(tid=101)["warnings"]))

    def test_a_loaded_profile_does_not_read_its_file(self) -> None:
        path = Path(shutil.copy(FP, SCRATCH / "emptied.data"))
        with perfsift.open(path, symfs=FIXTURES / "binary_cache") as profile:
            first = profile.split("main")
            path.write_bytes(b"")
            self.assertEqual(profile.split("main"), first)

    def test_every_report_is_a_method_with_its_options(self) -> None:
        listed = program("--help").decode().split("Patterns:")[0]
        names = set(re.findall(r"^  ([a-z][a-z-]+)  ", listed, re.M))
        for name in names - {"record", "batch", "samples"}:
            method = getattr(perfsift.Profile, name.replace("-", "_"))
            options = re.findall(r"^  (?:-., )?--([a-z-]+)", program(name, "--help").decode(), re.M)
            keywords = {word.rstrip("_") for word in inspect.signature(method).parameters}
            missing = {option.replace("-", "_") for option in options} - keywords
            self.assertEqual(missing, {"help", "quiet"})

    def test_other_forms_and_files(self) -> None:
        with perfsift.open(FP) as profile:
            self.assertEqual(profile.top(format="csv"), program("top", FP, "--format=csv").decode())
            self.assertEqual(profile.flame(), program("flame", FP))
            self.assertIsNone(profile.top(output=SCRATCH / "top.csv"))
            self.assertEqual((SCRATCH / "top.csv").read_bytes(), program("top", FP, "--format=csv"))
            self.assertEqual(profile.diff(vs=[FP]), program_json("diff", FP, "--vs", FP))
        self.assertEqual(perfsift.report("split", "main", FP), program_json("split", "main", FP))

    def test_reports_of_other_shapes(self) -> None:
        dwarf = FIXTURES / "dwarf.data"
        self.agree(
            [dwarf],
            [
                ("annotate", ["drawFrame"], {}),
                ("spans", [], {"marker": "drawFrame"}),
                ("outliers", [], {"by": "thread"}),
            ],
        )
        with perfsift.open(dwarf) as profile:
            self.assertEqual(profile.export(to="pprof"), program("export", "--to=pprof", dwarf))
            self.assertEqual(profile.pack(), program("pack", dwarf, "-o", "-"))
            self.assertEqual(profile.cache(output=SCRATCH / "cache")["command"], "cache")
            words = (FIXTURES / "binary_cache", "main")
            script = program("callee-split", dwarf, *words).decode()
            self.assertEqual(profile.callee_split(*words), script)

    def test_failures_say_their_kind_and_leave_the_profile_usable(self) -> None:
        path = Path(shutil.copy(FP, SCRATCH / "kept.data"))
        with perfsift.open(path, symfs=FIXTURES / "binary_cache") as profile:
            for kind, text, call in [
                ("no-match", "matches nothing", lambda: profile.split("-nowhere")),
                ("usage", "did you mean", lambda: profile.split("main", dept=2)),
                ("usage", "needs a pattern", profile.split),
                ("usage", "empty list", lambda: profile.top(tid=[])),
                ("usage", "kept.data", lambda: profile.top(output=path)),
                ("usage", "only the program", lambda: profile.gate(base_command="true")),
                ("io", "nowhere.data", lambda: perfsift.open("nowhere.data")),
            ]:
                with self.subTest(text), self.assertRaisesRegex(perfsift.Error, text) as caught:
                    call()
                self.assertEqual(caught.exception.kind, kind)
            self.assertEqual(profile.top()["total"]["samples"], 2008)
        with self.assertRaisesRegex(perfsift.Error, "closed"):
            profile.top()
