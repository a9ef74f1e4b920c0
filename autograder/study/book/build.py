"""Lay out the book's sources, run Sphinx on them, and put the result in place."""

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jinja2
import nbformat

from autograder.authoring.build import files_in
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.study.book.chapter import chapter

TEMPLATES = Path(__file__).with_name("templates")
TOOLS = ("myst_nb", "furo", "sphinx-mathjax-offline")
# Lists the files of the book, so that the next build removes those and no others.
CONTENTS = ".bayeslab-site"
# MathJax comes in many builds, of which the pages load one.
UNUSED = re.compile(r"_static/mathjax/((tex-(?!chtml\.js)|mml-|node-)[^/]*|output/svg.*)")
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
    sources = [LessonSource(course, name) for name in course.lessons()]
    print("Building the book ...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        _lay_out(sources, pages)
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", str(pages), str(html)]
        if subprocess.run(sphinx, cwd=scratch).returncode:
            raise Refusal("Sphinx could not build the book. Its own words are above.")
        _publish(html, output)
    return output / "index.html"


def _lay_out(sources: list[LessonSource], pages: Path) -> None:
    shutil.copytree(TEMPLATES, pages)
    lessons = []
    for source in sources:
        notebook = chapter(source)
        folder = shutil.copytree(source.release_path.parent, pages / source.name)
        nbformat.write(notebook, folder / "index.ipynb")
        aims = AIMS.search(source.master.cells[0].source)
        lessons.append(
            {"name": source.name, "title": source.title, "aims": aims[1] if aims else ""}
        )
    front = jinja2.Template((pages / "index.md").read_text(encoding="utf-8"), trim_blocks=True)
    write_whole(pages / "index.md", front.render(lessons=lessons))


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
