"""Courses with a class in submitted/, saved with outputs as students save them."""

import json
import random
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from autograder.authoring.execute import executed
from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.model.files import write_whole
from benchmarks.timing import command

PLAIN, TABLE = "plain", "table"
# What the test of a wrong answer is saved with.
FAILED = v4.new_output("error", ename="AssertionError", evalue="", traceback=[])
SETUP = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize, stats
table = pd.read_csv("table.csv")
table.describe()"""
# By exercise: the right body, a wrong one, the test, and what the next cell shows.
EXERCISES = {
    "means": (
        "table.groupby('group').y.mean()",
        "table.groupby('group').y.sum()",
        "assert means(table).between(0, 9).all()",
        "means(table).plot.bar();",
    ),
    "slope": (
        "stats.linregress(table.x, table.y).slope",
        "stats.linregress(table.y, table.x).slope",
        "assert abs(slope(table) - 2) < 0.2",
        "table.plot.scatter('x', 'y');",
    ),
    "scores": (
        "stats.zscore(table.y)",
        "table.y - table.y.mean()",
        "assert abs(np.std(scores(table)) - 1) < 0.01",
        "plt.hist(scores(table), 30);",
    ),
    "middle": (
        "optimize.minimize_scalar(lambda m: (table.y - m).abs().sum()).x",
        "table.y.max()",
        "assert abs(middle(table) - table.y.median()) < 0.1",
        "table.head()",
    ),
    "p_value": (
        "stats.ttest_1samp(table.x, 0).pvalue",
        "stats.ttest_1samp(table.x, 0).statistic",
        "assert p_value(table) < 0.01",
        "print(p_value(table))",
    ),
}
TABLE_SETUP = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
table = pd.read_csv("table.csv")
table.plot.scatter("x", "y", s=1);"""
HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
TABLE_EXERCISES = {
    "means": (
        "table.groupby('group').y.mean()",
        "table.groupby('group').y.sum()",
        "assert len(means(table)) == 4" + HIDDEN.format("assert means(table).max() < 9"),
        "means(table)",
    ),
    "slope": (
        "table.x.cov(table.y) / table.x.var()",
        "table.x.cov(table.y) / table.y.var()",
        "assert abs(slope(table) - 2) < 0.2" + HIDDEN.format("assert slope(table[:500]) > 1.8"),
        "print(slope(table))",
    ),
    "above": (
        "int((table.y > 4).sum())",
        "int((table.x > 4).sum())",
        "assert above(table) > 0" + HIDDEN.format("assert above(table[table.y <= 4]) == 0"),
        "table.head()",
    ),
}
# The rows of its table, its first cell, and its exercises. 400,000 rows take 16 MB.
COURSES = {PLAIN: (2000, SETUP, EXERCISES), TABLE: (400_000, TABLE_SETUP, TABLE_EXERCISES)}


def make_class(folder: Path, name: str, size: int) -> None:
    """`name` is a lesson, or one of the plain nbgrader courses."""
    if name in COURSES:
        return _plain_class(folder, name, size)
    source = LessonSource(init_course(folder, [name]), name)
    outputs = {
        c["id"]: c.get("outputs") for c in json.loads(source.master_path.read_bytes())["cells"]
    }
    for sample in sample_class(source, size):
        notebook = json.loads(sample.notebook)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell["outputs"] = [FAILED] if cell["id"] in sample.wrong else outputs[cell["id"]]
        path = folder / "submitted" / sample.student / name / f"{name}.ipynb"
        write_whole(path, json.dumps(notebook, indent=1))


def _cell(source: str, grade_id: str, **role: object) -> NotebookNode:
    blank = {"grade": False, "solution": False, "locked": False, "task": False}
    metadata = {"nbgrader": {**blank, **role, "grade_id": grade_id, "schema_version": 3}}
    return v4.new_code_cell(source, metadata=metadata)


def _plain_class(folder: Path, course: str, size: int) -> None:
    rng, source = random.Random(0), folder / "source" / course
    count, setup, exercises = COURSES[course]
    rows = [(rng.choice("abcd"), x := rng.uniform(0, 4), rng.gauss(2 * x, 1)) for _ in range(count)]
    write_whole(source / "table.csv", "group,x,y\n" + "".join(f"{g},{x},{y}\n" for g, x, y in rows))
    cells = [_cell(setup, "setup", locked=True)]
    for name, (right, _, test, shown) in exercises.items():
        body = f"    ### BEGIN SOLUTION\n    return {right}\n    ### END SOLUTION"
        cells += [
            v4.new_markdown_cell(f"## Write `{name}`"),
            _cell(f"def {name}(table):\n{body}", f"{name}_answer", solution=True),
            _cell(test, name, grade=True, locked=True, points=2),
            v4.new_code_cell(shown),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    master = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    write_whole(source / f"{course}.ipynb", nbformat.writes(master))
    write_whole(folder / "nbgrader_config.py", "")
    command(folder, "nbgrader", "generate_assignment", course)

    notebook = nbformat.read(folder / "release" / course / f"{course}.ipynb", 4)
    for cell, ran in zip(notebook.cells, executed(master, source, source).cells):
        cell.update({"outputs": ran.outputs} if "outputs" in ran else {})
    answers = [c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("solution")]
    tests = {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}
    for number in range(size):
        for cell, (name, (right, wrong, _, _)) in zip(answers, exercises.items()):
            body = right if rng.random() < 0.8 else wrong
            tests[name].outputs = [FAILED] * (body == wrong)
            cell.source = f"# Sample {number}\ndef {name}(table):\n    return {body}"
        path = folder / "submitted" / f"sample-{number}" / course / f"{course}.ipynb"
        write_whole(path, nbformat.writes(notebook))
