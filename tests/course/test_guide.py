"""A learner's ordinary habits: Run All, skipping, revealing, and coming back tomorrow."""

import nbformat
import pytest

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled, reference_answers, release
from autograder.model.course import BUNDLED, Course
from course.checking.frozen import BUNDLED as CHECKS, FrozenLesson
from course.progress_file import FOLDER, Progress
from tests.learner import code_cells, kernel_in

FISH = LessonSource(Course(BUNDLED), "01_fish")
RIGHT = reference_answers(FISH)
GIVEN = [cell.source for cell in code_cells(release(FISH))]
FIRST, PRIOR_SHIFT = GIVEN[0], next(code for code in GIVEN if "prior_shift" in code)
WRONG_PDF = "def normal_pdf(x, mu, sigma):\n    return 0 * x"
USES_PDF = """def class_likelihoods(x, mus, sigmas):
    return np.column_stack([normal_pdf(x, mu, sigma) for mu, sigma in zip(mus, sigmas)])"""


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    # The figures have tests of their own.
    monkeypatch.setattr("course.widgets.fish.bell_curve", lambda *arguments: None)
    nbformat.write(release(FISH), tmp_path / "01_fish.ipynb")
    with kernel_in(tmp_path) as kernel:
        yield kernel


def solved_until(stop=None, **answers):
    """The lesson with right answers before `stop`, except for `answers`, and no `final_check`."""
    names = list(FISH.exercises)
    right = {f"{n}_answer": RIGHT[f"{n}_answer"] for n in names[: stop and names.index(stop)]}
    notebook = filled(release(FISH), right | {f"{n}_answer": code for n, code in answers.items()})
    del notebook.cells[-1]
    return notebook


def test_run_all_stops_at_the_first_exercise_left_and_says_where_that_is(kernel):
    assert kernel.run_all(solved_until("normal_pdf")) == "normal_pdf"
    assert "Exercise 6 of 11." in kernel.ran.shown[-1]


@pytest.mark.parametrize(
    ("name", "own", "next_name"),
    [
        ("hand_means", None, "hand_variances"),
        ("hand_means", "hand_means = [1, 2", "hand_variances"),
        ("normal_pdf", None, "class_likelihoods"),
        ("normal_pdf", WRONG_PDF, "class_likelihoods"),
    ],
)
def test_run_all_goes_past_a_revealed_exercise_even_after_a_restart(kernel, name, own, next_name):
    notebook = solved_until(name, **({name: own} if own else {}))
    assert kernel.run_all(notebook) in (name, f"{name}_answer")
    kernel.run(f'reveal("{name}", use=True)')
    for _ in range(2):
        assert kernel.run_all(notebook) == next_name
        assert "1 revealed" in kernel.run("progress()").printed
        kernel.restart()


def test_an_answer_that_was_only_looked_at_does_not_replace_your_own(kernel):
    notebook = solved_until("normal_pdf", normal_pdf=WRONG_PDF)
    kernel.run_all(notebook)
    kernel.run('reveal("normal_pdf")')
    assert kernel.run_all(notebook) == "normal_pdf"
    assert kernel.names["normal_pdf"](1, 1, 1) == 0


def test_run_all_goes_past_a_skipped_exercise_to_where_you_had_got(kernel):
    later = {"most_probable": RIGHT["most_probable_answer"]}
    notebook = solved_until("bayes_posterior", **later)
    assert kernel.run_all(notebook) == "bayes_posterior"
    kernel.run(later["most_probable"])
    kernel.run('check("most_probable")')
    kernel.restart()
    assert kernel.run_all(notebook) == "decision_boundaries"


def test_a_check_after_a_restart_loses_no_progress(kernel):
    assert kernel.run_all(solved_until(class_likelihoods=USES_PDF)) is None
    kernel.restart()
    kernel.run(FIRST)
    assert kernel.run('check("log_joint")').error == (
        "○ log_joint: You solved this before, but `log_joint` has not been run since the kernel "
        "started. Run the cells above first."
    )
    kernel.run(USES_PDF)
    assert "`normal_pdf` has not been run" in kernel.run('check("class_likelihoods")').error
    assert "whose cell has not been run yet" in kernel.run(PRIOR_SHIFT).error
    assert "11 of 11 solved" in kernel.run("progress()").printed


def test_an_error_under_a_widget_shows_the_students_line_and_none_of_ours(kernel):
    kernel.run_all(solved_until("bayes_posterior"))
    kernel.run("def bayes_posterior(prior, likelihood):\n    return likelihood @ np.ones(7)")
    first, place, line, cause = kernel.run(PRIOR_SHIFT).error.splitlines()
    assert first == "✗ This cell needs `bayes_posterior`, which is not right yet."
    assert place == "Python stopped in `bayes_posterior`, line 2 of its cell:"
    assert line.strip() == "return likelihood @ np.ones(7)" and cause.startswith("ValueError")

    kernel.run("def bayes_posterior(prior, likelihood):\n    return prior")
    assert kernel.run(PRIOR_SHIFT).error == first


