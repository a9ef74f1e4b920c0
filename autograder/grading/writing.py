"""Find a written answer that is not in its cell.

Names at the top and comments on code are everywhere, so the further from the question, the more
it takes to count.
"""

import ast
import re
from dataclasses import dataclass

from course.repair.arrange import Step
from course.repair.cells import Master
from course.repair.names import parse

# In words. Beside the answer's cell, one is enough.
PHRASE, SENTENCE = 3, 8
LABEL = re.compile(
    r"^[^\w\n]{0,40}(?:(?:question|q|answer) ?\d|(?:my )?answer ?(?::|to\b))", re.I | re.M
)
PICTURE = re.compile(r"!\[|<img")


@dataclass(frozen=True)
class Writing:
    """`text` is the student's part of the cell, and `where` says where that is."""

    step: Step
    text: str
    where: str


def is_question(step: Step) -> bool:
    return bool(step.master and step.master.is_answer and step.master.is_graded)


class Writings:
    """All that the student wrote in one notebook, other than code and answers in their cells."""

    def __init__(self, master: Master, steps: list[Step]) -> None:
        self.steps = steps
        self._given = {line.strip() for cell in master.cells for line in cell.released.split("\n")}
        self._marked = [i for i, step in enumerate(steps) if _is_marked(step)]
        self._answers = [i for i, step in enumerate(steps) if step.master and step.master.is_answer]
        self._prompts = {step: self._prompt(i) for i, step in enumerate(steps) if is_question(step)}

    def in_prompt(self, question: Step) -> list[Writing]:
        prompt = self._prompts[question]
        if not (prompt and prompt.written):
            return []
        return [Writing(prompt, prompt.written, "in the question's cell")]

    def anywhere(self, question: Step) -> list[Writing]:
        """What may be meant as the answer to this question."""
        here = self.steps.index(question)
        start = max((i for i in self._answers if i < here), default=0)
        end = min((i for i in self._marked if i > here), default=len(self.steps))
        prompts, found = set(self._prompts.values()), self.in_prompt(question)
        given = [i for i, step in enumerate(self.steps) if not step.is_added]
        apart = [i for i in given if self.steps[i] is not self._prompts[question]]
        before = max((i for i in apart if i < here), default=-1)
        after = min((i for i in apart if i > here), default=len(self.steps))
        for index, step in enumerate(self.steps):
            is_beside, is_heading = before < index < after, index <= given[0] < here
            if step in prompts or is_question(step) or is_heading and not is_beside:
                continue
            is_last, is_near = index > self._marked[-1], start <= index < end
            if step.kind == "code":
                text = self._comments(step, is_beside, is_near or is_last)
            else:
                text = step.source if step.is_added else step.written
            is_code = step.kind == "code"
            if is_heading or is_code and not step.is_added or not (is_near or is_last):
                enough = SENTENCE
            else:
                enough = 1 if is_beside and not is_code else PHRASE
            if len(re.findall(r"\w+", text)) >= enough or LABEL.search(text) or _shows(step, text):
                found.append(Writing(step, text, _where(step, index < here, is_near, is_last)))
        return found

    def _prompt(self, index: int) -> Step | None:
        """The last of the instructor's prose above an answer's cell."""
        start = max((i for i in self._marked if i < index), default=-1)
        above = reversed(self.steps[start + 1 : index])
        return next((step for step in above if step.kind != "code" and not step.is_added), None)

    def _comments(self, step: Step, is_beside: bool, is_near: bool) -> str:
        """Those that are not about the code beside them, as far as their place can tell."""
        may_say_more = step.is_added or is_near or LABEL.search(step.source)
        if step.master and step.master.is_locked or not may_say_more:
            return ""
        lines = [line.strip() for line in step.source.split("\n")]
        own = [(n, line) for n, line in enumerate(lines, 1) if line not in self._given]
        comments = [(n, line) for n, line in own if line[:1] == "#" and not _is_code(line)]
        tree = parse(step.source)
        if tree is None:  # Prose typed into a code cell.
            is_prose = step.is_added and not re.search(
                r"^ *(def|class|for|import) ", step.source, re.M
            )
            return step.source if is_prose and is_near else ""
        said = [_said(node) for node in tree.body]
        code = [node for node, text in zip(tree.body, said) if not text]
        if not (step.is_added and is_beside or LABEL.search("\n".join(c for _, c in comments))):
            if code and not is_near:
                return ""
            code_ends = max((node.end_lineno or 0 for node in code), default=0)
            comments = [(n, line) for n, line in comments if n > code_ends]
            said = [text for node, text in zip(tree.body, said) if node.lineno > code_ends]
        texts = [line.lstrip("# ") for _, line in comments] + said
        return "\n".join(text for text in texts if text and (step.is_added or self._is_own(text)))

    def _is_own(self, text: str) -> bool:
        return not any(text.strip().partition("\n")[0] in line for line in self._given)


def _is_marked(step: Step) -> bool:
    return bool(step.master and (step.master.is_answer or step.master.is_graded))


def _shows(step: Step, text: str) -> bool:
    return step.kind == "markdown" and bool(PICTURE.search(text))


def _is_code(comment: str) -> bool:
    code = comment.lstrip("# ")
    looks_so = re.search(r"[=(\[]|^(import|from|return) ", code) and not LABEL.match(code)
    return bool(looks_so and (parse(code) or parse(f"{code} pass")))


def _said(node: ast.stmt) -> str:
    """The text of a statement that is only a string, or only prints one."""
    match node:
        case ast.Expr(ast.Constant(str(text))):
            return text
        case ast.Expr(ast.Call(ast.Name("print"), [ast.Constant(str(text))])):
            return text
    return ""


def _where(step: Step, is_above: bool, is_near: bool, is_last: bool) -> str:
    side = "above" if is_above else "below"
    place = side if is_near else "at the end" if is_last else f"further {side}"
    return f"in a {'code' if step.kind == 'code' else 'text'} cell {place}"
