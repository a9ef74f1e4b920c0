"""What the marking page's edits do to the record, and what it is given to show."""

import contextlib
import itertools
import json

import pytest
from hypothesis import given, strategies as st

from autograder.authoring.sample_class import LABEL, sample_class
from autograder.authoring.source import LessonSource
from autograder.gradebook.lock import course_lock
from autograder.marking.alike import alike_order
from autograder.marking.answers import body_of
from autograder.marking.assistants import shares
from autograder.marking.edits import AnswerEdit, Edit, ItemEdit, Marking, net_edits
from autograder.marking.office import Busy, Office
from autograder.marking.settling import Settlement, settle
from autograder.model.course import BUNDLED, Course
from autograder.model.rubric import RubricItem, guide_of
from course.repair.cells import MasterCell
from tests.courses import bayeslab, configure, copy_of, grades, hand_in, index_of, table, write
from tests.marking import (
    SQUARE,
    WHY,
    WRITTEN,
    graded_class,
    master,
    shown_picture,
    submission,
)

pytestmark = pytest.mark.xdist_group("marking_record")
IDS = map(str, itertools.count())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("marking") / "course")


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path / "course")


@pytest.fixture
def office(course):
    with contextlib.closing(Office(Course(course), "ann")) as office:
        yield office


def ref_of(office, student):
    return next(ref for ref, work in office.desk("ps1").works.items() if work.name == student)


def edit(office, student, question=WHY, **now):
    desk, ref = office.desk("ps1"), ref_of(office, student)
    work, points = desk.works[ref], desk.questions[question].points
    row = work.rows[question]
    change = AnswerEdit(question, ref, row.digest, work.digest, points, row.marking, Marking(**now))
    return Edit(next(IDS), (change,))


def mark(office, student, question=WHY, **now):
    assert office.apply("ps1", [edit(office, student, question, **now)]) == []


def regrade(course, notebook=None, **options):
    if notebook:
        write(course / "source" / "ps1" / "ps1.ipynb", notebook)
    return bayeslab("grade", "ps1", cwd=course, **options)


def guide(text, **role):
    return guide_of(MasterCell("", "markdown", "", "", text, role))


def test_every_lessons_rubric_becomes_items_that_add_up(lesson):
    for cell in lesson.master.cells:
        if cell.id in lesson.questions:
            found = guide(cell.source)
            assert sum(item.points for item in found.items) == cell.metadata.nbgrader.points
            assert found.model and not found.scheme


def test_a_free_text_mark_scheme_is_kept_apart_from_the_model_answer():
    scheme = "Half for the idea.\n- be kind"
    found = guide(f"Because.\n=== BEGIN MARK SCHEME ===\n{scheme}\n=== END MARK SCHEME ===")
    assert (found.model, found.scheme, found.items) == ("Because.", scheme, ())


@given(st.lists(st.text("abc ", max_size=12), max_size=12))
def test_identical_answers_come_together(texts):
    order = alike_order(texts)
    assert sorted(order) == list(range(len(texts)))
    runs = [words for words, _ in itertools.groupby({*texts[i].split()} for i in order) if words]
    assert all(runs.count(words) == 1 for words in runs)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8), st.integers(0, 8))
def test_a_file_that_is_merged_again_goes_on_from_the_last_merge(scores, merged):
    states = [Marking(), *map(Marking, scores)]
    edits = [
        Edit(str(n), (AnswerEdit(WHY, "r", "d", "w", 3, *pair),))
        for n, pair in enumerate(itertools.pairwise(states))
    ]
    recorded = {each.id for each in net_edits(edits[:merged], set())}
    found = [(e.answers[0].was, e.answers[0].now) for e in net_edits(edits, recorded)]
    assert found == ([(states[merged], states[-1])] if merged < len(scores) else [])


def test_edits_that_arrive_twice_or_out_of_range_change_nothing(course, office):
    sent = [edit(office, "s1", score=1)]
    office.apply("ps1", sent)
    mark(office, "s1", score=2)
    last = office.record.last_step
    assert office.apply("ps1", sent) == []
    for wrong in ({"score": 4}, {"score": -1}, {"score": float("nan")}, {"ticks": ("none",)}):
        assert len(office.apply("ps1", [edit(office, "s1", **wrong)])) == 1
    with course_lock(Course(course)), pytest.raises(Busy):
        mark(office, "s1", score=3)
    assert office.record.last_step == last


def test_a_comment_and_a_mark_from_two_markers_both_count(course, office):
    both = [edit(office, "s1", score=1), edit(office, "s1", comment="Why?")]
    office.apply("ps1", both)
    grade = grades(course)["s1"]
    assert (grade.status, grade.cells["ps1", "why"]) == ("graded", 1)
    assert grade.comments == {("ps1", "why"): "Why?"}


