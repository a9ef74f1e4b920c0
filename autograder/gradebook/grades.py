"""A student's grade, from their work, its result and the decisions about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.gradebook.attempts import Work
from autograder.gradebook.directory import of_kind
from autograder.gradebook.late import LateWork, duration, in_utc
from autograder.gradebook.marks import add_marks, concern_of
from autograder.model.attempt import digest
from autograder.model.facts import Acceptance, Extension, Fact, Mark
from autograder.model.grade import Concern, Grade
from autograder.model.result import Item, Key, Result, Review
from autograder.model.rubric import Rubric
from autograder.model.student import Student

UNGRADED = "It has not been graded as it now stands. Run `bayeslab grade`."
ORDER = "The order of the attempts is unknown"
NO_TIME = "The time of hand-in is unknown"


@dataclass(frozen=True)
class Rules:
    """What is the same for the whole class. `has_times` says that a file of times was given."""

    points: dict[Key, float]
    rubrics: dict[Key, Rubric]
    late_work: LateWork
    has_times: bool = False


def grade_of(
    student: Student,
    facts: list[Fact],
    work: Work | None,
    result: Result | None,
    rules: Rules,
    doubts: list[Concern],
) -> Grade:
    """`doubts` are about who the student is."""
    grade = Grade(student.id, student.name, "missing", sum(rules.points.values()))
    grade.extension = next((e.seconds for e in reversed(of_kind(Extension, facts))), 0)
    grade.concerns = list(doubts)
    if work is None:
        return grade
    result = Result(work.held) if work.held else result or Result(UNGRADED)
    grade.status, grade.work, grade.files = "held", work.digest, list(_files(work, result))
    grade.who = work.counted[-1 if result.held else result.attempt].who
    grade.items = _unrun_items(rules, facts, work) if result.held else result.items
    if result.held and not grade.items:
        grade.concerns.insert(0, Concern("Held", result.held))
        return grade
    grade.notes = list(result.notes)
    grade.concerns += [concern_of(review, grade) for review in result.reviews]
    grade.concerns += _order_doubts(work, result)
    add_marks(grade, facts, rules.rubrics)
    _apply_lateness(grade, work, len(work.counted) - 1 if result.held else result.last_used, rules)
    accepted = {acceptance.key for acceptance in of_kind(Acceptance, facts)}
    grade.concerns = [concern for concern in grade.concerns if concern.key not in accepted]
    grade.status = "needs_review" if grade.unmarked or grade.concerns else "graded"
    return grade


def items_by_hand(rules: Rules) -> list[Item]:
    return [Item(*key, points, None, is_manual=True) for key, points in rules.points.items()]


def _unrun_items(rules: Rules, facts: list[Fact], work: Work) -> list[Item]:
    """Held work is marked wholly by hand, once a marker has begun on it."""
    items = items_by_hand(rules)
    latest = {mark.cell: mark for mark in of_kind(Mark, facts) if mark.work == work.digest}
    begun = any(m.score is not None and m.answer == items[0].digest for m in latest.values())
    return items if items and begun else []


def _files(work: Work, result: Result) -> Iterator[tuple[str, str, str]]:
    places = {attempt.digest: place for place, attempt in enumerate(work.counted)}
    for attempt in work.attempts:
        for file in attempt.files:
            if (place := places.get(attempt.digest)) is None:
                yield file.origin, "superseded", "an earlier attempt was chosen"
            else:
                unused = ("set aside", "the submission is held")
                yield file.origin, *result.uses.get(f"{place}/{file.origin}", unused)


def _order_doubts(work: Work, result: Result) -> Iterator[Concern]:
    if doubtful := [pair for pair in dict.fromkeys(result.replaced) if work.is_in_doubt(*pair)]:
        earlier, later = (work.attempts.index(work.counted[place]) + 1 for place in doubtful[-1])
        cause, why = ORDER, f"Nothing shows that it replaces attempt {earlier}"
        if work.choice and work.attempts[earlier - 1].digest == work.choice.attempt:
            cause, why = (
                "New work came after a choice",
                f"It came after you chose attempt {earlier}",
            )
        message = f"Attempt {later} was graded. {why}."
        yield Concern(cause, message, digest(cause, work.digest, work.repeats))


def _apply_lateness(grade: Grade, work: Work, last_used: int, rules: Rules) -> None:
    policy, attempt = rules.late_work, work.timed(last_used)
    grade.attempt, time, doubt = attempt.digest, work.time_of(attempt), ""
    if time and (time.tzinfo or policy.timezone):
        grade.time = in_utc(time, policy.timezone)
    elif time:
        doubt = (
            f"{attempt.source} gives times without a time zone. Set c.LateWork.timezone, as in "
            '"Europe/Berlin", or give the due date again with --due.'
        )
    elif attempt.unread_time:
        doubt = f"The date {attempt.unread_time!r} cannot be read. Give the time with --times."
    elif attempt.late:
        grade.late = "LATE in Canvas, which gives no time, so no penalty was applied"
        doubt = "This late attempt has no time yet. Give it with --times." * rules.has_times
    if doubt and policy.due:
        grade.concerns.append(concern_of(Review(NO_TIME, doubt), grade))
    if seconds := policy.seconds_late(grade.time, grade.extension):
        grade.late = f"Late by {duration(seconds)}"
    for notebook in dict.fromkeys(notebook for notebook, _ in grade.cells):
        score = sum(mark or 0 for key, mark in grade.cells.items() if key[0] == notebook)
        grade.penalties[notebook] = policy.penalty(grade.student, score, seconds)
    grade.score = round(sum(mark or 0 for mark in grade.cells.values()) - grade.penalty, 6)
