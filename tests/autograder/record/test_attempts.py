"""Which of a student's files count, whatever the order of the instructor's commands."""

import json
import shutil

import pytest

from tests.autograder.record.instructor import OTHER_MASTER, canvas_sheet, id_in, name_in, version
from tests.courses import answered, hand_in, mark_by_hand, write

DUE = ("--due", "2027-03-01 12:00 UTC")
USES_HELPER = json.dumps(answered(square_answer="from helper import square"))
HELPER = "square = lambda x: x * x"


def download(do, lms, attempt, content, file="ps1.ipynb"):
    return do.zip(f"{attempt}.zip", {name_in(lms, 1, attempt, file): content})


def test_another_lessons_download_is_refused_and_changes_nothing(do):
    right = do.zip("right.zip", {name_in("Canvas", n, 1): version(n) for n in (1, 2)})
    other = json.dumps(OTHER_MASTER)
    wrong = do.zip("wrong.zip", {name_in("Canvas", n, 2, "ps2.ipynb"): other for n in (1, 2, 3)})
    do.grade(right)
    before = do("history")
    roster = do.sheet("roster.csv", canvas_sheet([1, 2, 3]))
    assert "holds work on ps2" in do.refused("grade", "ps1", wrong, "--force", "--roster", roster)
    do.grade(right, "--force")
    assert (do("history"), do.marks()) == (before, {"4101": "5.1", "4102": "5.2"})


@pytest.mark.parametrize("lms", ["Canvas", "Moodle", "Blackboard", "Brightspace"])
@pytest.mark.parametrize("file", ["ps1.pdf", "helper.py"])
def test_a_later_file_displaces_no_notebook_and_is_not_late(do, lms, file):
    do.grade(download(do, lms, 1, version(1)), *DUE)
    do.grade(download(do, lms, 9, "x = 1", file))
    assert do.marks() == {id_in(lms, 1): "5.1"}


def test_a_new_notebook_has_the_earlier_helper(do):
    first = {name_in("Canvas", 1, 1): version(1), name_in("Canvas", 1, 1, "helper.py"): HELPER}
    do.grade(do.zip("first.zip", first))
    do.grade(download(do, "Canvas", 2, USES_HELPER))
    assert do.marks() == {"4101": "7"}


def test_a_late_helper_that_is_used_makes_the_work_late(do):
    do.grade(download(do, "Blackboard", 1, USES_HELPER), *DUE)
    do.grade(download(do, "Blackboard", 2, HELPER, "helper.py"))
    assert do.marks() == {"user1": "6.3"}


def test_moodles_old_download_undoes_no_resubmission(do):
    one, two = download(do, "Moodle", 1, version(1)), download(do, "Moodle", 2, version(2))
    for inbox in (one, two, one):
        do.grade(inbox)
    assert do.marks() == {"11": "needs_review 5.2"}
    assert "order of the attempts is unknown (1): 11" in do("accept", "ps1")
    do("accept", "ps1", "--cause", "order")
    do.grade(one)
    assert do.marks() == {"11": "5.2"}


def test_a_notebook_put_in_submitted_outlasts_the_download(do):
    inbox = download(do, "Canvas", 1, version(1))
    do.grade(inbox)
    hand_in(do.course, "4101", version(2))
    for arguments in ([inbox], [], [inbox, "--force"]):
        do.grade(*arguments)
        assert do.export(canvas_sheet([1]), "ps1 (1)")[1:] == ["5.2"]


def test_a_timestamp_alone_gives_a_canvas_student_a_time(do):
    do.grade(download(do, "Canvas", 1, version(10)), *DUE)
    for day, score in [(2, "5.4"), (1, "6")]:
        hand_in(do.course, "4101", f"2027-03-0{day} 11:00:00 UTC", name="timestamp.txt")
        do.grade()
        assert do.marks() == {"4101": score}


def test_times_come_from_a_file(do):
    inbox = do.zip("d.zip", {name_in("Canvas", n, 1): version(10) for n in (1, 2)})
    rows = [["ID", "Submitted at"], [4101, "2027-03-01 11:00"], [4102, "March 2, 2027 at 1:00 PM"]]
    times = do.sheet("times.csv", [*rows, [4109, "2027-03-01 11:00"]])
    assert "no work: 4109" in do.grade(inbox, *DUE, "--times", times)
    assert do.marks() == {"4101": "6", "4102": "4.8"}
    do.grade(do.zip("e.zip", {"samplezoë_LATE_4101_90500_ps1.ipynb": version(20)}))
    assert do.marks()["4101"] == "needs_review 7"


@pytest.mark.parametrize(("month", "marks"), [("Mai", "5.2"), ("févr.", "5.1"), ("五月", "held")])
def test_a_month_in_another_language_is_read_or_held(do, month, marks):
    other = f"70001-5 - Zoë Sample - {month} 2, 2027 900 AM/ps1.ipynb"
    do.grade(do.zip("d.zip", {other: version(2), name_in("Brightspace", 1, 1): version(1)}))
    assert do.marks() == {"70001": marks}
    do("choose", "ps1", "70001", 1)
    assert do.row("70001")["status"] == "graded"


def test_an_earlier_attempt_can_be_chosen_and_new_work_then_asks(do):
    do.grade(do.zip("d.zip", {name_in("Blackboard", 1, n): version(n) for n in (1, 2)}), *DUE)
    assert "Attempt 2: 2027-03-02 09:00:00, from d.zip" in do("history", "ps1", "user1")
    assert "user1: 4.68 (graded) -> 5.1 (graded)" in do("choose", "ps1", "user1", 1)
    assert "no attempt 3" in do.refused("choose", "ps1", "user1", 3)
    do.grade(download(do, "Blackboard", 3, version(3)))
    assert "after you chose attempt 1" in do.row("user1")["note"]


def test_taking_back_an_inbox_restores_the_marks_and_can_be_undone(do):
    do.grade(download(do, "Canvas", 1, version(1, "Signs.")))
    mark_by_hand(do.course, "4101", "why", 3)
    files = {name_in("Canvas", n, 2): version(2, "Other.") for n in (1, 2)}
    second = do.zip("second.zip", files)
    do.grade(second)
    do("undo", "second.zip")
    assert do.marks() == {"4101": "8.1"}
    assert not (do.course / "feedback" / "4102").exists()
    assert "Signs." in (do.course / "autograded/4101/ps1/ps1.ipynb").read_text()
    assert "bayeslab undo 4" in do.refused("grade", "ps1", second)
    do("undo", 4)
    assert do.marks() == {"4101": "needs_review 8.2", "4102": "needs_review 5.2"}


def test_what_was_taken_back_from_submitted_stays_out_until_it_changes(do):
    for number in (1, 2):
        hand_in(do.course, "a", version(number))
        do.grade()
    do("undo", 2)
    do.grade()
    assert do.marks() == {"a": "5.1"}
    hand_in(do.course, "a", version(3))
    do.grade()
    shutil.rmtree(do.course / "submitted")
    do.grade("--force")
    assert do.marks() == {"a": "5.3"}


def test_a_download_is_the_same_inbox_once_unpacked(do):
    do.grade(download(do, "Moodle", 1, version(1)))
    do.grade(download(do, "Moodle", 2, version(2)))
    before = do("history")
    write(do.files / "unpacked" / name_in("Moodle", 1, 1), version(1))
    do.grade(do.files / "unpacked")
    assert do("history") == before
