"""Keep libraries from loading what no command uses."""

import importlib
import sys
from types import ModuleType
from typing import Any

SERVER_EXTENSIONS = ["assignment_list", "course_list", "formgrader", "validate_assignment"]


def trim_imports() -> None:
    # jsonschema, which nbformat imports, would spend most of a second on a grammar for IRIs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if "nbgrader" in sys.modules:
        return
    # nbgrader would import all of Jupyter's server, for four functions that a server calls.
    names = [f"nbgrader.server_extensions.{name}" for name in SERVER_EXTENSIONS]
    sys.modules.update({name: _deferred(name) for name in names})
    try:
        importlib.import_module("nbgrader")
    finally:
        for name in names:
            del sys.modules[name]


def _deferred(name: str) -> ModuleType:
    def load(server: Any) -> None:
        importlib.import_module(name).load_jupyter_server_extension(server)

    vars(module := ModuleType(name))["load_jupyter_server_extension"] = load
    return module
