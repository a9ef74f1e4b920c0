"""Runs inside JupyterLab's server, and brings a notebook up to date as it is opened."""

from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from autograder.study import welcome

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class StudyContents(AsyncLargeFileManager):
    """Changes what is sent and not the file, which JupyterLab would take for a rival's edit."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model: dict[str, Any] = await super().get(path, *args, **options)
        if model["type"] != "notebook" or not model["content"]:
            return model
        _show_stills(model["content"])
        if model["path"] == welcome.NAME:
            cell = welcome.refresh(model["content"], Path(self.root_dir))
            # The output was made just now, by us. JupyterLab runs scripts in trusted cells only.
            cell.metadata["trusted"] = True
        return model


def _show_stills(notebook: Any) -> None:
    """Yesterday's widgets died with their kernel, and would open as "model not found"."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data.pop(WIDGET_VIEW, None)
