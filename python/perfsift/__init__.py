"""Reports and samples from perf and simpleperf recordings.

with perfsift.open("perf.data") as profile:
    result = profile.split("drawFrame", depth=2, tail="8s")
"""

from ._handle import Error
from ._native import library as _library
from ._profile import Profile, open, report
from ._samples import Columns, Frame, Sample

__all__ = ["Columns", "Error", "Frame", "Profile", "Sample", "open", "report"]
__version__: str = _library.perfsift_version().decode()
