"""What a notebook's processes are using, measured from outside."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Usage:
    seconds: float = 0.0
    memory: int = 0
    tasks: int = 0
    running: bool = False
    alive: bool = False


def measure(leader: int, alone: bool) -> Usage:
    """The process group of `leader`, which is known to hold nothing else if `alone`."""
    usage = Usage()
    for pid in [leader] if alone else psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if os.getpgid(pid) == leader:
                _add(usage, psutil.Process(pid))
    return usage


def _add(usage: Usage, process: psutil.Process) -> None:
    with process.oneshot():
        memory = process.memory_info()
        usage.seconds += sum(process.cpu_times()[:4])
        usage.tasks += process.num_threads()
        status = process.status()
    usage.running |= status == psutil.STATUS_RUNNING
    if process.pid == os.getpgid(process.pid):
        usage.alive = status != psutil.STATUS_ZOMBIE
        usage.memory += memory.rss
    else:  # A fork shares most of its pages, which must not count twice.
        usage.memory += process.memory_full_info().uss


def disk_used(folder: Path, enough: int) -> int:
    """Bytes below `folder`, counted until there are `enough`. Every entry takes up a block."""
    total, pending = 0, [str(folder)]
    while pending and total < enough:
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, 16384)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return total
