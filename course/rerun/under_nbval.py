"""A script: run a notebook under pytest and nbval, and write a line of JSON for each code cell.

It has a process to itself, because a kernel's event loop cannot wait on another kernel, and so
that it can be ended whatever the notebook does.
"""

import json
import re
import sys
import time
from collections.abc import Generator
from functools import partial
from pathlib import Path
from queue import Empty
from typing import Any

import pytest

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# These answer differently each time, and rightly so.
CHANGEABLE = re.compile(r"\b(hint|reveal|progress|final_check)\s*\(|^\s*%%?time", re.MULTILINE)
NOISE = {r"0x[0-9a-fA-F]{6,}": "0x", r"\s+\Z": ""}


class Stopped(Exception):
    """The rerun cannot go past this cell."""


class Recorder:
    """A pytest plugin. Each of nbval's test items is one code cell."""

    def __init__(self, results: Path) -> None:
        self.results = results

    def pytest_itemcollected(self, item: Any) -> None:
        saved = [output.get("data", {}) for output in item.cell.outputs]
        changeable = CHANGEABLE.search(item.cell.source) or any(WIDGET_VIEW in d for d in saved)
        # An error is an output like any other: a failed check that was saved is not out of date.
        item.options.update(skip=False, check=not changeable, check_exception=True)
        item.output_timeout = 30
        item.parent.sanitize_patterns.update(NOISE)
        # Figures go out of date too. Warnings come only the first time that a cell runs.
        item.parent.skip_compare = {*item.parent.skip_compare, "stderr"} - {"image/png"}

    def pytest_runtest_call(self, item: Any) -> None:
        kernel = item.parent.kernel
        kernel.await_reply = partial(_await_reply, kernel)
        self.results.with_name("kernel.pid").write_text(str(kernel.km.provisioner.pid))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        yield
        problem = call.excinfo.value if call.excinfo else None
        if call.when == "teardown" or (call.when == "setup" and not problem):
            return
        stale = str(problem).startswith(("Cell outputs differ", "Unrun reference cell"))
        errors = [o for o in item.test_outputs or [] if o.output_type == "error"]
        result = {
            "error": errors[0].ename if errors else "",
            "message": errors[0].evalue[:2000] if errors else "",
            # `final_check` saves the notebook while its own cell runs, so that cell looks unrun.
            "stale": stale and item.options["check"],
            "stopped": str(problem) if problem and not stale else "",
        }
        with self.results.open("a") as file:
            print(json.dumps(result), file=file)
        item.session.shouldstop = result["stopped"]


def _await_reply(kernel: Any, message: str, timeout: float) -> None:
    """As nbval's own, which would sit out the whole time limit for a kernel that has died."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        try:
            return type(kernel).await_reply(kernel, message, timeout=0.25)
        except Empty:
            if not kernel.is_alive():
                raise Stopped("Python crashed or was told to exit.") from None
    raise Stopped(f"It was still running after {timeout:g} seconds. Does a loop never end?")


if __name__ == "__main__":
    notebook, results, seconds = sys.argv[1:]
    nbval = ["-p", "nbval.plugin", "--nbval", "--nbval-current-env", "--nbval-cell-timeout"]
    pytest.main([notebook, *nbval, seconds, "-q", "--tb=no"], plugins=[Recorder(Path(results))])
