"""One identity for each student, and no mark in another's row."""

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
from tests.courses import gradebook, hand_in, mark_by_hand

DUE = ("--due", "2027-03-01 12:00 UTC")
GROUPS = ["Team B", "Team A", "Team A", "Team B"]


def roster(do, students, name="roster.csv"):
    return "--roster", do.sheet(name, [["id", "name"], *([f"S00{n}", NAMES[n]] for n in students)])


def test_an_extension_for_the_rosters_id_reaches_brightspaces(do):
    first = do.zip("1.zip", {name_in("Brightspace", 1, 1): version(1)})
    do.grade(first, *roster(do, [1, 2]), *DUE, "--extend", "S002=5d")
    assert do.marks() == {"70001": "5.1", "S002": "missing"}
    do.grade(do.zip("2.zip", {name_in("Brightspace", 2, 5): version(2)}))
    assert do.marks() == {"70001": "5.1", "70002": "5.2"}


def test_sections_add_up_and_a_student_can_be_removed(do):
    hand_in(do.course, "S001", version(1))
    do.grade(*roster(do, [1, 2]))
    do.grade(*roster(do, [3, 4]))
    assert list(do.marks()) == ["S001", "S002", "S003", "S004"]
    do("remove", "cy specimen")
    do("remove", "S001")
    do.grade(*roster(do, [1, 3]))
    assert do.marks() == {"S002": "missing", "S004": "missing"}
    with gradebook(do.course) as book:
        assert [student.id for student in book.students] == ["S002", "S004"]
    hand_in(do.course, "S003", version(3))
    do.grade()
    assert do.marks()["S003"] == "5.3"


@pytest.mark.parametrize("has_roster", [True, False])
def test_a_moodle_group_shares_its_mark(do, has_roster):
    sheet = moodle_sheet([1, 2, 3, 4], GROUPS)
    inbox = do.zip("d.zip", {"Team A_11_assignsubmission_file/ps1.ipynb": version(1, "Signs.")})
    do.grade(inbox, *["--roster", do.sheet("r.csv", sheet)] * has_roster)
    mark_by_hand(do.course, "12" if has_roster else "11", "why", 2)
    assert do.export(sheet, "Grade") == ["", "7.1", "7.1", ""]
    do.grade()
    assert do.marks() == {"11": "missing", "12": "7.1", "13": "7.1", "14": "missing"}


def test_a_moodle_group_needs_the_sheets_groups(do):
    do.grade(do.zip("d.zip", {"Team A_11_assignsubmission_file/ps1.ipynb": version(1)}))
    sheet = do.sheet("s.csv", moodle_sheet([1, 2]))
    assert "Group column" in do.refused("export", "ps1", sheet, "-o", do.files / "out.csv")


def test_a_canvas_group_shares_its_mark_given_the_groups(do):
    sheet = canvas_sheet([1, 2, 3])
    do.grade(
        do.zip("d.zip", {"teama_4102_90001_ps1.ipynb": version(1)}),
        "--roster",
        do.sheet("r.csv", sheet),
    )
    assert "Group column" in do.row("4102")["note"]
    groups = [[NAMES[n], 4100 + n, f"user{n}", GROUPS[n - 1]] for n in (1, 2, 3)]
    headings = ["name", "canvas_user_id", "login_id", "group_name"]
    do.grade("--roster", do.sheet("groups.csv", [headings, *groups]))
    assert do.export(sheet, "ps1 (1)")[1:] == ["", "5.1", "5.1"]


def test_teammates_can_be_marked_apart(do):
    inbox = do.zip("d.zip", {"Team A_11_assignsubmission_file/ps1.ipynb": version(1, "Signs.")})
    do.grade(inbox, "--roster", do.sheet("r.csv", moodle_sheet([2, 3], GROUPS[1:])))
    mark_by_hand(do.course, "12", "why", 1)
    mark_by_hand(do.course, "13", "why", 2)
    do.grade()
    assert do.marks() == {"12": "6.1", "13": "7.1"}


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (
            ["oneann4107_question_777001_90001_x.ipynb", "twobo4108_question_777001_90002_x.ipynb"],
            ["4107", "4108"],
        ),
        (["anon_Ab3Cd_90001_x.ipynb", "LATE_anon_Qw7Rt_90002_x.ipynb"], ["Ab3Cd", "Qw7Rt"]),
        (
            [f"PS1_1_{n}_attempt_2027-03-01-09-00-00_x.ipynb" for n in (4107, 5108)],
            ["4107", "5108"],
        ),
    ],
)
def test_other_downloads(do, names, ids):
    said = do.grade(do.zip("d.zip", {name: version(n) for n, name in enumerate(names, 1)}))
    assert " from " in said.partition("Graded 2")[2][:7]
    assert do.marks() == dict(zip(ids, ["5.1", "5.2"]))


def test_anonymous_marks_follow_once_canvas_shows_the_names(do):
    do.grade(do.zip("1.zip", {"anon_Qw7Rt_90011_ps1.ipynb": version(1, "Signs.")}))
    mark_by_hand(do.course, "Qw7Rt", "why", 3)
    do.grade(do.zip("2.zip", {name_in("Canvas", 1, 1): version(1, "Signs.")}))
    assert do.marks() == {"4101": "8.1"}


