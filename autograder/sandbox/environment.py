"""The environment variables that student code sees."""

import os
import sys
from collections.abc import Mapping

# Parallelism comes from grading many submissions at once. It also keeps forking safe.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"], "1"
)
FIXED = ONE_THREAD | {
    "JOBLIB_MULTIPROCESSING": "0",  # The same results, without starting more interpreters.
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",
    "TQDM_DISABLE": "1",  # Its bars go to stderr, which would fail a test.
}
PASSED_ON = """
    HOME LANG LC_ALL LC_CTYPE TZ PYTHONPATH PYTHONUSERBASE LD_LIBRARY_PATH CONDA_PREFIX
    MPLCONFIGDIR OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
""".split()  # noqa: SIM905


def student_environment(variables: Mapping[str, str]) -> dict[str, str]:
    """Only what Python and the course need, so that no token or password gets through."""
    kept = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    path = [os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin"]
    return kept | FIXED | {"PATH": os.pathsep.join(path), **variables} | ONE_THREAD
