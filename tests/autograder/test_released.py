"""A handout holds only what students need or the author names."""

import zipfile

import pytest

from autograder.authoring.build import build_lesson
from autograder.authoring.handout import write_handout
from autograder.authoring.scaffold import init_course, new_lesson
from autograder.authoring.source import LessonSource
from autograder.model.released import for_students
from tests.courses import write


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("pd.read_csv('data/fish.csv')", ["data/fish.csv"]),
        ("read(f'data/{kind}.csv')", ["data/fish.csv"]),
        ("Path('data')", ["data/fish.csv"]),
        ("more data, on fish", []),
        ("![](a%20map.png)", ["a map.png"]),
        ("import os, tools", ["a map.png", "tools.py"]),
        ("open('copy.txt')", []),
    ],
)
def test_what_the_text_needs(text, expected):
    files = {
        "data/fish.csv": b"1",
        "data/fish.csv.bak": b"1",
        "data/answer.png": b"",
        "a map.png": b"",
        "tools.py": b"MAP = 'a map.png'",
        "copy.txt": b"### BEGIN SOLUTION",
    }
    assert sorted(for_students(files, text, text + "![](data/answer.png)")) == expected


def test_stray_copies_and_a_model_answers_picture_stay_out_of_the_handout(tmp_path):
    course = init_course(tmp_path, ["01_fish"])
    source = new_lesson(course, "own")
    text = source.text_path.read_text(encoding="utf-8")
    text = text.replace("Say here", "![A map](map.png) Say here")
    write(source.text_path, text.replace("**Rubric**", "![The answer](answer.png)\n\n**Rubric**"))
    for name in ("checks.py~", "checks (copy).py", "old/checks.txt"):
        write(source.folder / name, source.checks_path.read_bytes())
    for name in ("own.md.orig", "own.ipynb.json", "own-Copy1.ipynb"):
        write(source.folder / name, source.master_path.read_bytes())
    for name in ("map.png", "answer.png", "notes.txt", "reading.pdf"):
        write(source.folder / name, "sample")
    write(source.folder / "handout.txt", "*.pdf\r\nold/\n")
    build_lesson(LessonSource(course, "own"))
    names = zipfile.ZipFile(write_handout(course, "own", None)).namelist()
    assert {name for name in names if not name.startswith("course/")} == {
        *("README.md", "environment.yml", "requirements.txt"),
        *("own.ipynb", "map.png", "reading.pdf"),
    }
