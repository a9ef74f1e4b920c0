"""One lesson in one kernel."""

import builtins
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from IPython import get_ipython

from course.checking.frozen import FrozenLesson
from course.checking.judge import Verdict, blame_earlier, caller_in, judge
from course.guide.history import HISTORY
from course.guide.outline import Outline
from course.mode import is_rerun, is_unattended
from course.progress_file import Progress


@dataclass
class Session:
    lesson: FrozenLesson
    progress: Progress
    folder: Path = field(default_factory=Path.cwd)
    hints_taken: Counter[str] = field(default_factory=Counter)
    # For each exercise, what the latest diagnosis has to add to its written hints.
    last_hints: dict[str, str] = field(default_factory=dict)

    def prepare_diagnosis(self) -> None:
        if self._diagnoses() and get_ipython() and not is_unattended(self.folder):
            from course.diagnosis.service import SERVICE

            SERVICE.prepare()

    def diagnose(self, name: str, namespace: dict[str, Any], verdict: Verdict) -> str:
        """Markdown that points at the fault in a wrong answer, or nothing.

        Where the verdict has named the mistake, only the surest kind of finding is worth adding.
        """
        if not self._diagnoses():
            return ""
        from course.diagnosis.service import SERVICE

        checks = self.lesson.checks
        finding = SERVICE.diagnose(checks[name], namespace, HISTORY.cells, checks, verdict.errors)
        if not finding or (verdict.mistake and finding.step != "repair"):
            return ""
        self.last_hints[name] = finding.hint
        return finding.markdown()

    def hints_for(self, name: str) -> list[str]:
        written = self.lesson.checks[name].hints if name in self.lesson.checks else []
        return [*written, *filter(None, [self.last_hints.get(name)])]

    def _diagnoses(self) -> bool:
        """An exam's handout does not even hold the code for it."""
        return any(check.diagnoses for check in self.lesson.checks.values())

    def outline(self) -> Outline:
        return Outline.find(self.folder, self.lesson.name)

    def worked_answers(self) -> dict[str, dict[str, str]]:
        # Only the student's own answers count in a grader's run, and so in its rehearsal.
        if is_rerun():
            return {}
        try:
            from course.answers import worked_answers
        except ImportError:  # A handout has neither that module nor the solutions that it reads.
            return {}
        return worked_answers(self.lesson.name)

    def verdict(self, name: str, namespace: dict[str, Any]) -> Verdict:
        """How the answer in memory does on the public examples."""
        checks, call = self.lesson.checks, caller_in(namespace)
        verdict = judge(checks[name], call)
        if verdict.status != "failed":
            return verdict
        broken = [need for need in checks[name].needs if not judge(checks[need], call).passed]
        return blame_earlier(verdict, broken)

    def use_worked_answer(self, name: str, namespace: dict[str, Any]) -> None:
        code = self.worked_answers()[name]["code"]
        exec(code, namespace)
        HISTORY.note(code)
        HISTORY.worked[name] = namespace[name]

    def carries_on_with_worked(self, name: str) -> bool:
        """Whether the worked answer stands in for this exercise while the learner's own fails."""
        progress = self.progress
        got_past = progress.checked.get(name) == "passed" or self._has_tried_later(name)
        is_chosen = name in progress.using or (name in progress.revealed and got_past)
        return is_chosen and name in self.worked_answers()

    def is_skipped(self, name: str) -> bool:
        """Whether the learner has left this exercise unsolved, so that a run may go past it."""
        if self.progress.path is None or self.progress.checked.get(name) == "passed":
            return False
        return self._has_tried_later(name) or (
            not self.progress.has_tried(name) and name in self.outline().optional
        )

    def not_run_yet(self, name: str, namespace: dict[str, Any]) -> list[str]:
        """What an answer needs from cells that have not been run since the kernel started."""
        absent = HISTORY.needed_by([name]) - {*namespace, *HISTORY.cells, *vars(builtins)}
        return sorted(n for n in absent if n in self.lesson.checks or self.outline().sets(n))

    def unsolved(self, names: Iterable[str], namespace: dict[str, Any]) -> dict[str, str]:
        """The status of each exercise that these names need, and that does not pass as it stands.

        One that may fail only because it builds on another of them is left out.
        """
        needed, call = HISTORY.needed_by(names), caller_in(namespace)
        found: dict[str, str] = {}
        for name, check in self.lesson.checks.items():
            if name in needed and not (verdict := judge(check, call)).passed:
                builds_on = HISTORY.needed_by([name]) & found.keys()
                if not builds_on:
                    found[name] = verdict.status
        return found

    def _has_tried_later(self, name: str) -> bool:
        order = list(self.lesson.checks)
        return any(map(self.progress.has_tried, order[order.index(name) + 1 :]))
