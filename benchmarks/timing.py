"""Stopwatches."""

import contextlib
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

Rows = Iterator[list[str]]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def typical(work: Callable[[], object], budget: float = 1.0) -> float:
    """The median of as many runs as fit the budget, and of at least three, after a first one."""
    runs = max(3, min(200, int(budget / seconds(work))))
    return statistics.median(seconds(work) for _ in range(runs))


def command(folder: Path, *words: object) -> float:
    """From a cold start to the exit."""
    line = [str(word) for word in words]
    return seconds(lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True))


def command_with_memory(folder: Path, *words: str) -> tuple[float, int]:
    """Also the peak memory of all its processes together, with shared pages counted once."""
    quiet = subprocess.DEVNULL
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(words, cwd=folder, stdout=quiet, stderr=quiet)
    while True:
        try:
            if process.wait(0.5):
                raise RuntimeError(f"{words} failed")
            return time.perf_counter() - started, peak
        except psutil.TimeoutExpired:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))


def show(duration: float) -> str:
    return f"{duration * 1000:.3g} ms" if duration < 0.9995 else f"{duration:.1f} s"
