"""Add an inbox to the record. One that has been seen before changes nothing."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from autograder.gradebook.directory import of_kind
from autograder.gradebook.record import Record, taken_back
from autograder.model.attempt import File, digest
from autograder.model.errors import Refusal
from autograder.model.facts import SUBMITTED, Attempt, Inbox, Step


def add_inbox(
    record: Record,
    lesson: str,
    path: Path,
    found: Iterable[tuple[Attempt, list[File]]],
    aside: dict[str, str],
) -> Step | None:
    """Of a folder that has been seen before, only the students whose files have changed."""
    with record.transaction():
        attempts = [replace(each, files=tuple(map(record.store, files))) for each, files in found]
        facts = [fact for fact in record.all_facts() if fact.step.lesson == lesson]
        folder = attempts[0].folder if attempts else ""
        last = {a.who[0].id: a for a in of_kind(Attempt, facts) if folder and a.folder == folder}
        inbox = Inbox(str(path), digest(sorted(map(_content, attempts))), aside)
        if last or folder == SUBMITTED:
            new = [
                a
                for a in attempts
                if a.who[0].id not in last or last[a.who[0].id].content != a.content
            ]
            steps = {last[a.who[0].id].step.number for a in attempts if a.who[0].id in last}
        else:
            steps = {i.step.number for i in of_kind(Inbox, facts) if i.digest == inbox.digest}
            new = [] if steps else attempts
        withdrawn = taken_back(record.all_facts())
        if steps and not new and folder != SUBMITTED and steps <= withdrawn.keys():
            undone = withdrawn[max(steps)]
            raise Refusal(
                f"{path.name} was taken back in step {undone}, so nothing was changed. To have it "
                f"count again, run `bayeslab undo {undone}`."
            )
        return record.add(lesson, "inbox", [inbox, *new] if new else [])


def _content(attempt: Attempt) -> str:
    """The same wherever the inbox is kept, and whether or not it is unpacked."""
    return replace(attempt, folder="").digest
