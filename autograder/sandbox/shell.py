"""ipykernel's own kernel, shell and event loop, without the sockets and threads around them.

What differs is what a grader must withhold (a keyboard, a terminal, installers), and work whose
result nobody would see.
"""

import asyncio
import builtins
import contextlib
import contextvars
import getpass
import logging
import os
import re
import subprocess
import sys
import threading
import traceback
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell as RealShell
from IPython.core.compilerop import CachingCompiler
from IPython.core.error import StdinNotImplementedError
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.profiledir import ProfileDir
from tornado.ioloop import IOLoop
from traitlets.config import Config

from autograder.model.limits import UNDRAWN, Limits
from autograder.sandbox.outputs import Outputs, Recorder, Stream

MAY_BE_MAGIC = re.compile(r"%|!(?!=)|\?|^\s*[,;/]", re.MULTILINE)
# Between two cells a real kernel's loop runs for a moment, in which their tasks get going.
SECONDS_BETWEEN_CELLS = 0.005
REQUEST = {"header": {"msg_id": "cell", "msg_type": "execute_request"}, "metadata": {}}


class _Formatter(DisplayFormatter):
    parent: Any

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        figures = sys.modules.get("matplotlib.figure")
        if figures and isinstance(obj, figures.Figure) and not self.parent.draws:
            return {"text/plain": repr(obj), UNDRAWN: ""}, {}
        return super().format(obj, include, exclude)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Tokenizing a cell to look for magics takes longer than running most cells."""
        return super().do_token_transforms(lines) if MAY_BE_MAGIC.search("".join(lines)) else lines


class ZMQInteractiveShell(RealShell):
    """It keeps its base's name, by which libraries tell that they are in a notebook."""

    outputs: Outputs
    custom_exceptions = ()
    loop: asyncio.AbstractEventLoop | None = None
    _context: contextvars.Context | None = None
    draws = True

    @classmethod
    def create(cls, folder: str, limits: Limits) -> "ZMQInteractiveShell":
        os.environ["IPYTHONDIR"] = folder
        outputs = Outputs(limits)
        sys.modules["debugpy"] = None  # type: ignore[assignment]  # Slow to import, and of no use.
        kernel = _Kernel.instance(
            config=Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}}),
            shell_class=cls,
            session=Recorder(outputs),
            profile_dir=ProfileDir.create_profile_dir_by_name(folder),
            log=logging.Logger("kernel", logging.CRITICAL),
        )
        del sys.modules["debugpy"], os.environ["IPYTHONDIR"]
        kernel.shell_channel_thread = SimpleNamespace(parent_thread=threading.main_thread())
        kernel.set_parent([], REQUEST)
        shell: ZMQInteractiveShell = kernel.shell  # type: ignore[assignment]
        shell.outputs, shell.input_transformer_manager = outputs, _Transformer()
        shell.run_line_magic("load_ext", "storemagic")
        for installer in ("pip", "conda", "mamba", "uv"):
            shell.register_magic_function(_install_nothing, "line", installer)
        shell.events.register("post_execute", shell._leave_figures_undrawn)
        shell.move_to(Path(folder))
        return shell

    def move_to(self, home: Path) -> None:
        """`%store` and `%cd` keep their records there."""
        self.db.root, self.db.cache = home / ".ipython", {}
        self.home_dir, self.starting_dir = str(home), os.getcwd()
        self.user_ns["_dh"][:] = [Path.cwd()]

    def take_over_input_and_output(self) -> None:
        sys.stdout, sys.stderr = Stream(self.outputs, "stdout"), Stream(self.outputs, "stderr")
        builtins.input = getpass.getpass = _no_keyboard
        sys.breakpointhook = lambda *args, **kwargs: None
        warnings.showwarning = self._show_warning

    @property
    def context(self) -> contextvars.Context:
        """All cells share one, since numpy and decimal keep their settings in it."""
        if self._context is None:
            self._context = contextvars.copy_context()
        return self._context

    def run(self, source: str, draw: bool = True) -> list[dict[str, Any]]:
        """Without `draw`, each figure is only noted, as `UNDRAWN`."""
        self.draws = draw
        loop = self.loop or self._open_loop()
        cell = loop.create_task(self._execute(source), context=self.context)
        cell.add_done_callback(lambda _: loop.stop())
        try:
            while not cell.done():
                with contextlib.suppress(SystemExit):  # Raised in some other task.
                    loop.run_forever()
        finally:
            cell.cancel()
            self.draws = False
        return cell.result()

    async def _execute(self, source: str) -> list[dict[str, Any]]:
        self.outputs.take()
        own_pid = os.getpid()
        reply = await self.kernel.do_execute(source, silent=False)
        if os.getpid() != own_pid:  # The cell forked, and this is the copy.
            os._exit(0)
        outputs = self.outputs.take()
        if reply["status"] != "ok" and not any(o["output_type"] == "error" for o in outputs):
            message = {"ename": reply["ename"], "evalue": reply["evalue"][:2000]}
            outputs.append({"output_type": "error", **message, "steps": []})
        if len(asyncio.all_tasks()) > 1:
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.sleep(SECONDS_BETWEEN_CELLS)
        return outputs

    def _open_loop(self) -> asyncio.AbstractEventLoop:
        self.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        self.kernel.io_loop = IOLoop.current()
        return self.loop

    def close_loop(self) -> None:
        """A fork cannot share it. The next cell gets a new one."""
        self.kernel.io_loop.close()
        del self.kernel.io_loop
        asyncio.set_event_loop(None)
        self.loop = None

    def _leave_figures_undrawn(self) -> None:
        """After each cell, pyplot draws every open figure that is stale."""
        if not self.draws and (helpers := sys.modules.get("matplotlib._pylab_helpers")):
            for manager in helpers.Gcf.get_all_fig_managers():
                manager.canvas.figure.stale = False

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def should_run_async(self, raw_cell: str, **known: Any) -> bool:
        """Finding out takes a compilation of the cell."""
        has_keyword = "await" in raw_cell or "async" in raw_cell
        return has_keyword and super().should_run_async(raw_cell, **known)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # IPython's own rendering reads and colours every frame's source, which is slow.
        if error := (exc_tuple or sys.exc_info())[1]:
            self.outputs.fail(_error_output(error, self.user_global_ns))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, exception: Any, *args: Any, **kwargs: Any) -> Any:
        return {"ename": type(exception).__name__, "evalue": "", "traceback": []}

    def set_custom_exc(self, exc_tuple: Any, handler: Any) -> None:
        """No handler may keep an error from being recorded."""

    def ask_exit(self) -> None:
        """`exit()` ends nothing here."""

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, command: str) -> None:
        """`!command`, without the terminal device that confinement withholds."""
        line = self.var_expand(command, depth=1)
        pipes: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
        with subprocess.Popen(["bash", "-c", line], **pipes) as process:
            while process.stdout and (text := process.stdout.read(65536)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    def _tee(self, channel: str) -> Any:
        """IPython would keep all printed text in its history, however much there is."""
        return contextlib.nullcontext()

    def _show_warning(self, message: Any, category: type, *where: Any, **more: Any) -> None:
        self.outputs.write("warning", f"{category.__name__}: {message}\n")


class _Kernel(IPythonKernel):
    # ipykernel's own hashes each cell in pure Python, for a debugger.
    compiler_class = CachingCompiler  # type: ignore[assignment]


def _error_output(error: BaseException, namespace: dict[str, Any]) -> dict[str, Any]:
    """The error, with the lines of the notebook's own code that led to it."""
    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_globals is namespace]
    places = traceback.StackSummary.extract(iter(frames[:1] + frames[1:][-4:]))
    steps = [[place.name, place.lineno, (place.line or "")[:200]] for place in places]
    if isinstance(error, SyntaxError):
        message = str(error.msg)
        steps.append(["<module>", error.lineno, (error.text or "").strip()[:200]])
    else:
        message = str(error)
    return {
        "output_type": "error",
        "ename": type(error).__name__,
        "evalue": message[:2000],
        "steps": steps,
    }


def _install_nothing(line: str) -> None:
    print("Nothing is installed while grading.")


def _no_keyboard(*args: Any, **kwargs: Any) -> str:
    raise StdinNotImplementedError("Nobody is at the keyboard while a notebook is graded.")
