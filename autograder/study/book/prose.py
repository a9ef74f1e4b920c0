"""Read a lesson's Markdown for the book, and fit it to a page that has no kernel."""

import re
from collections.abc import Callable, Sequence

from nbformat import NotebookNode

FENCED = re.compile(r"^(`{3,}|~{3,}).*?^\1 *$", re.M | re.S)
DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.S)
OPENS, CLOSES = re.compile(r"{|\\(left|begin)\b"), re.compile(r"}|\\(right|end)\b")
HEADING = re.compile(r"^#+ .*", re.M)
# A full stop ends a sentence, unless it is in code or a formula.
SENTENCE = re.compile(r"(?:`[^`]*`|\$[^$]*\$|.)+?(?:[.?!][)*\"]*(?:\s+|\Z)|\Z)", re.S)
LIST_MARK = re.compile(r"(^ *(?:[-*+>]|\d+\.) +)", re.M)
# Paragraphs and sentences that only tell someone at a live notebook how to work it.
INSTRUCTIONS = re.compile(r"\*\*(How this notebook works|Before you hand in)\b")
HELP = re.compile(
    r"(for (help|a hint)|[\w' ]{0,15}\bstuck)\b.*(`(hint|reveal)[`(]|\bhint\b)|\*?For `reveal`",
    re.I,
)
# Sentences that may be worth reading, but can be acted on only there.
NEEDS_A_KERNEL = re.compile(
    r"`(hint|reveal)\([\"']|`(progress|final_check)\(\)|Shift\+Enter|\brun all\b"
    r"|\b(in|into) (a|this|that|your)( new| empty)? cell\b|\badd a( new)? cell\b"
    r"|\b(re)?run (the|this|that|your) (\w+ )?(cells?|`?check)\b|\binterrupt (it|the)\b"
    r"|\brestart the kernel\b|\bdouble-click\b|\btry your own\b",
    re.I,
)
# Not the 2 of "lesson 2", of "c_2" or of "x^2".
NUMBER = re.compile(
    r"(?<![\w.^{])(?<!esson )(?<!xercise )(?<!uestion )"
    r"([-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)( ?\\?%)?"
)


def for_the_page(markdown: str) -> str:
    """Without the notebook's instructions, and with its long formulas able to wrap."""
    return _outside_code(
        markdown, lambda prose: "\n\n".join(map(_paragraph, re.split(r"\n\n", prose)))
    )


def sentences(paragraph: str) -> list[str]:
    """Each with the space after it."""
    return SENTENCE.findall(paragraph)


def asks_for_a_guess(markdown: str) -> bool:
    return "**guess first" in _last_section(markdown).lower()


def has_heading(markdown: str) -> bool:
    return bool(HEADING.search(FENCED.sub("", markdown)))


def numbers_around(cells: Sequence[NotebookNode], cell: NotebookNode) -> list[float]:
    """Those that may be settings of the cell's figure: in the text before it, and the text after.

    The text reaches back to a heading, and on to the next code or the next main section.
    """
    place = [each.id for each in cells].index(cell.id)
    before = [each.source for each in cells[:place] if each.cell_type == "markdown"][-1:]
    after: list[str] = []
    for each in cells[place + 1 :]:
        if each.cell_type == "code" and after:
            break
        if each.cell_type == "markdown":
            after.append(FENCED.sub("", each.source.partition("**Rubric**")[0]))
    text = _last_section("".join(before)) + "\n" + re.split(r"(?m)^## ", "\n".join(after))[0]
    numbers = set()
    for digits, percent in NUMBER.findall(DISPLAYED.sub("", text)):
        number = float(digits.replace("−", "-").replace(",", ""))
        numbers |= {number, round(number / 100, 12)} if percent else {number}
    return sorted(number for number in numbers if abs(number) < 1e300)


def _outside_code(markdown: str, change: Callable[[str], str]) -> str:
    changed, start = [], 0
    for block in FENCED.finditer(markdown):
        changed += [change(markdown[start : block.start()]), block[0]]
        start = block.end()
    return "".join([*changed, change(markdown[start:])])


def _last_section(markdown: str) -> str:
    return HEADING.split(FENCED.sub("", markdown))[-1]


def _paragraph(paragraph: str) -> str:
    if INSTRUCTIONS.match(paragraph):
        return ""
    if formula := DISPLAYED.fullmatch(paragraph.strip()):
        return _formulas(formula[1]) or paragraph
    if paragraph.lstrip().startswith(("|", "#", "<")):
        return paragraph
    first, *items = LIST_MARK.split(paragraph)
    kept = [mark + said for mark, item in zip(items[::2], items[1::2]) if (said := _say(item))]
    return "".join([_say(first), *kept])


def _say(text: str) -> str:
    said = "".join(map(_sentence, sentences(text))).rstrip()
    return said and said + text[len(text.rstrip()) :]


def _sentence(sentence: str) -> str:
    words = " ".join(sentence.split())
    if HELP.match(words):
        return ""
    if NEEDS_A_KERNEL.search(words) and "notebook" not in words:
        return f"*In the notebook:* {sentence}"
    return sentence


def _formulas(tex: str) -> str:
    r"""Formulas that stand side by side, parted by \qquad, as a row that wraps. Else nothing."""
    parts = tex.split(r"\qquad")
    if len(parts) == 1 or any(len(OPENS.findall(p)) != len(CLOSES.findall(p)) for p in parts):
        return ""
    row = "\n\n".join(f"$${part.strip()}$$" for part in parts if part.strip())
    return f'<div class="formulas">\n\n{row}\n\n</div>'
