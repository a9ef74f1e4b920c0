"""Which of the environment variables that nbgrader_config.py sets are passed to notebooks.

Stock nbgrader passes them all. But one may be a password, and student code must see none.
"""

import os
import re

from autograder.model.course import Course
from autograder.model.errors import Refusal

SECRET = re.compile(r"TOKEN(?!IZER)|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|AUTH(?!OR\b)|KEY(_|$)")
FOR_SERVERS = re.compile(r"(JUPYTER|JPY_|NBGRADER_|NGSHARE_|PG[A-Z]|MYSQL_).*|(HTTPS?|NO)_PROXY")
FOR_LIBRARIES = re.compile(
    r"(PYTHON|MPL|LC_|OMP_|KMP_|MKL_|OPENBLAS_|NUMEXPR_|NUMBA_|NPY_|TF_|CUDA_|JAX_|XLA_|PYDEVD_).*"
    r"|PATH|LD_LIBRARY_PATH|LANG|TZ"
)


def passed_variables(course: Course) -> dict[str, str]:
    chosen = course.config.Grading.get("variables", {})
    undecided = sorted(course.variables.intersection(os.environ) - set(chosen))
    names = [name for name in chosen if chosen[name] and name in os.environ]
    names += [name for name in undecided if _is_for_notebooks(course, name)]
    return {name: os.environ[name] for name in sorted(names)}


def _is_for_notebooks(course: Course, name: str) -> bool:
    is_secret = SECRET.search(name.upper()) or re.search(r"://[^/]*@", os.environ[name])
    if FOR_LIBRARIES.fullmatch(name) and not is_secret:
        return True
    is_read = _is_named_by_an_assignment(course, name)
    if is_read and not is_secret:
        return True
    if not is_read and (is_secret or FOR_SERVERS.fullmatch(name.upper())):
        return False
    raise Refusal(
        f"This course sets os.environ[{name!r}], which could be a secret or could change a mark. "
        f"In nbgrader_config.py, write c.Grading.variables.update({{{name!r}: True}}) to let "
        "student code see it, or False to withhold it."
    )


def _is_named_by_an_assignment(course: Course, name: str) -> bool:
    word = re.compile(rb"\b%s\b" % re.escape(os.fsencode(name)))
    folders = [course.path("source", assignment) for assignment in course.assignments()]
    paths = (
        path for f in folders for kind in ("ipynb", "py", "sh") for path in f.rglob(f"*.{kind}")
    )
    return any(path.is_file() and word.search(path.read_bytes()) for path in paths)
