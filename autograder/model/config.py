"""Read nbgrader's settings as nbgrader does, without the second that importing it takes.

One setting can be written in many ways: under an old name, on a base class, inside the section of
the object that owns it, or as a change to its default. Here each is brought to its usual place, so
that `config.Execute.get("timeout")` is what nbgrader's own `Execute` would use.
"""

import contextlib
import copy
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, JSONFileConfigLoader, PyFileConfigLoader
from traitlets.config.loader import LazyConfigValue

from autograder.model.errors import Refusal


class Part(NamedTuple):
    """One of nbgrader's objects: the sections that it reads, weakest first, and its owner."""

    sections: list[str]
    owner: "Part | None" = None


def _part(sections: str, owner: Part | None = None) -> Part:
    return Part(["LoggingConfigurable", *sections.split()], owner)


def _converter(name: str) -> Part:
    app = _part(f"SingletonConfigurable Application JupyterApp NbGrader {name}App")
    return _part(f"BaseConverter {name}", app)


def _steps(converter: Part, *names: str) -> list[Part]:
    exporter = _part("Exporter NotebookExporter", converter)
    bases = {
        "Execute": "NotebookClient NbConvertBase Preprocessor ExecutePreprocessor",
        "ClearOutput": "NbConvertBase Preprocessor ClearOutputPreprocessor",
    }
    usual = "NbConvertBase Preprocessor"
    return [_part(f"{bases.get(n, usual)} NbGraderPreprocessor {n}", exporter) for n in names]


_GRADE, _RELEASE = _converter("Autograde"), _converter("GenerateAssignment")
_EXPORT = _part("Exporter NotebookExporter", _RELEASE)
_LATE = _steps(_GRADE, "AssignLatePenalties")[0]
PARTS = {
    part.sections[-1]: part
    for part in [
        _part("CourseDirectory", _GRADE.owner),
        _GRADE,
        _part("Exporter NotebookExporter", _GRADE),
        *_steps(_GRADE, "ClearOutput", "DeduplicateIds", "OverwriteKernelspec", "OverwriteCells"),
        *_steps(_GRADE, "Execute", "IgnorePattern", "LimitOutput", "SaveAutoGrades"),
        _LATE,
        _part("BasePlugin LateSubmissionPlugin", _LATE),
        _RELEASE,
        *_steps(_RELEASE, "IncludeHeaderFooter", "InstantiateTests", "LockCells", "ClearSolutions"),
        *_steps(_RELEASE, "CheckCellMetadata", "ComputeChecksums", "SaveCells"),
        *_steps(_RELEASE, "ClearHiddenTests", "ClearMarkScheme"),
        _part("NbConvertBase Preprocessor RegexRemovePreprocessor", _EXPORT),
        _part("NbConvertBase Preprocessor TagRemovePreprocessor", _EXPORT),
        _converter("GenerateFeedback"),
    ]
}
DEFAULT_IGNORE = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
# The settings that bayeslab reads itself. `append`, `extend` and `update` start from these values.
CONTAINERS: dict[tuple[str, str], Any] = {
    ("CourseDirectory", "ignore"): DEFAULT_IGNORE,
    ("Autograde", "exclude_overwriting"): {},
    ("Execute", "extra_arguments"): [],
    ("Grading", "readable"): [],
    ("Grading", "variables"): {},
}
_FOLDERS = ["source", "release", "submitted", "autograded", "feedback"]
_TEXTS = ["db_url", "course_id", "student_id_exclude", "directory_structure"]
TYPES: dict[tuple[str, str], tuple[Any, str]] = {
    **{key: (list | tuple | set, "a list") for key, value in CONTAINERS.items() if value != {}},
    **{key: (dict, "a dictionary") for key, value in CONTAINERS.items() if value == {}},
    **{("CourseDirectory", name): (str, "text") for name in _TEXTS},
    **{("CourseDirectory", f"{name}_directory"): (str | Path, "text") for name in _FOLDERS},
    ("CourseDirectory", "root"): (str | Path, "text"),
    ("Execute", "timeout"): (int | float | None, "a number"),
    ("LimitOutput", "max_lines"): (int, "a whole number"),
    ("IgnorePattern", "pattern"): (str, "text"),
    ("Grading", "memory_mb"): (int | float, "a number"),
}
OLD_SECTIONS = {
    **dict.fromkeys(["NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp"], "NbGrader"),
    "BaseNbConvertApp": "BaseConverter",
    "AutogradeApp": "Autograde",
    "AssignApp": "GenerateAssignment",
    "Assign": "GenerateAssignment",
    "FeedbackApp": "GenerateFeedback",
    "Feedback": "GenerateFeedback",
    "TransferApp": "Exchange",
}
_MOVED = """
    student_id assignment_id notebook_id directory_structure source_directory release_directory
    submitted_directory autograded_directory feedback_directory solution_directory db_url ignore
    course_id
""".split()  # noqa: SIM905
OLD_NAMES = {
    **{("NbGrader", name): ("CourseDirectory", name) for name in _MOVED},
    ("NbGrader", "course_directory"): ("CourseDirectory", "root"),
    ("Exchange", "course_id"): ("CourseDirectory", "course_id"),
    ("Exchange", "exchange_directory"): ("Exchange", "root"),
}


