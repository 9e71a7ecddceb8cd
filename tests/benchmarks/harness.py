"""What the benchmarks share.

A benchmark is a file `bench_<topic>.py` beside this one, with `def run(quick)` that yields `Row`s.
It may print tables of its own. Run some with `make bench BENCH="--quick kriging"`.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).parents[2]
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the unit of ru_maxrss


class NoData(Exception):
    """The benchmark needs the public data sets."""


@dataclass(frozen=True)
class Row:
    """One measured figure, and the bounds that its target sets, if it has one."""

    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    result: Any


def data():
    """The folder of public data sets."""
    if not os.environ.get("ISOPACH_DATA"):
        raise NoData
    return Path(os.environ["ISOPACH_DATA"])


def measure(prepare, *args):
    """Time some work in a new process, and take that process's peak memory.

    `prepare(*args)` is a module-level function. It imports, builds inputs and warms up, untimed,
    and returns the callable that is timed.
    """
    # A spawned process would inherit this one's peak memory; one forked from the server does not.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, prepare, args).result()


def measure_command(*command):
    """Time a command, and take the peak memory of its largest process."""
    words, peak, start = [str(word) for word in command], 0, time.perf_counter()
    with psutil.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output = process.communicate(timeout=0.25)[0]
                break
            except subprocess.TimeoutExpired:
                # Jobs are not the command's own children, so the system does not sum them up.
                with suppress(psutil.Error):
                    family = process, *process.children(recursive=True)
                    peak = max(peak, *(each.memory_info().rss for each in family))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words, output)
    return Measured(time.perf_counter() - start, peak / 2**20, output)


def _measure(prepare, args):
    work = prepare(*args)
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    processes = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(process).ru_maxrss for process in processes)
    return Measured(seconds, peak / MEGABYTE, result)
