from __future__ import annotations

import gc
import importlib.util
import json
import unittest

from support import FIXTURES, SCRATCH, program

import perfsift

FP = FIXTURES / "fp.data"


class Samples(unittest.TestCase):
    def test_samples_are_those_of_the_command(self) -> None:
        fields = ("time", "pid", "tid", "thread", "event", "weight")
        for path in (FP, FIXTURES / "simpleperf.data", SCRATCH / "waits.data"):
            lines = map(json.loads, program("samples", path, "--format=json").splitlines())
            expected = [
                [*map(line.get, fields), [(f["function"], f["binary"]) for f in line["frames"]]]
                for line in lines
            ]
            with perfsift.open(path) as profile:
                got = [
                    [*(getattr(sample, name) for name in fields), [f[:2] for f in sample.frames]]
                    for sample in profile.samples()
                ]
            self.assertEqual(len(got), len(expected))
            for ours, theirs in zip(got, expected):
                self.assertEqual(ours, theirs)

    def test_a_selection_may_be_empty(self) -> None:
        with perfsift.open(FP) as profile:
            self.assertEqual({s.thread for s in profile.samples(thread="Render")}, {"RenderThread"})
            self.assertEqual({len(column) for column in profile.columns(tid=1).values()}, {0})

    def test_columns_do_not_depend_on_threads_and_outlive_everything(self) -> None:
        stacks = [perfsift.open(FP, jobs=jobs).columns()["stack"] for jobs in (1, 5)]
        gc.collect()
        self.assertEqual(len(stacks[0]), 2008)
        self.assertEqual(stacks[0], stacks[1])

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "needs pandas")
    def test_numpy_and_pandas_share_the_memory(self) -> None:
        import numpy
        import pandas

        with perfsift.open(FP) as profile:
            columns = profile.columns()
            total = profile.top()["total"]["weight"]
        table = pandas.DataFrame({k: numpy.asarray(v) for k, v in columns.items()}, copy=False)
        self.assertEqual(table.weight.sum(), total)
        self.assertTrue(numpy.shares_memory(table.time, numpy.asarray(columns["time"])))
        self.assertEqual(pandas.DataFrame(columns).weight.sum(), total)
