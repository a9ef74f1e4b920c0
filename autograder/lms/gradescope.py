"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import re
from datetime import UTC
from typing import Any

from autograder.lms.claims import Claim, Claims, Hints
from autograder.lms.entries import Entry
from autograder.model.errors import Refusal, Unreadable
from autograder.model.people import Person, person

METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"(?:.*?/)??(submission_\d+)/(.+)", re.S)
MAX_NESTING = 50


def read_download(entries: list[Entry], hints: Hints) -> Claims:
    found = [FOLDER.fullmatch(str(entry.path)) for entry in entries]
    listed = [e for e, inside in zip(entries, found) if e.path.name == METADATA and not inside]
    if not listed:
        if all(found) and len({each[1] for each in found if each}) > 1:
            raise Refusal(
                f"This looks like Gradescope's export, but {METADATA}, which says whose each "
                "submission is, is missing. Name the whole zip, or the folder that holds that file."
            )
        return [None] * len(entries)
    metadata = {name: entry for each in listed for name, entry in _load(each).items()}

    def claim(folder: str, file: str) -> Claim:
        try:
            first, *others = map(_submitter, metadata[folder][":submitters"])
            return _dated(Claim(first, file, teammates=tuple(others)), metadata[folder])
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Refusal(f"{METADATA} does not say who handed in {folder}.") from None

    return [each and claim(each[1], each[2]) for each in found]


def _submitter(entry: dict[str, str]) -> Person:
    number, email, name = (entry.get(key, "").strip() for key in (":sid", ":email", ":name"))
    if not (number or email):
        raise LookupError("no id")
    return person([number], name, "", email)


def _dated(claim: Claim, entry: dict[str, Any]) -> Claim:
    """The time of the active attempt, which is the one exported. `:history` has the others."""
    from dateutil import parser

    try:
        time = parser.parse(entry[":created_at"])
    except (KeyError, ValueError, OverflowError):
        return claim
    return claim.at(time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))


def _load(entry: Entry) -> dict[str, Any]:
    import yaml

    # This loader leaves every value as text, so ids keep their zeros and Ruby's tags do nothing.
    loader = yaml.CBaseLoader
    try:
        if entry.refused:
            raise Unreadable(entry.refused)
        content, depth = entry.read(), 0
        for event in yaml.parse(content, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise Unreadable(f"is nested more than {MAX_NESTING} deep")
        return dict(yaml.load(content, loader))
    except (yaml.YAMLError, Unreadable, TypeError, ValueError) as error:
        raise Refusal(f"{entry.path} cannot be read: {error}. Export it again.") from error
