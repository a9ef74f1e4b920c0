"""The record in words: the steps of a course, and one student's attempts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from autograder.gradebook.directory import of_kind
from autograder.gradebook.late import duration
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import Record, taken_back
from autograder.model import facts as f
from autograder.model.student import Student

SHOWN = 3


def course_history(record: Record, lesson: str | None) -> Iterator[str]:
    facts = [fact for fact in record.all_facts() if not lesson or fact.step.lesson in (lesson, "")]
    return _steps(record, facts, SHOWN)


def steps_since(record: Record, number: int) -> Iterator[str]:
    for step, facts in _by_step([x for x in record.all_facts() if x.step.number > number]).items():
        yield f"Step {step.number}: {describe(facts)}."


def student_history(lesson: LessonRecord, student: Student) -> Iterator[str]:
    grade, work = lesson.grade(student), lesson.works.get(student.id)
    score = "" if grade.score is None else f", {grade.score:g} / {grade.max_score:g}"
    yield (
        f"{student.id} {student.name}".strip()
        + f" in {lesson.name}: {grade.status}{score}. {grade.note}"
    )
    ids = dict.fromkeys(id_ for each in student.identities for id_ in lesson.enrolment.ids(each))
    yield f"Known as: {', '.join(ids)}"
    inboxes = {inbox.step.number: Path(inbox.path).name for inbox in of_kind(f.Inbox, lesson.facts)}
    uses = iter(grade.files)
    for number, attempt in enumerate(work.attempts if work else [], 1):
        time = work and work.time_of(attempt) or attempt.unread_time or "no time"
        yield ""
        step = attempt.step.number
        yield f"Attempt {number}: {time}, from {inboxes[step]} (step {step})"
        for file, (_, use, why) in zip(attempt.files, uses):
            yield f"  {file.path}: {use}{why and f' ({why})'}"
    own: list[f.Fact] = [
        fact
        for fact in lesson.record.all_facts()
        if isinstance(fact, f.Attempt | f.Decision)
        and fact.step.lesson in (lesson.name, "")
        and student.key in lesson.directory.keys(fact.who)
    ]
    yield ""
    yield from _steps(lesson.record, own, len(own))


def _by_step(facts: list[f.Fact]) -> dict[f.Step, list[f.Fact]]:
    steps = defaultdict(list)
    for fact in facts:
        steps[fact.step].append(fact)
    return steps


def _steps(record: Record, facts: list[f.Fact], shown: int) -> Iterator[str]:
    withdrawn = taken_back(record.all_facts())
    for step, own in _sittings(facts, withdrawn):
        undone = (
            f" [taken back in step {withdrawn[step.number]}]" if step.number in withdrawn else ""
        )
        when = f"{step.time.astimezone():%Y-%m-%d %H:%M}"
        what = f"{step.lesson or 'all lessons'}: {describe(_last_words(own), shown)}"
        if (first := own[0].step.number) < step.number:
            what += f" (since step {first})"
        yield f"{step.number:>4}  {when}  {step.by}  {what}{undone}"


def _sittings(
    facts: list[f.Fact], withdrawn: dict[int, int]
) -> Iterator[tuple[f.Step, list[f.Fact]]]:
    """The marking page adds a step for each key, so one marker's run of them is told as one."""

    def sitting(fact: f.Fact) -> object:
        step = fact.step
        is_keystroke = step.action == f.MARKING and step.number not in withdrawn
        return (step.by, step.lesson, step.time.date()) if is_keystroke else step

    for _, run in groupby(facts, sitting):
        own = list(run)
        yield own[-1].step, own


def _last_words(facts: list[f.Fact]) -> list[f.Fact]:
    def subject(fact: f.Fact) -> object:
        return (type(fact), fact.who, fact.cell) if isinstance(fact, f.OnAnswer) else id(fact)

    return list({subject(fact): fact for fact in facts}.values())


def describe(facts: list[f.Fact], shown: int = SHOWN) -> str:
    """What one step did."""
    if inboxes := of_kind(f.Inbox, facts):
        senders = {attempt.who for attempt in of_kind(f.Attempt, facts)}
        return f"inbox {inboxes[0].path}, with work from {len(senders)}"
    if len(facts) <= shown:
        return "; ".join(map(_sentence, facts))
    counts = Counter(type(fact).__name__ for fact in facts)
    return ", ".join(
        f"{count} × {_NAMES.get(kind, kind.lower())}" for kind, count in counts.items()
    )


_NAMES = {"HandInTime": "time of hand-in", "SheetMatch": "row in the sheet", "Due": "due date"}
_NAMES |= {"OtherMark": "mark to settle", "RubricCopy": "rubric", "RubricChange": "rubric item"}


def _sentence(fact: f.Fact) -> str:
    who = " and ".join(map(str, fact.who[:2])) if isinstance(fact, f.Attempt | f.Decision) else ""
    match fact:
        case f.Attempt():
            names = ", ".join(file.path for file in fact.files[:SHOWN])
            return f"{who} handed in {names or 'nothing'}"
        case f.Roster():
            return f"a roster of {len(fact.people)}{fact.path and f', {fact.path}'}"
        case f.Due():
            return f"due {fact.time:%Y-%m-%d %H:%M} UTC" if fact.time else "no due date"
        case f.Undo():
            return f"took back step {fact.target}"
        case f.Mark():
            score = (
                "no mark by hand" if fact.score is None else f"{fact.score:g} of {fact.points:g}"
            )
            return f"{who}: {score} for {fact.cell[1]}{fact.reason and f' ({fact.reason})'}"
        case f.Comment():
            return f"{who}: comment on {fact.cell[1]}, {fact.text!r}"
        case f.OtherMark():
            score = "no mark" if fact.score is None else f"{fact.score:g}"
            return f"{who}: {score} for {fact.cell[1]}, which does not count until it is settled"
        case f.RubricCopy():
            return f"the rubric of {fact.cell[1]} was copied from the master"
        case f.RubricChange():
            what = "was removed" if fact.item.is_removed else f"is worth {fact.item.points:g}"
            return f"in the rubric of {fact.cell[1]}, {fact.item.text!r} {what}"
        case f.Acceptance():
            return f"{who}: accepted ({fact.cause})"
        case f.Extension():
            return f"{who}: extension of {duration(fact.seconds) or 'nothing'}"
        case f.HandInTime():
            return f"{who}: handed in at {fact.time}"
        case f.Choice():
            return f"{who}: an attempt was chosen"
        case f.Join():
            return f"{who} are {'two people' if fact.apart else 'one person'}"
        case f.SheetMatch():
            return f"{who} is {fact.row} in the sheet"
        case f.Removal():
            return f"{fact.who[0]} was removed"
    return type(fact).__name__
