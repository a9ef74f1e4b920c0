"""`bayeslab mark`."""

import os
import tempfile
from pathlib import Path

from autograder.cli.course_record import opened, refresh
from autograder.gradebook.lesson import graded_lessons
from autograder.model.course import CONFIG, Course
from autograder.study.jupyter import serve

SETTINGS = 'get_config().HTMLExporter.preprocessors = ["autograder.marking.guide.ShowGuide"]\n'


def open_formgrader(course: Course, port: int, browser: bool) -> None:
    print("Marks are saved as you type them. Press Ctrl-C here when you have finished.", flush=True)
    with tempfile.TemporaryDirectory() as extra:
        Path(extra, CONFIG).write_text(SETTINGS)
        search = os.pathsep.join(filter(None, [extra, os.environ.get("JUPYTER_CONFIG_PATH")]))
        url = "/formgrader/gradebook"
        serve("jupyter_server", course.home, url, port, browser, JUPYTER_CONFIG_PATH=search)

    with opened(course) as record:
        for lesson in graded_lessons(record):
            unmarked = sum(grade.unmarked for grade in refresh(record, lesson).grades)
            print(f"{lesson}: feedback, table and report are up to date. {unmarked} left to mark.")
