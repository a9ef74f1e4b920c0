"""What a student reads under a failed check, for mistakes that nobody listed."""

import re
import textwrap
import zipfile
from dataclasses import replace

import pytest

from autograder.authoring.handout import write_handout
from autograder.model.course import BUNDLED, Course
from course.checking import frozen
from course.checking.frozen import FrozenLesson
from tests.learner import kernel_in, play
from tests.released import unpack_release

FIRST = "import numpy as np\nfrom course import check, hint, start\nstart({!r})"
LESSONS = {
    name: path.name.partition(".")[0]
    for path in frozen.BUNDLED.glob("*.json")
    for name in FrozenLesson.read(path).checks
}
LAST_CLASS_ONLY = """
def bayes_posterior(prior, likelihood):
    # Bayes' rule, one fish at a time.
    out = np.zeros(likelihood.shape)
    for i in range(len(likelihood)):
        total = 0
        for k in range(len(prior)):
            total = prior[k] * likelihood[i, k]
        out[i] = prior * likelihood[i] / total
    return out"""


def unlisted(check):
    examples = [replace(example, mistake_outputs={}) for example in check.examples]
    return replace(check, sentences={}, examples=examples)


@pytest.fixture
def told(tmp_path):
    """The verdict and the diagnosis, once these cells have run. `alter` changes every check."""

    def run(name, *cells, alter=unlisted):
        file_name = frozen.file_name(LESSONS[name])
        if alter:
            lesson = FrozenLesson.read(frozen.BUNDLED / file_name)
            checks = {each: alter(check) for each, check in lesson.checks.items()}
            (tmp_path / file_name).write_text(replace(lesson, checks=checks).dumps())
        for cell in [FIRST.format(LESSONS[name]), *cells]:
            assert not kernel.run(textwrap.dedent(cell)).stops
        ran = kernel.run(f"check({name!r})")
        return " ".join(ran.error.split()), "".join(ran.shown[:-1])

    with kernel_in(tmp_path) as kernel:
        run.kernel = kernel
        yield run


def quoted(diagnosis):
    return [int(number) for number in re.findall(r"^ *(\d+) \| ", diagnosis, re.MULTILINE)]


def test_the_line_is_quoted_with_its_number_and_the_fix_is_left_for_the_last_hint(told):
    _, diagnosis = told("bayes_posterior", LAST_CLASS_ONLY)
    assert diagnosis == (
        "**Look at line 8.** Each pass of the loop replaces `total`, so only the last one counts."
        "\n\n```python\n8 | total = prior[k] * likelihood[i, k]\n```"
    )
    fix = "For line 8, try `total = total + prior[k] * likelihood[i, k]`"
    hints = [told.kernel.run('hint("bayes_posterior")').shown[0] for _ in range(6)]
    assert fix not in hints[0] and fix in hints[-1]
    told.kernel.run(LAST_CLASS_ONLY.replace("total = p", "total += p"))
    assert told.kernel.run('check("bayes_posterior")').printed.startswith("✓")
    assert fix not in told.kernel.run('hint("bayes_posterior")').shown[0]


@pytest.mark.parametrize(
    ("name", "cell", "lines", "said"),
    [
        pytest.param(
            "most_probable",
            """\
            def most_probable(scores, labels):
                best = []
                for row in scores:
                    best.append(labels[row.argmax()])
                    return np.array(best)""",
            [5],
            "`return` is inside the loop",
            id="return in the loop",
        ),
        pytest.param(
            "normal_pdf",
            """\
            def normal_pdf(x, mu, sigma):
                height = 1 / sigma * np.sqrt(2 * np.pi)
                return height * np.exp(-0.5 * ((x - mu) / sigma) ** 2)""",
            [2],
            "`1 / sigma * np.sqrt(2 * np.pi)`",
            id="a missing bracket",
        ),
        pytest.param(
            "bayes_posterior",
            """\
            def bayes_posterior(prior, likelihood):
                joint = prior + likelihood
                evidence = joint.sum(axis=0, keepdims=True)
                return joint / evidence""",
            [2, 3],
            "wrong axis",
            id="two faults",
        ),
        pytest.param(
            "gaussian_log_density",
            """\
            def gaussian_log_density(X, mean, cov):
                gaps = X - mean
                distances = np.sum(gaps @ np.linalg.inv(cov) * gaps, axis=1)
                log_det = np.sum(np.log(np.diag(cov)))
                return -0.5 * (len(mean) * np.log(2 * np.pi) + log_det + distances)""",
            [4],
            "the rest of your code works",
            id="a misunderstanding that no edit mends",
        ),
        pytest.param(
            "log_joint",
            """\
            from scipy.stats import norm
            def log_joint(x, mus, sigmas, prior):
                density = norm.pdf(x[:, None], mus, sigmas)
                return np.log(prior * density)""",
            [3],
            "underflows to 0",
            id="underflow",
        ),
        pytest.param(
            "hand_means",
            "bass = (1.3 + 0.91) / 2\nsalmon = (0.7 + 0.26 + 0.9) / 3\n%pwd\n"
            "hand_means = [bass, salmon, 0.285]",
            [2],
            "line 2",
            id="a computed value",
        ),
    ],
)
def test_the_faulty_line_is_found(told, name, cell, lines, said):
    _, diagnosis = told(name, cell)
    assert quoted(diagnosis) == lines and said in diagnosis
    assert "0.74" not in diagnosis  # The salmon's mean.


