"""`bayeslab mark`."""

import os
import tempfile
from pathlib import Path

from autograder.gradebook.store import Store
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

    from autograder.reports.publish import refresh

    for lesson in course.assignments():
        if Store(course, lesson).students():
            unmarked = sum(standing.unmarked for standing in refresh(course, lesson).standings)
            print(f"{lesson}: feedback, table and report are up to date. {unmarked} left to mark.")
