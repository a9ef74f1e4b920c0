"""Each setting of nbgrader's is honoured, harmless, or refused by name."""

import os
import random
import sys

import pytest
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from autograder.grading import supported
from autograder.grading.settings import run_setup
from autograder.grading.supported import nbgrader_class, require_supported
from autograder.model.config import CONTAINERS, PARTS
from autograder.model.course import Course
from autograder.model.errors import Refusal
from tests.courses import answered, bayeslab, hand_in, plain_course, plain_master, run, table, write

ORDINARY = """
import os
os.environ["OMP_NUM_THREADS"] = "4"
os.environ["SAMPLE_API_TOKEN"] = "not for students"
c.NbGrader.logfile, c.Application.log_level = "log.txt", "DEBUG"
c.Exchange.root, c.Exchange.path_includes_course = "/srv/exchange", True
c.ExchangeFactory.exchange = "sample.Exchange"
c.FormgradeExtension.port, c.HTMLExporter.template_name = 9000, "sample"
c.CourseDirectory.groupshared, c.CourseDirectory.max_file_size = True, 10
c.CourseDirectory.ignore.append("*.bak")
c.BaseConverter.permissions, c.Autograde.create_student = 644, False
c.ClearSolutions.code_stub = {"python": "pass"}
c.ExecutePreprocessor.timeout, c.ExecutePreprocessor.startup_timeout = 60, 120
c.Execute.kernel_name, c.Execute.iopub_timeout = "python3", 30
c.Execute.extra_arguments.append("--HistoryManager.hist_file=:memory:")
c.LockCells.lock_all_cells = c.OverwriteCells.add_missing_cells = True
"""


@pytest.fixture
def course_with(tmp_path):
    def make(settings):
        write(tmp_path / "nbgrader_config.py", f"import os\n{settings}\n")
        return Course.at(tmp_path)

    before = dict(os.environ)
    yield make
    os.environ.clear()
    os.environ.update(before)


def setup_of(course):
    require_supported(course)
    return run_setup(course, "ps1", [], True, course.root)


def test_the_tables_match_nbgrader():
    for name, part in PARTS.items():
        kind = nbgrader_class(name)
        assert ["Configurable", *part.sections] == kind.section_names()
        listed = f"{supported.HONOURED.get(name, '')} {supported.HARMLESS.get(name, '')}".split()
        assert set(listed) <= set(kind.class_traits())
    for (section, name), default in CONTAINERS.items():
        assert section == "Grading" or getattr(nbgrader_class(section)(), name) == default
    steps = Autograde().sanitize_preprocessors + Autograde().autograde_preprocessors
    steps += GenerateAssignment().preprocessors
    assert {step.__name__ for step in steps} - set(PARTS) == {"ClearMetadataPreprocessor"}


def test_every_trait_is_accepted_or_refused_by_its_name(course_with):
    refused = set()
    for part in PARTS:
        for name in nbgrader_class(part).class_traits(config=True):
            if not supported.is_accepted(part, name, ["other"]):
                with pytest.raises(Refusal, match=rf"c\.{part}\.{name}\b"):
                    require_supported(course_with(f"c.{part}.{name} = ['other']"))
                refused.add(name)
    assert {"timeout_func", "on_cell_start", "notebook_id", "skip_cells_with_tag"} <= refused