def test_a_chance_match_with_a_listed_mistake_is_not_named(told):
    cell = """\
        def accuracy(y_true, y_pred):
            right = 0
            for truth, guess in zip(y_true, y_pred):
                if truth == guess:
                    right =+ 1
            return right / len(y_true)"""
    verdict, diagnosis = told("accuracy", cell, alter=None)
    assert "share of wrong" not in verdict
    assert quoted(diagnosis) == [5] and "`=+` does not add" in diagnosis


@pytest.mark.parametrize(
    ("axis", "product", "line", "said"), [(0, "*", 3, "matrix product"), (1, "@", 2, "wrong axis")]
)
def test_an_error_about_shapes_gets_its_real_cause(told, axis, product, line, said):
    cell = f"""\
        def covariance_matrix(X):
            C = X - X.mean(axis={axis})
            return C.T {product} C / (len(X) - 1)"""
    verdict, diagnosis = told("covariance_matrix", cell, alter=None)
    assert "keepdims" not in verdict + diagnosis
    assert quoted(diagnosis) == [line] and said in diagnosis


def test_only_an_answer_that_calls_a_wrong_one_is_said_to_build_on_it(told):
    wrong = "def covariance_matrix(X):\n    return X"
    cell = """\
        def fit_qda(X, y):
            labels = np.unique(y)
            groups = [X[y == label] for label in labels]
            shares = [len(rows) / len(labels) for rows in groups]
            means = [rows.mean(axis=0) for rows in groups]
            return labels, shares, means, [np.cov(rows.T) for rows in groups]"""
    verdict, diagnosis = told("fit_qda", wrong, cell)
    assert "builds on" not in verdict and quoted(diagnosis) == [4]
    verdict, diagnosis = told("fit_qda", cell.replace("np.cov(rows.T)", "covariance_matrix(rows)"))
    assert "builds on `covariance_matrix`" in verdict and not diagnosis


def test_a_fault_in_a_helper_is_found_in_the_helpers_own_cell(told):
    helper = "ROOT = np.sqrt(2 * np.pi)\n\ndef bell(z):\n    return np.exp(z**2 / 2) / ROOT"
    cell = "def normal_pdf(x, mu, sigma):\n    return bell((x - mu) / sigma) / sigma"
    _, diagnosis = told("normal_pdf", helper, cell)
    assert "line 4 of the cell with `bell`" in diagnosis and "sign" in diagnosis


def test_an_exam_explains_nothing(told):
    def for_exam(check):
        return replace(unlisted(check), diagnoses=False)

    verdict, diagnosis = told("bayes_posterior", LAST_CLASS_ONLY, alter=for_exam)
    assert "is not right yet" in verdict and "Your result" not in verdict and not diagnosis


def test_checks_that_0_1_0_froze_get_a_diagnosis(told, tmp_path):
    old = "course/lessons/01_fish.checks.json"
    (unpack_release(tmp_path, old) / old).rename(tmp_path / "01_fish.checks.json")
    assert quoted(told("bayes_posterior", LAST_CLASS_ONLY, alter=None)[1]) == [8]


def test_it_works_in_a_handout_with_no_solutions(tmp_path):
    with zipfile.ZipFile(write_handout(Course(BUNDLED), "01_fish", tmp_path / "h.zip")) as archive:
        archive.extractall(tmp_path)
    patience = "from course.diagnosis import service as s\ns.SERVICE.limits = s.Limits(120)"
    cells = [FIRST.format("01_fish"), patience, LAST_CLASS_ONLY, 'check("bayes_posterior")']
    assert "Look at line 8." in play(tmp_path, cells)[3]
