"""The settings of nbgrader_config.py that bear on grading."""

import math
import re
import sys
from pathlib import Path
from typing import Any

from autograder.grading.variables import passed_variables
from autograder.model.course import Course
from autograder.model.limits import MB, Limits, Setup
from course.repair.names import imported_modules

# Libraries that are slow to import and safe to fork. Any other is imported by each notebook.
WARM_LIBRARIES = re.compile(
    r"(numpy|pandas|scipy|matplotlib|mpl_toolkits|sklearn|sympy|seaborn|statsmodels|networkx|PIL"
    r"|skimage|ipywidgets|pytest|unittest|hashlib)(\.|$)"
)
TAKES_AXES = re.compile(r"^def \w+\(.*\bax\b", re.MULTILINE)
PANDAS_PLOT = re.compile(r"(?<!plt)(?<!ax)\.(plot|hist|boxplot)\b")


def run_setup(course: Course, name: str, code: list[str], confined: bool, inbox: Path) -> Setup:
    """`code` is the masters' cells, which say what is worth importing ahead."""
    config, is_lesson = course.config, course.is_lesson(name)
    modules = [module for cell in code for module in imported_modules(cell)]
    preload = [m for m in modules if WARM_LIBRARIES.match(m) or is_lesson and m[:6] == "course"]
    if "pandas" in preload and not is_lesson and any(map(PANDAS_PLOT.search, code)):
        preload += ["matplotlib.pyplot", "pandas.plotting._matplotlib"]
    if is_lesson and any(map(TAKES_AXES.search, code)):
        preload.append("course.checking.canvas")
    steps = ["source", "submitted", "autograded", "feedback"]
    hidden = [course.root, course.home, inbox.resolve()]
    hidden += [
        course.root / config.CourseDirectory.get(f"{step}_directory", step) for step in steps
    ]
    hidden.append(Path(config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")))
    return Setup(
        preload=list(dict.fromkeys(["numpy.random", *preload])),
        is_lesson=is_lesson,
        confined=confined,
        fork=config.Grading.get("fork", sys.platform == "linux"),
        hidden=[str(path) for path in hidden],
        readable=[str(course.root / path) for path in config.Grading.get("readable", [])],
        variables=passed_variables(course),
        limits=_limits(config),
    )


def _limits(config: Any) -> Limits:
    default = Limits()
    seconds = config.Execute.get("timeout", default.cell_seconds)
    lines = config.LimitOutput.get("max_lines", default.output_lines)
    is_cut = lines > 0 and config.LimitOutput.get("enabled", True)
    return Limits(
        cell_seconds=seconds if seconds and seconds > 0 else math.inf,
        memory=int(config.Grading.get("memory_mb", default.memory // MB) * MB),
        output_lines=lines if is_cut else default.output_characters,
    )