def test_removing_an_answers_only_item_leaves_it_unmarked_and_the_master_moves_no_tick(
    course, office
):
    first, second = office.desk("ps1").rubrics[WHY]
    mark(office, "s1", ticks=(first.id,))
    mark(office, "s2", ticks=(first.id, second.id), adjustment=-0.5)
    regrade(course, master("\n\n**Rubric**\n- 3 points: anything."))
    assert "anything" in office.desk("ps1").questions[WHY].scheme
    gone = RubricItem(first.id, first.text, first.points, is_removed=True)
    office.apply("ps1", [Edit("gone", items=(ItemEdit(WHY, first, gone),))])
    assert [grades(course)[s].cells["ps1", "why"] for s in ("s1", "s2")] == [None, 0.5]
    stale = ItemEdit(WHY, first, RubricItem(first.id, "Other", 1))
    assert "changed it first" in office.apply("ps1", [Edit("stale", items=(stale,))])[0]


def test_marks_given_before_a_regrade_are_questioned_where_it_matters(course, office):
    mark(office, "s1", SQUARE, score=0.5)
    late = [edit(office, "s2", score=3), edit(office, "s3", score=3)]
    changed = master()
    changed.cells[index_of(changed, "why")].metadata.nbgrader.points = 6
    changed.cells[index_of(changed, "square")].source = "assert square(2) == 4"
    hand_in(course, "s3", submission(why="Another answer."))
    regrade(course, changed)
    assert office.apply("ps1", late) == []
    found = grades(course)
    assert "its check now gives 2" in found["s1"].why
    assert "3 of 3, and is now worth 6" in found["s2"].why
    assert "has changed since ann gave 3" in found["s3"].why
    assert found["s3"].cells["ps1", "why"] is None


def test_a_marked_cell_can_go_once_its_marks_are_cleared_on_the_page(course, office):
    mark(office, "s1", score=1, comment="Hm.")
    shorter = master()
    del shorter.cells[index_of(shorter, "why")]
    assert "Clear all marks" in regrade(course, shorter, ok=False)
    mark(office, "s1")
    regrade(course)
    assert "why" not in table(course)["s1"]


def test_held_late_and_mended_work_is_shown_as_it_is(course, office):
    def work(student):
        return office.desk("ps1").works[ref_of(office, student)]

    assert (work("s5").total, work("s5").doubts[0].cause) == ("held, with no score", "Held")
    assert ref_of(office, "s5") not in office.desk("ps1").awaiting(WHY)
    configure(course, "c.LateWork.percent_per_day = 10")
    hand_in(course, "s5", submission(why="Mended."))
    hand_in(course, "s4", "2027-03-02 09:00:00 UTC", name="timestamp.txt")
    roster = write(course / "roster.csv", "id\ns1\ns2\ns3\ns4\ns5\ns6\n")
    bayeslab("grade", "ps1", "--due", "2027-03-01 23:59 UTC", "--roster", roster, cwd=course)
    assert work("s4").total == "6.3 / 10" and "costs 0.7 points" in work("s4").late
    assert (work("s5").total, work("s5").doubts) == ("7 / 10 so far", [])
    assert "s6" in table(course) and len(office.desk("ps1").works) == 5


@pytest.mark.parametrize("action", ["accept", "choose"])
def test_an_unknown_order_of_attempts_is_settled(course, office, tmp_path, action):
    for name in "ab":
        inbox = write(tmp_path / name / "s9.ipynb", submission(why=f"Version {name}.")).parent
        bayeslab("grade", "ps1", inbox, cwd=course)
    (doubt,) = office.desk("ps1").works[ref := ref_of(office, "s9")].doubts
    settle(office.desk("ps1"), Settlement(action, (ref,), doubt.cause, 1), "ann")
    regrade(course)
    grade = grades(course)["s9"]
    assert not grade.concerns
    assert grade.items[-1].answers[-1].source == f"Version {'a' if action == 'choose' else 'b'}."


def test_the_figure_beside_an_answer_is_the_students_own(course, office):
    notebook = submission(why=WRITTEN["s1"])
    shown = notebook.cells[index_of(notebook, "shown")]
    shown["outputs"] = [shown_picture(), 7, {"data": {"text/html": ["<script>", 1]}}]
    hand_in(course, "s1", json.loads(json.dumps(notebook)))
    regrade(course)
    (saved,) = body_of(office.desk("ps1"), ref_of(office, "s1"), WHY).figures
    assert saved.is_saved and saved.html.count("<img") == 1 and "<script" not in saved.html
    lacking = body_of(office.desk("ps1"), ref_of(office, "s2"), WHY).figures[-1]
    assert (lacking.html, lacking.is_near) == ("", True)


@pytest.mark.parametrize("by_question", [False, True])
def test_shares_cover_each_unmarked_answer_once(office, by_question):
    mark(office, "s1", score=1)
    found = shares(office.desk("ps1"), ["a", "b", "c"], by_question).values()
    refs = [ref for share in found for ref in share.get(WHY, [])]
    assert sorted(refs) == sorted(ref_of(office, student) for student in ("s2", "s3"))
    assert sum(map(bool, found)) == (1 if by_question else 2)


def test_the_demos_written_answers_differ_and_are_labelled():
    samples = sample_class(LessonSource(Course(BUNDLED), "02_activity"), 30)
    cells = [cell for sample in samples for cell in json.loads(sample.notebook)["cells"]]
    written = [c["source"] for c in cells if c["id"] == "brochure" and LABEL in c["source"]]
    assert len(set(written)) > 20
