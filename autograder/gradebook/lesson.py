"""One lesson as the record has it at one moment: its students, their work and their grades."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from autograder.gradebook.accounts import is_label_of
from autograder.gradebook.attempts import Work, work_of
from autograder.gradebook.directory import Directory, of_kind
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.grades import Rules, grade_of
from autograder.gradebook.late import LateWork
from autograder.gradebook.record import Record
from autograder.gradebook.rubrics import rubrics_of
from autograder.gradebook.written import harmless
from autograder.model.facts import Decision, Fact, HandInTime, Inbox
from autograder.model.grade import Concern, Grade
from autograder.model.people import squashed, words
from autograder.model.student import Student
from course.repair.cells import Master


@dataclass(frozen=True)
class Version:
    """The assignment as it was last graded."""

    fingerprint: str
    masters: list[Master]


def version_of(record: Record, lesson: str) -> Version:
    return record.note(lesson, "version", Version) or Version("", [])


def graded_lessons(record: Record) -> list[str]:
    return record.lessons_with_note("version")


class LessonRecord:
    """Make a new one after adding to the record, other than by `add_marking`."""

    def __init__(self, record: Record, name: str) -> None:
        self.record, self.course, self.name = record, record.course, name
        facts = record.facts()
        self.facts = [fact for fact in facts if fact.step.lesson == name]
        self.directory = Directory(facts)
        self.enrolment = Enrolment(self.directory, facts, name)
        excluded = self.course.excluded
        self.students = [s for s in self.enrolment.students.values() if s.id not in excluded]

    def add_marking(self, action: str, facts: list[Fact], by: str) -> None:
        """Marks, comments and rubrics change nobody's identity or work, so those are kept."""
        if not (step := self.record.add(self.name, action, facts, by)):
            return
        for fact in (replace(each, step=step) for each in facts):
            self.facts.append(fact)
            if isinstance(fact, Decision):
                for key in self.directory.keys(fact.who):
                    self.enrolment.facts[key].append(fact)
            else:
                vars(self).pop("rules", None)

    @cached_property
    def version(self) -> Version:
        return version_of(self.record, self.name)

    @cached_property
    def rules(self) -> Rules:
        cells = [(master.name, cell) for master in self.version.masters for cell in master.cells]
        points = {(name, cell.grade_id): cell.points for name, cell in cells if cell.is_graded}
        has_times = bool(of_kind(HandInTime, self.facts))
        rubrics = rubrics_of(self.version.masters, self.facts)
        return Rules(points, rubrics, LateWork.of(self.course, self.facts), has_times)

    @cached_property
    def works(self) -> dict[str, Work]:
        """By id, for those who have handed something in."""
        found = ((s.id, work_of(self.enrolment.facts[s.key])) for s in self.students)
        return {student: work for student, work in found if work}

    @cached_property
    def by_gradebook_id(self) -> dict[str, Student]:
        return {harmless(student.id): student for student in self.students}

    @property
    def aside(self) -> dict[str, str]:
        """The inboxes' files that are nobody's, each with the reason."""
        latest = {inbox.path: inbox.aside for inbox in of_kind(Inbox, self.facts)}
        return {name: reason for aside in latest.values() for name, reason in aside.items()}

    def grades(self) -> Iterator[Grade]:
        """One at a time, so that a large class fits in memory."""
        return map(self.grade, self.students)

    def grade(self, student: Student) -> Grade:
        work, facts = self.works.get(student.id), self.enrolment.facts[student.key]
        fingerprint = self.version.fingerprint
        result = self.record.result(self.name, work.digest, fingerprint) if work else None
        grade = grade_of(student, facts, work, result, self.rules, self._doubts[student.key])
        grade.private_notes += self._identity_notes(student, grade)
        return grade

    @cached_property
    def _doubts(self) -> dict[int, list[Concern]]:
        doubts = defaultdict(list)
        for pair in self.directory.conflicts:
            one, other = map(self.described, pair)
            message = (
                f"One id came with two names: {one[1]} and {other[1]}. If they are one person, run "
                f"`bayeslab join {self.name} {one[0]} {other[0]}`. If not, add --apart."
            )
            for key in pair:
                doubts[key].append(Concern("One id came with two names", message))
        return doubts

    def described(self, key: int) -> tuple[str, str]:
        """A person's id and name."""
        account, student = self.directory.people[key][0], self.enrolment.by_key.get(key)
        labels = [each.label for each in account.identities if each.lesson == self.name]
        name = account.name or next(filter(None, labels), "no name")
        return student.id if student else account.id, name

    def _identity_notes(self, student: Student, grade: Grade) -> Iterator[str]:
        if doubt := self.directory.namesakes.get(student.key):
            yield f"{doubt} Say which with `bayeslab join`."
        for identity in grade.who[:1]:
            if self.directory.is_team(identity):
                yield f"The work of {identity.label or identity.person.name or identity.id}."
            elif identity.label and student.name and not _is_like(identity.label, student.name):
                yield (
                    f"Canvas has it under the name {identity.label}. For group work, give a "
                    "roster that has a Group column."
                )


def _is_like(label: str, name: str) -> bool:
    return is_label_of(label, name) or any(word in squashed(label) for word in words(name))
