import csv
import io
import re
import unicodedata

import pytest
from hypothesis import given, strategies as st

from autograder.lms.sheets.fill import SheetMark, fill_sheet
from autograder.lms.sheets.sheet import MOST_BYTES
from autograder.model.errors import Refusal
from tests.autograder.sheets.samples import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    MOODLE_GERMAN,
    SHEETS,
    sheet,
)

MULLER = SheetMark("101", "Sample Müller", 7.25, 10)
HELD = SheetMark("102", "Sample Núñez", None, 10, "held")
NAMESAKES = BRIGHTSPACE.replace("Lee,Sample", "Muller,Sample")


def fill(template, *marks, cells=(), **options):
    return fill_sheet(sheet(template, *cells), "01_fish", list(marks or [MULLER]), **options)


@pytest.mark.parametrize("lms", SHEETS)
def test_only_the_mark_changes(lms):
    filled = fill(SHEETS[lms], MULLER, HELD, SheetMark("555", "Sample Stranger", 1, 10))
    assert filled.content == sheet(SHEETS[lms], "14.5")
    assert (filled.lms, filled.filled, filled.blank) == (lms, ["101"], {"102": "held"})
    assert filled.unmatched == ["555"]
    assert [label.split(" (")[0] for label in filled.without_work] == ["Sample Lee"]


@given(
    lms=st.sampled_from(list(SHEETS)),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    above=st.sampled_from([[], [["Sample course, autumn"], []], [["", ""]]]),
    trailing=st.sampled_from([[], ["", ""]]),
    case=st.sampled_from([str, str.upper, str.lower]),
)
def test_a_sheet_saved_again_stays_as_it_was_saved(
    lms, separator, decimal, quoting, line_end, encoding, above, trailing, case
):
    def saved(*cells):
        header, *rows = csv.reader(io.StringIO(sheet(SHEETS[lms], *cells).decode()))
        rows = [[re.sub(r"^(\d+)\.", rf"\1{decimal}", cell) for cell in row] for row in rows]
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=line_end)
        writer.writerows(row + trailing for row in [*above, list(map(case, header)), *rows])
        return out.getvalue().encode(encoding)

    assert fill_sheet(saved(), "01_fish", [MULLER, HELD]).content == saved("14.5")


def test_moodle_in_another_language():
    filled = fill(MOODLE_GERMAN)
    assert (filled.column, filled.content) == ("Bewertung", sheet(MOODLE_GERMAN, '"14,5"'))


def test_moodles_maximum_may_be_missing_from_a_row():
    gap = MOODLE.replace("20.00", "", 1)
    assert fill(gap).content == sheet(gap, "14.5")


def test_a_row_that_stops_short_is_lengthened():
    short = "Student,ID,SIS Login ID,Section,01_fish (1)\nSample Müller,101"
    assert fill(short, max_points=10).content.decode() == short + ",,,7.25"


def test_a_canvas_sheet_with_no_maximum_is_refused_by_name():
    with pytest.raises(Refusal, match="no maximum.*--max-points"):
        fill("Student,ID,SIS Login ID,Section,01_fish (1)\nSample Müller,101")


@pytest.mark.parametrize("student", ["smueller", "SMueller", "41", "Sample Müller"])
def test_a_plain_inbox_matches_by_any_id(student):
    assert fill(CANVAS, SheetMark(student, "", 5, 10)).content == sheet(CANVAS, "10")


@pytest.mark.parametrize(
    "name", ["MÜLLER, sample", "Sample Mueller", unicodedata.normalize("NFD", "Sample Müller")]
)
def test_brightspace_goes_by_name_even_if_the_number_is_someone_elses(name):
    assert fill(BRIGHTSPACE, SheetMark("43", name, 5, 10)).content == sheet(BRIGHTSPACE, "10")


def test_namesakes_are_settled_by_the_instructor():
    with pytest.raises(Refusal, match=r"(?s)0041.*0043.*--match"):
        fill(NAMESAKES)
    assert fill(NAMESAKES, matches={"101": "#0043"}).content == sheet(NAMESAKES, "", "", "14.5")
    assert fill(NAMESAKES, matches={"101": ""}).unmatched == ["101"]


def test_an_id_in_two_columns_is_settled_by_the_instructor():
    twice = CANVAS.replace("0043", "101")
    with pytest.raises(Refusal, match="--match"):
        fill(twice)
    assert fill(twice, matches={"101": "101"}).content == sheet(twice, "14.5")


def test_the_mark_of_someone_who_left_does_not_go_to_a_namesake():
    assert fill(CANVAS, MULLER, SheetMark("555", "Sample Lee", 1, 10)).unmatched == ["555"]


def test_what_the_instructor_entered_is_kept_and_listed():
    filled = fill(CANVAS, MULLER, HELD, SheetMark("103", "", 1, 10), cells=["ex", "12.00", "N/A"])
    assert filled.content == sheet(CANVAS, "ex", "12.00", "N/A")
    assert list(filled.blank) == ["101", "102", "103"]
    assert filled.blank["102"] == "held; the sheet's 12.00 is kept"


def test_marks_that_moodle_would_skip_are_listed():
    assert "cannot be changed" in fill(MOODLE.replace("Yes", "No")).blank["101"]
    assert "outside 0 to 20" in fill(MOODLE, SheetMark("101", "", 11, 10)).blank["101"]


