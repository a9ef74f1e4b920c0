"""Write the zip. It carries the grader itself, and the assignment with its hidden cases drawn."""

import pickle
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import course
from autograder.gradescope.plan import PLAN, Plan
from autograder.gradescope.requirements import oldest_python
from autograder.model.assignment import Assignment
from course.checking import frozen

SCRIPTS = Path(__file__).parent / "scripts"
AUTOGRADER, COURSE = Path(__file__).parents[1], Path(course.__file__).parent
PACKAGES = ["gradescope", "grading", "lms", "model", "sandbox"]
# These name folders of the instructor's machine.
LOCAL_VARIABLES = {"PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "MPLCONFIGDIR"}


def write_bundle(plan: Plan, requirements: list[str], output: Path) -> None:
    """It holds the solutions, so the zip and what it unpacks to are for their owner alone."""
    files = dict(_code(plan.assignment))
    files[PLAN] = pickle.dumps(replace(plan, assignment=_portable(plan.assignment)))
    files["requirements.txt"] = "".join(f"{line}\n" for line in requirements).encode()
    files["python-version"] = f"{oldest_python(requirements)}\n".encode()
    scripts = {name: (SCRIPTS / name).read_text() for name in ("setup.sh", "run_autograder")}
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        with zipfile.ZipFile(draft := Path(scratch, "draft"), "w") as zipped:
            for name, content in (scripts | files).items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (stat.S_IFREG | (0o700 if name in scripts else 0o600)) << 16
                zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
        draft.chmod(0o600)
        draft.replace(output)


def _portable(assignment: Assignment) -> Assignment:
    variables = {k: v for k, v in assignment.setup.variables.items() if k not in LOCAL_VARIABLES}
    fork = assignment.setup.fork or sys.platform != "linux"  # Elsewhere it is off by default.
    setup = replace(assignment.setup, fork=fork, hidden=[], readable=[], variables=variables)
    return replace(assignment, setup=setup)


def _code(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """Not solutions_pkg: the assignment has the references that it needs."""
    modules = [path for package in PACKAGES for path in (AUTOGRADER / package).rglob("*.py")]
    for path in sorted([AUTOGRADER / "__init__.py", *modules]):
        yield f"private/autograder/{path.relative_to(AUTOGRADER).as_posix()}", path.read_bytes()
    others = {*frozen.BUNDLED.glob("*.json")} - {frozen.BUNDLED / frozen.file_name(assignment.name)}
    for path in sorted({*COURSE.rglob("*")} - others):
        if path.is_file() and path.suffix != ".pyc":
            yield f"public/course/{path.relative_to(COURSE).as_posix()}", path.read_bytes()
