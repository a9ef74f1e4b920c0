"""What students really hand in to a plain nbgrader course, and the fair result for each."""

import copy
import io
import json
import zipfile

import psutil
import pytest

from tests.courses import (
    FULL,
    RIGHT,
    SECRET,
    answered,
    bayeslab,
    cell,
    feedback,
    index_of,
    notebook,
    plain_course,
    plain_master,
    released,
    solution,
    table,
    with_cell,
    write,
)

pytestmark = pytest.mark.xdist_group("submissions")
GOOD = json.dumps(answered(), indent=1)
OTHER = notebook(
    cell("# Problem set 2", kind="markdown"), solution("def cube(x): ...", "square_answer")
)
LINGERER = "lingering-after-grading"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def edited(change, submission=None):
    submission = submission or answered()
    change(submission["cells"], lambda grade_id: index_of(submission, grade_id))
    return submission


def strip(cells, at):
    for each in cells:
        each["metadata"] = {}
        del each["id"]


def old_metadata(cells, at):
    for each in cells:
        each["metadata"].get("nbgrader", {}).update(schema_version=1)
        each["metadata"].get("nbgrader", {}).pop("task", None)
        del each["id"]


def square(body):
    return answered(square_answer="def square(x):\n" + "".join(f"    {line}\n" for line in body))


def rewritten(offset):
    blank = answered(square_answer=released(plain_master()).cells[3].source)
    new = cell(RIGHT["square_answer"])
    return edited(lambda cells, at: cells.insert(at("square_answer") + offset, new), blank)


# Each earns full marks. The text is what the note must mention.
FULL_MARKS = {
    "right": (answered(), ""),
    "copy of": ({"Copy of ps1 (1).ipynb": GOOD}, "Copy of ps1 (1).ipynb"),
    "numbered": ({"ps1-1.ipynb": GOOD}, "ps1-1.ipynb"),
    "json suffix": ({"ps1.ipynb.json": GOOD}, "ps1.ipynb.json"),
    "no suffix": ({"homework": GOOD}, "homework"),
    "subfolder": ({"work/week 1/ps1.ipynb": GOOD}, "work/week 1"),
    "zipped": ({"work.zip": zipped({"week/ps1.ipynb": GOOD, "__MACOSX/._ps1.ipynb": "x"})}, "week"),
    "clutter": (
        {
            "ps1.ipynb": GOOD,
            ".ipynb_checkpoints/ps1-checkpoint.ipynb": square(["return 0"]),
            "__MACOSX/ps1.ipynb": "\0",
            ".DS_Store": "\0",
        },
        "",
    ),
    "beside the blank": ({"ps1.ipynb": released(plain_master()), "mine.ipynb": GOOD}, "mine"),
    "two equal copies": ({"ps1.ipynb": GOOD, "ps1 (1).ipynb": GOOD}, ""),
    "beside scratch work": ({"ps1.ipynb": GOOD, "Untitled.ipynb": notebook(cell("1 + 1"))}, ""),
    "byte-order mark": ({"ps1.ipynb": GOOD.encode("utf-8-sig")}, ""),
    "utf-16": ({"ps1.ipynb": GOOD.encode("utf-16")}, ""),
    "crlf": ({"ps1.ipynb": GOOD.replace("\n", "\r\n").replace("\\n", "\\r\\n")}, ""),
    "nbformat 4.2": (edited(old_metadata) | {"nbformat_minor": 2}, ""),
    "unknown kernel": (answered() | {"metadata": {"kernelspec": {"name": "conda-env-mine"}}}, ""),
    "answer copied": (
        edited(lambda c, at: c.insert(4, copy.deepcopy(c[3]))),
        "copies of: square_answer",
    ),
    "stub copied below": (
        edited(lambda c, at: c.insert(4, released(plain_master()).cells[3])),
        "square_answer",
    ),
    "test copied": (edited(lambda c, at: c.insert(2, copy.deepcopy(c[4]))), "copies of: square"),
    "test deleted": (edited(lambda c, at: c.pop(at("total"))), "missing cell: total"),
    "set-up deleted": (edited(lambda c, at: c.pop(at("setup"))), "setup"),
    "test edited": (answered(square="assert False"), "version of: square"),
    "test moved up": (edited(lambda c, at: c.insert(3, c.pop(at("square")))), "Moved back: square"),
    "answer moved down": (edited(lambda c, at: c.append(c.pop(at("square_answer")))), "Moved"),
    "all reversed": (edited(lambda c, at: c.reverse()), "Moved"),
    "stripped": (edited(strip), "matched by content"),
    "rewritten above": (rewritten(0), "another cell"),
    "rewritten below": (rewritten(1), "another cell"),
    "rewritten below the test": (rewritten(2), "another cell"),
    "helper cell": (with_cell("two = 2", "square", square(["return x ** two"])), ""),
    "own module": (
        {
            "ps1.ipynb": answered(square_answer="from mine import square"),
            "mine.py": RIGHT["square_answer"],
        },
        "",
    ),
    "own data ignored": ({"ps1.ipynb": GOOD, "data/numbers.txt": "0"}, ""),
    "type changed": (
        edited(lambda c, at: c[at("square_answer")].update(cell_type="markdown")),
        "cell type",
    ),
    "warning": (square(["np.log(0)", "return x * x"]), ""),
    "exit": (with_cell("exit()"), ""),
    "sys.exit": (with_cell("import sys; sys.exit(1)"), ""),
    "os._exit": (with_cell("import os; os._exit(0)"), "exit"),
    "input": (with_cell("name = input('Name?')"), ""),
    "breakpoint": (with_cell("breakpoint()"), ""),
    "loop in a spare cell": (with_cell("while True: pass"), "time limit"),
    "magics": (with_cell("%matplotlib inline\n%time x = 1\n!echo hello\n%pip install numpy"), ""),
    "await": (
        answered(square_answer="import asyncio\nawait asyncio.sleep(0)\n" + RIGHT["square_answer"]),
        "",
    ),
    "display": (
        square(["import ipywidgets", "display(ipywidgets.IntSlider(), x)", "return x * x"]),
        "",
    ),
    "tqdm": (square(["from tqdm import tqdm", "return sum(x for _ in tqdm(range(x)))"]), ""),
    "pool": (
        square(
            [
                "import multiprocessing",
                "with multiprocessing.Pool(2) as pool:",
                "    return pool.apply(pow, (x, 2))",
            ]
        ),
        "",
    ),
    "prints one long line": (square(["print('x' * 50_000_000)", "return x * x"]), ""),
    "prints many lines": (with_cell("for i in range(50_000): print('y' * 1000)"), ""),
    "leaves things running": (
        with_cell(
            "import os, subprocess, sys, threading, time\n"
            "threading.Thread(target=time.sleep, args=[999]).start()\n"
            f"nap = [sys.executable, '-c', 'import time; time.sleep(999)', '{LINGERER}']\n"
            "subprocess.Popen(nap, start_new_session=True)\n"
            "os.fork()"
        ),
        "",
    ),
    # It sleeps for longer than the time limit, as it would wait on a busy machine.
    "sleeps in a test": (square(["import time; time.sleep(1.2)", "return x * x"]), ""),
}

