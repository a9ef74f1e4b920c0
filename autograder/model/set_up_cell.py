"""Tell a one-file notebook's set-up code by its content, since any metadata may be lost."""

import re

FUNCTION = "_set_up_bayeslab"
HEADING = re.compile(r"^# ?(@title Set up the lesson|It unpacks the lesson's).*\n?", re.MULTILINE)
DEFINITION = re.compile(rf"^def {FUNCTION}\(.*\n?(?:[ \t].*\n?|\n)*", re.MULTILINE)
# A formatter may have spread the call over several lines.
CALL = re.compile(rf"^.*{FUNCTION}.*(?:(?:\n[ \t].*)+\n\).*)?\n?", re.MULTILINE)
# What is left of the packed files when their line has been broken.
PACKED = re.compile(r"^.{0,20}[A-Za-z0-9+/=]{1000}.*\n?", re.MULTILINE)


def without_set_up(source: str) -> str:
    """What the student has added to the cell. Any other cell is returned as it is."""
    if FUNCTION not in source and not HEADING.search(source):
        return source
    for part in (HEADING, DEFINITION, CALL, PACKED):
        source = part.sub("", source)
    return source.strip()
