"""results.json. What a student sees at once comes from a run that held nothing hidden."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.model.assignment import Assignment
from autograder.model.result import Item, Result, label
from course.repair.names import parse

Json = dict[str, Any]
MAX_OUTPUT = 5000
LATER = "after_published"
SETTLE = "Your instructor settles it from Gradescope's export."


def results(tests: list[Json]) -> Json:
    """Gradescope keeps the total from students for as long as any test is kept from them."""
    score = round(sum(test.get("score", 0) for test in tests), 6)
    return {"score": score, "visibility": LATER, "stdout_visibility": "hidden", "tests": tests}


def refusal() -> Json:
    """With no score, so that it cannot pass for a mark."""
    said = "The autograder could not run, so there is no mark yet. Please tell your instructor."
    tests = [_test("Not graded", [said], "visible", status="failed")]
    return {"output": said, "output_format": "text", "stdout_visibility": "hidden", "tests": tests}


def shown_at_once(assignment: Assignment, public: Result) -> Iterator[Json]:
    if public.held:
        advice = "Put that right and resubmit the .ipynb file, or else tell your instructor."
        name = "Your notebook could not be graded: please resubmit"
        yield _test(name, [public.held, advice], "visible", status="failed")
        return
    said = [*public.notes, *(review.message for review in public.reviews)]
    said.append("Your marks appear when grades are published. Hidden tests count towards them.")
    yield _test("Your notebook was read", said, "visible", status="passed")
    shown = _public_tests(assignment)
    for item in public.items:
        if item.key in shown:
            name = f"Public check: {_name(item, assignment)}"
            passed = item.score == item.points
            said = ["It passes."] if passed else _explained(item)
            yield _test(name, said, "visible", status="passed" if passed else "failed")


def marks(assignment: Assignment, result: Result) -> Iterator[Json]:
    if result.held:
        said = [result.held, f"This is not a mark of 0. {SETTLE}"]
        yield _test("Not graded (provisional)", said, LATER, status="failed", score=0)
        return
    doubts = [review.message for review in result.reviews]
    is_provisional = bool(doubts) or any(map(_is_provisional, result.items))
    said = [*result.notes, *doubts, f"A person must look at what is provisional. {SETTLE}"]
    if is_provisional:
        yield _test("The total is provisional", said, LATER, status="failed")
    else:
        yield _test("Graded", said[:-1], LATER, status="passed")
    for item in result.items:
        name = _name(item, assignment)
        if item.is_manual:
            said = [f"It is worth {item.points:g}, which the autograder's score leaves out."]
            said += [review.message for review in item.reviews]
            said += [answer.source for answer in item.answers if not answer.is_blank] or ["Blank."]
            yield _test(f"{name} (for manual grading)", said, LATER)
        elif item.grade_id:
            name += " (provisional)" * bool(doubts or _is_provisional(item))
            said = [item.message] if item.score == item.points else _explained(item)
            yield _test(name, said, LATER, score=item.score or 0, max_score=item.points)


def _is_provisional(item: Item) -> bool:
    return bool(item.grade_id) and not item.is_manual and (item.score is None or bool(item.reviews))


def _explained(item: Item) -> list[str]:
    errors = [answer.error for answer in item.answers]
    said = [*(review.message for review in item.reviews), item.message, *errors]
    return said if any(said) else ["It lost marks." if item.is_attempted else "Not attempted."]


def _public_tests(assignment: Assignment) -> set[tuple[str, str]]:
    """Not one that is left with only comments or a docstring, which anything would pass."""

    def tests_something(code: str) -> bool:
        tree = parse(code)
        return tree is None or len(tree.body) > (ast.get_docstring(tree) is not None)

    cells = [(master, cell) for master in assignment.masters for cell in master.cells]
    return {(m.name, c.grade_id) for m, c in cells if c.is_test and tests_something(c.released)}


def _name(item: Item, assignment: Assignment) -> str:
    return label(item.key) if len(assignment.masters) > 1 else item.grade_id


def _test(name: str, paragraphs: list[str], visibility: str, **more: Any) -> Json:
    output = "\n\n".join(dict.fromkeys(filter(None, paragraphs)))
    output = output[:MAX_OUTPUT] + "…" * (len(output) > MAX_OUTPUT)
    # A database may refuse a null character or half a surrogate pair, and with it the results.
    output = output.replace("\0", "").encode(errors="replace").decode()
    formats = {"name_format": "text", "output_format": "text"}
    return {"name": name, "output": output, "visibility": visibility, **formats, **more}