def test_gradescopes_export_goes_by_its_metadata(do):
    def submitter(n):
        return f"  - :name: {NAMES[n]}\n    :sid: '00{n}'\n    :email: s{n}@example.org\n"

    metadata = (
        f"submission_7000:\n  :submitters:\n{submitter(1)}{submitter(2)}"
        "  :created_at: 2027-03-01 11:00:00.5 Z\n"
        f"submission_7001:\n  :submitters:\n{submitter(3)}  :created_at: 2027-03-01 13:00:00 Z\n"
    )
    files = {f"export/submission_{n}/ps1.ipynb": version(10) for n in (7000, 7001)}
    assert "submission_metadata.yml" in do.refused("grade", "ps1", do.zip("d.zip", files))
    do.grade(do.zip("d.zip", files | {"export/submission_metadata.yml": metadata}), *DUE)
    assert do.marks() == {"001": "6", "002": "6", "003": "5.4"}


@pytest.mark.parametrize(
    ("answer", "marks"),
    [([], {"70001": "5.2"}), (["--apart"], {"70001": "5.1", "70001~2": "5.2"})],
)
def test_an_id_with_another_name_asks_once(do, answer, marks):
    do.grade(do.zip("1.zip", {name_in("Brightspace", 1, 1): version(1)}))
    renamed = {name_in("Brightspace", 1, 2).replace("Sample", "Model"): version(2)}
    do.grade(do.zip("2.zip", renamed))
    assert do.marks() == {"70001": "needs_review 5.1", "70001~2": "needs_review 5.2"}
    assert "bayeslab join ps1 70001 70001~2" in do.row("70001")["note"]
    do("join", "ps1", "70001", "70001~2", *answer)
    do.grade(do.zip("3.zip", renamed | {name_in("Brightspace", 2, 1): version(3)}))
    assert do.marks() == marks | {"70002": "5.3"}


def test_moodles_numbers_belong_to_their_lesson_and_addresses_join_them(do):
    do.grade(
        do.zip("1.zip", {name_in("Moodle", 1, 1): version(1)}),
        *("--roster", do.sheet("1.csv", moodle_sheet([1, 2]))),
    )
    second = do.zip(
        "2.zip", {"Bo Example_11_assignsubmission_file/x.ipynb": json.dumps(OTHER_MASTER)}
    )
    do("grade", "ps2", second, "--roster", do.sheet("2.csv", moodle_sheet([1, 2], first=9)))
    assert do.marks("ps2") == {"10": "missing", "11": "0"}
    assert "ps1/11 Zoë Sample or ps2/11 Bo Example" in do.refused("remove", "11")
    do("remove", "ps2/11")
    assert (do.marks(), do.marks("ps2")) == ({"11": "5.1"}, {"10": "missing"})


def test_namesakes_are_joined_to_no_row_until_the_instructor_says(do):
    twins = do.sheet("r.csv", [["id", "name"], ["A1", NAMES[1]], ["A2", NAMES[1]]])
    inbox = do.zip("d.zip", {name_in("Brightspace", 1, 2): version(10)})
    do.grade(inbox, "--roster", twins, *DUE, "--extend", "A2=3d")
    assert do.marks() == {"70001": "5.4", "A1": "missing", "A2": "missing"}
    headings = ["OrgDefinedId", "Last Name", "First Name", "ps1 Points Grade"]
    sheet = [headings, ["#A1", "Sample", "Zoë", ""], ["#A2", "Sample", "Zoë", ""]]
    assert do.export(sheet, headings[-1], "--match", "70001=A2") == ["", "6"]
    assert do.export(sheet, headings[-1]) == ["", "6"]
    assert do.marks() == {"70001": "6", "A1": "missing"}


def test_two_ids_can_be_joined_and_parted(do):
    do.grade(do.zip("d.zip", {name_in("Canvas", 1, 1): version(1)}))
    hand_in(do.course, "by_mail", version(2))
    do.grade()
    do("join", "ps1", "by_mail", "4101")
    assert do.marks() == {"4101": "5.2"}
    do("undo", 3)
    assert do.marks() == {"4101": "5.1", "by_mail": "5.2"}


def holders(course, text):
    return [
        path for path in course.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]


def test_erasing_a_student_leaves_nothing_of_theirs(do):
    inbox = do.zip("d.zip", {name_in("Moodle", n, 1): version(n, f"Words{n}.") for n in (1, 2)})
    do.grade(inbox, "--roster", do.sheet("r.csv", moodle_sheet([1, 2])))
    hand_in(do.course, "12", version(3, "Words2, again."))
    do.grade()
    for student in ("11", "12"):
        mark_by_hand(do.course, student, "why", 3, f"Remark{student}")
    do("erase", "12", "--yes")
    for text in ("Example", "s2@example.org", "Words2", "Remark12"):
        assert not holders(do.course, text)
    do.grade(inbox)
    assert do.marks() == {"11": "8.1"}


def test_erasing_an_inbox_needs_it_taken_back(do):
    for n in (1, 2):
        do.grade(do.zip(f"{n}.zip", {name_in("Canvas", n, 1): version(n, f"Words{n}.")}))
    assert "still counts" in do.refused("erase", "--step", 2, "--yes")
    do("undo", 2)
    do("erase", "--step", 2, "--yes")
    assert holders(do.course, "Words1") and not holders(do.course, "Words2")
    assert list(do.marks()) == ["4101"]