@pytest.mark.parametrize(
    ("score", "options", "cell"),
    [(0, {}, "0"), (10 / 3, {}, "6.67"), (0.5025, {}, "1.01"), (10, {"max_points": 100}, "100")],
)
def test_scaling_and_rounding_replace_an_older_mark(score, options, cell):
    filled = fill(CANVAS, SheetMark("101", "", score, 10), cells=["3.00"], **options)
    assert filled.content == sheet(CANVAS, cell)


def test_a_chosen_column_with_no_maximum_gets_the_raw_score():
    assert b",,7.25,#" in fill(BRIGHTSPACE, column="quiz").content


def test_the_only_column_is_taken_unless_it_looks_like_another_assignments():
    renamed = BLACKBOARD.replace("Lesson 1: Fish", "Bayes by hand")
    assert fill(renamed).filled == ["101"]
    with pytest.raises(Refusal, match="--column"):
        fill(renamed, cells=["3"])
    with pytest.raises(Refusal, match="--column"):
        fill(BLACKBOARD.replace("Lesson 1: Fish", "Lesson 2"))


def test_another_assignments_worksheet_needs_confirming():
    other = MOODLE.replace("Participant 1", "Participant 2")
    with pytest.raises(Refusal, match="another assignment"):
        fill(other)
    assert fill(other, column="Grade").filled == ["101"]


@pytest.mark.parametrize(
    ("template", "options", "message"),
    [
        ("", {}, "empty"),
        ("PK\x03\x04", {}, "CSV"),
        ("id,grade\n101,\n", {}, "not a grade sheet"),
        (CANVAS.replace("02_activity", "01 Fish"), {}, r'--column "01 Fish \(72\)"'),
        (CANVAS.replace("01_fish", "01_fish quiz"), {}, "No column"),
        (CANVAS, {"column": "Current Score"}, "No column"),
        (CANVAS, {"max_points": 0}, "--max-points"),
        (CANVAS, {"matches": {"101": "555"}}, "no row"),
        (CANVAS, {"matches": {"555": "101"}}, "no submission"),
        (CANVAS.replace("20.00", "0.00"), {}, "--max-points"),
        (CANVAS.replace('"Lee, Sample"', "Lee, Sample"), {}, "Line 6"),
        (CANVAS.replace(",103,", ",101,"), {}, "--match"),
        (CANVAS.replace(",103,", ",1.03E+14,"), {}, "rounded"),
        (CANVAS.replace("Müller", "Kim").replace("Lee", "Müller"), {}, "--match"),
        (CANVAS.replace("Müller", "Kim").replace("101", "7"), {}, "None of the students"),
        (BLACKBOARD.replace("20 Score", "20 Percentage"), {}, "not marked in points"),
        (BLACKBOARD.replace("20 Score", "1,000").replace("4.50", ""), {}, "two ways"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("20.00", "Pass"), {}, "not marked in"),
        ("Username,01_fish Points Grade\n#smueller,1\n", {}, "Last Name"),
    ],
)
def test_refusals_name_the_cause(template, options, message):
    with pytest.raises(Refusal, match=message):
        fill(template, **options)


def test_two_submissions_cannot_share_a_row():
    with pytest.raises(Refusal, match="101 and smueller"):
        fill(CANVAS, MULLER, SheetMark("smueller", "", 1, 10))


@pytest.mark.parametrize(
    ("unit", "times", "message"),
    [
        (b"x", MOST_BYTES, "20 MB"),
        (b"x,", 5_001, "5,000 columns"),
        (b"x\n", 100_001, "100,000 rows"),
    ],
)
def test_the_size_limits(unit, times, message):
    with pytest.raises(Refusal, match=message):
        fill_sheet(sheet(CANVAS) + unit * times, "01_fish", [])


@given(st.sampled_from(list(SHEETS)), st.integers(0, 400), st.text('",;\n\r 1x', max_size=3))
def test_damage_is_refused_or_read_but_never_crashes(lms, place, junk):
    text = sheet(SHEETS[lms]).decode()
    try:
        filled = fill_sheet((text[:place] + junk + text[place + 1 :]).encode(), "01_fish", [MULLER])
    except Refusal:
        return
    assert [*filled.filled, *filled.blank, *filled.unmatched] == ["101"]


def test_a_moodle_sheet_with_a_scale_is_refused_by_name():
    worksheet = (
        "Identifier,Full name,Status,Grade,Scale,Grade can be changed,Last modified (grade)\n"
        'Participant 101,Sample Müller,Submitted,,"Fail\nPass",Yes,-\n'
    )
    with pytest.raises(Refusal, match="on a scale"):
        fill_sheet(worksheet.encode(), "01_fish", [MULLER])


def test_a_locked_row_is_left_under_a_german_marking_workflow():
    worksheet = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Status des Bewertungsworkflows,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in101,Sample Müller,Abgegeben,,"20,00",Freigegeben,Nein,-,-\n'
    ).encode()
    filled = fill_sheet(worksheet, "01_fish", [MULLER])
    assert filled.content == worksheet and "cannot be changed" in filled.blank[MULLER.student]
