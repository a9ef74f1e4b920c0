"""The kernel's end of the worker: start it ahead of need, give it a job, end it if it overruns."""

import atexit
import contextlib
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.checking.frozen import Check
from course.diagnosis.finding import Finding
from course.diagnosis.gather import Answer
from course.diagnosis.worker import MEMORY_BYTES

THREAD_SETTINGS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
# Only Linux enforces a limit that a process sets on its own memory.
WATCHES_MEMORY = sys.platform != "linux"
POLL_SECONDS = 0.02
# The worker stops searching this long before it would be ended, to have time to conclude.
CLOSING_SECONDS = 0.4


@dataclass(frozen=True)
class Limits:
    """The student waits `seconds` at most. The search also ends after `cpu_seconds` of work."""

    seconds: float = 1.9
    cpu_seconds: float = 1.5


class Worker:
    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="bayeslab-")
        # The same modules as the kernel has, among them the student's own beside the notebook.
        path = [str(Path(__file__).parents[2]), *map(os.path.abspath, sys.path)]
        settings = dict.fromkeys(THREAD_SETTINGS, "1") | {"PYTHONPATH": os.pathsep.join(path)}
        settings |= dict.fromkeys(["TMPDIR", "TEMP", "TMP"], self.folder) | {"MPLBACKEND": "agg"}
        self.process = subprocess.Popen(
            [sys.executable, "-B", "-m", "course.diagnosis.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.folder,
            env=os.environ | settings,
            # Jupyter's interrupt goes to the kernel's whole group.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        # On Windows, `process` may be only a launcher.
        self.pid = self.process.pid
        self.fault = ""
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.end)

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def diagnose(self, check: Check, answer: Answer, limits: Limits) -> Finding | None:
        """The best that it finds in the time. If it has not finished by then, it is ended."""
        due, best, is_done = time.time() + limits.seconds, None, False
        job = pickle.dumps((check, answer, due - CLOSING_SECONDS, limits.cpu_seconds))
        threading.Thread(target=self._send, args=(job,), daemon=True).start()
        try:
            while not is_done and self.is_alive and time.time() < due and not self._is_greedy():
                with contextlib.suppress(queue.Empty):
                    kind, content = self._messages.get(timeout=POLL_SECONDS)
                    best = content if kind == "finding" else best
                    self.fault = content if kind == "fault" else self.fault
                    is_done = kind == "done"
        finally:
            if not is_done:
                self.end()
        return best

    def end(self) -> None:
        atexit.unregister(self.end)
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _send(self, job: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, content = pickle.load(pipe)
                if kind == "started":
                    self.pid = content
                self._messages.put((kind, content))

    def _is_greedy(self) -> bool:
        if not WATCHES_MEMORY:
            return False
        import psutil  # Every Jupyter kernel depends on it.

        with contextlib.suppress(psutil.Error):
            return bool(psutil.Process(self.pid).memory_info().rss > MEMORY_BYTES)
        return False
