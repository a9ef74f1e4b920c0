"""Lay out the book's sources, run Sphinx on them, and put the result in place."""

import base64
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jinja2
import nbformat
from nbformat import NotebookNode

from autograder.authoring.build import files_in
from autograder.authoring.exams import exams_left_out, to_give_out
from autograder.authoring.handout import write_handout
from autograder.authoring.one_file import one_file_notebook
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.study.book.chapter import chapter
from autograder.study.book.glossary import FILE, Glossary
from autograder.study.book.outputs import Outputs, outputs_of
from autograder.study.book.search import index_script

TEMPLATES = Path(__file__).with_name("templates")
TOOLS = ("myst_nb", "furo", "sphinx-mathjax-offline")
# Lists the files of the book, so that the next build removes those and no others.
CONTENTS = ".bayeslab-site"
# MathJax comes in many builds, of which the pages load one. The book has a search of its own.
UNUSED = re.compile(
    r"_static/mathjax/((tex-(?!chtml\.js)|mml-|node-)[^/]*|output/svg.*)|searchindex\.js"
)
AIMS = re.compile(r"\*\*You will be able to\*\*\n\n(.+?)(?:\n\n|\Z)", re.DOTALL)


def build_book(course: Course, output: Path) -> Path:
    """Returns the front page. A failed build changes nothing."""
    if missing := [name for name in TOOLS if importlib.util.find_spec(name) is None]:
        raise Refusal(
            f"The book needs bayeslab's optional extra `book` ({missing[0]} is missing). "
            "Add it with: pip install myst-nb furo sphinx-mathjax-offline"
        )
    if output.is_file() or (any(output.glob("[!.]*")) and not (output / CONTENTS).is_file()):
        raise Refusal(f"{output} holds something that is not the book. Name a new folder with -o.")
    sources, _ = to_give_out(course)
    for line in exams_left_out(course):
        print(line)
    glossary = Glossary.of(course)
    print("Building the book ...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        # First, since this is quick, and refuses a lesson that has changed since it was built.
        downloads = [_offer_notebook(source, html / source.name) for source in sources]
        chapters = [*map(chapter, sources, _run_lessons(sources, html, output), downloads)]
        _lay_out(sources, chapters, glossary, pages)
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", str(pages), str(html)]
        if subprocess.run(sphinx, cwd=scratch).returncode:
            raise Refusal("Sphinx could not build the book. Its own words are above.")
        searched = [f"{source.name}/index.html" for source in sources]
        write_whole(html / "sections.js", index_script(html, searched, glossary.terms))
        _publish(html, output)
    if (course.root / FILE).is_file():
        for problem in glossary.unfound:
            print(f"Left out of the glossary: {problem}.")
    return output / "index.html"


def _run_lessons(sources: list[LessonSource], html: Path, earlier: Path) -> list[Outputs]:
    """Each has a kernel of its own, so they run side by side."""
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(lambda s: outputs_of(s, html / s.name, earlier / s.name), sources))


def _lay_out(
    sources: list[LessonSource], chapters: list[NotebookNode], glossary: Glossary, pages: Path
) -> None:
    shutil.copytree(TEMPLATES, pages)
    lessons = []
    for source, notebook in zip(sources, chapters):
        glossary.link(source.name, source.title, notebook)
        # The lesson's text may show pictures that lie beside it.
        folder = shutil.copytree(source.folder, pages / source.name)
        nbformat.write(notebook, folder / "index.ipynb")
        aims = AIMS.search(source.master.cells[0].source)
        lessons.append(
            {"name": source.name, "title": source.title, "aims": aims[1] if aims else ""}
        )
    for page in pages.glob("*.md"):
        template = jinja2.Template(page.read_text(encoding="utf-8"), trim_blocks=True)
        write_whole(page, template.render(lessons=lessons, glossary=glossary))


def _offer_notebook(source: LessonSource, folder: Path) -> str:
    """Returns the name of the file to download."""
    try:
        notebook = one_file_notebook(source)
    except Refusal:  # It has too much data for one file. Any other cause stops the zip too.
        return write_handout(source.course, source.name, folder / f"{source.name}.zip").name
    # A page on disk can only show a notebook that lies beside it, but can save one from a script.
    write_whole(folder / "notebook.js", f'saveNotebook("{base64.b64encode(notebook).decode()}");\n')
    write_whole(folder / source.release_path.name, notebook)
    return source.release_path.name


def _publish(html: Path, output: Path) -> None:
    made = {path.relative_to(html).as_posix() for path in files_in(html)}
    names = sorted(name for name in made if not UNUSED.fullmatch(name))
    listing = output / CONTENTS
    earlier = set(listing.read_text(encoding="utf-8").splitlines()) if listing.is_file() else set()
    for path in files_in(output):
        if path.relative_to(output).as_posix() in earlier - made:
            path.unlink()
    write_whole(listing, "\n".join(names))
    # Without this, GitHub Pages leaves out the folders that begin with an underscore.
    (output / ".nojekyll").touch()
    for name in names:
        write_whole(output / name, (html / name).read_bytes())
