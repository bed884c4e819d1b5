"""Runs a script with our simpleperf_report_lib, wherever the script looks for the NDK's."""

from __future__ import annotations

import os
import runpy
import sys
from pathlib import Path

from perfsift import simpleperf

USAGE = """\
usage: python -m perfsift.simpleperf SCRIPT [ARG...]
       python -m perfsift.simpleperf --dir

Runs a script that was written for the NDK's simpleperf_report_lib, unchanged, on perfsift's engine.
--dir prints a folder that holds the module, for scripts that take one.
"""


def run_script(arguments: list[str]) -> None:
    # A module that is already loaded wins over any folder that the script puts in sys.path.
    sys.modules["simpleperf_report_lib"] = simpleperf
    sys.argv = arguments
    # As for `python SCRIPT`, its own folder takes the place of the current one.
    if sys.path and sys.path[0] in ("", os.getcwd()):
        del sys.path[0]
    sys.path.insert(0, str(Path(arguments[0]).resolve().parent))
    runpy.run_path(arguments[0], run_name="__main__")


def main(arguments: list[str]) -> int:
    if arguments == ["--dir"]:
        print(Path(__file__).resolve().with_name("module"))
    elif arguments in (["-h"], ["--help"]):
        print(USAGE, end="")
    elif not arguments or arguments[0].startswith("-"):
        print(USAGE, end="", file=sys.stderr)
        return 2
    elif not Path(arguments[0]).is_file():
        print(f"perfsift.simpleperf: {arguments[0]}: no such script", file=sys.stderr)
        return 2
    else:
        run_script(arguments)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
