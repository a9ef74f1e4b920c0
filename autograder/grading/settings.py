"""The settings of nbgrader_config.py that bear on grading."""

import math
import re
import sys
from pathlib import Path
from typing import Any

from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.limits import MB, Limits, Setup
from autograder.model.names import imported_modules

# Libraries that are slow to import and safe to fork. Any other is imported by each notebook.
WARM_LIBRARIES = re.compile(
    r"(numpy|pandas|scipy|matplotlib|mpl_toolkits|sklearn|sympy|seaborn|statsmodels|networkx|PIL"
    r"|skimage|ipywidgets|pytest|unittest|hashlib)(\.|$)"
)
CONVERTERS = ["BaseConverter", "Autograde", "GenerateFeedback", "Exporter", "NotebookExporter"]
OWN_CODE = ["sanitize_preprocessors", "autograde_preprocessors", "preprocessors"]
OWN_CODE += ["pre_convert_hook", "post_convert_hook", "exporter_class"]
OWN_SETTINGS = {
    "Grading": {"memory_mb", "readable", "fork"},
    "LateWork": {"percent_per_day", "cap_percent", "grace_minutes", "timezone"},
}


def require_supported(course: Course) -> None:
    for section in [*CONVERTERS, "GenerateAssignment"]:
        custom = {"preprocessors"} if section == "GenerateAssignment" else set(OWN_CODE)
        for name in sorted(custom & set(course.config[section])):
            if course.config[section][name] is not None:
                raise unsupported(f"This course sets c.{section}.{name}")
    for section, known in OWN_SETTINGS.items():
        if unknown := set(course.config[section]) - known:
            raise Refusal(f"c.{section}.{min(unknown)} is none of {', '.join(sorted(known))}.")


def unsupported(reason: str) -> Refusal:
    return Refusal(f"{reason}, which `bayeslab grade` cannot run. Use `nbgrader autograde`.")


def run_setup(course: Course, name: str, code: list[str], confined: bool, inbox: Path) -> Setup:
    """`code` is the masters' cells, which say what is worth importing ahead."""
    config, is_lesson = course.config, course.is_lesson(name)
    modules = [module for cell in code for module in imported_modules(cell)]
    preload = [m for m in modules if WARM_LIBRARIES.match(m) or is_lesson and m[:6] == "course"]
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
        limits=_limits(config),
    )


def _limits(config: Any) -> Limits:
    default = Limits()
    seconds = config.Execute.get("timeout", config.ExecutePreprocessor.get("timeout", 30))
    lines = config.LimitOutput.get("max_lines", default.output_lines)
    return Limits(
        cell_seconds=seconds if seconds and seconds > 0 else math.inf,
        memory=int(config.Grading.get("memory_mb", default.memory // MB) * MB),
        output_lines=lines if lines > 0 else default.output_characters,
    )
