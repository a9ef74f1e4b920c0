"""The order of a student's attempts, which of them count, and when the work was handed in."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from autograder.gradebook.directory import of_kind
from autograder.gradebook.format_1 import upload_digest
from autograder.model.attempt import TIMESTAMP, digest
from autograder.model.facts import SUBMITTED, Attempt, Choice, Fact, HandInTime
from autograder.model.student import PLAIN


@dataclass(frozen=True)
class Work:
    """`attempts` are all of a student's, oldest first, and `counted` those that are graded.

    `repeats` is how often an earlier attempt came again in an inbox that gives no order.
    """

    attempts: list[Attempt]
    counted: list[Attempt]
    choice: Choice | None = None
    times: dict[str, datetime] = field(default_factory=dict)
    repeats: int = 0

    @cached_property
    def digest(self) -> str:
        return digest([(a.content, [file.origin for file in a.files]) for a in self.counted])

    @property
    def held(self) -> str:
        """Why it cannot be told which attempt to grade."""
        unread = [a.unread_time for a in self.counted if a.unread_time and not self.is_settled(a)]
        if unread and len({a.content for a in self.counted if not a.folder}) > 1:
            return (
                f"The date {unread[0]!r} cannot be read, so the order of the attempts is unknown. "
                "See `bayeslab history`, and name one with `bayeslab choose`."
            )
        return ""

    def is_settled(self, attempt: Attempt) -> bool:
        """Whether the instructor knew of this attempt when choosing."""
        return self.choice is not None and attempt.step.number < self.choice.step.number

    def is_in_doubt(self, earlier: int, later: int) -> bool:
        """Whether nothing shows that the one counted attempt came before the other."""
        if self.is_settled(self.counted[earlier]):
            if self.is_settled(self.counted[later]):
                return False
            if self.choice and self.counted[earlier].digest == self.choice.attempt:
                return True
        first, second = self.counted[earlier], self.counted[later]
        # An export has the active submission, and a student can make an earlier one active again.
        if first.source == second.source == "Gradescope":
            return first.step.number > second.step.number or self.repeats > 0
        proven = [first]
        for attempt in self.counted[earlier + 1 : later + 1]:
            if any(precedes(each, attempt) for each in reversed(proven)):
                proven.append(attempt)
        return proven[-1] is not self.counted[later]

    def timed(self, last_used: int) -> Attempt:
        """The attempt whose time decides lateness."""
        for place in range(len(self.counted) - 1, last_used, -1):
            if self.counted[place].time and self._only_gives_time(place):
                return self.counted[place]
        # What the instructor put in by hand was handed in when the attempt before it was.
        for attempt in reversed(self.counted[: last_used + 1]):
            if self.time_of(attempt) or attempt.source != PLAIN:
                break
        return attempt

    def time_of(self, attempt: Attempt) -> datetime | None:
        return self.times.get(attempt.digest, attempt.time)

    def _only_gives_time(self, place: int) -> bool:
        attempt = self.counted[place]
        earlier = {(f.path, f.content) for each in self.counted[:place] for f in each.files}
        new = {f.path for f in attempt.files if (f.path, f.content) not in earlier}
        return attempt.source == PLAIN and new <= {TIMESTAMP}


def work_of(facts: list[Fact]) -> Work | None:
    """From the facts about one student in one lesson."""
    attempts: list[Attempt] = []
    seen: set[str] = set()
    repeats = 0
    for attempt in of_kind(Attempt, facts):
        if attempt.digest in seen:
            is_unordered = attempt.order is None or attempt.source == "Gradescope"
            repeats += is_unordered and attempt.digest != attempts[-1].digest
            continue
        seen.add(attempt.digest)
        later = (place for place, other in enumerate(attempts) if precedes(attempt, other))
        attempts.insert(next(later, len(attempts)), attempt)
    if not attempts:
        return None
    choice = next((c for c in reversed(of_kind(Choice, facts)) if c.attempt in seen), None)
    counted = attempts
    if choice:
        end = [attempt.digest for attempt in attempts].index(choice.attempt) + 1
        since = [a for a in attempts[end:] if a.step.number > choice.step.number]
        counted = attempts[:end] + since
    times = {fact.attempt: fact.time for fact in of_kind(HandInTime, facts)}
    return Work(attempts, counted, choice, times, repeats)


def precedes(one: Attempt, other: Attempt) -> bool:
    """Whether there is evidence that `one` was handed in before `other`."""
    if one.folder and one.folder == other.folder:
        return one.step.number < other.step.number
    if other.replaces and upload_digest(one) in other.replaces:
        return True
    if one.replaces and upload_digest(other) in one.replaces:
        return False
    if _was_put_in_after(other, one) or _was_put_in_after(one, other):
        return _was_put_in_after(other, one)
    if one.who[0].lms == other.who[0].lms and None not in (one.order, other.order):
        # With one number and other files, the instructor has mended the download.
        return (one.order, one.step.number) < (other.order, other.step.number)
    if one.time and other.time and one.time.tzinfo and other.time.tzinfo:
        return one.time < other.time
    return False


def _was_put_in_after(attempt: Attempt, other: Attempt) -> bool:
    """Whether it was put into submitted/ by an instructor who had the other already."""
    return attempt.folder == SUBMITTED and bool(
        attempt.changed and attempt.changed > other.step.time
    )
