"""What the tests of the Python package share. package_test.sh sets their environment."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

FIXTURES = Path(os.environ["FIXTURES"])
SCRATCH = Path(os.environ["SCRATCH"])


def program(*words: object) -> bytes:
    command = [os.environ["PERFSIFT"], *map(str, words), "-q"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def program_json(*words: object) -> Any:
    return json.loads(program(*words, "--format", "json"))
