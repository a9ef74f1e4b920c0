"""Faults that show by themselves, in the code or in its values, with no right answer to go by."""

import ast
from collections.abc import Iterator

import numpy as np

from course.checking.numbers import numbers_in
from course.diagnosis.edits.calls import name_called
from course.diagnosis.edits.site import shortened
from course.diagnosis.finding import Finding
from course.diagnosis.flow import parameters
from course.diagnosis.program import Span, own_expressions
from course.diagnosis.runner import plain
from course.diagnosis.study import Study
from course.diagnosis.trace import Trace

DID = {0: "underflows to 0", np.inf: "overflows to infinity"}
CAN_LEAVE_RANGE = {"exp", "pdf", "prod", "det", "power"}


def out_of_range(study: Study) -> Finding | None:
    """A value too small or too large for a float, on just those examples that fail."""
    bench = study.bench
    if len(study.failing) == len(bench.examples):
        return None
    found = [_first_out_of_range(study, study.tracer.trace(i)) for i in study.failing]
    if not (found[0] and all(found)):
        return None
    node, became = found[0]
    place, label = study.program.place(node.lineno), bench.check.examples[study.failing[0]].label
    text = (
        f"**Look at {place}.** Your answer is right for ordinary numbers. But in the example "
        f"“{label}”, `{shortened(study.program.source(node))}` {DID[became]}, and what follows "
        "cannot get the true value back. Arrange the calculation so that it forms no such number."
    )
    return Finding("out of range", text, (place,))


def _first_out_of_range(study: Study, trace: Trace) -> tuple[ast.expr, float] | None:
    nodes = _nodes(study)
    for span, values in trace.values.items():
        node = nodes[span]
        is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Pow)
        name = name_called(node) if isinstance(node, ast.Call) else ""
        if not values.numbers or not (is_product or name.split("_")[-1] in CAN_LEAVE_RANGE):
            continue
        inner = [trace.values.get(Span.of(part)) for part in _operands(node)]
        given = np.abs(np.concatenate([[1.0], *(each.flat() for each in inner if each)]))
        sizes = np.abs(values.flat())
        if np.isinf(sizes).any() and np.isfinite(given).all():
            return node, np.inf
        if _is_lost(values.numbers) and (given.all() or not is_product):
            return node, 0
    return None


def _is_lost(arrays: list[np.ndarray]) -> bool:
    """A zero beside a 1 is what the log-sum-exp trick leaves, and does no harm."""
    if any(array.dtype.kind != "f" for array in arrays):
        return False
    table = np.concatenate([array.ravel() for array in arrays])
    if all(array.ndim == 2 for array in arrays):
        has_ones = [all((a == 1).any(axis=axis).all() for a in arrays) for axis in (0, 1)]
        return not table.all() and not any(has_ones)
    return not table.all() and not all((array == 1).any() for array in arrays)


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Attribute):
            yield child.value
        elif isinstance(child, ast.expr):
            yield child


def _nodes(study: Study) -> dict[Span, ast.expr]:
    statements = study.program.statements.values()
    return {Span.of(node): node for each in statements for node in own_expressions(each)}


def unused_argument(study: Study) -> str:
    for line, statement in study.program.statements.items():
        if isinstance(statement, ast.FunctionDef) and statement.name in (
            study.bench.check.name,
            "__init__",
        ):
            for name in parameters(statement):
                if study.flow.unused.get(name) == line:
                    return (
                        f"**Your answer never uses its argument `{name}`.** Where does it come in?"
                    )
    return ""


def not_a_number(study: Study) -> Finding | None:
    """Where the first NaN comes from, if a result has one and should not."""
    bench, nodes = study.bench, _nodes(study)
    for i in study.failing:
        got, wanted = numbers_in(plain(study.runs[i].value)), numbers_in(bench.expected[i])
        if not np.isnan(got).any() or np.isnan(wanted).any():
            continue
        trace = study.tracer.trace(i)
        nans = [nodes[span] for span, each in trace.values.items() if np.isnan(each.flat()).any()]
        if not nans:
            continue
        node, did = nans[0], "gives NaN, not a number"
        if extreme := _first_out_of_range(study, trace):
            node, did = extreme[0], f"{DID[extreme[1]]}, which leads to NaN"
        place, code = study.program.place(node.lineno), shortened(study.program.source(node))
        text = f"In the example “{bench.check.examples[i].label}”, `{code}` {did}."
        return Finding("not a number", f"**Look at {place}.** {text}", (place,))
    return None
