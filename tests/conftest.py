import os
import sys

import pytest
from hypothesis import settings

from autograder.authoring.source import LessonSource
from autograder.model.course import BUNDLED, Course
from autograder.sandbox.environment import ONE_THREAD

os.environ.update(ONE_THREAD, MPLBACKEND="agg")
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


# A lesson's tests share costly fixtures, so they stay on one worker.
LESSONS = [pytest.param(n, marks=pytest.mark.xdist_group(n)) for n in Course(BUNDLED).lessons()]


@pytest.fixture(scope="session", params=LESSONS)
def lesson(request):
    """Each bundled lesson in turn."""
    return LessonSource(Course(BUNDLED), request.param)
