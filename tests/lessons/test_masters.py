"""nbval holds each master to its stored outputs."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from autograder.model.course import BUNDLED
from tests.courses import run, write

SANITISER = Path(__file__).with_name("nbval.cfg")
# Run at the kernel's start: scales every floating-point result of one reference function.
TAMPER = """
import functools, numpy, solutions_pkg
def scaled(value):
    if isinstance(value, tuple):
        return tuple(map(scaled, value))
    return value * {factor} if numpy.asarray(value).dtype.kind == "f" else value
def tampered(right):
    return functools.wraps(right)(lambda *a, **k: scaled(right(*a, **k)))
solutions_pkg.{name} = tampered(solutions_pkg.{name})
"""


def nbval(lesson, folder, ok, **tampering):
    copy = shutil.copytree(BUNDLED / "source" / lesson, folder / "source" / lesson)
    startup = "".join(TAMPER.format(name=name, factor=factor) for name, factor in tampering.items())
    write(folder / "ipython" / "profile_default" / "startup" / "tamper.py", startup)
    environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
    options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", SANITISER, "-q"]
    return run(
        sys.executable,
        "-m",
        "pytest",
        *options,
        f"{lesson}.ipynb",
        cwd=copy,
        ok=ok,
        env=environment,
    )


def numeric_exercises(lesson):
    def returns_numbers(exercise):
        expected = exercise.draw(0).examples[0].expected
        return (
            isinstance(expected, float) or getattr(getattr(expected, "dtype", 0), "kind", "") == "f"
        )

    functions = {n: e for n, e in lesson.exercises.items() if not e.is_fixed and not e.call}
    return [name for name, exercise in functions.items() if returns_numbers(exercise)]


def test_stored_outputs_hold_even_with_other_last_digits(lesson, tmp_path):
    other_digits = dict.fromkeys(numeric_exercises(lesson), 1 + 1e-14)
    assert other_digits
    assert re.search(r"\d\d passed", nbval(lesson.name, tmp_path, True, **other_digits))


def test_a_wrong_reference_fails(lesson, tmp_path):
    name = numeric_exercises(lesson)[0]
    assert f"{name} is not right yet" in nbval(lesson.name, tmp_path, False, **{name: 1.01})


@pytest.mark.parametrize(
    ("stored", "fresh"), [("0.19249770912", "0.19249770934"), ("0.000", "-0.000")]
)
def test_last_digits_in_printed_numbers_are_ignored(tmp_path, stored, fresh):
    from nbformat import v4

    from tests.courses import cell, notebook

    printing = cell(f"print({fresh!r})")
    printing.update(execution_count=1, outputs=[v4.new_output("stream", text=f"{stored}\n")])
    path = write(tmp_path / "digits.ipynb", notebook(printing))
    assert "1 passed" in run(
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-sanitize-with",
        SANITISER,
        path,
        cwd=tmp_path,
    )
