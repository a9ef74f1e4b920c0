"""Feedback packed for each LMS, and the whole term's marks in one sheet."""

import io
import json
import re
import zipfile

import nbformat
import pytest

from tests.autograder.record.instructor import (
    NAMES,
    OTHER_MASTER,
    canvas_sheet,
    id_in,
    moodle_sheet,
    name_in,
    version,
)
from tests.courses import answered, hand_in, mark_by_hand

CUBED = json.dumps(answered(OTHER_MASTER, cube_answer="cube = 1"))


def packed(do):
    said = do("feedback", "ps1", "-o", do.files / "feedback.zip")
    with zipfile.ZipFile(do.files / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, said


@pytest.mark.parametrize(
    ("lms", "name", "advice"),
    [
        ("Canvas", "feedback_4101_90011_feedback.ipynb", "Re-Upload Submissions"),
        ("Moodle", "Zoë Sample_11_assignsubmission_file/ps1-feedback.html", "worksheet first"),
        (
            "Brightspace",
            "70001-5 - Zoë Sample - Mar 1, 2027 900 AM/ps1-feedback.html",
            "Add Feedback",
        ),
        ("Blackboard", "user1/ps1-feedback.html", "never the whole zip"),
    ],
)
def test_only_final_feedback_is_packed(do, lms, name, advice):
    work = {1: version(1, "Mine."), 2: version(2, "Unmarked."), 3: "{"}
    do.grade(do.zip("d.zip", {name_in(lms, n, 1): content for n, content in work.items()}))
    assert "can be returned yet" in do.refused("feedback", "ps1", "-o", do.files / "feedback.zip")
    mark_by_hand(do.course, id_in(lms, 1), "why", 2, "Well put")
    files, said = packed(do)
    assert list(files) == [name] and b"Mine." in files[name] and b"Well put" in files[name]
    assert f"{id_in(lms, 2)}: needs_review" in said and f"{id_in(lms, 3)}: held" in said
    assert advice in said
    assert "is not a zip of feedback" in do.refused("feedback", "ps1", "-o", do.files / "d.zip")


def test_canvas_is_given_the_kind_of_file_that_it_will_name(do):
    zipped = do.zip("own.zip", {"ps1.ipynb": version(2)}).read_bytes()
    download = {
        "sample_2_4101_90011_7_ps1.ipynb": version(1, "It is $x^2 < y$, and `$5`.\n\n<b>Hm</b>"),
        name_in("Canvas", 2, 1, "all.zip"): zipped,
        name_in("Canvas", 3, 1): version(3),
    }
    do.grade(do.zip("1.zip", download))
    do.grade(do.zip("2.zip", {name_in("Canvas", 3, 2, "ps1.pdf"): "%PDF"}))
    mark_by_hand(do.course, "4101", "why", 3)
    files, said = packed(do)
    numbers = [[part for part in name.split("_") if part.isdigit()] for name in files]
    assert numbers == [["4101", "90011"], ["4102", "90012"]] and "4103: their last upload" in said
    notebook, inner = files.values()
    assert zipfile.ZipFile(io.BytesIO(inner)).namelist() == ["feedback/ps1-feedback.html"]
    nbformat.validate(read := nbformat.reads(notebook.decode(), 4))
    text = "".join(cell.source for cell in read.cells)
    assert r"$x^2 \lt  y$" in text and "&#36;5" in text and "&lt;b&gt;Hm" in text


def test_moodle_reads_the_number_after_the_first_underscore(do):
    do.grade(do.zip("d.zip", {"Odd_12_name Sample_11_assignsubmission_file/ps1.ipynb": version(1)}))
    assert [name.split("_")[1] for name in packed(do)[0]] == ["11"]


def test_a_team_gets_one_file_that_can_reach_nobody_else(do):
    sheet = do.sheet("r.csv", moodle_sheet([1, 2, 3, 4], ["Team B", "Team A", "Team A", "Team C"]))
    numbers = {"Team A": 2, "Team B": 3, "Team C": 11}
    folders = {
        f"{team}_{n}_assignsubmission_file/x.ipynb": version(n) for team, n in numbers.items()
    }
    do.grade(do.zip("d.zip", folders), "--roster", sheet)
    files, said = packed(do)
    assert [name.split("_")[0] for name in files] == ["Team B", "Team A"]
    assert "14: some versions of Moodle would take this group for participant 11" in said
    mark_by_hand(do.course, "12", "why", 1, "For one")
    mark_by_hand(do.course, "13", "why", 1, "For the other")
    files, said = packed(do)
    assert len(files) == 1 and "12: the LMS gives teammates one file" in said


def two_lessons(do, lms):
    do.grade(do.zip("1.zip", {name_in(lms, n, 1): version(n, "Hm." * (n == 3)) for n in (1, 2, 3)}))
    do("grade", "ps2", do.zip("2.zip", {name_in(lms, 2, 2, "ps2.ipynb"): CUBED}))


def test_one_export_fills_every_lessons_column(do):
    two_lessons(do, "Canvas")
    extra = [["Quiz (3)", "PS2 (2)"], ["5", "4"], *[["1", ""]] * 3]
    sheet = do.sheet("s.csv", [a + b for a, b in zip(canvas_sheet([1, 2, 3]), extra)])
    do("export", sheet, "-o", do.files / "out.csv")
    rows = [line.split(",")[3:] for line in (do.files / "out.csv").read_text().splitlines()[2:]]
    assert rows == [["5.1", "1", ""], ["5.2", "1", "4"], ["", "1", ""]]
    only = do.sheet("s.csv", canvas_sheet([1, 2, 3]))
    assert "No column is named like ps2" in do("export", only, "-o", do.files / "out.csv")


def test_moodles_gradebook_takes_the_term(do):
    two_lessons(do, "Moodle")
    items = ["Assignment: ps1 (Real)", "Assignment: ps1 (Percentage)", "Assignment: ps2 (Real)"]
    rows = [[*NAMES[n].split(), 10 + n % 2, f"s{n}@example.org", "-", "-", "-"] for n in (1, 2)]
    sheet = do.sheet(
        "s.csv", [["First name", "Last name", "ID number", "Email address", *items], *rows]
    )
    export = ["export", sheet, "-o", do.files / "out.csv"]
    assert "--max-points" in do.refused(*export)
    do(*export, "--max-points", 100)
    rows = [line.split(",")[4:] for line in (do.files / "out.csv").read_text().splitlines()[1:]]
    assert rows == [["51", "-", "-"], ["52", "-", "100"]]


def test_the_term_page_has_each_students_lessons(do):
    hand_in(do.course, "<i>", "{")
    do.grade()
    two_lessons(do, "Blackboard")
    page = (do.course / "grades" / "index.html").read_text()
    rows = [" ".join(re.sub("<[^>]*>", " ", row).split()) for row in page.split("<tr>")[2:]]
    assert rows[0] == "ps1 2 1 – 1 – bayeslab mark ps1"
    assert rows[1].startswith("ps2 1 – – – 3 Ready to export")
    assert rows[3:] == [
        "&lt;i&gt; held missing (0)",
        "user1 5.1 missing 5.1",
        "user2 5.2 1 6.2",
        "user3 (5.3) missing (5.3)",
    ]
