"""A hurried instructor's slips."""

import json

import pytest

from tests.autograder.record.instructor import (
    NAMES,
    OTHER_MASTER,
    canvas_sheet,
    moodle_sheet,
    name_in,
    version,
)
from tests.autograder.record.test_returns import packed
from tests.courses import hand_in, mark_by_hand, plain_master, write

SHEET = canvas_sheet([1, 2, 3])


@pytest.fixture
def graded(do):
    inbox = do.zip("d.zip", {name_in("Canvas", n, 1): version(n) for n in (1, 2)})
    do.grade(inbox, "--roster", do.sheet("sheet.csv", SHEET))
    return do


def test_another_assignments_worksheet_gives_no_times(do):
    do.grade(do.zip("d.zip", {name_in("Moodle", n, 1): version(n) for n in (1, 2)}))
    sheet = moodle_sheet([1, 2], first=20)
    for row in sheet[1:]:
        row[-2] = "Monday, 8 March 2027, 10:00 AM"
    assert "another assignment's" in do.refused("grade", "ps1", "--times", do.sheet("t.csv", sheet))


@pytest.mark.parametrize("command", [("export", "ps1", "SHEET"), ("feedback", "ps1")])
def test_no_mark_leaves_while_it_is_out_of_date(graded, command):
    do, master = graded, plain_master()
    words = [do.files / "sheet.csv" if word == "SHEET" else word for word in command]
    words += ["-o", do.files / "out"]
    master.cells[7].source = "assert False"
    write(do.course / "source" / "ps1" / "ps1.ipynb", master)
    assert "ps1.ipynb has changed since" in do.refused(*words)
    do.grade()
    hand_in(do.course, "4101", version(3))
    assert "has not been graded" in do.refused(*words)
    do.grade()
    do(*words)
    for path in ("source/ps1/ps1.ipynb", "gradebook.db", "grades/ps1.csv", "../d.zip"):
        before = (do.course / path).read_bytes()
        do.refused(*words[:-1], do.course / path)
        assert (do.course / path).read_bytes() == before


def test_a_mistyped_match_is_not_remembered(graded):
    assert graded.export(SHEET, "ps1 (1)", "--match", "4101=4103")[1:] == ["", "5.2", "5.1"]
    assert graded.export(SHEET, "ps1 (1)")[1:] == ["5.1", "5.2", ""]


def test_two_rows_of_a_roster_are_not_joined(graded):
    assert "they are two people" in graded.refused("join", "ps1", "4101", "4102")


def test_a_missorted_roster_asks_and_is_taken_back_by_its_name(graded):
    graded.grade("--roster", graded.sheet("bad.csv", [["id", "name"], [4101, NAMES[2]]]))
    assert graded.marks()["4101"] == "needs_review 5.1"
    graded("undo", "bad.csv")
    assert graded.marks() == {"4101": "5.1", "4102": "5.2", "4103": "missing"}


def test_canvas_feedback_answers_the_notebook_that_was_graded(do):
    other = {name_in("Canvas", 1, 2, "ps2.ipynb"): json.dumps(OTHER_MASTER)}
    do.grade(do.zip("d.zip", {name_in("Canvas", 1, 1): version(1)} | other))
    assert list(packed(do)[0]) == ["feedback_4101_90011_feedback.ipynb"]


def test_a_download_zipped_again_is_no_student(graded):
    outer = graded.zip("outer.zip", {"submissions.zip": (graded.files / "d.zip").read_bytes()})
    assert "itself a download from Canvas" in graded.refused("grade", "ps1", outer)


def test_a_renamed_master_is_named_as_the_cause(graded):
    mark_by_hand(graded.course, "4101", "why", 1)
    folder = graded.course / "source" / "ps1"
    (folder / "ps1.ipynb").rename(folder / "first.ipynb")
    assert "ps1.ipynb is no longer among the masters" in graded.refused("grade", "ps1")


def test_another_sections_namesake_gets_no_mark(do):
    def sheet(id_):
        return [
            ["OrgDefinedId", "Last Name", "First Name", "ps1 Points Grade"],
            [id_, "Sample", "Zoë", ""],
        ]

    inbox = do.zip("d.zip", {name_in("Brightspace", 1, 1): version(1)})
    do.grade(inbox, "--roster", do.sheet("a.csv", sheet("#S101")))
    assert do.export(sheet("#S104"), "ps1 Points Grade") == [""]
    do.grade("--roster", do.sheet("b.csv", sheet("#S104")))
    assert do.export(sheet("#S104"), "ps1 Points Grade") == [""]
    do("join", "ps1", "70001", "S101")
    assert do.export(sheet("#S104"), "ps1 Points Grade") == [""]
    assert do.export(sheet("#S101"), "ps1 Points Grade") == ["5.1"]


def test_a_teams_work_stays_with_it_when_members_move(do):
    def roster(*groups):
        rows = [[NAMES[n], 4100 + n, group] for n, group in enumerate(groups, 1)]
        return "--roster", do.sheet("g.csv", [["name", "canvas_user_id", "group_name"], *rows])

    work = {"red_4101_90001_ps1.ipynb": version(1), "blue_4103_90003_ps1.ipynb": version(3)}
    do.grade(do.zip("d.zip", work), *roster("Red", "Red", "Blue", "Blue"))
    do.grade(*roster("Blue", "Red", "Blue", ""))
    assert do.marks() == {"4101": "5.3", "4102": "5.1", "4103": "5.3", "4104": "missing"}


def test_a_sheet_with_other_groups_stops_the_export(do):
    inbox = do.zip("d.zip", {"Red_1_assignsubmission_file/ps1.ipynb": version(1)})
    do.grade(inbox, "--roster", do.sheet("r.csv", moodle_sheet([1, 2], ["Red", "Red"])))
    sheet = do.sheet("s.csv", moodle_sheet([1, 2], ["Red", "Blue"]))
    assert "has them in Blue" in do.refused("export", "ps1", sheet, "-o", do.files / "out.csv")


def test_gradescope_may_add_a_number_and_go_back_to_an_earlier_submission(do):
    for sid, hour in [("", 12), ("S101", 10)]:
        metadata = (
            f"submission_{hour}:\n  :created_at: 2027-03-01 {hour}:00:00 Z\n  :submitters:\n"
            f"  - :name: Zoë Sample\n    :sid: '{sid}'\n    :email: z@example.org\n"
        )
        files = {f"submission_{hour}/ps1.ipynb": version(hour), "submission_metadata.yml": metadata}
        do.grade(do.zip(f"{hour}.zip", files))
    assert list(do.marks().values()) == ["needs_review 6.2"]
