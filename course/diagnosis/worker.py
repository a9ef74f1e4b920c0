"""The process in which edited answers run. It reads jobs from stdin and writes findings to stdout.

An edit may loop for ever, fill the memory or write anywhere. The student wrote the code, so this
guards against accidents, not attacks.
"""

import contextlib
import importlib
import os
import pickle
import queue
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

MEMORY_BYTES = 2**30
IDLE_SECONDS = 30 * 60
# Imported while no job waits, so that none has to wait for them.
LIKELY_IMPORTS = ["course.diagnosis.explain", "scipy.stats", "matplotlib.pyplot"]
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_TRUNC
# Audit events that change files, each with how many of its first arguments are paths.
CHANGES = {
    "os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "os.chmod": 1, "os.chown": 1,
    "os.utime": 1, "os.rename": 2, "os.link": 2, "os.symlink": 2, "shutil.rmtree": 1,
}  # fmt: skip
REFUSED = {
    "subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn",
    "os.spawn", "os.startfile", "os.kill", "os.killpg", "os.chdir", "_winapi.CreateProcess",
    "socket.connect", "socket.sendto", "socket.bind", "sqlite3.connect",
}  # fmt: skip


def main() -> None:
    folder = Path.cwd().resolve()
    jobs_in, findings_out = _take_pipes()
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(jobs_in, jobs), daemon=True).start()

    def send(kind: str, content: Any = None) -> None:
        pickle.dump((kind, content), findings_out)
        findings_out.flush()

    send("started", os.getpid())
    sys.addaudithook(guard := Guard(folder))
    waiting = list(LIKELY_IMPORTS)
    with contextlib.suppress(queue.Empty):
        while True:
            while waiting and jobs.empty():
                importlib.import_module(waiting.pop(0))
            if (job := jobs.get(timeout=IDLE_SECONDS)) is None:
                break
            try:
                for finding in _diagnose(job, guard):
                    send("finding", finding)
            except Exception:
                send("fault", traceback.format_exc())
            send("done")
    os.chdir(folder.parent)
    shutil.rmtree(folder, ignore_errors=True)


def _diagnose(job: bytes, guard: "Guard") -> Iterator[Any]:
    from course.diagnosis.explain import explain
    from course.diagnosis.runner import Runner

    check, answer, due, cpu_seconds = pickle.loads(job)
    with guard, Runner(check, answer.namespace()) as runner, _memory_cap():
        began, cpu_began = time.time(), time.process_time()

        def spent() -> float:
            waited = (time.time() - began) / max(due - began, 1e-3)
            return max(waited, (time.process_time() - cpu_began) / cpu_seconds)

        yield from explain(answer, runner, spent)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """So that nothing that an answer reads or prints can get mixed up with them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _read(pipe: IO[bytes], jobs: queue.SimpleQueue[Any]) -> None:
    with contextlib.suppress(EOFError, OSError):
        while True:
            jobs.put(pickle.load(pipe))
    jobs.put(None)


class Guard:
    """An audit hook. Inside a `with` block, only `folder` can be changed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.is_on = folder, False

    def __enter__(self) -> None:
        self.is_on = True

    def __exit__(self, *_: object) -> None:
        self.is_on = False

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        count = bool(arguments[2] & WRITING) if event == "open" else CHANGES.get(event, 0)
        if event in REFUSED or (count and not all(map(self._is_inside, arguments[:count]))):
            raise PermissionError(f"{event} is not allowed while edits are tried")

    def _is_inside(self, path: Any) -> bool:
        return isinstance(path, int) or Path(os.fsdecode(path)).resolve().is_relative_to(
            self.folder
        )


@contextlib.contextmanager
def _memory_cap() -> Iterator[None]:
    """On Linux a greedy edit gets a MemoryError. Elsewhere the kernel watches, and ends it all."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = [used + MEMORY_BYTES, *(limit for limit in before if limit != resource.RLIM_INFINITY)]
    resource.setrlimit(resource.RLIMIT_AS, (min(limits), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


if __name__ == "__main__":
    main()
