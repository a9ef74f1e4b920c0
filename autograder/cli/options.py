"""Arguments that several commands share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CourseFolder = Annotated[Path, Option("--course", metavar="DIR", help="The course folder.")]
Lesson = Annotated[str, Argument(metavar="LESSON", help="Its name, such as 02_activity, or 02.")]
AnyLesson = Annotated[str | None, Argument(metavar="[LESSON]", help="By default, all of them.")]
HERE = Path()
Student = Annotated[str, Argument(metavar="STUDENT", help="Any id of theirs, or their full name.")]


@dataclass(frozen=True)
class Options:
    """Those of `bayeslab grade`."""

    inbox: Path | None = None
    roster: Path | None = None
    times: Path | None = None
    due: str | None = None
    extensions: list[str] = field(default_factory=list)
    confined: bool = True
    jobs: int | None = None
    force: bool = False
    scheduler: str | None = None
    start_over: bool = False
    # Whether to look for new work at all.
    scan: bool = True
