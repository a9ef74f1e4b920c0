"""From each LMS's download to its upload, with sample students whose names are awkward."""

import csv
import io
import json
import zipfile

import pytest

from tests.courses import (
    answered,
    bayeslab,
    configure,
    gradebook,
    hand_in,
    mark_by_hand,
    plain_course,
    table,
    write,
)

RIGHT, WRONG = json.dumps(answered()), json.dumps(answered(total_answer="total = len"))
WRITTEN = json.dumps(answered(why="Signs."))
NAMES = [
    "Zoë Sample",
    "Twin Sample",
    "Twin Sample",
    "Under_score Sample_2",
    "Held Sample",
    "Writer Sample",
    "Absent Sample",
]
# By student: their attempts, oldest first.
WORK = [[RIGHT], [RIGHT], [WRONG], [WRONG, RIGHT], [RIGHT, RIGHT[:200]], [WRITTEN], []]
UPLOADED = [14, 14, 8, 14, None, None, None]
IDS = [str(4100 + n) for n in range(7)]
USERNAMES = ["zsample", "twin", "twin_2", "under_score_2", "held", "writer", "absent"]


def canvas():
    def name(n, attempt):
        squashed = "".join(reversed(NAMES[n].lower().split()))
        late = "_LATE" * (n == 0)
        return f"{squashed}{late}_{IDS[n]}_{99990 + n + 10 * attempt}_1_ps1{'-1' * attempt}.ipynb"

    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "ps0 (11)", "ps1 (12)"]]
    rows.append(["    Points Possible", "", "", "", "", "5", "20"])
    rows += [
        [", ".join(reversed(n.split())), i, "", u, "A", "1", ""]
        for n, i, u in zip(NAMES, IDS, USERNAMES)
    ]
    return files(name), rows, 6, IDS


def moodle():
    rows = [
        [
            "Identifier",
            "Full name",
            "Email address",
            "Status",
            "Grade",
            "Maximum Grade",
            "Grade can be changed",
            "Last modified (submission)",
            "Last modified (grade)",
            "Feedback comments",
        ]
    ]
    rows += [
        [f"Participant {i}", n, f"{u}@example.org", "Submitted", "", "20.00", "Yes", "-", "-", ""]
        for n, i, u in zip(NAMES, IDS, USERNAMES)
    ]
    # Moodle's download has the latest attempt only.
    return files(lambda n, _: f"{NAMES[n]}_{IDS[n]}_assignsubmission_file/ps1.ipynb"), rows, 4, IDS


def blackboard():
    def stem(n, attempt):
        return f"Problem_set 1_{USERNAMES[n]}_attempt_2027-03-01-09-30-{10 + 30 * attempt}"

    download = files(lambda n, attempt: f"{stem(n, attempt)}_ps1.ipynb")
    download |= {
        f"{stem(n, 0)}.txt": f"Name: {NAMES[n]} ({USERNAMES[n]})\nAssignment: x" for n in (0, 2)
    }
    rows = [["Last Name", "First Name", "Username", "Student ID", "ps1 [Total Pts: 20] |664617"]]
    rows += [[*reversed(n.split()), u, i, ""] for n, i, u in zip(NAMES, IDS, USERNAMES)]
    return download, rows, 4, USERNAMES


def brightspace():
    times = ["1115 AM", "115 PM"]
    download = files(
        lambda n, attempt: f"{IDS[n]}-77 - {NAMES[n]} - Mar 1, 2027 {times[attempt]}/ps1.ipynb"
    )
    rows = [
        [
            "OrgDefinedId",
            "Last Name",
            "First Name",
            "ps1 Points Grade <Numeric MaxPoints:20>",
            "End-of-Line Indicator",
        ]
    ]
    rows += [[f"#A{n}", *reversed(name.split()), "", "#"] for n, name in enumerate(NAMES)]
    return download | {"index.html": "<html>"}, rows, 3, IDS


def files(name):
    return {
        name(n, k): content for n, attempts in enumerate(WORK) for k, content in enumerate(attempts)
    }


def zipped(path, download):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in download.items():
            archive.writestr(name, content)
    return path


