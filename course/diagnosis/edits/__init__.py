"""Small changes to an answer, each of which would undo some kind of fault.

None knows of any exercise. They are proposed from the code and from the values that it made.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from course.diagnosis.edits import calls, indexing, operators, statements, terms, values
from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import Flow
from course.diagnosis.program import own_expressions
from course.diagnosis.trace import Trace

__all__ = ["Edit", "edits_on"]

OF_EXPRESSIONS = (operators.edits, values.edits, calls.edits, indexing.edits, terms.edits)


def edits_on(lines: list[int], flow: Flow, trace: Trace, words: list[str]) -> list[Edit]:
    """`words` are the pieces of text in the right result, such as the names of its columns."""
    found: list[Edit] = []
    for line in lines:
        site = Site(flow, trace, line, words)
        found += statements.edits(site)
        for node in own_expressions(site.statement):
            found += (edit for propose in OF_EXPRESSIONS for edit in propose(site, node))
    return [*found, *_repeated(found, flow)]


def _repeated(edits: list[Edit], flow: Flow) -> Iterator[Edit]:
    """A misunderstanding is often written several times, and must then be mended everywhere."""
    alike = defaultdict(list)
    for edit in edits:
        if edit.cost < 3:
            changes = tuple((flow.program.at(span), text) for span, text in edit.splices)
            alike[edit.template, changes].append(edit)
    for group in alike.values():
        # All of them, or those of one line.
        for line in {0} | {edit.line for edit in group}:
            some = [edit for edit in group if line in (0, edit.line)]
            if len(some) > 1 and not (line and len(some) == len(group)):
                splices = tuple(splice for edit in some for splice in edit.splices)
                yield replace(some[0], splices=splices, cost=some[0].cost + 0.4)
