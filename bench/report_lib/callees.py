"""Splits a function's samples by callee, with the loop of callee_split.py.

callees.py RECORDING FUNCTION takes simpleperf_report_lib from the folder $SIMPLEPERF_DIR.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections import Counter


def main(recording: str, function: str) -> None:
    sys.path.insert(0, os.environ["SIMPLEPERF_DIR"])
    lib = importlib.import_module("simpleperf_report_lib").ReportLib()
    lib.SetRecordFile(recording)
    callees: Counter[str] = Counter()
    total = 0
    while lib.GetNextSample() is not None:
        total += 1
        names = [lib.GetSymbolOfCurrentSample().symbol_name]
        callers = lib.GetCallChainOfCurrentSample()
        for i in range(callers.nr):
            names.append(callers.entries[i].symbol.symbol_name)
        for depth in range(len(names) - 1, -1, -1):
            if function in names[depth]:
                callees[names[depth - 1].split("(")[0] if depth else "<self>"] += 1
                break
    print(total, "samples")
    for name, count in callees.most_common():
        print(count, name)


main(*sys.argv[1:])