def saved(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("lms", [canvas, moodle, blackboard, brightspace])
def test_round_trip(tmp_path, lms):
    course, (download, rows, column, students) = plain_course(tmp_path), lms()
    sheet = write(tmp_path / "sheet.csv", saved(rows, ",", "utf-8"))
    said = bayeslab(
        "grade", "ps1", zipped(tmp_path / "download.zip", download), "--roster", sheet, cwd=course
    )
    assert f"from {lms.__name__.title()}" in said
    graded = table(course)
    assert [graded[s]["score"] for s in students[:6]] == ["7", "7", "4", "7", "", "7"]
    assert "Absent Sample" in [row["name"] for row in graded.values() if row["status"] == "missing"]
    assert graded[students[0]]["name"] == NAMES[0]
    assert ("LATE" in graded[students[0]]["note"]) == (lms is canvas)
    with open(course / "grades" / "ps1.files.csv", encoding="utf-8") as ledger:
        fates = list(csv.DictReader(ledger))
    assert sorted(fate["file"] for fate in fates) == sorted(download)
    assert all(fate["fate"] == "graded" or fate["reason"] for fate in fates)

    export = ["export", "ps1", sheet, "-o", "upload.csv"]
    if lms is brightspace:
        assert "Twin Sample" in bayeslab(*export, cwd=course, ok=False)
        export += ["--match", f"{IDS[1]}=A1", "--match", f"{IDS[2]}=A2"]
    expected = list(UPLOADED)
    for separator, encoding in [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]:
        write(sheet, saved(rows, separator, encoding))
        said = bayeslab(*export, cwd=course)
        upload = list(
            csv.reader(
                io.StringIO((course / "upload.csv").read_bytes().decode(encoding)),
                delimiter=separator,
            )
        )
        assert [
            float(row[column].replace(",", ".")) if row[column] else None for row in upload[-7:]
        ] == expected
        assert [row[:column] + row[column + 1 :] for row in upload] == [
            row[:column] + row[column + 1 :] for row in rows
        ]
        assert f"{students[4]}: held" in said
        mark_by_hand(course, students[5], "why", 3)
        expected[5] = 20


def test_late_work(tmp_path):
    course = plain_course(tmp_path, "c.LateWork.percent_per_day = 10\nc.LateWork.cap_percent = 50")
    configure(course, "c.LateWork.grace_minutes = 15")
    stamps = {
        "early": "01-23-00-59",
        "grace": "02-00-10-00",
        "day": "02-00-20-00",
        "days": "03-10-00-00",
        "capped": "20-00-00-00",
        "excused": "03-10-00-00",
    }
    download = zipped(
        tmp_path / "d.zip",
        {f"ps1_{who}_attempt_2027-03-{stamp}_ps1.ipynb": WRITTEN for who, stamp in stamps.items()},
    )
    assert "time zone" in bayeslab(
        "grade", "ps1", download, "--due", "2027-03-01 23:59", cwd=course, ok=False
    )
    bayeslab(
        "grade",
        "ps1",
        download,
        "--due",
        "2027-03-01 23:59 America/New_York",
        "--extend",
        "excused=1d12h",
        cwd=course,
    )
    scores = {who: row["score"] for who, row in table(course).items()}
    assert scores == {
        "early": "7",
        "grace": "7",
        "day": "6.3",
        "days": "5.6",
        "capped": "3.5",
        "excused": "7",
    }
    assert "Late by 21 min" in table(course)["day"]["note"]

    mark_by_hand(course, "days", "why", 3)
    assert "Graded 0" in bayeslab("grade", "ps1", cwd=course)
    assert table(course)["days"]["score"] == "8"
    with gradebook(course) as book:
        assert str(book.find_assignment("ps1").duedate) == "2027-03-02 04:59:00"
        assert book.find_submission("ps1", "days").late_submission_penalty == 2
        assert book.find_submission("ps1", "excused").total_seconds_late == 0


def test_an_extension_can_come_before_the_work(tmp_path):
    course = plain_course(tmp_path, "c.LateWork.percent_per_day = 10")
    roster = write(tmp_path / "roster.csv", "id,first_name,last_name\nill,Ill,Sample\n")
    hand_in(course, "prompt", RIGHT)
    bayeslab(
        "grade",
        "ps1",
        "--roster",
        roster,
        "--due",
        "2027-03-01 12:00 UTC",
        "--extend",
        "ill=1w",
        cwd=course,
    )
    assert (table(course)["ill"]["status"], table(course)["ill"]["score"]) == ("missing", "")
    hand_in(course, "ill", RIGHT)
    hand_in(course, "ill", "2027-03-08 12:30:00 +0100", name="timestamp.txt")
    bayeslab("grade", "ps1", cwd=course)
    assert (table(course)["ill"]["status"], table(course)["ill"]["score"]) == ("graded", "7")


def test_a_held_file_mended_by_hand_stays_mended_and_stays_late(tmp_path):
    course = plain_course(tmp_path, "c.LateWork.percent_per_day = 10")
    download = zipped(
        tmp_path / "d.zip", {"ps1_sample_attempt_2027-03-02-10-00-00_ps1.ipynb": RIGHT[:-9]}
    )
    older = zipped(
        tmp_path / "older.zip", {"ps1_sample_attempt_2027-03-01-10-00-00_ps1.ipynb": WRONG}
    )
    bayeslab("grade", "ps1", download, "--due", "2027-03-01 23:59 UTC", cwd=course)
    hand_in(course, "sample", RIGHT)
    for inbox in ([], [download], [older], ["--force"]):
        bayeslab("grade", "ps1", *inbox, cwd=course)
        assert table(course)["sample"]["score"] == "6.3"


def test_unsafe_entries_are_refused_and_names_stay_text(tmp_path):
    course = plain_course(tmp_path / "course")
    with zipfile.ZipFile(
        tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name in [
            "=1+1/ps1.ipynb",
            "Sample, Comma.ipynb",
            "../escaped.ipynb",
            "sly/../../escaped.ipynb",
            "sly/ps1.ipynb",
        ]:
            archive.writestr(name, RIGHT)
        link = zipfile.ZipInfo("linker/ps1.ipynb")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(course / "source" / "ps1" / "ps1.ipynb"))
        archive.writestr("bomb/ps1.ipynb", bytes(201 * 2**20))
    bayeslab("grade", "ps1", tmp_path / "class.zip", cwd=course)
    rows = table(course)
    assert {s: row["score"] for s, row in rows.items()} == {
        "'=1+1": "7",
        "Sample, Comma": "7",
        "sly": "7",
        "linker": "",
        "bomb": "",
    }
    assert "link" in rows["linker"]["note"] and "200 MB" in rows["bomb"]["note"]
    assert not list(tmp_path.rglob("escaped.ipynb"))
