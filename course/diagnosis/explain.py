"""The steps of a diagnosis, from the surest evidence to the weakest."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from course.diagnosis import symptoms
from course.diagnosis.finding import Finding
from course.diagnosis.gather import Answer
from course.diagnosis.last_right_step import last_right_step, suspects
from course.diagnosis.repairs import from_progress, from_repairs
from course.diagnosis.runner import Runner
from course.diagnosis.search import Search
from course.diagnosis.standing import Standing
from course.diagnosis.study import Bench, Study
from course.diagnosis.transplant import transplants


def explain(answer: Answer, runner: Runner, spent: Callable[[], float]) -> Iterator[Finding]:
    """Each finding replaces the one before, so there is one to show if the worker has to be ended.

    `spent` gives the share of the time that has gone.
    """
    bench = Bench(runner)
    study = Study(bench, answer.program, bench.first_run(answer.program))
    # An error that the kernel did not meet comes from the copy, and is no fault of the student's.
    errors = [run.error for run in study.runs]
    if not study.failing or any(e not in ("", "TooSlow", *answer.errors) for e in errors):
        return
    standing = Standing(study)
    mended = list(transplants(standing, lambda: spent() > 0.3))
    out_of_range = symptoms.out_of_range(study)
    seen = out_of_range or last_right_step(standing, mended) or symptoms.not_a_number(study)
    if unused := symptoms.unused_argument(study):
        seen = replace(seen, text=f"{seen.text} {unused}") if seen else Finding("unused", unused)
    if seen:
        yield seen
    search = Search(standing, suspects(standing, mended))
    for until_first in (True, False):
        search.run(spent, until_first)
        if repair := from_repairs(search):
            yield repair
    if not (search.repairs or out_of_range):
        yield from islice(from_progress(search, standing), 1)
