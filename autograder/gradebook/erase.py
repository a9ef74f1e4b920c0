"""Delete a student's data, or that of an inbox that was taken back, for good."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from autograder.gradebook.directory import Directory, of_kind
from autograder.gradebook.folders import remove_folder
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.record import Record, taken_back
from autograder.model.errors import Refusal
from autograder.model.facts import SUBMITTED, Attempt, Decision, Fact, Inbox, Join, Roster, Step
from autograder.model.student import Identity, Student


class Erasure:
    """`kept` has what is left, if anything, of each of the record's facts."""

    def __init__(self, record: Record, kept: Callable[[Fact], Fact | None]) -> None:
        self.record, facts = record, record.all_facts()
        self.kept = list(map(kept, facts))
        self.gone = [fact for fact, left in zip(facts, self.kept) if left is None]

    @classmethod
    def of_step(cls, record: Record, step: Step) -> "Erasure":
        if step.number not in taken_back(record.all_facts()):
            raise Refusal(f"Step {step.number} still counts. First `bayeslab undo {step.number}`.")
        if step.action not in ("inbox", "roster"):
            raise Refusal(f"Step {step.number} is neither an inbox nor a roster.")
        return cls(record, lambda fact: None if fact.step == step else fact)

    @classmethod
    def of_student(cls, record: Record, student: Student) -> "Erasure":
        """What they handed in with others stays, as the others'."""
        standing = Directory(record.facts())
        # This one also knows the ids in steps that were taken back.
        ever = Directory([f for f in record.all_facts() if isinstance(f, Attempt | Roster)])
        keys = ever.keys(student.identities)

        def is_theirs(identity: Identity) -> bool:
            if found := standing.keys([identity]):
                return found == {student.key}
            return bool(found := ever.keys([identity])) and found <= keys

        own = [a for a in of_kind(Attempt, record.all_facts()) if all(map(is_theirs, a.who))]
        names = {PurePosixPath(file.origin).parts[0] for attempt in own for file in attempt.files}

        def kept(fact: Fact) -> Fact | None:
            if isinstance(fact, Roster):
                return replace(fact, people=tuple(i for i in fact.people if not is_theirs(i)))
            if isinstance(fact, Inbox):
                aside = {k: v for k, v in fact.aside.items() if not _names_any(k, names)}
                return replace(fact, aside=aside)
            if isinstance(fact, Attempt | Decision):
                who = tuple(identity for identity in fact.who if not is_theirs(identity))
                return replace(fact, who=who) if len(who) > isinstance(fact, Join) else None
            return fact

        return cls(record, kept)

    @property
    def folders(self) -> list[Path]:
        """Those in submitted/ that would bring the work back."""
        left = {
            (fact.step.lesson, fact.who[0].id)
            for fact in self.kept
            if isinstance(fact, Attempt) and fact.folder == SUBMITTED
        }
        gone = {
            (a.step.lesson, a.who[0].id)
            for a in of_kind(Attempt, self.gone)
            if a.folder == SUBMITTED
        }
        paths = (self.record.course.path("submitted", *each) for each in sorted(gone - left))
        return [path for path in paths if path.is_dir()]

    def carry_out(self) -> None:
        record = self.record
        lessons = [LessonRecord(record, name) for name in graded_lessons(record)]
        gone = {attempt.digest for attempt in of_kind(Attempt, self.gone)}
        current = {
            work.digest
            for lesson in lessons
            for work in lesson.works.values()
            if not any(attempt.digest in gone for attempt in work.counted)
        }
        folders = self.folders
        record.rewrite(self.kept, current)
        for folder in folders:
            remove_folder(folder)
        for path in record.course.root.glob("grades/*.changes.csv"):
            path.unlink()


def _names_any(path: str, names: set[str]) -> bool:
    # macOS keeps a twin of each file, with ._ before its name.
    return any(part.removeprefix("._") in names for part in PurePosixPath(path).parts)
