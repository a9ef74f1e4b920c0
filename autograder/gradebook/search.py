"""Find a student in the whole course."""

from autograder.gradebook.directory import Directory
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.lesson import graded_lessons
from autograder.gradebook.record import Record
from autograder.model.errors import Refusal
from autograder.model.facts import Removal
from autograder.model.student import Student


def find_student(record: Record, typed: str) -> Student:
    """Also one who was removed. In Moodle a number may be another student's in another lesson."""
    facts = [fact for fact in record.facts() if not isinstance(fact, Removal)]
    directory = Directory(facts)
    found = {
        student.key: (student, lesson)
        for lesson in graded_lessons(record)
        for student in Enrolment(directory, facts, lesson).search(typed)
    }
    wanted = list(found.values())
    if not wanted and "/" in typed:
        lesson, _, id_ = typed.partition("/")
        return Enrolment(directory, facts, record.course.find(lesson)).find(id_)
    if len(wanted) > 1:
        options = " or ".join(f"{lesson}/{s.id} {s.name}".strip() for s, lesson in wanted[:5])
        raise Refusal(f"{typed!r} could be {options}. Name one as LESSON/ID.")
    if not wanted:
        raise Refusal(f"There is no student {typed!r} in this course.")
    return wanted[0][0]
