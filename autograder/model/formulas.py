"""LaTeX in Markdown, in each of the ways that it is typed in notebooks, as MathML."""

import html
import re

MAX_FORMULA = 2000
# Each stops at the next opening of its own kind, so that unclosed ones are quick to pass over.
FORMULA = re.compile(
    r"""(?P<code>```.*?```|`[^`\n]*`|\\\$)
    | \$\$(?P<dollars>(?:(?!\$\$|\n\n\n).)+)\$\$
    | (?P<inline>\$(?:(?!\n\n)[^$`])+\$)
    | \\\\?\((?P<round>(?:(?!\\\(|\n\n).)+?)\\\\?\)
    | \\\\?\[(?P<square>(?:(?!(?<!\\)\\\[|\\\\\[(?![\d.-]+[a-z]{2}\])).)+?)\\\\?\]
    | (?P<bare>\\begin\{(?P<name>[a-zA-Z]+\*?)\}(?:(?!\\begin\{(?P=name)\}).)*?\\end\{(?P=name)\})
    """,
    re.DOTALL | re.VERBOSE,
)
ROWS = re.compile(r"(\\(?:begin|end))\{(?:aligned|gathered|(?:gather|eqnarray|multline)\*?)\}")
UNSHOWN = re.compile(r"\\label\{[^{}]*\}|\\no(?:number|tag)\b|(?<=\\\\)\[[\d.-]+[a-z]{2}\]")


def with_dollars(markdown: str) -> str:
    """Each formula between dollars and on one line, where Markdown finds no list or heading."""

    def rewritten(found: re.Match[str]) -> str:
        # \[1\] is how Markdown escapes the brackets of a citation.
        if found["code"] or found["inline"] or re.fullmatch(r"[\w ,.]+", found["square"] or ""):
            return found[0]
        latex = found["round"] or found["dollars"] or found["square"] or found["bare"]
        fence = "$" if found["round"] else "$$"
        return fence + " ".join(re.sub(r"(?<!\\)%.*\n|\n *>", " ", latex).split()) + fence

    return FORMULA.sub(rewritten, markdown)


def mathml(latex: str, is_block: bool) -> str:
    """Not yet cleaned. What cannot be read is shown as it was typed."""
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    if len(latex) <= MAX_FORMULA and "command" not in latex and r"\def" not in latex:
        # The converter knows no other name for rows, and browsers break no line outside a table.
        rows = ROWS.sub(r"\1{split}", UNSHOWN.sub("", latex))
        if r"\\" in rows and r"\begin" not in rows and r"\substack" not in rows:
            rows = rf"\begin{{split}}{rows}\end{{split}}"
        try:
            element = convert_to_element(rows, display="block" if is_block else "inline")
            element.set("alttext", latex)
            # The converter's text has character references in it already.
            return tostring(element, "unicode").replace("&amp;#", "&#")
        except Exception:  # It has no one error for LaTeX that it cannot read.
            pass
    return f"<code>{html.escape(latex)}</code>"
