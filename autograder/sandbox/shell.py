"""An IPython shell that runs cells as a notebook's kernel does, with no kernel's start-up."""

import base64
import builtins
import contextlib
import getpass
import subprocess
import sys
import traceback
import warnings
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.model.limits import Limits
from autograder.sandbox.outputs import Outputs, Stream


def _as_text(data: dict[str, Any]) -> dict[str, Any]:
    return {k: base64.b64encode(v).decode() if isinstance(v, bytes) else v for k, v in data.items()}


class _Result(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.display("execute_result", _as_text(format_dict))

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Displays(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.display("display_data", _as_text(data))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear()


class Shell(InteractiveShell):
    outputs: Outputs
    custom_exceptions = ()

    @classmethod
    def create(cls, folder: str, limits: Limits) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        shell = cls.instance(
            config=config,
            ipython_dir=folder,
            displayhook_class=_Result,
            display_pub_class=_Displays,
        )
        shell.outputs = Outputs(limits)
        for installer in ("pip", "conda", "mamba", "uv"):
            shell.register_magic_function(_install_nothing, "line", installer)
        return shell

    def take_over_input_and_output(self) -> None:
        sys.stdout, sys.stderr = Stream(self.outputs, "stdout"), Stream(self.outputs, "stderr")
        builtins.input = getpass.getpass = _no_keyboard
        sys.breakpointhook = lambda *args, **kwargs: None
        warnings.showwarning = self._show_warning

    def run(self, source: str) -> list[dict[str, Any]]:
        self.outputs.take()
        result = self.run_cell(source, store_history=True)
        outputs = self.outputs.take()
        # Some errors, such as a misused magic, are only printed.
        error = result.error_before_exec or result.error_in_exec
        if error and not any(output["output_type"] == "error" for output in outputs):
            outputs.append(_error_output(error, self.user_global_ns))
        return outputs

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # IPython's own rendering reads and colours every frame's source, which is slow.
        if error := (exc_tuple or sys.exc_info())[1]:
            self.outputs.items.append(_error_output(error, self.user_global_ns))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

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
                self.outputs.write("stdout", text)
        self.user_ns["_exit_code"] = process.returncode

    def _tee(self, channel: str) -> Any:
        """IPython would keep all printed text in its history, however much there is."""
        return contextlib.nullcontext()

    def _show_warning(self, message: Any, category: type, *where: Any, **more: Any) -> None:
        self.outputs.write("warning", f"{category.__name__}: {message}\n")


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