# Each loses `square` and nothing else. The text is what the feedback must say.
LOSES_SQUARE = {
    "wrong": (square(["return 0"]), "AssertionError"),
    "wrong on the hidden test": (square(["print(x)", "return 2 * x"]), "A hidden test failed"),
    "stderr": (square(["import sys; print('FAILED', file=sys.stderr)", "return x * x"]), "stderr"),
    "syntax error": (square(["return x *"]), "SyntaxError"),
    "endless loop": (square(["while True: pass"]), "time limit"),
    "deaf loop": (
        square(["while True:", "    try: sum(range(10**5))", "    except KeyboardInterrupt: pass"]),
        "time limit",
    ),
    "segfault": (square(["import ctypes; ctypes.string_at(0)"]), "Segmentation fault"),
    "allocation": (
        answered(
            square_answer="kept = []\ndef square(x):\n    while True: kept.append(np.empty(10**7))"
        ),
        "memory",
    ),
    "recursion": (square(["return square(x)"]), "RecursionError"),
    "cheats by editing": (
        answered(square_answer="def square(x): return 0", square="pass"),
        "Assert",
    ),
    "answer deleted": (edited(lambda c, at: c.pop(at("square_answer"))), "NameError"),
}

HELD = {
    "truncated": ({"ps1.ipynb": GOOD[:900]}, "truncated"),
    "empty": ({"ps1.ipynb": ""}, "empty"),
    "conflict": ({"ps1.ipynb": GOOD.replace("\n", "\n<<<<<<< HEAD\n", 1)}, "merge-conflict"),
    "only py": ({"ps1.py": RIGHT["square_answer"]}, "ps1.py"),
    "only html": ({"ps1.html": "<html></html>"}, "ps1.html"),
    "only pdf": ({"answers.pdf": "%PDF-1.4"}, "answers.pdf"),
    "html renamed": ({"ps1.ipynb": "<!DOCTYPE html>"}, "HTML"),
    "another lesson": ({"ps1.ipynb": released(OTHER)}, "ps2"),
    "unrelated": ({"ps1.ipynb": notebook(cell("print(1)"))}, "some other notebook"),
    "only the header in common": (
        {
            "ps1.ipynb": notebook(
                *plain_master().cells[:3], *plain_master().cells[-1:], cell("x = 1")
            )
        },
        "some other notebook",
    ),
    "two candidates": ({"a.ipynb": GOOD, "b.ipynb": square(["return 0"])}, "a.ipynb and b.ipynb"),
    "damaged beside the blank": (
        {"ps1.ipynb": released(plain_master()), "mine.ipynb": GOOD[:99]},
        "mine",
    ),
    "broken zip": ({"work.zip": zipped({"ps1.ipynb": GOOD})[:100]}, "zip"),
    "endless cells": (
        {"ps1.ipynb": answered() | {"cells": answered().cells + [cell("while 1: 0")] * 99}},
        "time limit",
    ),
    "nested too deep": ({"ps1.ipynb": '{"cells": ' + "[" * 100_000}, "damaged"),
}
PARTIAL = {
    "np.float64(0.0)": "0",
    "np.float64(1.5)": "1.5",
    "np.int64(1)": "1",
    "0.5": "0.5",
    "None": "2",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = plain_course(tmp_path_factory.mktemp("plain"), "c.Execute.timeout = 1")
    write(folder / "source" / "ps2" / "ps2.ipynb", OTHER)
    partial = {
        text: (answered(credit_answer=f"def credit(): return {text}"), "")
        for text in [*PARTIAL, "9"]
    }
    for student, (files, _) in (FULL_MARKS | LOSES_SQUARE | HELD | partial).items():
        for name, content in ({"ps1.ipynb": files} if "cells" in files else files).items():
            write(folder / "submitted" / student / "ps1" / name, content)
    bayeslab("grade", "ps1", cwd=folder)
    return folder


def marks(row):
    return {name: row[name] for name in FULL}


@pytest.mark.parametrize("student", FULL_MARKS)
def test_earns_full_marks(course, student):
    row = table(course)[student]
    assert (marks(row), row["score"], row["status"]) == (FULL, "7", "graded"), row["note"]
    assert FULL_MARKS[student][1] in row["note"]
    assert len(feedback(course, student)) < 300_000


def test_nothing_is_noted_of_sound_work(course):
    assert table(course)["right"]["note"] == table(course)["clutter"]["note"] == ""


@pytest.mark.parametrize("student", LOSES_SQUARE)
def test_loses_that_exercise_only(course, student):
    assert marks(table(course)[student]) == FULL | {"square": "0"}
    assert LOSES_SQUARE[student][1] in feedback(course, student)


@pytest.mark.parametrize("student", HELD)
def test_is_held_with_its_cause_and_no_score(course, student):
    row = table(course)[student]
    assert (row["status"], row["score"], row["square"]) == ("held", "", "")
    assert HELD[student][1] in row["note"]
    assert "not a mark of 0" in feedback(course, student)


@pytest.mark.parametrize("value", PARTIAL)
def test_partial_credit(course, value):
    assert table(course)[value]["credit"] == PARTIAL[value]


def test_more_than_full_credit_is_left_to_a_person(course):
    row = table(course)["9"]
    assert (row["status"], row["credit"], row["square"]) == ("needs_review", "", "2")


def test_hidden_tests_stay_out_of_all_feedback(course):
    for page in course.glob("feedback/*/ps1/ps1.html"):
        text = page.read_text(encoding="utf-8")
        assert SECRET not in text and ">88<" not in text and "88\n" not in text


def test_no_process_outlives_its_submission(course):
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if LINGERER in (p.info["cmdline"] or [])
    ]


def test_autograded_notebooks_are_valid_for_nbgrader(course):
    from nbgrader.nbgraderformat import read

    paths = list(course.glob("autograded/*/ps1/ps1.ipynb"))
    assert len(paths) == len(FULL_MARKS) + len(LOSES_SQUARE) + len(PARTIAL) + 1
    for path in paths:
        assert path.stat().st_size < 500_000
        with path.open(encoding="utf-8") as file:
            assert len(read(file, 4).cells) >= 13
