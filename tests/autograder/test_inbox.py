"""Whose file is whose."""

from datetime import datetime

import pytest

from autograder.lms.claims import Hints
from autograder.lms.inbox import open_inbox
from autograder.model.course import Course
from tests.courses import plain_course, write


def sorted_out(tmp_path, names):
    course = Course(plain_course(tmp_path / "course"))
    write(course.root / "source" / "ps2" / "ps2.ipynb", "{}")
    for name in names:
        write(tmp_path / "class" / name, "")
    return open_inbox(course, tmp_path / "class", ["ps1"], Hints("ps1"))


@pytest.mark.parametrize(
    ("kind", "owners"),
    [
        (
            "plain",
            {"a.ipynb": "a", "b.c.IPYNB": "b.c", "d/x.ipynb": "d", "e.zip": "e", "list.xlsx": None},
        ),
        ("plain", {"only/ps1.ipynb": "only"}),
        ("plain", {"only/ps1/ps1.ipynb": "only", "only/ps2/ps2.ipynb": None}),
        ("plain", {"only/final.ipynb": "only", "only/draft.ipynb": "only"}),
        ("plain", {"class/a.ipynb": "a", "class/b.ipynb": "b"}),
        ("plain", {"week 1/a/ps1.ipynb": "a", "week 1/b/ps1.ipynb": "b"}),
        ("plain", {"submitted/a/ps1/ps1.ipynb": "a"}),
        ("Canvas", {"samplezoë_LATE_41_907_02_activity.ipynb": "41", "anon_42_908_x.ipynb": "42"}),
        ("Canvas", {"LATE_anon_4100_90700_x.ipynb": "4100", "sample_2_4101_90701_x.ipynb": "4101"}),
        (
            "Canvas",
            {
                "a_4100_90700_20270301_x.ipynb": "4100",
                "b_777_4101_90701_x.ipynb": "4101",
                "c_4102_90702_x.ipynb": "4102",
            },
        ),
        ("Canvas", {"unpacked/sample_4100_90700_x.ipynb": "4100"}),
        (
            "Moodle",
            {
                "A_b Sample_12_assignsubmission_file_/x.ipynb": "12",
                "Participant_13_assignsubmission_file_x.ipynb": "13",
            },
        ),
        (
            "Blackboard",
            {
                "Set_1_a_b_attempt_2027-03-01-09-30-10_x.ipynb": "a_b",
                "Set_1_c_attempt_2027-03-01-09-30-10_x.ipynb": "c",
            },
        ),
        ("Blackboard", {"ps1_a_b_attempt_2027-03-01-09-30-10_x.ipynb": "a_b"}),
        (
            "Brightspace",
            {"12-7 - A - B Sample - Sep 20, 2024 1035 PM - x - y.ipynb": "12", "index.html": None},
        ),
    ],
)
def test_owners(tmp_path, kind, owners):
    inbox = sorted_out(tmp_path, owners)
    found = {
        str(entry.path): claim.person.student
        for files in inbox.attempts.values()
        for claim, entry in files
    }
    assert (inbox.kind, found | dict.fromkeys(inbox.aside)) == (kind, owners)


@pytest.mark.parametrize(
    ("clock", "hour", "minute"),
    [("115 PM", 13, 15), ("1205 AM", 0, 5), ("1205 PM", 12, 5), ("1035 PM", 22, 35)],
)
def test_brightspace_does_not_pad_its_hours(tmp_path, clock, hour, minute):
    inbox = sorted_out(tmp_path, [f"12-7 - A Sample - Sep 2, 2024 {clock}/x.ipynb"])
    assert inbox.read(*inbox.attempts)[0].time == datetime(2024, 9, 2, hour, minute)
