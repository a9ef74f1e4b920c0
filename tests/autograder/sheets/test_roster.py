import pytest

from autograder.lms.sheets.roster import read_roster
from autograder.model.errors import Refusal
from autograder.model.matching import match
from autograder.model.people import Person
from tests.autograder.sheets.samples import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    MOODLE_GERMAN,
    sheet,
)

EMAIL = "smueller@example.org"
ROSTER = f"id,first_name,last_name,email\n007,Sample,Müller,{EMAIL}\n"


def people_in(content):
    return [identity.person for identity in read_roster(content, "01_fish")]


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode(),
        ROSTER.encode("utf-16"),
        ROSTER.replace(",", ";").encode("cp1252"),
        ("Sample course,,,\r\n\r\n" + ROSTER.replace("\n", ",,\r\n")).encode("utf-8-sig"),
        (ROSTER.replace("007", "007.0") + "Total,,,\n---\n").encode(),
        (ROSTER * 2 + "1 student in all\n").encode(),
        f'E-Mail,NAME,Student ID\n{EMAIL},"Müller, Sample",007\n'.encode(),
        f"Student\tID\tEmail Address\nSample Müller\t007\t{EMAIL}".encode(),
        f"Matrikelnr.;Name;Vorname;E-Mail\n007;Müller;Sample;{EMAIL}".encode(),
    ],
)
def test_a_plain_roster_however_it_was_saved(content):
    assert people_in(content) == [Person("007", "Sample", "Müller", EMAIL)]


def test_a_list_of_addresses_is_a_roster():
    assert people_in(f"email\n{EMAIL}\n".encode()) == [Person(EMAIL, email=EMAIL)]


@pytest.mark.parametrize(
    ("template", "student", "email", "aliases"),
    [
        (CANVAS, "101", "", ("0041", "smueller")),
        (MOODLE, "101", EMAIL, ()),
        (MOODLE_GERMAN, "101", EMAIL, ("41",)),
        (BLACKBOARD, "smueller", "", ("101",)),
        (BLACKBOARD.replace("Username", "Benutzername"), "smueller", "", ("101",)),
        (BRIGHTSPACE, "0041", EMAIL, ("smueller",)),
    ],
)
def test_a_grade_sheet_is_a_roster(template, student, email, aliases):
    people = people_in(sheet(template))
    assert len(people) == 3
    assert people[0] == Person(student, "Sample", "Müller", email, aliases)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("007,Sample,Müller\n", "no heading"),
        ("id,name\n", "no students"),
        (ROSTER + "007,Sample,Lee,\n", "Lines 2 and 3"),
        (ROSTER + ",Sample,Lee,\n", "Line 3 has no id"),
        ("id,name\n1,Lee, Sample\n", "Line 2 has more cells"),
        (ROSTER + '8,"Sample,Lee,\n', "Line 3 has a quotation mark"),
    ],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(Refusal, match=message):
        people_in(content.encode())


def test_only_sure_matches_are_identified():
    muller = Person("a", "Sample", "Müller", EMAIL)
    nunez = Person("b", "Sample", "Núñez")
    people = [muller, nunez, Person("c", "Sample", "Lee"), Person("d", "Lee", "Sample")]
    students = {EMAIL.upper(): "", "1": "nunez sample", "2": "Sample Lee", "3": ""}
    assert match(people, students).places == {EMAIL.upper(): 0, "1": 1}
