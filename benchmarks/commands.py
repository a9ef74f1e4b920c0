"""Each command, from a cold start."""

import socket
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.classes import make_class
from benchmarks.timing import Rows, command, seconds, show, typical

LESSON = "02_activity"


def table() -> Rows:
    yield ["Command", "Time"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        yield ["`--help`", show(typical(lambda: command(folder, "bayeslab", "--help")))]
        make_class(folder, LESSON, 100)
        rows = "".join(f"Sample {n},{n},,sample-{n:03},A,\n" for n in range(1, 101))
        heading = (
            f"Student,ID,SIS User ID,SIS Login ID,Section,{LESSON} (1)\nPoints Possible,,,,,20\n"
        )
        (folder / "sheet.csv").write_text(heading + rows)
        for line in [
            "demo",
            "init all",
            f"build {LESSON}",
            "build --check --course all",
            f"handout {LESSON}",
            f"grade {LESSON}",
            f"export {LESSON} sheet.csv -o upload.csv",
            "new mine",
            f"audit {LESSON}",
        ]:
            yield [f"`{line}`", show(command(folder, "bayeslab", *line.split()))]
        for line in ["mark", "study mine"]:
            yield [f"`{line}`, until it listens", show(_until_listening(folder, line))]


def _until_listening(folder: Path, line: str) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = ["bayeslab", *line.split(), "--no-browser", "--port", str(port)]

    def wait() -> None:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.02)
        raise RuntimeError(f"{words} failed")

    quiet = subprocess.DEVNULL
    with subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet) as server:
        try:
            return seconds(wait)
        finally:
            server.terminate()
