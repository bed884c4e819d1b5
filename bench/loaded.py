"""Prints the seconds that a further `split` takes on a loaded recording: loaded.py PATTERN FILE"""

import statistics
import sys
import time

import perfsift


def main(pattern: str, path: str) -> None:
    seconds = []
    with perfsift.open(path) as profile:
        profile.split(pattern)
        for depth in (2, 1, 3, 1, 2):
            start = time.perf_counter()
            profile.split(pattern, depth=depth)
            seconds.append(time.perf_counter() - start)
    print(statistics.median(seconds))


main(*sys.argv[1:])
