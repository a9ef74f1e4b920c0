import os
import re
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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failed_if_wrongly_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failed_if_wrongly_skipped((yield))


def failed_if_wrongly_skipped(report):
    """Where BAYESLAB_MAY_SKIP is set, as in CI, a skip's reason must match that pattern."""
    allowed = os.environ.get("BAYESLAB_MAY_SKIP")
    if allowed and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not re.search(allowed, reason):
            report.outcome, report.longrepr = "failed", f"This may not be skipped here. {reason}"
    return report


# A lesson's tests share costly fixtures, so they stay on one worker.
LESSONS = [pytest.param(n, marks=pytest.mark.xdist_group(n)) for n in Course(BUNDLED).lessons()]


@pytest.fixture(scope="session", params=LESSONS)
def lesson(request):
    """Each bundled lesson in turn."""
    return LessonSource(Course(BUNDLED), request.param)
