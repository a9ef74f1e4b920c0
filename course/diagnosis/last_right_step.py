"""Narrow a fault down to the lines between the last right value and the first wrong one."""

import ast

from course.checking.comparisons import Table
from course.checking.numbers import form
from course.checking.relations import parts_of, relate, relation
from course.diagnosis.edits.site import shortened
from course.diagnosis.finding import Finding, lines_named
from course.diagnosis.flow import variable
from course.diagnosis.program import Span, own_expressions
from course.diagnosis.runner import plain
from course.diagnosis.standing import Standing
from course.diagnosis.study import Study
from course.diagnosis.transplant import Transplant

MAX_NAMED = 3
HOUSEKEEPING = {
    "len", "range", "enumerate", "zip", "list", "tuple", "float", "array", "asarray", "append",
    "zeros", "empty", "ones", "zeros_like", "empty_like", "column_stack", "stack", "copy",
}  # fmt: skip


def suspects(standing: Standing, mended: list[Transplant]) -> list[int]:
    """The doubtful lines that lead to every value whose replacement puts all right."""
    lines = standing.doubtful
    for each in mended:
        behind = standing.lines_behind(each.node)
        behind |= set() if variable(each.node) else {each.node.lineno}
        lines = [line for line in lines if line in behind] or lines
    return lines


def last_right_step(standing: Standing, mended: list[Transplant]) -> Finding | None:
    program, study = standing.program, standing.study
    if study.runs[study.pivot].error or not _is_about_numbers(study):
        return None
    doubtful = suspects(standing, mended)
    lines = [n for n in doubtful if _calculates(standing, n)]
    said = _right_so_far(standing, lines)
    if not any(map(standing.is_strange, doubtful)) and _is_misarranged(study):
        lines, said = [n for n in doubtful if not _only_prepares(standing, n)], ""
        if len(lines) == 1 and not _calculates(standing, lines[0]):
            return None
    strange = [n for n in lines if standing.is_strange(n)]
    if mended and len(lines) > MAX_NAMED and 0 < len(strange) < MAX_NAMED:
        lines, said = strange, ""
    wrong_value = _wrong_value(standing, mended[0]) if mended else ""
    code = program.source(mended[0].node) if mended else ""
    places = sorted({program.place(n).narrowed(code) for n in lines})
    if 0 < len(places) <= MAX_NAMED and (said or strange or mended):
        sentences = [
            f"**Look at {lines_named(places)}.**",
            said,
            _first_strange(standing, lines),
            wrong_value,
        ]
        return Finding("last right step", " ".join(filter(None, sentences)), tuple(places))
    if wrong_value:
        place = program.place(mended[0].node.lineno)
        return Finding("wrong value", f"**It has gone wrong by {place}.** {wrong_value}", (place,))
    return None


def _is_about_numbers(study: Study) -> bool:
    """The verdict says all there is to say of a table's columns, or of a plot's labels."""
    same, got = study.bench.check.same, study.runs[study.pivot].value
    expected = study.bench.expected[study.pivot]
    if isinstance(same, Table):
        return bool(parts_of(same, got, expected))
    return not study.bench.has_right_curves(study.runs[study.pivot], study.pivot)


def _is_misarranged(study: Study) -> bool:
    """Whether the numbers may all be right, and only put together wrongly."""
    got, expected = plain(study.runs[study.pivot].value), study.bench.expected[study.pivot]
    said = relate(
        study.bench.check.same,
        [(plain(run.value), x) for run, x in zip(study.runs, study.bench.expected)],
    )
    return form(got) != form(expected) or "has the right" in said


def _only_prepares(standing: Standing, line: int) -> bool:
    """As `rows = []` does, or `n = len(y)`."""
    match standing.program.statements[line]:
        case ast.Assign(_, ast.List([]) | ast.Call(ast.Name("len")) | ast.Attribute(_, "shape")):
            return True
    return False


def _calculates(standing: Standing, line: int) -> bool:
    """Not a line that only names, counts, allocates, collects, labels or hands back."""
    match statement := standing.program.statements[line]:
        case ast.AugAssign():
            return True
        case ast.Assign(_, ast.Constant(int(number) | float(number))):
            return number != 0
        case ast.Expr(ast.Call(_, arguments, keywords)):
            given = [*arguments, *(keyword.value for keyword in keywords)]
            if all(isinstance(each, ast.Constant) for each in given):
                return False
    is_new = line in standing.first_strange and isinstance(statement, ast.Assign)
    return is_new or any(map(_is_calculation, own_expressions(statement)))


def _is_calculation(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name not in HOUSEKEEPING
        case ast.Subscript(ast.Attribute(_, "shape")):
            return False
        case ast.Subscript(_, index, ast.Load()):
            return not variable(index)
    return isinstance(node, ast.BinOp | ast.Compare | ast.BoolOp | ast.UnaryOp | ast.IfExp)


def _right_so_far(standing: Standing, lines: list[int]) -> str:
    names = [
        name
        for line in lines
        for node in own_expressions(standing.program.statements[line])
        if Span.of(node) in standing.right
        and (name := variable(node))
        and any(_calculates(standing, n) for n in standing.flow.sources(name, line))
    ]
    quoted = [f"`{name}`" for name in dict.fromkeys(names)][:2]
    return f"A right answer also works out {' and '.join(quoted)}." if quoted else ""


def _first_strange(standing: Standing, lines: list[int]) -> str:
    first = [n for n in lines if n in standing.first_strange]
    if len(lines) == 1 or not first or not (value := standing.value_on(first[0])):
        return ""
    code, place = shortened(standing.program.source(value)), standing.program.place(first[0])
    caution = "which may be the fault, or only another way"
    return f"The first value that this check does not know is `{code}` on {place}, {caution}."


def _wrong_value(standing: Standing, mended: Transplant) -> str:
    if isinstance(mended.node, ast.Tuple | ast.List):
        return ""
    code = shortened(standing.program.source(mended.node))
    how = relation(list(mended.pairs.values())) or "is not the value that is needed"
    return f"`{code}` {how}. With the right value there, the rest of your code works."
