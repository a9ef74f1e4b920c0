"""The process that runs one notebook. Nothing that it says is trusted."""

import contextlib
import importlib
import mmap
import os
import random
import resource
import signal
import socket
import sys
import tempfile
import types
from pathlib import Path
from typing import Any, NoReturn

import psutil

from autograder.model.limits import OUT_OF_MEMORY, Setup
from autograder.sandbox import wire
from autograder.sandbox.readable import PRIVATE_PACKAGES
from autograder.sandbox.shell import Shell

# Libraries load much of themselves only on first use.
WARM_UP = {
    "IPython": "def warm(x):\n    return x\nwarm(1)",
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
plt.plot([0, 1], label="a"); plt.legend(); plt.show()""",
    "pandas": """
import io, pandas as pd
table = pd.read_csv(io.StringIO("a,b\\nx,1\\ny,2"))
table.groupby("a").b.agg(["mean"]).reset_index().merge(table).sort_values("a").round(3)""",
    "scipy.stats": "import scipy.stats as stats\nstats.zscore([1, 2]), stats.norm.pdf(0)",
}


class Kernel:
    """Made once, with the libraries imported. Each fork then serves one notebook."""

    def __init__(self, setup: Setup, folder: str) -> None:
        self.setup, self.confinement = setup, None
        if setup.confined:
            if sys.platform != "linux":
                raise OSError("it needs Linux")
            from autograder.sandbox.confine import Confinement

            self.confinement = Confinement(setup)
        self.refused: set[str] = set()
        self.modules: dict[str, tuple[types.ModuleType, dict[str, Any]]] = {}
        self.shell = Shell.create(folder, setup.limits)
        self._warm_up()

    def _warm_up(self) -> None:
        for module in self.setup.preload:
            # Not every name is a module, and a real failure belongs to the cell that meets it.
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        for module, cell in WARM_UP.items():
            if module in sys.modules:
                self.shell.run(cell)
        self.shell.reset()
        self.shell.user_ns["__spec__"] = None  # The reset drops it, and `spawn` reads it.
        if self.setup.is_lesson:
            self.probe = importlib.import_module("course.checking.probe").probe
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """As an import hook: say plainly what confinement would refuse anyway, and note it."""
        if name in PRIVATE_PACKAGES:
            self.refused.add(name)
            raise ModuleNotFoundError(f"{name} is not available while grading", name=name)

    def serve(self, channel: socket.socket, scratch: Path) -> NoReturn:
        status = 1
        try:
            self._enter(channel, scratch)
            self._answer(channel)
        except MemoryError:
            status = OUT_OF_MEMORY
        finally:
            os._exit(status)

    def _enter(self, channel: socket.socket, scratch: Path) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        try:
            self._set_limits()
            listener = self.confinement.apply(scratch) if self.confinement else None
        except Exception as error:
            wire.send(channel, {"problem": str(error)})
            raise
        wire.send(channel, {}, [listener.fileno()] if listener else [])
        if listener:
            listener.close()
        # Only now: until the process is confined, it must import nothing of the student's.
        os.chdir(scratch / "work")
        sys.path.insert(0, "")
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch / "home")
        self.shell.take_over_input_and_output()
        # Unseeded draws are then the same in every run, and so are the marks.
        random.seed(0)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(0)

    def _set_limits(self) -> None:
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: self.setup.limits.file_size}
        if sys.platform == "linux":
            libraries = psutil.Process().memory_info().data
            limits[resource.RLIMIT_DATA] = libraries + self.setup.limits.memory
        for kind, limit in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            resource.setrlimit(kind, (limit, limit))

    def _answer(self, channel: socket.socket) -> None:
        own_pid = os.getpid()
        while True:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            request, _ = wire.receive(channel)
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                reply = self._run(request) if "source" in request else self._probe(request)
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            except KeyboardInterrupt:
                reply = []
            if os.getpid() != own_pid:  # The cell forked, and this is the copy.
                return
            if any("MemoryError" in item.get("ename", item.get("error", "")) for item in reply):
                self._require_free_memory()
            wire.send(channel, {"items": reply, "refused": sorted(self.refused)})

    def _run(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        namespace = self.shell.user_ns
        if request.get("restore"):
            # One answer's `np = ...` or `np.exp = ...` must not cost the other exercises.
            for name, (module, contents) in self.modules.items():
                if not isinstance(namespace.get(name), types.ModuleType):
                    namespace[name] = module
                vars(module).update(contents)
        outputs = self.shell.run(request["source"])
        for name in request.get("remember", []):
            if isinstance(module := namespace.get(name), types.ModuleType):
                functions = {key: item for key, item in vars(module).items() if callable(item)}
                self.modules[name] = (module, functions)
        return outputs

    def _probe(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        return self.probe(
            self.shell.user_ns,
            request["name"],
            request["call"],
            request["inputs"],
            request["ruled_out"],
        )

    def _require_free_memory(self) -> None:
        """If a cell keeps what it took, the grader must start again without that cell."""
        try:
            mmap.mmap(-1, self.setup.limits.memory // 2, flags=mmap.MAP_PRIVATE).close()
        except OSError:
            raise MemoryError from None