def read_config(home: Path) -> tuple[Config, set[str]]:
    """The settings, and the names of the environment variables that their files set."""
    folders = [*map(Path, reversed(jupyter_config_path())), home]
    written = Config()
    with contextlib.chdir(home), _variables_set() as variables:
        for name in ("jupyter_config", "nbgrader_config"):
            for folder in folders:
                _merge_files(written, folder, name)
        if (root := Path(_resolved(written).CourseDirectory.root)).resolve() != home.resolve():
            _merge_files(written, root, "nbgrader_config")
        return _resolved(written), variables


def _merge_files(config: Config, folder: Path, name: str) -> None:
    for suffix, loader in ((".py", PyFileConfigLoader), (".json", JSONFileConfigLoader)):
        if (path := folder / (name + suffix)).is_file():
            try:
                config.merge(_renamed(loader(path.name, str(folder)).load_config()))
            except Exception as error:
                raise Refusal(f"{path} fails: {error!r}") from error


@contextlib.contextmanager
def _variables_set() -> Iterator[set[str]]:
    """Comparing before and after would miss a variable that already had the same value."""
    names: set[str] = set()
    putenv = os.putenv

    def noting(name: Any, value: Any, /) -> None:
        names.add(os.fsdecode(name))
        putenv(name, value)

    os.putenv = noting
    try:
        yield names
    finally:
        os.putenv = putenv


def _renamed(config: Config) -> Config:
    for old, new in OLD_SECTIONS.items():
        if old in config:
            config[new].merge(config.pop(old))
    for (section, name), (new_section, new_name) in OLD_NAMES.items():
        if name in config[section]:
            config[new_section][new_name] = config[section].pop(name)
    return config


def _resolved(written: Config) -> Config:
    config = copy.deepcopy(written)
    for name, part in PARTS.items():
        config[name] = _seen_by(part, written)
    for (section, name), default in CONTAINERS.items():
        if isinstance(value := config[section].get(name), LazyConfigValue):
            config[section][name] = value.get_value(default)
        elif isinstance(value, str) and isinstance(default, list):
            config[section][name] = [value]
    for settings in config.values():
        if isinstance(settings, Config):
            # Merely reading a setting in the file leaves an empty change behind.
            for name, value in list(settings.items()):
                if isinstance(value, LazyConfigValue) and not value.to_dict():
                    del settings[name]
    for (section, name), (kind, words) in TYPES.items():
        if name in config[section] and not isinstance(value := config[section][name], kind):
            raise Refusal(f"c.{section}.{name} must be {words}, not {value!r}.")
    config.CourseDirectory.root = os.path.abspath(config.CourseDirectory.get("root") or ".")
    return config


def _seen_by(part: Part, written: Config) -> Config:
    seen = Config()
    for scope in [written, *([_seen_by(part.owner, written)] if part.owner else [])]:
        for section in part.sections:
            if section in scope:
                seen.merge(copy.deepcopy(scope[section]))
    return seen
