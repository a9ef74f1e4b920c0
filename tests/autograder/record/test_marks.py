"""A mark belongs to its answer and its points, and the gradebook is only a copy."""

import shutil
from datetime import datetime, timedelta

import pytest

from autograder.authoring.scaffold import init_course
from tests.autograder.record.instructor import canvas_sheet, name_in, version
from tests.courses import feedback, gradebook, hand_in, mark_by_hand, plain_master, write

DUE = ("--due", "2027-03-01 12:00 UTC")


def marked(do, lms="Canvas", student="4101"):
    do.grade(do.zip("1.zip", {name_in(lms, n, 2): version(10, "Signs.") for n in (1, 2)}), *DUE)
    mark_by_hand(do.course, student, "why", 3, "Excellent")
    do.grade()


def test_lowered_points_bring_a_review_and_never_more_than_the_maximum(do):
    marked(do)
    master = plain_master()
    master.cells[-2].metadata.nbgrader.points = 1
    write(do.course / "source" / "ps1" / "ps1.ipynb", master)
    do.grade()
    assert do.marks()["4101"] == "needs_review 7"
    assert "was given 3 of 3, and is now worth 1" in do.row("4101")["note"]
    assert do.export(canvas_sheet([1]), "ps1 (1)")[1:] == [""]
    mark_by_hand(do.course, "4101", "why", 1)
    assert do.export(canvas_sheet([1]), "ps1 (1)")[1:] == ["8.75"]


def test_a_comment_goes_with_its_answer(do):
    marked(do)
    do.grade(do.zip("2.zip", {name_in("Canvas", 1, 3): version(10)}))
    assert do.row("4101")["why"] == "0" and "Excellent" not in feedback(do.course, "4101")
    do.grade(do.zip("3.zip", {name_in("Canvas", 1, 4): version(20, "Signs.")}))
    assert do.marks()["4101"] == "10" and "Excellent" in feedback(do.course, "4101")


def test_a_deleted_gradebook_is_rebuilt(do):
    marked(do, "Blackboard", "user1")
    (do.course / "gradebook.db").unlink()
    do.grade()
    assert do.marks()["user1"] == "8.1"
    with gradebook(do.course) as book:
        submission = book.find_submission("ps1", "user1")
        assert submission.score == 9 and submission.late_submission_penalty == pytest.approx(0.9)
        assert book.find_comment("why", "ps1", "ps1", "user1").comment == "Excellent"


def test_dates_and_students_set_with_nbgrader_are_read_in(do):
    marked(do, "Blackboard", "user1")
    with gradebook(do.course) as book:
        book.find_assignment("ps1").duedate = datetime(2027, 2, 28, 12)
        book.find_submission("ps1", "user2").extension = timedelta(days=2)
        book.add_student("user3", first_name="Cy")
        book.db.commit()
    do.grade()
    assert do.marks() == {"user1": "7.2", "user2": "needs_review 6", "user3": "missing"}


@pytest.mark.parametrize("loss", ["is gone", "is older"])
def test_without_its_record_a_course_stops(do, loss):
    do.grade(do.zip("0.zip", {name_in("Canvas", 3, 1): version(1)}))
    backup = shutil.copytree(do.course / ".bayeslab", do.files / "backup")
    marked(do)
    mark_by_hand(do.course, "4102", "why", 2)
    shutil.rmtree(do.course / ".bayeslab")
    if loss == "is older":
        backup.rename(do.course / ".bayeslab")
    second = do.zip("2.zip", {name_in("Canvas", 1, 3): version(10, "Changed.")})
    for _ in range(2):
        assert loss in do.refused("grade", "ps1", second)
    do.grade(second, "--start-over")
    do.grade(do.files / "1.zip")
    assert [do.marks()[s] for s in ("4101", "4102")] == ["needs_review 9", "8"]


def test_a_stray_copy_of_a_master_stops_the_grading(do):
    hand_in(do.course, "a", version(1))
    write(do.course / "source" / "ps1" / "ps1-Copy1.ipynb", plain_master())
    assert "ps1-Copy1.ipynb looks like a stray copy" in do.refused("grade", "ps1")


def test_an_unbuilt_lesson_stops_the_grading(do):
    do.course = init_course(do.files / "lessons", ["01_fish"]).root
    folder = do.course / "source" / "01_fish"
    stray = shutil.copy(folder / "01_fish.ipynb", folder / "01_fish-Copy1.ipynb")
    assert "01_fish-Copy1.ipynb" in do.refused("grade", "01")
    stray.unlink()
    text = (folder / "01_fish.md").read_text()
    write(folder / "01_fish.md", text.replace("points=2", "points=12", 1))
    assert "01_fish.md has changed" in do.refused("grade", "01")
    write(folder / "01_fish.md", text + "\nOne more sentence.\n")
    assert "No work on 01_fish" in do.refused("grade", "01")
