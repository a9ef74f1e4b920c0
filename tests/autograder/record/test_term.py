"""Random terms, against a model that is too simple to be wrong."""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from autograder.gradebook.record import Record
from autograder.gradebook.rows import Rows
from autograder.model.facts import Attempt, Mark
from tests.autograder.record.instructor import OTHER_MASTER, Instructor, id_in, name_in, version
from tests.courses import lesson_record, mark_by_hand, plain_master, table, write

STUDENTS = st.sampled_from([1, 2, 3])
# Where a command can be cut short.
WRITES = [(Record, "store"), (Record, "save_result"), (Record, "set_note"), (Rows, "flush")]


def answer_in(attempt):
    """Every second notebook leaves the written answer as it was."""
    return f"Answer {attempt // 2}."


class Term(RuleBasedStateMachine):
    @initialize(lms=st.sampled_from(["Canvas", "Moodle", "Blackboard", "Brightspace"]))
    def begin(self, lms):
        self.lms, self.do = lms, Instructor(Path(tempfile.mkdtemp()))
        self.handed_in = {student: ["notebook"] for student in (1, 2, 3)}
        self.downloads = []  # Each maps a student to the numbers of their attempts in it.
        self.seen = []  # The downloads, as first graded.
        self.withdrawn = {}  # A download's place in `seen`, to the step that took it back.
        self.steps, self.marks, self.points, self.facts = [], [], 3, set()
        self.download({1, 2}, 0, None)

    def teardown(self):
        if hasattr(self, "do"):
            shutil.rmtree(self.do.files)

    def last_step(self):
        with lesson_record(self.do.course) as lesson:
            return lesson.record.last_step

    @rule(
        students=st.sets(STUDENTS, min_size=1),
        kind=st.sampled_from(["notebook", "notebook", "pdf"]),
    )
    def students_hand_in(self, students, kind):
        for student in students:
            self.handed_in[student].append(kind)
        self.save({1, 2, 3})

    def save(self, students):
        # Canvas and Moodle give only the latest attempt.
        last = -1 if self.lms in ("Canvas", "Moodle") else 0
        self.downloads.append(
            {s: list(range(1, len(self.handed_in[s]) + 1))[last:] for s in students}
        )

    @rule(
        students=st.sets(STUDENTS, min_size=1),
        back=st.integers(0, 3),
        cut=st.none() | st.sampled_from(WRITES),
    )
    def download(self, students, back, cut):
        """Grades the new download, which may be of part of the class, or an earlier one."""
        self.save(students)
        download = self.downloads[-1 - back % len(self.downloads)]
        files = {
            name_in(self.lms, student, n, "ps1.ipynb" if is_notebook else f"notes{n}.pdf"): (
                version(n, answer_in(n)) if is_notebook else "%PDF"
            )
            for student, attempts in download.items()
            for n in attempts
            for is_notebook in [self.handed_in[student][n - 1] == "notebook"]
        }
        inbox = self.do.zip("download.zip", files)
        if download in self.seen and self.seen.index(download) in self.withdrawn:
            assert "was taken back" in self.do.refused("grade", "ps1", inbox)
            return
        if cut:
            with mock.patch.object(*cut, side_effect=MemoryError), contextlib.suppress(MemoryError):
                self.do.grade(inbox)
        self.do.grade(inbox)
        if download not in self.seen:
            self.seen.append(download)
            with lesson_record(self.do.course) as lesson:
                self.steps.append(
                    max(f.step.number for f in lesson.facts if isinstance(f, Attempt))
                )

    @rule()
    def wrong_download(self):
        files = {name_in(self.lms, s, 28, "ps2.ipynb"): json.dumps(OTHER_MASTER) for s in (1, 2)}
        assert "ps2" in self.do.refused("grade", "ps1", self.do.zip("wrong.zip", files))

    @rule(student=STUDENTS, share=st.sampled_from([0, 0.5, 1]))
    def mark(self, student, share):
        if notebooks := self.notebooks(student):
            mark = student, answer_in(notebooks[-1]), share * self.points, self.points
            was = self.expected(student)
            mark_by_hand(self.do.course, id_in(self.lms, student), "why", mark[2])
            if was[2] != mark[2] or was[3]:
                self.marks.append(mark)
            self.do.grade()

    @rule(points=st.sampled_from([1, 3, 4]))
    def edit_master(self, points):
        master = plain_master()
        master.cells[-2].metadata.nbgrader.points = self.points = points
        write(self.do.course / "source" / "ps1" / "ps1.ipynb", master)
        self.do.grade()

    @rule(which=st.integers(0, 9))
    def take_back_or_restore(self, which):
        place = which % len(self.seen)
        if place in self.withdrawn:
            self.do("undo", self.withdrawn.pop(place))
        else:
            self.do("undo", self.steps[place])
            self.withdrawn[place] = self.last_step()

    @precondition(lambda self: self.marks)
    @rule(name=st.sampled_from(["gradebook.db", "autograded", "feedback"]))
    def delete(self, name):
        path = self.do.course / name
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        self.do.grade()

    def attempts(self, student):
        counted = [d for place, d in enumerate(self.seen) if place not in self.withdrawn]
        numbers = list(dict.fromkeys(n for download in counted for n in download.get(student, [])))
        return numbers if self.lms == "Moodle" else sorted(numbers)

    def notebooks(self, student):
        return [n for n in self.attempts(student) if self.handed_in[student][n - 1] == "notebook"]

    def expected(self, student):
        """The status, the automatic and the written mark, and whether the written one is open."""
        if not (notebooks := self.notebooks(student)):
            return "held", None, None, True
        own = [mark[1:] for mark in self.marks if mark[0] == student]
        fitting = [mark for mark in own if mark[0] == answer_in(notebooks[-1])]
        _, score, points = (fitting or own or [(None, None, None)])[-1]
        is_open = not fitting or points != self.points
        is_unordered = self.lms == "Moodle" and len(notebooks) > 1
        status = "needs_review" if is_open or is_unordered else "graded"
        return status, notebooks[-1] / 10, score and min(score, self.points), is_open

    @invariant()
    def the_table_equals_the_model(self):
        found = {
            student: (
                row["status"],
                *(float(row[c]) if row[c] else None for c in ("credit", "why")),
            )
            for student, row in table(self.do.course).items()
        }
        present = [student for student in (1, 2, 3) if self.attempts(student)]
        assert found == {id_in(self.lms, s): self.expected(s)[:3] for s in present}

    @invariant()
    def nothing_is_gone(self):
        with lesson_record(self.do.course) as lesson:
            facts = lesson.record.all_facts()
            attempts = [fact for fact in facts if isinstance(fact, Attempt)]
            assert all(file.content for file in lesson.record.files(attempts))
        assert self.facts <= set(map(repr, facts))
        self.facts = set(map(repr, facts))
        assert len(attempts) == sum(len(each) for d in self.seen for each in d.values())
        assert sum(isinstance(fact, Mark) for fact in facts) == len(self.marks)


TestTerm = Term.TestCase
TestTerm.settings = settings(max_examples=12, stateful_step_count=14)
