"""Users' Markdown and HTML as HTML in which nothing can run or load. Formulas become MathML."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.model.formulas import mathml, with_dollars

MAX_MARKDOWN = 50_000
MAX_HTML = 500_000
MAX_TAGS = 20_000
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# The forms of Plotly, Vega and Altair, and Bokeh, which only a script can draw.
SCRIPTED = re.compile(r"plotly|vega|bokeh|holoviews", re.IGNORECASE)
FOR_LEARNERS = re.compile(r"^\*For `reveal`, .*", re.MULTILINE)
NOT_DRAWN = (
    "<p><mark>An interactive figure was here. It cannot be shown on this page, but it can in "
    "the notebook.</mark></p>"
)
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
MATHML = """
    math mi mn mo ms mspace mtext mrow mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup
    msubsup munder mover munderover mtable mtr mtd
""".split()  # noqa: SIM905
MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "width"}
MATH_ATTRIBUTES |= {"linethickness", "displaystyle", "scriptlevel", "minsize", "maxsize"}
MATH_ATTRIBUTES |= {"columnalign", "notation", "alttext"}


def _only_embedded_images(tag: str, attribute: str, value: str) -> str | None:
    is_embedded = value.startswith("data:image/")
    if attribute == "src":
        return value if is_embedded else None
    return None if "data:" in value.lower() and attribute == "href" else value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML),
    attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(MATHML, MATH_ATTRIBUTES),
    url_schemes={"http", "https", "mailto", "data"},
    attribute_filter=_only_embedded_images,
)


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    return _CLEANER.clean(mathml(latex, options["display_mode"]))


def _students_image(renderer: Any, tokens: Any, place: int, options: Any, env: Any) -> str:
    """A picture that cannot be shown leaves a notice, so that its absence is no puzzle."""
    address = tokens[place].attrs["src"]
    if address.startswith("data:image/"):
        return renderer.image(tokens, place, options, env)
    name = html.escape(unquote(address).removeprefix("attachment:")[:200])
    return f"<mark>The picture {name} cannot be shown here.</mark>"


def _parser(allow_html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": allow_html}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
    if not allow_html:
        parser.add_render_rule("image", _students_image)
    # That rule would run on from one formula to the end of a later one.
    return parser.disable("math_block")


_STUDENTS, _INSTRUCTORS = _parser(allow_html=False), _parser(allow_html=True)


def clean_html(text: str) -> str:
    """The empty string for HTML so large or deep that parsing it would be slow."""
    return "" if len(text) > MAX_HTML or text.count("<") > MAX_TAGS else _CLEANER.clean(text)


def students_markdown(text: str, attachments: Mapping[str, Any] | None = None) -> str:
    """Tags that the student typed show as typed. Pictures that they pasted in show as pictures."""
    text = with_dollars(text[:MAX_MARKDOWN].encode(errors="replace").decode())
    return _CLEANER.clean(_STUDENTS.render(_embedded(text, attachments or {})))


def _embedded(text: str, attachments: Mapping[str, Any]) -> str:
    """Each picture once, so that the page grows no faster than the notebook."""
    unused = dict(attachments)

    def address(found: re.Match[str]) -> str:
        return image_address(unused.pop(unquote(found[1]), {})) or found[0]

    return re.sub(r"attachment:([^\s)]+)", address, text)


@lru_cache(maxsize=512)
def instructors_markdown(text: str) -> str:
    return _CLEANER.clean(_INSTRUCTORS.render(with_dollars(text)))


def task_text(prompt: str) -> str:
    """Without the line that is only of use in the notebook."""
    return FOR_LEARNERS.sub("", prompt)


def image_address(forms: Mapping[str, Any]) -> str:
    """A data: address for the picture among an output's forms, or the empty string."""
    for mime in IMAGE_TYPES:
        if isinstance(data := forms.get(mime), str) and BASE64.fullmatch(data):
            return f"data:{mime};base64,{''.join(data.split())}"
    return ""


def output_html(forms: Mapping[str, str]) -> str:
    """The richest harmless form of a displayed value, or the empty string if it is only text."""
    if address := image_address(forms):
        return f'<img src="{address}" alt="{html.escape(forms["text/plain"][:300])}">'
    if "image/svg+xml" in forms:
        # A browser runs no script in a picture that is shown by <img>.
        address = f"data:image/svg+xml,{quote(forms['image/svg+xml'], errors='replace')}"
        return f'<img src="{address}" alt="A drawing">'
    page = forms.get("text/html", "")
    if any(map(SCRIPTED.search, forms)) or "<script" in page and SCRIPTED.search(page):
        return NOT_DRAWN
    if "text/html" in forms:
        return clean_html(forms["text/html"].encode(errors="replace").decode())
    prose = forms.get("text/markdown") or forms.get("text/latex")
    return students_markdown(prose) if prose else ""
