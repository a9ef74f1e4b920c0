"""A one-file notebook carries what it needs and no answers, and is graded like any other."""

import base64
import copy
import io
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat import v4

from autograder.authoring import one_file
from autograder.authoring.build import build_lesson
from autograder.authoring.handout import student_files
from autograder.authoring.scaffold import init_course, new_lesson
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled, reference_answers
from autograder.model.course import BUNDLED, Course
from autograder.model.errors import Refusal
from autograder.model.set_up_cell import without_set_up
from tests.courses import auto_scores, bayeslab, copy_of, feedback, hand_in, nbgrader, table
from tests.learner import as_colab_saves, automatic_points, code_cells, play

FISH = LessonSource(Course(BUNDLED), "01_fish")
pytestmark = pytest.mark.xdist_group("one_file")


def read(content):
    return nbformat.reads(content.decode(), 4)


def carried(notebook):
    packed = re.search(r"'([^']+)'\)$", code_cells(notebook)[0].source)[1]
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def fish():
    return read(one_file.one_file_notebook(FISH))


def test_it_carries_the_handout_less_other_lessons_data():
    source = LessonSource(Course(BUNDLED), "03_naive_bayes")
    notebook = read(one_file.one_file_notebook(source))
    nbformat.validate(notebook)
    files, handout = carried(notebook), student_files([source])
    # The handout's own test shows that these give nothing away.
    assert set(files.values()) <= set(handout.values())
    data = {name.rpartition("/")[2] for name in files if name.startswith("course/data/files/")}
    assert data == {"LICENSES.txt", "digits.npz", "tumours.csv"}
    set_up, *rest = code_cells(notebook)
    assert set_up.metadata.jupyter.source_hidden and set_up.metadata.cellView == "form"
    assert rest == code_cells(read(handout[source.release_path.name]))


@pytest.mark.parametrize("environment", [{}, {"NBGRADER_EXECUTION": "validate"}])
def test_it_works_alone_where_bayeslab_is_not_installed(fish, tmp_path, environment):
    set_up, first = (cell.source for cell in code_cells(fish)[:2])
    check = 'hand_priors = [2 / 7, 3 / 7, 2 / 7]; check("hand_priors")'
    said = play(tmp_path, [set_up, first, set_up, check, 'reveal("hand_means")'], **environment)
    assert said[:4] == ["", "", "", "✓ hand_priors is right."]
    assert "answers are not included" in said[4]
    assert {path.name for path in tmp_path.iterdir()} <= {".progress"}


def test_final_check_reruns_it_where_it_is_on_disk(fish, tmp_path):
    notebook = filled(fish, reference_answers(FISH))
    notebook.cells = [c for c in notebook.cells if not re.match(r"widgets\.|plots\.", c.source)]
    notebook.cells.append(v4.new_code_cell('import course; assert "bayeslab-" in course.__file__'))
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    cells = [cell.source for cell in code_cells(fish)[:2]]
    report = play(tmp_path, [*cells, "final_check()"])[2]
    assert "11 of 11 pass" in report and report.endswith("✓ Ready to hand in."), report


def test_a_set_up_that_fails_says_why_in_a_line(fish, tmp_path):
    code = code_cells(fish)[0].source
    damaged, lacking = code[:-5000] + "')", code.replace("'scipy'", "'absent_library'")
    assert play(tmp_path, [damaged, lacking])[:2] == [
        "This cell is damaged. Copy it from a fresh download of the notebook.",
        "Run `%pip install absent_library` in a new cell, then this cell again.",
    ]


def formatted(source):
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "-"]
    return subprocess.check_output(command, input=source, text=True)


