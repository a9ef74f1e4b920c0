"""python -m benchmarks.diagnosis [FOLDER]: what `check` says to each of a set of wrong answers.

The folder holds answers.jsonl. Each answer is typed into an IPython shell and checked, once as the
lesson ships and once as an instructor's new exercise would be: with no listed mistakes, and no
right answer but the reference. If the folder has labelled.jsonl, with the messages that a judge
read and the labels that they got, those are counted, and compared with today's.
"""

import argparse
import contextlib
import json
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from autograder.authoring.source import LessonSource
from autograder.authoring.steps import with_steps
from autograder.authoring.walkthrough import walkthrough
from autograder.model.course import BUNDLED, Course
from course.checking.frozen import file_name
from course.diagnosis.process import Limits
from course.diagnosis.service import SERVICE
from course.repair.names import defined_names, global_names

BLIND_SET = Path(__file__).parent / "blind"
MODES = ("with", "without")
Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def messages(answers: list[Row], modes: tuple[str, ...] = MODES) -> list[Row]:
    matplotlib.use("agg")
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    keys = ("id", "exercise", "code", "fault", "fault_lines")
    rows = {answer["id"]: {key: answer[key] for key in keys} for answer in answers}
    for lesson in sorted({answer["lesson"] for answer in answers}):
        source = LessonSource(Course(BUNDLED), lesson)
        own = [answer for answer in answers if answer["lesson"] == lesson]
        for mode in modes:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                if mode == "without":
                    _write_bare_checks(source)
                for answer, (passed, message, seconds) in zip(own, _check(shell, source, own)):
                    row = rows[answer["id"]]
                    row |= {"passed": passed, f"message_{mode}": message}
                    row["seconds"] = max(row.get("seconds", 0), round(seconds, 2))
    return list(rows.values())


def _write_bare_checks(source: LessonSource) -> None:
    """Beside the notebook, where they come before the bundled ones."""
    lesson = with_steps(source, only_references=True)
    for name, check in lesson.checks.items():
        examples = [replace(example, mistake_outputs={}) for example in check.examples]
        lesson.checks[name] = replace(check, sentences={}, examples=examples)
    Path(file_name(source.name)).write_text(lesson.dumps(), encoding="utf-8")


def _check(
    shell: Any, source: LessonSource, answers: list[Row]
) -> Iterator[tuple[bool, str, float]]:
    cells = [cell for cell in walkthrough(source).cells if cell.cell_type == "code"]
    for answer in answers:
        place = next(i for i, cell in enumerate(cells) if cell.id == f"{answer['exercise']}_answer")
        for name in shell.user_ns.keys() - shell.user_ns_hidden.keys():
            del shell.user_ns[name]
        with capture_output():
            for cell in [cells[0].source, *_needed(cells[1:place], answer["code"]), answer["code"]]:
                shell.run_cell(cell)
        start = time.perf_counter()
        with capture_output() as shown:
            shell.run_cell(f'check("{answer["exercise"]}")')
        seconds = time.perf_counter() - start
        # The last output is the hints, which are the same for every answer.
        texts = [shown.stdout.strip(), *(out.data["text/markdown"] for out in shown.outputs[:-1])]
        yield shown.stdout.startswith("✓"), "\n\n".join(texts), seconds


def _needed(above: list[Any], code: str) -> list[str]:
    """The cells above an answer that it depends on, with right answers in them."""
    wanted, found = set(global_names(code)), list[str]()
    for cell in reversed(above):
        if wanted & defined_names(cell.source):
            wanted = (wanted - defined_names(cell.source)) | global_names(cell.source)
            found.insert(0, cell.source)
    return found


def report(rows: list[Row], labelled: list[Row]) -> None:
    times = [row["seconds"] for row in rows]
    print(f"{len(rows)} answers, of which {sum(row['passed'] for row in rows)} pass.")
    print(f"Seconds to a diagnosis: median {statistics.median(times):.2f}, most {max(times):.2f}.")
    for mode in MODES:
        said = {row["id"]: row[f"message_{mode}"] for row in rows}
        lines = {row["id"]: _lines_named(said[row["id"]]) for row in rows}
        hits = sum(bool(lines[row["id"]] & set(row["fault_lines"])) for row in rows)
        print(f"\n{mode.capitalize()} listed mistakes:")
        print(f"  {sum(map(bool, lines.values()))} quote lines, and {hits} of them a faulty one")
        if labelled:
            counts = Counter(row[f"{mode}_listed"] for row in labelled)
            same = sum(row[f"message_{mode}"] == said[row["id"]] for row in labelled)
            print("  labelled:", ", ".join(f"{n} {label}" for label, n in counts.most_common()))
            print(f"  {same} messages are word for word those that were labelled")


def _lines_named(message: str) -> set[int]:
    return {int(number) for number in re.findall(r"^ *(\d+) \| ", message, re.MULTILINE)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.diagnosis", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=BLIND_SET)
    parser.add_argument("-o", "--output", type=Path, help="write the messages here, as JSON lines")
    parser.add_argument("--busy", action="store_true", help="limit CPU time only, not the wait")
    options = parser.parse_args()
    if options.busy:
        SERVICE.limits = Limits(seconds=60)
    rows = messages(read_rows(options.folder / "answers.jsonl"))
    if options.output:
        options.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    labelled = options.folder / "labelled.jsonl"
    report(rows, read_rows(labelled) if labelled.is_file() else [])


if __name__ == "__main__":
    main()
