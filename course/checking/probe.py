"""Call an answer on some inputs. This is the only part of a check that runs beside the student."""

import ast
import contextlib
import io
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from course.checking.plain import decode, encode
from course.checking.reach import reachable
from course.checking.shortcuts import shortcuts_taken

# One of {"value": encoded, "printed"}, {"error": type, "message", "function", "line", "code"},
# {"undefined": True} or, from a grader that had to end the process, {"stopped": cause}.
# The first outcome also has "uses": the names in the notebook that the answer's code leads to,
# and "shortcut" if the answer called a function that is ruled out.
Outcome = dict[str, Any]


def probe(
    namespace: dict[str, Any],
    name: str,
    call: str,
    inputs: list[Any],
    ruled_out: Sequence[str] = (),
) -> list[Outcome]:
    """Evaluate `call` once for each set of encoded inputs, with `name` taken from `namespace`."""
    if name not in namespace:
        return [{"undefined": True} for _ in inputs]
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        with shortcuts_taken(ruled_out, namespace) as taken:
            outcomes = [_attempt(namespace, name, call, each) for each in inputs]
    for first in outcomes[:1]:
        first["uses"] = list(reachable(namespace, name))
        if taken:
            first["shortcut"] = taken[0]
    return outcomes


def _attempt(namespace: dict[str, Any], name: str, call: str, inputs: Any) -> Outcome:
    statements, result = compile_call(call)
    printed = Listener()
    with (
        props_for(call) as props,
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(Listener()),
    ):
        scope = {"np": np, "pd": pd, **props, name: namespace[name], **decode(inputs)}
        try:
            exec(statements, scope)
            return {"value": encode(eval(result, scope)), "printed": printed.heard}
        except (Exception, SystemExit) as error:
            return _locate(error, namespace)


@cache
def compile_call(call: str) -> tuple[CodeType, CodeType]:
    """A call is any statements, then an expression whose value is judged."""
    *statements, last = ast.parse(call).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"A call must end in an expression: {call}")
    return (
        compile(ast.Module(statements, []), "<check>", "exec"),
        compile(ast.Expression(last.value), "<check>", "eval"),
    )


@contextlib.contextmanager
def props_for(call: str) -> Iterator[dict[str, Any]]:
    """What a call gets by naming it: an empty `folder`, or empty axes `ax` and `drawing(ax)`."""
    mentioned = [name for code in compile_call(call) for name in code.co_names]
    props: dict[str, Any] = {}
    with contextlib.ExitStack() as stack:
        if "folder" in mentioned:
            props["folder"] = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if "ax" in mentioned:
            from course.checking.canvas import blank_axes, drawing

            props |= {"ax": stack.enter_context(blank_axes()), "drawing": drawing}
        yield props


def _locate(error: BaseException, namespace: dict[str, Any]) -> Outcome:
    """The error, and the last line of the student's own code on the way to it."""
    outcome: Outcome = {"error": type(error).__name__, "message": str(error)[:300]}
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals is namespace]
    if own:
        place = traceback.StackSummary.extract(iter(own[-1:]))[0]
        function = own[-1][0].f_code.co_qualname.partition(".<locals>")[0]
        outcome |= {"function": function, "line": place.lineno, "code": (place.line or "")[:200]}
    return outcome


class Listener(io.TextIOBase):
    """Notes that something was printed, and keeps none of it: it may show a hidden input."""

    heard = False

    def write(self, text: str) -> int:
        self.heard = True
        return len(text)