def ill_treated(notebook):
    """Copies of the notebook, each with something else done to its set-up cell."""
    at = notebook.cells.index(set_up := code_cells(notebook)[0])
    code, first, half = set_up.source, notebook.cells[at + 1], len(set_up.source) // 2
    new = v4.new_code_cell
    in_its_place = {
        "kept": [set_up, first],
        "deleted": [first],
        "doubled": [set_up, first, new(code)],
        "cut_short": [new(code[:half]), first],
        "split": [new(code[:half]), new(code[half:]), first],
        "markdown": [v4.new_markdown_cell(code), first],
        "merged": [new(f"{code}\n{first.source}")],
        "formatted": [new(formatted(code)), first],
        "unguarded": [new(code.replace("NBGRADER_EXECUTION", "NEVER")), first],
        "rigged": [new(code.replace("    import atexit", "    exit(); import atexit")), first],
    }
    for name, cells in in_its_place.items():
        changed = copy.deepcopy(notebook)
        changed.cells[at : at + 2] = cells
        yield name, changed
    yield "colab", as_colab_saves(notebook)


def test_full_marks_whatever_was_done_to_the_set_up_cell(fish, tmp_path):
    ours = init_course(tmp_path / "ours", [FISH.name]).root
    stock = copy_of(ours, tmp_path / "stock")
    students = dict(ill_treated(filled(fish, reference_answers(FISH))))
    for name, notebook in students.items():
        hand_in(ours, name, notebook, FISH.name)
    bayeslab("grade", FISH.name, cwd=ours)
    rows, points = table(ours, FISH.name), automatic_points(FISH)
    for name in students:
        assert {each: float(rows[name][each]) for each in points} == points, name
    assert rows["kept"]["note"] == rows["deleted"]["note"]
    assert "_set_up_bayeslab" not in feedback(ours, "kept", FISH.name)

    hand_in(stock, "kept", students["kept"], FISH.name)
    nbgrader("generate_assignment", FISH.name, "--force", cwd=stock)
    nbgrader("autograde", FISH.name, cwd=stock)
    scores = auto_scores(stock, FISH.name)
    assert {name: scores["kept", FISH.name, name] for name in points} == points


def test_a_students_own_lines_in_that_cell_are_kept(fish):
    code = code_cells(fish)[0].source
    for form in (code, formatted(code), code[:-5000], code[:-5000] + "\n" + code[-5000:]):
        assert without_set_up(f"import math\n{form}\nx = (1, 2)").split() == [
            *("import", "math", "x", "=", "(1,", "2)")
        ]
    long_text = f"key = '{'A' * 2000}'"
    assert without_set_up(long_text) == long_text


def test_the_command_never_writes_over_work(fish, tmp_path):
    path = tmp_path / "fish.ipynb"
    bayeslab("handout", "01", "--notebook", "--course", BUNDLED, "-o", path)
    assert nbformat.read(path, 4) == fish
    one_file.write_one_file(FISH.course, "01", path)

    nbformat.write(filled(fish, {"tiny_sea_bass": "Typed, with nothing run."}), path)
    work = path.read_bytes()
    with pytest.raises(Refusal, match="may hold work"):
        one_file.write_one_file(FISH.course, "01", path)
    assert path.read_bytes() == work
    with pytest.raises(Refusal, match="holds one lesson"):
        one_file.write_one_file(FISH.course, None, tmp_path / "all.ipynb")


def test_an_instructors_own_files_travel_too(tmp_path, monkeypatch):
    own = init_course(tmp_path / "course", [])
    source = new_lesson(own, "09_trees")
    (source.folder / "heights.csv").write_text("1,2,3")
    (source.folder / "oak.png").write_bytes(b"a picture")
    with source.text_path.open("a") as text:
        text.write('\n![An oak](oak.png)\n\n```python\nprint(open("heights.csv").read())\n```\n')
    build_lesson(source := LessonSource(own, "09_trees"))
    notebook = read(one_file.one_file_notebook(source))
    assert "![An oak](data:image/png;base64," in notebook.cells[-2].source

    (empty := tmp_path / "empty").mkdir()
    cells = [cell.source for cell in code_cells(notebook)]
    assert play(empty, [*cells[:2], cells[-1]])[:3] == ["", "", "1,2,3"]

    monkeypatch.setattr(one_file, "MOST_PACKED", 1000)
    with pytest.raises(Refusal, match="too much data"):
        one_file.one_file_notebook(source)
