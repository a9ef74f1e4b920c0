"""What to tell a student, given the edits that mended their answer or brought it closer."""

import ast
from collections.abc import Iterator

from course.checking.comparisons import Labels
from course.checking.numbers import is_telling
from course.diagnosis.edits.site import PLAUSIBLE, Edit, shortened
from course.diagnosis.finding import Finding, lines_named
from course.diagnosis.program import Place, Program, Span, own_expressions
from course.diagnosis.search import Search, Version
from course.diagnosis.standing import Standing

MAX_COMPARED = 8
# A dearer edit may mend a few examples by luck, as may any edit where the results are labels.
SLIP = 1.65
# The dearest edit of a single value whose account of the fault can be believed.
FIRM = 1.25
# A repair on another line is named too, if it is no less plausible than this.
RIVAL_MARGIN = 0.45


def from_repairs(search: Search) -> Finding | None:
    if not search.repairs:
        return None
    cheapest = sorted(search.repairs, key=lambda version: version.cost)[:MAX_COMPARED]
    scores = {version: _implausibility(version) for version in cheapest}
    # Of two like lines, the later one is the copy that was not adapted.
    best, *others = sorted(cheapest, key=lambda v: (round(scores[v], 2), -v.edits[0].line))
    rivals = [other for other in others if scores[other] <= scores[best] + RIVAL_MARGIN]
    rivals = [rival for rival in rivals if len(rival.changes()) == len(best.changes()) == 1]
    for version in best.path():
        if all(edit.cost <= PLAUSIBLE for edit in version.edits):
            rivals += _near_twins(version)
    return _finding("repair", best, rivals, "")


def from_progress(search: Search, start: Standing) -> Iterator[Finding]:
    """Edits that surely mend something, though not everything. The surest come first."""
    bench, before = search.bench, start.study
    versions = sorted(search.closer.values(), key=lambda version: version.cost)
    versions = [v for v in versions if all(edit.cost <= PLAUSIBLE for _, edit in v.changes())]
    same = bench.check.same
    has_labels = any(isinstance(x, Labels) for x in [same, *getattr(same, "parts", {}).values()])
    had = bench.right_parts(before.runs)
    for version in versions:
        now = bench.right_parts(version.study.runs)
        if now > had and not all(run.error for run in before.runs):
            names = " and ".join(f"`{name}`" for name in sorted(now - had))
            ending = f"That puts {names} right, but there is another fault too."
            yield _finding("repair of a part", version, _near_twins(version), ending)
    for version in versions:
        mended = set(before.failing) - set(version.study.failing)
        is_slip = all(edit.cost <= SLIP for _, edit in version.changes())
        if (
            is_slip
            and not has_labels
            and len(mended) >= 2
            and is_telling([bench.expected[i] for i in mended])
        ):
            ending = "That mends most examples, but not all."
            yield _finding("repair of some examples", version, _near_twins(version), ending)
    for version in versions:
        # The edit may only have turned one mistake into another, so the other is not named.
        if version.cost <= PLAUSIBLE and _is_listed_mistake(version):
            ending = "That may not be the only change that is needed."
            yield _finding("repair to a listed mistake", version, _near_twins(version), ending)


def _implausibility(version: Version) -> float:
    """A true repair leaves no strange values, where one that makes up for the fault later does."""
    standing = Standing(version.study)
    strange = sum(map(standing.is_strange, standing.ran))
    return version.cost + 0.3 * strange + 0.3 * len(version.study.flow.unused)


def _near_twins(version: Version) -> list[Version]:
    return [twin for twin in version.twins if twin.cost <= version.cost + RIVAL_MARGIN]


def _is_listed_mistake(version: Version) -> bool:
    study = version.study
    check, runner = study.bench.check, study.bench.runner
    for name in check.sentences:
        outputs = [example.mistaken.get(name) for example in check.examples]
        if is_telling(outputs) and all(map(runner.agrees, study.runs, outputs)):
            return True
    return False


def _finding(step: str, best: Version, rivals: list[Version], ending: str) -> Finding:
    changes = sorted(best.changes(), key=lambda change: _places(*change))
    # A far-fetched second edit shows that there is a second fault, but not where.
    told = [change for change in changes if change[1].cost <= PLAUSIBLE]
    told = told or [min(changes, key=lambda change: change[1].cost)]
    # A loosely checked value is hit by chance, and edits on one line may only add up to the fix.
    is_vague = best.study.bench.check.is_fixed and told[0][1].cost > FIRM
    if len(told) > 1 and len({program.place(edit.line) for program, edit in told}) == 1:
        told = changes = best.changes()[:1]
        is_vague = True
    sentences, places = [], list[Place]()
    for program, edit in told:
        here = _places(program, edit)
        if not places:
            sentences.append(f"**Look at {lines_named(here)}.**")
        elif set(here) - set(places):
            sentences.append(f"**Then at {lines_named(here)}.**")
        sentences.append(
            _vaguely(program, edit) if is_vague or edit.cost > PLAUSIBLE else edit.says
        )
        places += here
    if len(told) < len(changes) and not ending:
        ending = "That is not the only change that is needed."
    dearest = max(PLAUSIBLE, *(edit.cost for _, edit in told))
    alternatives = [rival.changes()[-1] for rival in rivals if rival.edits[-1].cost <= dearest]
    others = [p for change in alternatives for p in _places(*change)[:1] if p not in places]
    if others := list(dict.fromkeys(others))[:2]:
        sentences.append(f"(It could also be mended on {lines_named(others, 'or')}.)")
    text = " ".join(dict.fromkeys(filter(None, [*sentences, ending])))
    hint = "" if best.study.bench.check.is_fixed or is_vague else _hint(*told[0])
    return Finding(step, text, (*places, *others), hint)


def _vaguely(program: Program, edit: Edit) -> str:
    """A long shot that works shows the place, but may well describe the fault wrongly."""
    if not edit.parts:
        return edit.says
    code = shortened(_code_at(program, edit))
    return f"The fault is in or around `{code}`, or in a value that it uses."


def _code_at(program: Program, edit: Edit) -> str:
    """What the edit changes or, if that is only a name, the expression that it is in."""
    code, (span, _) = max(edit.parts, key=len, default=""), edit.splices[0]
    if code.isidentifier():
        nodes = map(Span.of, own_expressions(program.statements[edit.line]))
        around = [n for n in nodes if n.start <= span.start and span.end <= n.end and n != span]
        code = program.at(around[-1]) if around else code
    return code


def _places(program: Program, edit: Edit) -> list[Place]:
    lines = [edit.line] if edit.is_move else [span.line for span, _ in edit.splices]
    part = _code_at(program, edit)
    return sorted({program.place(line).narrowed(part) for line in lines})


def _hint(program: Program, edit: Edit) -> str:
    """The edited line itself."""
    edited = None if edit.is_move else program.edited(edit.splices).statements.get(edit.line)
    line = ast.unparse(edited).partition("\n")[0] if edited else ""
    return f"For {program.place(edit.line)}, try `{line}`" if line else ""
