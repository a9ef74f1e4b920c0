"""What `bayeslab grade` is told: inboxes, a roster, times, a due date and extensions."""

from collections.abc import Iterator

from autograder.cli.options import Options
from autograder.gradebook import decisions
from autograder.gradebook.directory import of_kind
from autograder.gradebook.intake import add_inbox
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import Record
from autograder.gradebook.sources import changed_sources
from autograder.grading.foreign import SAMPLE, require_own
from autograder.lms.claims import Hints
from autograder.lms.inbox import Listing, open_inbox, open_submitted
from autograder.model.assignment import Assignment
from autograder.model.errors import Refusal
from autograder.model.facts import SUBMITTED, Attempt, Step


def take_in(record: Record, assignment: Assignment, options: Options) -> tuple[str, list[str]]:
    """Returns the kind of inbox, and any lines for the instructor."""
    name, course = assignment.name, record.course
    if options.roster:
        from autograder.lms.sheets.roster import read_roster

        decisions.add_roster(
            record, name, read_roster(options.roster.read_bytes(), name), options.roster.name
        )
    listing = submitted = open_submitted(course, name)
    if options.inbox:
        known = LessonRecord(record, name).directory.people.values()
        ids = {id_ for own in known for a in own for i in a.identities for id_ in i.person.ids}
        notebooks = [master.name for master in assignment.masters]
        listing = open_inbox(course, options.inbox, notebooks, Hints(name, ids))
    if listing.folder == SUBMITTED:
        _add(record, listing)
    else:
        _require_own_work(assignment, listing)
        _add(record, listing)
        _add(record, _mended(submitted, LessonRecord(record, name)))
    if not any(a.step.lesson == name for a in of_kind(Attempt, record.all_facts())):
        raise _no_work(name, f"in {course.path('submitted', name, '*')}")
    return listing.kind, list(_decide(record, name, options))


def require_graded_as_it_stands(lesson: LessonRecord) -> None:
    """Before marks leave the course: they must be those that `grade` would give now."""
    record, name = lesson.record, lesson.name
    remedy = f"Run `bayeslab grade {name}` first."
    if changed := changed_sources(record, name):
        raise Refusal(f"{name}/{changed[0]} has changed since the class was graded. {remedy}")
    submitted = open_submitted(lesson.course, name)
    if not any(attempt.folder == SUBMITTED for attempt in of_kind(Attempt, lesson.facts)):
        submitted = _mended(submitted, lesson)
    with record.transaction():  # The refusal takes the step back.
        if _add(record, submitted):
            raise Refusal(f"{submitted.path} has work that has not been graded. {remedy}")


def _add(record: Record, listing: Listing) -> Step | None:
    return add_inbox(
        record, listing.lesson, listing.path, map(listing.read, listing.attempts), listing.aside
    )


def _require_own_work(assignment: Assignment, listing: Listing) -> None:
    if not (keys := list(listing.attempts)):
        raise _no_work(assignment.name, "in the inbox")
    sample = keys[:: len(keys) // SAMPLE + 1]
    require_own(assignment, listing.path.name, (listing.read(key)[1] for key in sample))


def _no_work(lesson: str, where: str) -> Refusal:
    return Refusal(
        f"No work on {lesson} was found {where}. Name an LMS download, or a folder or zip that "
        "holds one folder or one notebook for each student."
    )


def _mended(submitted: Listing, lesson: LessonRecord) -> Listing:
    """Of submitted/, the folders of those who have work already."""
    submitted.attempts = {
        key: files
        for key, files in submitted.attempts.items()
        if any(student.id in lesson.works for student in lesson.enrolment.search(str(key[0])))
    }
    return submitted


def _decide(record: Record, name: str, options: Options) -> Iterator[str]:
    if options.due:
        decisions.set_due(LessonRecord(record, name), options.due)
    if options.extensions:
        decisions.extend(LessonRecord(record, name), options.extensions)
    if options.times:
        from autograder.lms.sheets.times import read_times

        rows = read_times(options.times.read_bytes(), name)
        if left := decisions.give_times(LessonRecord(record, name), rows):
            shown = ", ".join(map(str, left[:10]))
            yield f"{len(left)} rows of {options.times.name} have a time, but no work: {shown}."
