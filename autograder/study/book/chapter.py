"""A lesson as a chapter: its prose, the master's outputs, and the answers folded away."""

import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode, v4

from autograder.authoring.build import files_in
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answers, release
from autograder.model.errors import Refusal

# Lines that speak to someone at a live notebook, and to no reader.
HOUSEKEEPING = re.compile(r"^(from course import final_check|(final_check|progress)\(\))$", re.M)
INSTRUCTIONS = re.compile(
    r"^\*\*(How this notebook works|Before you hand in)\b.*?(\n\n|\Z)", re.M | re.S
)
STUB = re.compile(r"# YOUR CODE HERE\n *raise NotImplementedError\(\)")
WIDGET = re.compile(r"^widgets\.|\bexplore\(", re.M)
STILL = "{.still}\nIn the notebook you can move this figure's controls. This is where they start."


def chapter(source: LessonSource) -> NotebookNode:
    outputs, answers = _stored_outputs(source), reference_answers(source)
    cells: list[NotebookNode] = []
    for cell in release(source).cells:
        name = cell.get("id", "")
        if name in source.exercises:  # A check, which would only ever say "right".
            continue
        if name in source.questions:
            cells.append(_folded("Show a model answer", answers[name]))
        elif name in answers:
            cells += _exercise(source, name.removesuffix("_answer"), cell.source, answers[name])
        elif cell.cell_type == "markdown":
            cells.append(v4.new_markdown_cell(INSTRUCTIONS.sub("", cell.source)))
        elif cell.cell_type == "code" and (code := HOUSEKEEPING.sub("", cell.source).strip()):
            cells += _code(code, outputs.get(name, []))
    cells[:1] = _opening(source, cells[0])
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return v4.new_notebook(cells=cells, metadata={"language_info": language})


def _stored_outputs(source: LessonSource) -> dict[str, list[NotebookNode]]:
    built = source.master_path.is_file() and source.release_path.is_file()
    cells = nbformat.read(source.master_path, 4).cells if built else []
    if [cell.source for cell in cells] != [cell.source for cell in source.master.cells]:
        raise Refusal(f"{source.name} has changed since it was built. Run `bayeslab build` first.")
    return {cell.id: cell.get("outputs", []) for cell in cells}


def _opening(source: LessonSource, first: NotebookNode) -> list[NotebookNode]:
    """The title, what to download, then the rest of the first cell."""
    folder = source.release_path.parent
    files = sorted(files_in(folder), key=lambda path: (path != source.release_path, path))
    names = [path.relative_to(folder).as_posix() for path in files]
    links = " and ".join(f"{{download}}`{name} <{name}>`" for name in names)
    advice = "[How to run it](../index.md#doing-the-exercises)"
    top = f"# {source.title}\n\n{{.get-notebook}}\nTo do the exercises, download {links}. {advice}."
    if first.cell_type == "markdown":
        first.source = first.source.replace(f"# {source.title}", "", 1)
    return [v4.new_markdown_cell(top), first]


def _exercise(source: LessonSource, name: str, stub: str, answer: str) -> Iterator[NotebookNode]:
    exercise = source.exercises[name]
    if not STUB.fullmatch(stub.strip()):  # The signature and docstring are part of the question.
        yield v4.new_code_cell(STUB.sub("...", stub))
    if hints := "\n".join(f"1. {hint}" for hint in exercise.hints):
        yield _folded("Show the hints", hints, "hints")
    yield _folded("Show the answer", f"````python\n{answer}\n````\n\n{exercise.explanation}")


def _folded(label: str, markdown: str, kind: str = "answer") -> NotebookNode:
    text = f'<details class="{kind}"><summary>{label}</summary>\n\n{markdown}\n\n</details>'
    return v4.new_markdown_cell(text)


def _code(code: str, outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    """MyST-NB takes one alt text from each cell, so every further figure gets a cell of its own."""
    cell = v4.new_code_cell(code)
    for output in outputs:
        if "image/png" in output.get("data", {}):
            if "mystnb" in cell.metadata:
                yield cell
                cell = v4.new_code_cell(metadata={"tags": ["remove-input"]})
            alt = output.metadata.get("image/png", {}).get("alt") or "A figure from the code above."
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
        cell.outputs.append(output)
    yield cell
    if WIDGET.search(code):
        yield v4.new_markdown_cell(STILL)
