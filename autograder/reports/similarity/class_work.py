"""Gather what a class wrote, and compare it unless that has been done for the same work."""

from collections import defaultdict

from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import dumps, loads
from autograder.model.attempt import digest
from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.reports.similarity.leads import Leads, Texts, find_leads


class ClassWork:
    def __init__(self, lesson: LessonRecord) -> None:
        self._lesson = lesson
        self._work: dict[str, Texts] = {}
        self._senders: set[object] = set()
        self._groups: dict[str, list[str]] = defaultdict(list)

    def add(self, grade: Grade) -> None:
        if not grade.items or grade.who in self._senders:
            return
        self._senders.add(grade.who)
        texts: Texts = {}
        for item in grade.items:
            for answer in item.answers:
                if not answer.is_blank:
                    slot = item.grade_id, answer.kind == "code"
                    texts[slot] = (
                        f"{texts[slot]}\n\n{answer.source}" if slot in texts else answer.source
                    )
        self._work[grade.student] = texts
        identities = self._lesson.enrolment.students[grade.student].identities
        for group in {each.person.group for each in identities if each.lesson == self._lesson.name}:
            self._groups[group] += [grade.student] * bool(group)

    def _hand_ins(self) -> dict[str, Texts]:
        """A roster's group is a team, and not a section, if its members all sent the same."""
        teams = [
            g for g in self._groups.values() if all(self._work[s] == self._work[g[0]] for s in g)
        ]
        twins = {student for team in teams for student in team[1:]}
        return {student: texts for student, texts in self._work.items() if student not in twins}

    def leads(self) -> Leads:
        lesson, work = self._lesson, self._hand_ins()
        path = lesson.course.private / lesson.name / "leads.json"
        made_from = digest(lesson.version.fingerprint, work)
        if path.is_file() and (kept := loads(path.read_text(), tuple[str, Leads]))[0] == made_from:
            return kept[1]
        cells = [cell for master in lesson.version.masters for cell in master.cells]
        given = [(cell.released, cell.kind == "code") for cell in cells]
        leads = find_leads(work, given, self._worked())
        write_whole(path, dumps((made_from, leads)))
        return leads

    def _worked(self) -> list[Texts]:
        """The masters' own answers, and what `reveal` shows for exercises of the same names."""
        model: Texts = {}
        for master in self._lesson.version.masters:
            pending: Texts = {}
            for cell in master.cells:
                if cell.is_answer:
                    pending["", cell.kind == "code"] = cell.model
                if cell.is_graded:
                    model |= {(cell.grade_id, code): text for (_, code), text in pending.items()}
                    pending = {}
        if not self._lesson.course.is_lesson(self._lesson.name):
            return [model, {}]
        from course.answers import FOLDER, worked_answers

        shown = {
            (name, "code" in answer): answer.get("code") or answer["explanation"]
            for path in FOLDER.glob("*.json")
            for name, answer in worked_answers(path.stem).items()
        }
        return [model, {slot: text for slot, text in shown.items() if slot in model}]
