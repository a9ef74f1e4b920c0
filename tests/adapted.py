"""Lessons that an instructor has made from the bundled ones."""

from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from tests.courses import write

FIRST_CELL = """\
# A sample exam

```python
import numpy as np

from course import check, final_check, hint, progress, reveal, start

start("{name}")
```

"""
NO_EXERCISES = "from course.checking import Case, Lesson\n\nlesson = Lesson()\n"
DIVISOR_N = '''

@lesson.replace
def class_summaries(X, y, labels):
    """Priors, means and standard deviations with divisor n, in the order of labels."""
    import numpy

    groups = [X[y == label] for label in labels]
    priors = numpy.array([len(rows) / len(y) for rows in groups])
    means = numpy.array([rows.mean(axis=0) for rows in groups])
    return priors, means, numpy.array([rows.std(axis=0) for rows in groups])
'''


def own_lesson(course, name, text, checks=""):
    write(course / "source" / name / f"{name}.md", FIRST_CELL.format(name=name) + text)
    write(course / "source" / name / "checks.py", NO_EXERCISES + checks)
    return LessonSource(Course(course), name)
