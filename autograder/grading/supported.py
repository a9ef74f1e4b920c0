"""Refuse, by name, each setting that could change a mark and that `bayeslab grade` cannot honour.

What is not listed here is refused, so a setting that a later nbgrader adds is refused too.
"""

import logging
import re
from typing import Any

from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from autograder.model.config import PARTS
from autograder.model.course import Course
from autograder.model.errors import Refusal

# nbgrader's own code runs these, with all of their settings.
RUN_BY_NBGRADER = """
    IncludeHeaderFooter InstantiateTests CheckCellMetadata ClearSolutions ClearHiddenTests
    ClearMarkScheme LateSubmissionPlugin
""".split()  # noqa: SIM905
HONOURED = {
    "CourseDirectory": """
        root db_url course_id directory_structure source_directory release_directory ignore
        submitted_directory autograded_directory feedback_directory student_id_exclude""",
    "Autograde": "exclude_overwriting",
    "Execute": "timeout",
    "IgnorePattern": "enabled pattern",
    "LimitOutput": "enabled max_lines",
    "AssignLatePenalties": "plugin_class",
}
HARMLESS_ANYWHERE = "default_language display_data_priority force permissions"
HARMLESS = {
    "CourseDirectory": """
        assignment_id student_id groupshared include max_file_size max_dir_size solution_directory
        source_with_tests_directory""",
    "Autograde": "create_student",
    "NotebookExporter": "enabled optimistic_validation",
    "ClearOutput": "remove_metadata_fields",
    "OverwriteCells": "add_missing_cells missing_cell_notification",
    "Execute": """
        allow_errors allow_error_names error_on_timeout execute_retries interrupt_on_timeout
        iopub_timeout ipython_hist_file raise_on_iopub_timeout record_timing shell_timeout_interval
        shutdown_kernel startup_timeout store_widget_state""",
    "LimitOutput": "max_traceback",
    "GenerateAssignment": """
        create_assignment no_database exporter_class pre_convert_hook post_convert_hook""",
    "LockCells": "enabled lock_all_cells lock_grade_cells lock_readonly_cells lock_solution_cells",
    # These two do nothing until they are enabled.
    "RegexRemovePreprocessor": "patterns",
    "TagRemovePreprocessor": """
        remove_cell_tags remove_all_outputs_tags remove_single_output_tags remove_input_tags
        remove_metadata_fields""",
}
HARMLESS_KERNEL_ARGUMENT = re.compile(
    r"--(HistoryManager\.\w+|InlineBackend\.figure_formats?|(\w+\.)?log[-_]level|colors)=.*"
    r"|--(\w+\.)?matplotlib=inline|--debug|--quiet"
)
OWN_SETTINGS = {
    "Grading": {"memory_mb", "readable", "fork", "variables"},
    "LateWork": {"percent_per_day", "cap_percent", "grace_minutes", "timezone"},
}


def require_supported(course: Course) -> None:
    config = course.config
    for part in PARTS:
        for name, value in config[part].items():
            if not is_accepted(part, name, value) and _changes_nbgrader(part, name, value):
                raise unsupported(f"This course sets c.{_written_in(config, part, name)}.{name}")
    for section, known in OWN_SETTINGS.items():
        if unknown := set(config[section]) - known:
            raise Refusal(f"c.{section}.{min(unknown)} is none of {', '.join(sorted(known))}.")


def unsupported(reason: str) -> Refusal:
    return Refusal(f"{reason}, which `bayeslab grade` cannot run. Use `nbgrader autograde`.")


def is_accepted(part: str, name: str, value: Any) -> bool:
    if (part, name) == ("Execute", "extra_arguments"):
        return all(HARMLESS_KERNEL_ARGUMENT.fullmatch(str(argument)) for argument in value)
    if (part, name) == ("Execute", "kernel_name"):
        return value in ("", "python", "python3")
    listed = f"{HONOURED.get(part, '')} {HARMLESS.get(part, '')} {HARMLESS_ANYWHERE}".split()
    return name in listed or part in RUN_BY_NBGRADER or isinstance(value, Config)


def nbgrader_class(part: str) -> Any:
    import nbconvert
    from nbgrader import converters, coursedir, plugins, preprocessors

    modules = (coursedir, converters, preprocessors, plugins, nbconvert, nbconvert.preprocessors)
    return next(getattr(module, part) for module in modules if hasattr(module, part))


def _changes_nbgrader(part: str, name: str, value: Any) -> bool:
    """Not if nbgrader has no such setting, or this is its default. Few courses get this far."""
    kind = nbgrader_class(part)
    if name not in kind.class_traits(config=True):
        return False
    default = getattr(kind(log=logging.Logger(part, logging.CRITICAL)), name)
    if isinstance(value, LazyConfigValue):
        return True
    return _with_classes(value) != _with_classes(default)


def _with_classes(value: Any) -> Any:
    """A class of nbgrader's or nbconvert's may be given by its dotted name."""
    from traitlets import import_item

    if isinstance(value, list | tuple):
        return list(map(_with_classes, value))
    if isinstance(value, str) and re.fullmatch(r"(nbgrader|nbconvert)(\.\w+)+", value):
        try:
            return import_item(value)
        except ImportError:
            return value
    return value


def _written_in(config: Config, part: str, name: str) -> str:
    """The section in which the instructor will find the setting: often that of a base class."""
    for base in reversed(PARTS[part].sections[:-1]):
        if name in config[base]:
            written = config[base][name]
            if isinstance(written, LazyConfigValue) or written == config[part][name]:
                return base
    return part
