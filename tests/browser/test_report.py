"""The class report in a browser, on a sample class of 12."""

import pytest

from autograder.model.grade import Concern, Grade
from autograder.model.people import Person
from autograder.model.result import Answer, Item
from autograder.model.student import Identity
from autograder.reports.report import Report
from autograder.reports.similarity.leads import Leads


def sample(number):
    """Three slip on `first`, and lose `second` by it. Two share an unnamed mistake in `third`."""
    slips, is_odd = number < 3, number in (5, 6)
    code = [Answer("third_answer", "code", f"third = '<b>{number}</b>'")]
    items = [
        Item("n", "first", 33, 33 * (not slips), mistake="sum" * slips, message="A sum." * slips),
        Item("n", "second", 33, 33 * (number > 3), builds_on=("first",) * slips),
        Item("n", "third", 33, 33 * (not is_odd), outputs="same" * is_odd, answers=code),
    ]
    grade = Grade(f"s{number}", "", "graded", 99, sum(item.score for item in items), items=items)
    grade.cells, grade.extension = {item.key: item.score for item in items}, 86400 * (number == 4)
    grade.who = (Identity(Person(grade.student)),)
    grade.concerns = [Concern("It imports `seaborn`", "Absent.", "key")] * (number > 9)
    return grade


@pytest.fixture
def report(page, tmp_path):
    grades, report = list(map(sample, range(12))), Report("sample")
    for grade in grades:
        report.add(grade)
    links = {grade.student: f"{grade.student}.html" for grade in grades}
    report.write(tmp_path / "report.html", grades, links, [], Leads())
    page.goto((tmp_path / "report.html").as_uri())
    return page


def column(report, table, number):
    return report.locator(f"#{table} tbody td:nth-child({number})").all_inner_texts()


def test_a_knock_on_failure_makes_no_exercise_look_hard(report):
    report.get_by_role("button", name="Pass rate").click()
    assert column(report, "exercises", 1) == ["first", "third", "second"]
    assert column(report, "exercises", 3) == ["75%", "83%", "89%"]


def test_students_sort_by_score_and_by_extension(report):
    for _ in range(2):
        report.get_by_role("button", name="Extension").click()
    assert (column(report, "students", 1)[0], column(report, "students", 3)[0]) == ("s4", "1 d")
    report.get_by_role("button", name="Score").click()
    assert column(report, "students", 2) == ["33"] * 3 + ["66"] * 3 + ["99"] * 6


@pytest.mark.parametrize(
    ("words", "students"),
    [
        ("3 students, first: A sum.", ["s0", "s1", "s2"]),
        ("2 students, third: they share a mistake that has no name yet", ["s5", "s6"]),
        ("It imports seaborn: 2 students", ["s10", "s11"]),
    ],
)
def test_a_mistake_or_a_cause_leads_to_its_students(report, words, students):
    group = report.locator("details.group", has_text=words)
    assert group.locator("a").all_text_contents() == students
    assert "third = '<b>5</b>'" in report.locator("pre").all_text_contents()


def test_on_a_phone_the_bars_stand_on_one_line(report):
    report.set_viewport_size({"width": 340, "height": 700})
    bars = [bar.bounding_box() for bar in report.locator(".histogram i").all()]
    assert len({round(bar["y"] + bar["height"]) for bar in bars}) == 1
    assert report.evaluate("document.documentElement.scrollWidth") <= 340
