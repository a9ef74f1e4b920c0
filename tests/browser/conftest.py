"""A browser that can reach only the test's own servers, and a way to start those."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import psutil
import pytest

# Generous, since a wait ends as soon as it is satisfied, and the machine may be busy.
PATIENCE = 90
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    # For what Playwright cannot intercept: no name but this machine's is ever looked up.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
TOKENED = re.compile(r"http://127\.0\.0\.1:\d+/\S*token=\w+(?=\s)")


@dataclass
class Network:
    """`ports` are those of the test's servers, and `refused` the URLs asked for elsewhere."""

    ports: set[int] = field(default_factory=set)
    refused: list[str] = field(default_factory=list)

    def forbids(self, url):
        parts = urlsplit(url)
        is_ours = parts.hostname in ("127.0.0.1", "localhost") and parts.port in self.ports
        return not (is_ours or parts.scheme in ("file", "data", "blob"))

    def guard(self, route):
        if self.forbids(route.request.url):
            self.refused.append(route.request.url)
            route.abort()
        else:
            route.continue_()

    def guard_socket(self, route):
        """A routed socket is connected to nothing."""
        self.refused.append(route.url)


@pytest.fixture
def network():
    """A test that expects a refusal clears `refused`. Any that is left fails the test."""
    network = Network()
    yield network
    assert network.refused == []


# Not for the whole session: Playwright's event loop would be in the way of later tests' own.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip(f"none of {', '.join(BROWSERS)} is on PATH")
    api.expect.set_options(timeout=PATIENCE * 1000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page(browser, network):
    with browser.new_context(
        viewport={"width": 1280, "height": 900}, service_workers="block"
    ) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.route("**/*", network.guard)
        context.route_web_socket(network.forbids, network.guard_socket)
        yield context.new_page()


@pytest.fixture
def serve(network, tmp_path_factory):
    """`with serve("study", folder) as url:` runs `bayeslab study FOLDER --no-browser --port N`."""

    @contextlib.contextmanager
    def running(*arguments, cwd=None, port=None, module="autograder"):
        scratch = tmp_path_factory.mktemp("server")
        own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        environment = os.environ | {name: str(scratch / name.lower()) for name in own}
        environment.pop("MPLBACKEND", None)
        command = [sys.executable, "-m", module, *map(str, arguments)]
        command += ["--no-browser", "--port", str(port or _free_port())]
        with (scratch / "log").open("wb") as log:
            server = psutil.Popen(
                command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        try:
            url = _await_url(server, scratch / "log")
            network.ports.add(urlsplit(url).port)
            yield url
        finally:
            _stop(server)
            print((scratch / "log").read_text(errors="replace"))  # Shown if the test fails.

    return running


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _await_url(server, log):
    """The URL that the server prints, once it is listening there."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if found := TOKENED.search(log.read_text(errors="replace")):
            address = ("127.0.0.1", urlsplit(found[0]).port)
            with contextlib.suppress(OSError), socket.create_connection(address, timeout=5):
                return found[0]
        time.sleep(0.1)
    pytest.fail("The server did not start.")


def _stop(server):
    if server.poll() is not None:
        return
    family = [server, *server.children(recursive=True)]
    server.terminate()
    with contextlib.suppress(psutil.TimeoutExpired):
        server.wait(30)
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