def test_the_stop_button_shows_the_students_line(kernel):
    kernel.run_all(solved_until("bayes_posterior"))
    kernel.run("def bayes_posterior(prior, likelihood):\n    raise KeyboardInterrupt")
    for cell in (PRIOR_SHIFT, 'check("bayes_posterior")'):
        ran = kernel.run(cell)
        assert ran.stops and len(ran.error.splitlines()) == 4
        assert "You stopped" in ran.error and "in `bayes_posterior`, line 2" in ran.error


def test_your_own_cells_error_is_not_put_down_to_an_exercise(kernel):
    kernel.run_all(solved_until("normal_pdf", normal_pdf=WRONG_PDF))
    ran = kernel.run("normal_pdf(1, 2, 3)\nspeceis")
    assert ran.error_name == "NameError" and "line 2:\n    speceis" in ran.error
    assert "Traceback" in kernel.run("%tb").error


def test_a_given_name_that_you_have_reused_is_pointed_out(kernel):
    kernel.run_all(solved_until("most_probable"))
    kernel.run("mus = 'mine'")
    assert "has replaced the lesson's `mus`" in kernel.run(PRIOR_SHIFT).error


def test_hints_are_folded_under_a_failed_check_one_inside_another(kernel):
    kernel.run_all(solved_until("normal_pdf", normal_pdf=WRONG_PDF))
    folded, hints = kernel.ran.shown[-1], FISH.exercises["normal_pdf"].hints
    opened = folded.partition("</details>")[0].split("<details>")[1:]
    assert all(hint in part for hint, part in zip(hints, opened, strict=True))


def test_a_written_question_is_revealed_by_name_or_number(kernel):
    kernel.run(FIRST)
    assert "tiny_sea_bass" in kernel.run("progress()").printed
    for name in ("tiny_sea_bass", "Question 1"):
        assert "Sea bass has by far" in kernel.run(f'reveal("{name}")').shown[0]


def test_a_notebook_out_of_reach_gets_a_live_check_that_never_says_ready(kernel, tmp_path):
    (tmp_path / "01_fish.ipynb").unlink()
    kernel.run_all(solved_until(class_likelihoods=USES_PDF))
    report = kernel.run("final_check()").printed
    assert "11 of 11 pass" in report and "Not checked" in report
    assert "ready" not in report.lower()

    kernel.run(WRONG_PDF)
    kernel.run('reveal("log_joint", use=True)')
    report = kernel.run("final_check()").printed
    assert "8 of 11 pass" in report and "◐ log_joint" in report
    assert "may still earn its marks" in report.partition("✗ class_likelihoods")[2]


def test_final_check_names_an_unsaved_answer_and_what_may_still_earn_marks(kernel, tmp_path):
    notebook = solved_until("normal_pdf", normal_pdf=WRONG_PDF, class_likelihoods=USES_PDF)
    notebook.cells = [c for c in notebook.cells if "widgets." not in c.source]
    nbformat.write(notebook, tmp_path / "01_fish.ipynb")
    kernel.run_all(notebook)
    kernel.run("hand_priors = [1, 1, 1]")
    report = " ".join(kernel.run("final_check()").printed.split())
    assert "(save, or run their cells again): - hand_priors Written" in report
    assert "may still earn its marks" in report.partition("✗ class_likelihoods")[2]
    assert "Cells that raise an error" not in report and "Ready" not in report


def test_under_a_grader_the_guide_does_nothing(kernel, tmp_path, monkeypatch):
    Progress.open("01_fish").note_reveal("hand_priors", use=True)
    before = (tmp_path / FOLDER / "01_fish.json").read_bytes()
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    hooks = {event: list(each) for event, each in kernel.shell.events.callbacks.items()}
    assert kernel.run_all(solved_until("hand_priors")) == "hand_priors_answer"
    ran = kernel.run('check("hand_priors")')
    assert ran.stops and not ran.shown and "hand_priors" not in kernel.names
    assert all(
        kernel.shell.events.callbacks[e] == hooks[e] for e in ("pre_run_cell", "post_run_cell")
    )
    assert (tmp_path / FOLDER / "01_fish.json").read_bytes() == before


def test_two_kernels_of_one_lesson_keep_each_others_progress(tmp_path):
    one, other = Progress.open("01_fish", tmp_path), Progress.open("01_fish", tmp_path)
    one.note_check("hand_priors", "passed")
    other.note_check("hand_means", "passed")
    lesson = FrozenLesson.read(CHECKS / "01_fish.checks.json")
    assert Progress.open("01_fish", tmp_path).tally(lesson) == "2 of 11 solved"
