"""The process that runs one notebook. Nothing that it says is trusted."""

import contextlib
import gc
import importlib
import mmap
import os
import random
import resource
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

import psutil

from autograder.model.limits import OUT_OF_MEMORY, Setup
from autograder.sandbox import other_user, wire
from autograder.sandbox.readable import PRIVATE_PACKAGES
from autograder.sandbox.sharing import SetUpWatch, files_being_read, reopen
from autograder.sandbox.shell import ZMQInteractiveShell

# Libraries load much of themselves only on first use.
WARM_UP = {
    "IPython": "def warm(x):\n    return x\nwarm(1)",
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
plt.plot([0, 1], label="a"); plt.legend(); plt.show()""",
    "course.checking.canvas": """
from course.checking import canvas
with canvas.blank_axes() as ax:
    ax.plot([0, 1], label="a"); ax.bar([0], [1]); ax.set(xlabel="x"); ax.legend()
    canvas.drawing(ax)
canvas.make_ready(2)""",
    "pandas": """
import io, pandas as pd
table = pd.read_csv(io.StringIO("a,b\\nx,1\\ny,2"))
table.groupby("a").b.agg(["mean"]).reset_index().merge(table).sort_values("a").round(3)""",
    "pandas.plotting._matplotlib": "table.plot(); table.plot.bar(); table",
    "scipy.stats": "import scipy.stats as stats\nstats.zscore([1, 2]), stats.norm.pdf(0)",
}


class Kernel:
    """Made once, with the libraries imported. Each fork then serves one notebook.

    A fork may instead run the set-up cells that notebooks share, and then be forked in its turn.
    """

    def __init__(self, setup: Setup, folder: str) -> None:
        self.setup, self.confinement = setup, None
        if setup.confined:
            if sys.platform != "linux":
                raise OSError("it needs Linux")
            from autograder.sandbox.confine import Confinement

            self.confinement = Confinement(setup)
        self.refused: set[str] = set()
        self.shell = ZMQInteractiveShell.create(folder, setup.limits)
        self._warm_up()
        self._library_bytes = getattr(psutil.Process().memory_info(), "data", 0)
        self._open_files = files_being_read()
        self._watch: SetUpWatch | None = None
        # After shared set-up: the working folder and the state of `random`, which a fork loses.
        self._left_at: tuple[str, Any] | None = None

    def _warm_up(self) -> None:
        for module in self.setup.preload:
            # Not every name is a module, and a real failure belongs to the cell that meets it.
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        if self.setup.is_lesson:
            from autograder.sandbox.answers import Answers

            self.answers = Answers(self.shell.user_ns)
            importlib.import_module("course.notebook")
        # The reset would drop these, and `multiprocessing` reads `__spec__`.
        of_main = {name: value for name, value in self.shell.user_ns.items() if name[-2:] == "__"}
        for module, cell in WARM_UP.items():
            if module in sys.modules:
                self.shell.run(cell, draw=not self.setup.is_lesson)
        self.shell.reset()
        self.shell.user_ns.update(of_main)
        self.shell.close_loop()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """As an import hook: say plainly what confinement would refuse anyway, and note it."""
        if name in PRIVATE_PACKAGES:
            self.refused.add(name)
            raise ModuleNotFoundError(f"{name} is not available while grading", name=name)

    def serve(self, channel: socket.socket, start: dict[str, Any]) -> None:
        """`start` has the scratch folder and, for shared set-up, the names of a student's files.

        It returns only after shared set-up, when this process is to be forked.
        """
        try:
            self._enter(channel, Path(start["scratch"]), start.get("stand_ins"))
            self._answer(channel)
        except BaseException as error:
            os._exit(OUT_OF_MEMORY if isinstance(error, MemoryError) else 1)

    def _enter(self, channel: socket.socket, scratch: Path, stand_ins: list[str] | None) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        listener = None
        try:
            reopen(self._open_files)
            self._set_limits()
            if self.setup.user is not None:
                other_user.become(self.setup.user, self.setup.limits.tasks)
            if stand_ins is not None:
                self._watch = SetUpWatch(scratch, stand_ins)
            if self.confinement and self._watch:
                self.confinement.apply_shared(scratch.parent)
            elif self.confinement:
                listener = self.confinement.apply(scratch)
        except Exception as error:
            wire.send(channel, {"problem": str(error)})
            raise
        os.close(nowhere)
        wire.send(channel, {}, [listener.fileno()] if listener else [])
        if listener:
            listener.close()
        # Only now: until the process is confined, it must import nothing of the student's.
        if self._left_at:
            os.chdir(self._left_at[0])
            random.setstate(self._left_at[1])
        else:
            self._begin_notebook(scratch)
        if self._watch:
            self._watch.begin()

    def _begin_notebook(self, scratch: Path) -> None:
        os.chdir(scratch / "work")
        sys.path.insert(0, "")
        sys.dont_write_bytecode = True
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch / "home")
        self.shell.move_to(scratch / "home")
        self.shell.take_over_input_and_output()
        # Unseeded draws are then the same in every run, and so are the marks.
        random.seed(0)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(0)

    def _set_limits(self) -> None:
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: self.setup.limits.file_size}
        if sys.platform == "linux":
            limits[resource.RLIMIT_DATA] = self._library_bytes + self.setup.limits.memory
        for kind, limit in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            resource.setrlimit(kind, (limit, limit))

    def _answer(self, channel: socket.socket) -> None:
        own_pid = os.getpid()
        while True:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            request, _ = wire.receive(channel)
            if self._watch and "share" in request:
                self._get_ready_to_fork(self._watch)
                return wire.send(channel, {})
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                reply = self._carry_out(request, channel)
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            except KeyboardInterrupt:
                reply = []
            if os.getpid() != own_pid:  # An answer forked, and this is the copy.
                os._exit(0)
            if any("MemoryError" in item.get("ename", item.get("error", "")) for item in reply):
                self._require_free_memory()
            wire.send(channel, {"items": reply, "refused": sorted(self.refused)})

    def _carry_out(self, request: dict[str, Any], channel: socket.socket) -> list[dict[str, Any]]:
        match request:
            case {"source": source, "modules": how}:
                with self.answers.modules.for_cell(**how):
                    return self.shell.run(source, request["draw"])
            case {"source": source}:
                return self.shell.run(source, request.get("draw", True))
            case {"find": "changed modules"}:
                return [{"found": self.answers.modules.have_changed()}]
            case {"find": "obstacle"} if self._watch:
                return [{"found": self._watch.obstacle(self.shell)}]
            case {"reference": pickled, "arguments": arguments}:
                return [self.answers.lend(pickled, arguments)]
        return self.shell.context.run(self.answers.call, request, channel)

    def _get_ready_to_fork(self, watch: SetUpWatch) -> None:
        watch.close()
        self._watch, self._open_files = None, files_being_read()
        self._left_at = os.getcwd(), random.getstate()
        gc.freeze()

    def _require_free_memory(self) -> None:
        """If a cell keeps what it took, the grader must start again without that cell."""
        try:
            mmap.mmap(-1, self.setup.limits.memory // 2, flags=mmap.MAP_PRIVATE).close()
        except OSError:
            raise MemoryError from None
