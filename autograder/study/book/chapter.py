"""A lesson as a chapter: its prose and outputs, with the answers and the guesses folded away."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode, v4

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answers, release
from autograder.study.book import parts, prose
from autograder.study.book.outputs import Outputs
from autograder.study.book.parts import PARTS
from autograder.study.book.recorder import MIME

NOTEBOOK_ONLY = "notebook-only"
# Lines that speak to someone at a live notebook, and to no reader.
HOUSEKEEPING = re.compile(r"^(from course import final_check|(final_check|progress)\(\))$", re.M)
STUB = re.compile(r"# YOUR CODE HERE\n *raise NotImplementedError\(\)")
# Printed text that is lined up, and so must not wrap.
COLUMNS = re.compile(r"  |\t|\[\[")
# One call that draws a figure of the course, which tells the reader nothing.
ONLY_DRAWS = re.compile(r"(plots|widgets)\.\w+\((.|\n )*\n?\)")


def chapter(source: LessonSource, outputs: Outputs, download: str) -> NotebookNode:
    """`download` names the file beside the page in which the reader can do the exercises."""
    answers = reference_answers(source)
    cells: list[NotebookNode] = []
    is_guessing = False
    for cell in release(source).cells:
        name = cell.get("id", "")
        # A check would only ever say "right".
        if name in source.exercises or NOTEBOOK_ONLY in cell.metadata.get("tags", []):
            continue
        if name in source.questions:
            model = parts.folded("Show a model answer", answers[name])
            cells.append(_text(PARTS.written(name), model))
        elif name in answers:
            cells += _exercise(source, name.removesuffix("_answer"), cell.source, answers[name])
        elif cell.cell_type == "markdown":
            is_guessing &= not prose.has_heading(cell.source)
            is_guessing |= prose.asks_for_a_guess(cell.source)
            cells.append(_text(prose.for_the_page(cell.source)))
        elif cell.cell_type == "code" and (code := HOUSEKEEPING.sub("", cell.source).strip()):
            shown = outputs.get(name, [])
            cells += _code(code, shown, is_guessing)
            is_guessing &= not any(map(_is_figure, shown))
    if cells[0].cell_type == "markdown":
        cells[0].source = cells[0].source.replace(f"# {source.title}", "", 1)
    opening = _text(f"# {source.title}", PARTS.download(download))
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return v4.new_notebook(cells=[opening, *cells], metadata={"language_info": language})


def _text(*blocks: str) -> NotebookNode:
    return v4.new_markdown_cell("\n\n".join(blocks))


def _exercise(source: LessonSource, name: str, stub: str, answer: str) -> Iterator[NotebookNode]:
    exercise = source.exercises[name]
    if not STUB.fullmatch(stub.strip()):  # The signature and docstring are part of the question.
        yield v4.new_code_cell(STUB.sub("...", stub), metadata={"tags": ["stub"]})
    worked = f"````python\n{answer}\n````\n\n{exercise.explanation}"
    yield _text(
        parts.pencil_form(exercise) or PARTS.in_the_notebook(),
        parts.hints(exercise),
        parts.folded("Show the answer", worked),
    )


def _is_figure(output: NotebookNode) -> bool:
    return any(form == MIME or form.startswith("image/") for form in output.get("data", {}))


def _code(code: str, outputs: list[NotebookNode], is_guessing: bool) -> Iterator[NotebookNode]:
    """After a guess, whatever the cell shows waits until the reader asks."""
    if not (outputs and ONLY_DRAWS.fullmatch(code)):
        yield v4.new_code_cell(code)
    waits = is_guessing and outputs
    if waits:
        what = "figure" if any(map(_is_figure, outputs)) else "result"
        yield _text(f'<details class="guess"><summary>I have guessed: show the {what}</summary>')
    for output in outputs:
        if recorded := output.get("data", {}).get(MIME):
            yield v4.new_raw_cell(parts.figure(recorded), metadata={"format": "text/html"})
        else:
            # MyST-NB takes a picture's alt text from its cell.
            alt = output.get("metadata", {}).get("image/png", {}).get("alt")
            image = {"alt": alt or "A figure from the code above."}
            is_table = COLUMNS.search(output.get("text", "  "))
            tags = ["remove-input"] if is_table else ["remove-input", "sentences"]
            options = {"tags": tags, "mystnb": {"image": image}}
            # It also skips a cell that has no code, outputs and all.
            yield v4.new_code_cell("...", outputs=[output], metadata=options)
    if waits:
        yield _text("</details>")
