"""Audit lessons on all cores, and print what was found."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

from autograder.authoring.audit.trials import Findings, audit_exercise
from autograder.authoring.source import LessonSource
from autograder.sandbox.environment import ONE_THREAD

REQUIRED_SHARE = 0.98


def audit(sources: list[LessonSource], seeds: range, advance: Callable[[], None]) -> list[Findings]:
    """`advance` is called after each exercise."""
    jobs = [(s.course.home, s.name, name, seeds) for s in sources for name in s.exercises]
    os.environ.update(ONE_THREAD, MPLBACKEND="agg")
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        futures = [pool.submit(audit_exercise, *job) for job in jobs]
        for future in futures:
            future.add_done_callback(lambda _: advance())
        return [future.result() for future in futures]


def caught_share(findings: list[Findings]) -> float:
    """Of the mutants that change behaviour. A survivor does, unless it is declared harmless."""
    caught = sum(found.caught for found in findings)
    missed = sum(len(found.survivors) for found in findings)
    return caught / (caught + missed) if missed else 1.0


def is_sound(findings: list[Findings]) -> bool:
    return caught_share(findings) >= REQUIRED_SHARE and not any(f.faults for f in findings)


def lines(findings: list[Findings], seeds: range) -> Iterator[str]:
    width = max(len(f"{found.lesson}/{found.exercise}") for found in findings)
    yield f"{'':{width}}  reference, stub  other right answers  mistakes named  mutants caught"
    for found in findings:
        name, tried = f"{found.lesson}/{found.exercise}", found.caught + len(found.survivors)
        state = "see below" if found.faults else "ok"
        counts = f"{found.right_answers:19}  {found.mistakes:14}  {f'{found.caught}/{tried}':>14}"
        yield f"{name:{width}}  {state:>15}  {counts}"
        yield from (f"    FAULT: {fault}" for fault in found.faults)
        yield from (f"    survivor: {change}" for change in found.survivors)
        yield from (f"    harmless: {change}" for change in found.harmless)
    caught = sum(found.caught for found in findings)
    missed = sum(len(found.survivors) for found in findings)
    yield (
        f"\n{len(findings)} exercises, {sum(f.mistakes for f in findings)} known mistakes and "
        f"{sum(f.right_answers for f in findings)} other right answers, under {len(seeds)} hidden "
        f"seeds: {sum(len(f.faults) for f in findings)} faults.\n"
        f"Caught {caught} of {caught + missed} mutants that change behaviour "
        f"({caught_share(findings):.1%}). "
        f"{sum(len(f.harmless) for f in findings)} more are declared harmless."
    )
