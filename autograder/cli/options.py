"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CourseFolder = Annotated[Path, Option("--course", metavar="DIR", help="The course folder.")]
Lesson = Annotated[str, Argument(metavar="LESSON", help="Its name, such as 02_activity, or 02.")]
AnyLesson = Annotated[str | None, Argument(metavar="[LESSON]", help="By default, all of them.")]
HERE = Path()
