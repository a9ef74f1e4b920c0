"""`make colab`: each one-file notebook on Colab's library versions. Colab itself is not tried."""

import json
import os
import re

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbformat import v4

from autograder.authoring.scaffold import init_course
from autograder.authoring.walkthrough import filled, mistaken_answer, reference_answers
from tests.courses import bayeslab, hand_in, table, write
from tests.learner import as_colab_saves, automatic_points

PYTHON = os.environ.get("COLAB_PYTHON", "")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
pytestmark = pytest.mark.skipif(not PYTHON, reason="`make colab` installs those libraries")

VERSIONS = """
import importlib.util, IPython, ipywidgets, numpy
assert not any(map(importlib.util.find_spec, ["autograder", "solutions_pkg", "nbval"]))
print(IPython.__version__, ipywidgets.__version__, numpy.__version__)
"""
MOVE_EVERY_CONTROL = """
import gc
from course.widgets.explore import Explorer
explorers = [each for each in gc.get_objects() if type(each) is Explorer]
for explorer in explorers:
    before, control = bytes(explorer.picture.value), next(iter(explorer.controls.values()))
    if hasattr(control, "options"):
        control.index = 0 if control.index else 1
    else:
        control.value = control.max if control.value == control.min else control.min
    assert bytes(explorer.picture.value) != before, explorer.problem.value
print(len(explorers))
"""


def run_elsewhere(notebook, folder):
    """The notebook is only in this process's memory, and the kernel's folder is empty."""
    command = [os.path.abspath(PYTHON), "-I", "-m", "ipykernel", "-f", "{connection_file}"]
    write(folder / "kernels/colab/kernel.json", {"argv": command, "language": "python"})
    (empty := folder / "content").mkdir()
    kernels = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
    manager = KernelManager(kernel_name="colab", kernel_spec_manager=kernels)
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    client = NotebookClient(notebook, manager, allow_errors=True, timeout=300)
    return client.execute(cwd=str(empty), cleanup_kc=True)


def said(cell):
    texts = [
        output.get("text") or output.get("traceback") or output.data.get("text/markdown", "")
        for output in cell.outputs
    ]
    return "\n".join(map("".join, texts))


def test_it_runs_to_the_end_and_earns_full_marks(lesson, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    course = init_course(tmp_path / "course", [lesson.name]).root
    bayeslab("handout", lesson.name, "--notebook", "-o", tmp_path / "one.ipynb", cwd=course)
    notebook = filled(nbformat.read(tmp_path / "one.ipynb", 4), reference_answers(lesson))
    name, exercise = next((n, e) for n, e in lesson.exercises.items() if not e.is_fixed)
    mistake = next(iter(exercise.mistakes))
    afterwards = [
        VERSIONS,
        MOVE_EVERY_CONTROL,
        mistaken_answer(lesson, name, mistake),
        f"check({name!r})",
        f"hint({name!r})",
    ]
    notebook.cells += map(v4.new_code_cell, afterwards)

    run_elsewhere(notebook, tmp_path)
    versions, moved, _, verdict, hint = map(said, notebook.cells[-len(afterwards) :])
    del notebook.cells[-len(afterwards) :]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert versions.split() == ["7.34.0", "7.7.1", "2.1.3"]
    assert moved.strip() == str(sum(WIDGET_VIEW in o.get("data", {}) for o in outputs)) != "0"
    assert exercise.mistakes[mistake].sentence[:30] in verdict and "<details>" in verdict
    assert "Hint 1 of" in hint

    report = said(next(c for c in reversed(notebook.cells) if "final_check()" in c.source))
    count = len(lesson.exercises)
    assert f"{count} of {count} pass" in report and "Not checked" in report
    assert not re.search(r"\bready\b", report, re.IGNORECASE)

    hand_in(course, "sample", json.dumps(as_colab_saves(notebook)), lesson.name)
    bayeslab("grade", lesson.name, cwd=course)
    row, points = table(course, lesson.name)["sample"], automatic_points(lesson)
    assert {each: float(row[each]) for each in points} == points
