"""The environment variables that student code sees."""

import os

# Parallelism comes from grading many submissions at once. It also keeps forking safe.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"], "1"
)
PASSED_ON = (
    "PATH",
    "LANG",
    "LC_",
    "TZ",
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "OPENBLAS_",
    "CONDA_PREFIX",
)


def student_environment() -> dict[str, str]:
    """Only what Python needs to run, so that no token or password of the grader's gets through."""
    return {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}
