"""The page as one piece of HTML, which loads nothing and runs no script but its own."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from jinja2 import Template
from markupsafe import Markup

from autograder.gradebook.record import dumps

STATIC = Path(__file__).parent / "static"
# Each uses only those before it, except to call back.
SCRIPTS = ["elements", "marks", "store", "piles", "overview", "answer", "panel", "main"]


def page_html(start: dict[str, Any]) -> str:
    """`start` is what the page's script begins from."""
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in SCRIPTS)])
    return Template(_read("page.html"), autoescape=True).render(
        start=Markup(dumps(start).replace("<", "\\u003c")),
        style=Markup(_read("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        connects="'none'" if "bodies" in start else "'self'",
    )


def saved_part(page: str) -> str:
    """The JSON that an assistant's Save has put into the page, or the empty string."""
    found = re.search(r'<script id="saved" type="application/json">([^<]*)</script>', page)
    return found[1].strip() if found else ""


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
