"""perfsift's simpleperf_report_lib, for scripts that import it from a folder which they are told.

The script's interpreter need not have perfsift installed: this loads the package that it lies in.
"""

import importlib.util
import sys
from pathlib import Path


def _load_own_package() -> None:
    start = Path(__file__).resolve().parents[2] / "__init__.py"
    spec = importlib.util.spec_from_file_location("perfsift", start)
    assert spec is not None and spec.loader is not None
    package = sys.modules["perfsift"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if "perfsift" not in sys.modules:
    _load_own_package()

from perfsift.simpleperf import *  # noqa: E402, F403
