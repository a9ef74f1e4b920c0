"""What `bayeslab grade` prints."""

from collections import Counter
from typing import TYPE_CHECKING

from autograder.cli.terminal import printable
from autograder.model.course import Course

if TYPE_CHECKING:
    from autograder.cli.pipeline import Summary

MAX_ROWS = 40


def print_summary(course: Course, lesson: str, summary: "Summary", seconds: float) -> None:
    published = summary.published
    assert published is not None
    everyone = published.grades
    # A small class is listed whole. Of a large one, only those who need a person.
    listed = everyone if len(everyone) <= MAX_ROWS else [s for s in everyone if s.concerns]
    width = max((len(printable(s.student, 30)) for s in listed), default=0)
    for s in listed[:MAX_ROWS]:
        score = "" if s.score is None else f"{round(s.score, 2):g} / {s.max_score:g}"
        note = printable(s.note, 300 if s.concerns else 70)
        print(f"{printable(s.student, 30):{width}}  {s.status:12}  {score:>10}  {note}".rstrip())
    if len(listed) > MAX_ROWS:
        print(f"... and {len(listed) - MAX_ROWS} more in the class report.")

    if summary.changes:
        print(f"\n{len(summary.changes)} automatic marks changed (grades/{lesson}.changes.csv):")
    for student, cell, before, after, _ in summary.changes[:MAX_ROWS]:
        old, new = ("none" if mark is None else f"{mark:g}" for mark in (before, after))
        print(f"  {printable(student)}  {cell}: {old} -> {new}")

    if summary.lines:
        print("", *map(printable, summary.lines), sep="\n")
    source = "" if summary.kind == "plain" else f" from {summary.kind}"
    print(f"\nGraded {summary.graded}{source} in {seconds:.1f} s; {summary.unchanged} unchanged.")
    print(f"Students: {_counts(Counter(s.status for s in everyone))}.")
    timed = [grade for grade in everyone if grade.time]
    if len(timed) > 2 and all(grade.late for grade in timed):
        print(f"All {len(timed)} are late. If the due date is wrong, give it again with --due.")
    print(f"Files: {_counts(published.files) or 'none'} (grades/{lesson}.files.csv).")
    print(f"Class report: {published.report}")
    print(f"The term:     {published.term}")
    print(f"Grade table:  {published.table}")
    print(f"Feedback:     {course.path('feedback', lesson, '<student>')}")
    if unmarked := sum(s.unmarked for s in everyone):
        print(f"To mark:      {unmarked} answers, with `bayeslab mark`")


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))
