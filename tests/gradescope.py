"""Gradescope's layout in a scratch folder, with the zip's scripts run as Gradescope runs them."""

import contextlib
import json
import os
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from tests.courses import bayeslab, run, write


@contextlib.contextmanager
def image(course, lesson, *options):
    """Not in pytest's folder, which another user cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        bayeslab("gradescope", lesson, "-o", root / "autograder.zip", "--course", course, *options)
        # The worst that could become of them: every file is readable by everyone.
        (root / "autograder.zip").chmod(0o644)
        zipfile.ZipFile(root / "autograder.zip").extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        _install_requirements(root / "source")
        yield root


def _install_requirements(source):
    """From this environment, so that pip needs no network, and fails if the list lacks any."""
    own, version = Path(sysconfig.get_path("purelib")), "{}.{}".format(*sys.version_info)
    for line in ["pip==", *(source / "requirements.txt").read_text().splitlines()]:
        name, _ = line.split("==")
        for file in metadata.files(name):
            if ".." not in file.parts and (own / file).is_file():
                copy = source / "python" / "lib" / f"python{version}" / "site-packages" / file
                copy.parent.mkdir(parents=True, exist_ok=True)
                try:
                    os.link(own / file, copy)
                except OSError:
                    shutil.copy2(own / file, copy)


def set_up(root, **options):
    return run(
        "bash", root / "source" / "setup.sh", env=os.environ | {"PIP_NO_INDEX": "1"}, **options
    )


def submit(root, files, before=(), **options):
    """results.json, and what the script printed. `before` is a command that runs the script."""
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    (root / "results").chmod(0o777)
    for name, content in files.items():
        write(root / "submission" / name, content)
    write(root / "submission_metadata.json", {"previous_submissions": []}).chmod(0o644)
    said = run(*before, "bash", root / "run_autograder", cwd="/", **options)
    return json.loads((root / "results" / "results.json").read_bytes()), said


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"] if "max_score" in test}


def shown(results):
    """What the student sees before grades are published."""
    return {test["name"]: test for test in results["tests"] if test["visibility"] == "visible"}
