"""The templates, loaded once. Whatever goes into them is escaped unless a filter here made it."""

import base64
import hashlib
import keyword
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.model import markup

MAX_COLOURED = 10_000
ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def work_macros() -> Any:
    """Those of work.html, as functions."""
    return _environment().get_template("work.html").module


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "python": _python,
        "points": lambda value: f"{round(value, 2):g}",
        "signed": lambda value: f"{round(value, 2):+g}".replace("-", "−"),
        "with_code": lambda text: Markup(
            re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text)))
        ),
        "plain": lambda text: ANSI.sub("", text),
        "students": lambda *args: Markup(markup.students_markdown(*args)),
        "instructors": lambda text: Markup(markup.instructors_markdown(text)),
        "task": markup.task_text,
        "output": lambda forms: Markup(markup.output_html(forms)),
    }
    environment.globals["script_hash"] = _script_hash
    return environment


def _script_hash(name: str) -> str:
    """As a content security policy names the one script that it allows."""
    digest = hashlib.sha256(_environment().get_template(name).render().encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


@lru_cache(maxsize=256)
def _python(source: str) -> Markup:
    if len(source) > MAX_COLOURED:
        return escape(source)
    from pygments import highlight

    return Markup(highlight(source, *_colourer()))


@cache
def _colourer() -> tuple[Any, Any]:
    """Only the tokens that the pages colour. Pygments' own Python lexer is ten times as slow."""
    from pygments.formatters import HtmlFormatter
    from pygments.lexer import RegexLexer, bygroups
    from pygments.token import Comment, Keyword, Name, Number, String, Text

    word = rf"(?:{'|'.join(keyword.kwlist)})\b"
    rules = [
        (rf"(?:(?!{word})[^\W\d]\w*+(?![\"'])|[^\w\"'#])++", Text),
        (r"#.*", Comment.Single),
        (r"(def|class)( +)(\w+)", bygroups(Keyword, Text, Name.Function)),
        (word, Keyword),
        (r"""(?s)\w{0,2}(\"{3}|'{3})(?:\\.|.)*?(?:\1|\Z)""", String),
        (r"""\w{0,2}(["'])(?:\\.|.)*?(?:\1|$)""", String),
        (r"\d[\w.]*", Number.Float),
        (r"\w+", Text),
    ]
    lexer = type(RegexLexer)("Python", (RegexLexer,), {"tokens": {"root": rules}})
    return lexer(), HtmlFormatter(nowrap=True)
