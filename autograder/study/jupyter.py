"""Run a Jupyter server in the foreground until the user stops it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from autograder.model.errors import Refusal

# Left to itself, JupyterLab asks the internet for news, updates and a list of extensions.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def serve(app: str, folder: Path, url: str, port: int, browser: bool, **environment: str) -> None:
    """`app` is jupyterlab or jupyter_server, and `url` the page to open. It listens on loopback."""
    page = "LabApp" if app == "jupyterlab" else "ServerApp"
    command = [sys.executable, "-m", app, "-y", f"--port={port}", f"--{page}.default_url={url}"]
    command += [f"--ServerApp.root_dir={folder}", f"--{page}.open_browser={browser}"]
    command += OFFLINE * (app == "jupyterlab")
    command += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    server = subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, start_new_session=True
    )
    for stop in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(stop, lambda *_: server.terminate())
    # A negative status is a signal's: the server was stopped before it could say goodbye.
    if server.wait() > 0:
        raise Refusal("Jupyter stopped with an error. Its own words are above.")
