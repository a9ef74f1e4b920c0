"""A course that was made, graded and marked with 0.1.0."""

import os
import shutil
from unittest import mock

import pytest

from autograder.gradebook.journal import Journal
from autograder.gradebook.record import Record
from tests.autograder.record.instructor import Instructor, name_in, version
from tests.courses import bayeslab, feedback, gradebook, hand_in, mark_by_hand, table
from tests.released import unpack_release

pytestmark = pytest.mark.xdist_group("upgrade")
SHEET = [
    ["Last Name", "First Name", "Username", "Student ID", "ps1 [Total Pts: 10] |1"],
    *(["Sample", f"Number {n}", f"user{n}", "", ""] for n in range(1, 9)),
]


def blackboard(student, day, file="ps1.ipynb"):
    return f"ps1_user{student}_attempt_2027-03-{day:02}-09-00-00_{file}"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = unpack_release(
        tmp_path_factory.mktemp("release"), "autograder", "course", "solutions_pkg"
    )
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return lambda do, *arguments: bayeslab(*arguments, cwd=do.course, env=environment)


@pytest.fixture(scope="module")
def old(tmp_path_factory, release):
    """1 is marked, 2 late, 3 extended, 4 and 5 rewrite, 6 is mended, 7 doubtful and 8 absent."""
    do = Instructor(tmp_path_factory.mktemp("old"))
    files = {blackboard(n, 1 + (n in (2, 3, 6))): version(n, f"Words {n}.") for n in range(1, 8)}
    files[blackboard(6, 2)] = "{"
    files[blackboard(7, 1, "other.ipynb")] = "{"
    release(
        *(do, "grade", "ps1", do.zip("1.zip", files), "--roster", do.sheet("r.csv", SHEET)),
        *(
            "--due",
            "2027-03-01 12:00 Europe/Berlin",
            "--extend",
            "user3=2d",
            "--extend",
            "user8=1w",
        ),
    )
    for n in (1, 2, 3, 4, 5, 7):
        mark_by_hand(do.course, f"user{n}", "why", 2, f"Remark {n}")
    mark_by_hand(do.course, "user7", "square", None)
    files |= {blackboard(4, 3): version(4, "Rewritten."), blackboard(5, 3): "{"}
    release(do, "grade", "ps1", do.zip("2.zip", files))
    hand_in(do.course, "user6", version(6))
    release(do, "grade", "ps1")
    assert (do.course / ".bayeslab" / "ps1" / "results").is_dir()
    return do


@pytest.fixture
def upgraded(old, do):
    shutil.rmtree(do.course)
    shutil.copytree(old.course, do.course)
    return do


def test_the_table_is_the_same(old, upgraded):
    do, before = upgraded, table(old.course)
    assert {row["status"] for row in before.values()} == {
        "graded",
        "needs_review",
        "held",
        "missing",
    }
    do.export(SHEET, SHEET[0][-1])
    assert table(do.course) == before
    for inbox in ([], [old.files / "1.zip"], [old.files / "2.zip"], ["--force"]):
        do.grade(*inbox)
        assert table(do.course) == before
    (do.course / "gradebook.db").unlink()
    do.grade(do.zip("3.zip", {blackboard(8, 8): version(8), blackboard(5, 4): version(5, "New.")}))
    assert (do.marks()["user8"], do.row("user5")["why"]) == ("5.8", "2")
    assert "Remark 1" in feedback(do.course, "user1")
    with gradebook(do.course) as book:
        assert str(book.find_assignment("ps1").duedate) == "2027-03-01 11:00:00"


@pytest.mark.parametrize(
    "place",
    [(Record, "save_result"), (Journal, "put"), (Record, "lessons_with_note"), (shutil, "rmtree")],
)
def test_an_upgrade_that_is_cut_short_loses_nothing(old, upgraded, place):
    with mock.patch.object(*place, side_effect=MemoryError), pytest.raises(MemoryError):
        upgraded("history")
    upgraded.export(SHEET, SHEET[0][-1])
    assert table(upgraded.course) == table(old.course)


def test_a_download_that_had_been_replaced_stays_replaced(release, do):
    one, two = (do.zip(f"{n}.zip", {name_in("Moodle", 1, 1): version(n)}) for n in (1, 2))
    for inbox in (one, two):
        release(do, "grade", "ps1", inbox)
    do.grade(one)
    assert do.marks() == {"11": "5.2"}