SPELLINGS = [
    *(
        f"c.{section}.timeout = NUMBER"
        for section in [
            *PARTS["Execute"].sections,
            "Autograde.Execute",
            "NotebookExporter.NotebookClient",
            "Autograde.Exporter.Execute",
            "BaseNbConvertApp.NotebookExporter.ExecutePreprocessor",
        ]
    ),
    *(f"c.{s}.course_id = ' cNUMBER'" for s in ["CourseDirectory", "NbGrader", "Exchange"]),
    "c.NbGraderConfig.db_url = 'sqlite:///NUMBER.db'",
    "c.NbGrader.CourseDirectory.student_id_exclude = 'a,NUMBER'",
    "c.CourseDirectory.ignore.extend(['NUMBER'])",
    "c.BaseApp.ignore = 'NUMBER.txt'",
    "c.Autograde.exclude_overwriting.update({'ps1': ['NUMBER']})",
    "c.AutogradeApp.exclude_overwriting.update({'ps2': ['NUMBER']})",
    "c.BaseConverter.exclude_overwriting = {'ps3': ['NUMBER']}",
]


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_spellings_means_what_it_does_to_nbgrader(course_with, seed, monkeypatch):
    lines = random.Random(seed).sample(SPELLINGS, 5)
    course = course_with("\n".join(s.replace("NUMBER", str(n)) for n, s in enumerate(lines, 1)))
    monkeypatch.chdir(course.home)
    app = AutogradeApp()
    app.update_config(PyFileConfigLoader("nbgrader_config.py", ".").load_config())
    folders = CourseDirectory(parent=app)
    grader = Autograde(coursedir=folders, parent=app)
    exporter = grader.exporter_class(parent=grader, config=grader.config)
    execute = nbgrader_class("Execute")(parent=exporter)

    assert setup_of(course).limits.cell_seconds == execute.timeout
    assert course.config.Autograde.get("exclude_overwriting", {}) == grader.exclude_overwriting
    assert (course.ignore, course.db_url) == (folders.ignore, folders.db_url)
    assert course.course_id == folders.course_id
    assert course.excluded == set(folders.student_id_exclude.split(",")) - {""}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("c.Execute.extra_arguments = ['--IPKernelApp.exec_lines=x=1']", "Execute.extra_arguments"),
        ("c.NotebookClient.extra_arguments.append('--pylab')", "NotebookClient.extra_arguments"),
        ("c.ExecutePreprocessor.kernel_name = 'sample'", "ExecutePreprocessor.kernel_name"),
        ("c.NotebookClient.timeout_func = len", "NotebookClient.timeout_func"),
        ("c.Autograde.autograde_preprocessors.append('x.Y')", "Autograde.autograde_preprocessors"),
        ("c.Exporter.preprocessors = ['x.Y']", "Exporter.preprocessors"),
        ("c.OverwriteCells.enabled = False", "OverwriteCells.enabled"),
        ("c.TagRemovePreprocessor.enabled = True", "TagRemovePreprocessor.enabled"),
        ("c.Execute.timeout = '60'", "Execute.timeout must be a number"),
        ("os.environ['SAMPLE_MODE'] = 'exam'", "SAMPLE_MODE"),
    ],
)
def test_it_is_refused_by_name(course_with, settings, named):
    with pytest.raises(Refusal, match=named):
        setup_of(course_with(settings))


def test_defaults_and_names_that_nbgrader_ignores_are_not_refused(course_with):
    settings = """
c.Execute.enabled, c.Execute.no_such_setting, c.BaseConverter.pre_convert_hook = True, 1, None
c.Autograde.exporter_class = "nbconvert.exporters.NotebookExporter"
c.Autograde.autograde_preprocessors
c.Execute.timeout = 7"""
    assert setup_of(course_with(settings)).limits.cell_seconds == 7


def test_an_ordinary_course_needs_no_import_of_nbgrader(course_with):
    code = """
import pathlib, sys
from autograder.grading.settings import run_setup
from autograder.grading.supported import require_supported
from autograder.model.course import Course
course = Course.at(pathlib.Path())
require_supported(course)
setup = run_setup(course, "ps1", [], True, course.root)
print(setup.limits.cell_seconds, *setup.variables, course.ignore[-1], "nbgrader" in sys.modules)"""
    said = run(sys.executable, "-c", code, cwd=course_with(ORDINARY).home)
    assert said.split() == ["60", "OMP_NUM_THREADS", "*.bak", "False"]


def test_json_files_and_the_file_in_another_root_are_read(course_with, tmp_path):
    write(tmp_path / "nbgrader_config.json", '{"CourseDirectory": {"root": "inner"}}')
    write(tmp_path / "inner" / "nbgrader_config.py", "c.Execute.timeout = 9")
    assert setup_of(course_with("c.Execute.timeout = 5")).limits.cell_seconds == 9


def test_a_secret_that_an_assignment_reads_needs_a_decision(course_with, tmp_path):
    write(tmp_path / "source" / "ps1" / "ps1.ipynb", "os.environ['SAMPLE_KEY']")
    settings = "os.environ['SAMPLE_KEY'] = 'k'\n"
    with pytest.raises(Refusal, match="SAMPLE_KEY"):
        setup_of(course_with(settings))
    for choice, passed in [(True, {"SAMPLE_KEY": "k"}), (False, {})]:
        decision = f"c.Grading.variables.update({{'SAMPLE_KEY': {choice}}})"
        assert setup_of(course_with(settings + decision)).variables == passed


def test_a_variable_that_the_tests_read_reaches_them_and_a_token_does_not(tmp_path):
    master = plain_master()
    master.cells[7].source += """
import os
assert os.environ["SAMPLE_MODE"] == "exam" and "not for students" not in os.environ.values()"""
    course = plain_course(tmp_path, f"{ORDINARY}os.environ['SAMPLE_MODE'] = 'exam'", master)
    hand_in(course, "sample", answered())
    bayeslab("grade", "ps1", cwd=course)
    assert table(course)["sample"]["score"] == "7"
