"""Share the marking out as single files that open from disk, and merge what comes back."""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.gradebook.directory import of_kind
from autograder.marking.answers import Body
from autograder.marking.desk import Desk
from autograder.marking.edits import Edit, net_edits
from autograder.marking.office import Office
from autograder.marking.page import page_html, saved_part
from autograder.marking.recorder import Recorder, copy_rubrics
from autograder.model.attempt import digest
from autograder.model.errors import Refusal
from autograder.model.facts import Comment, Mark, OtherMark, RubricChange

# For each question, the refs of the work.
Share = dict[str, list[str]]


class Saved(Struct):
    """`key` is that of the desk which the file came from."""

    key: str
    lesson: str
    marker: str
    edits: list[Edit]


def shares(desk: Desk, markers: list[str], by_question: bool) -> dict[str, Share]:
    """Of the written answers that still await a mark. Alike ones stay together."""
    awaiting = {
        name: refs
        for name, question in desk.questions.items()
        if question.is_manual and (refs := [r for r in desk.awaiting(name) if _was_run(desk, r)])
    }
    if not awaiting:
        raise Refusal(f"No written answer in {desk.lesson.name} awaits a mark.")
    found: dict[str, Share] = {marker: {} for marker in markers}

    def load(marker: str) -> int:
        return sum(map(len, found[marker].values()))

    if by_question:
        for name in sorted(awaiting, key=lambda name: -len(awaiting[name])):
            found[min(markers, key=load)][name] = awaiting[name]
    else:
        for name, refs in awaiting.items():
            for place, marker in enumerate(sorted(markers, key=load, reverse=True)):
                start, end = (len(refs) * edge // len(markers) for edge in (place, place + 1))
                found[marker] |= {name: refs[start:end]} if end > start else {}
    return found


def _was_run(desk: Desk, ref: str) -> bool:
    """Held work is marked from its files, which stay with the instructor."""
    return not desk.works[ref].is_by_hand


def assistants_file(
    desk: Desk, marker: str, share: Share, body_of: Callable[[str, str], Body]
) -> str:
    """It holds no names, and no work but this share."""
    copy_rubrics(desk, set(share), "")
    rows: dict[str, dict[str, Any]] = defaultdict(dict)
    bodies: dict[str, dict[str, Body]] = defaultdict(dict)
    # Right code draws the same figures for everyone, so each is kept once.
    pictures: dict[str, str] = {}
    for name, refs in share.items():
        for ref in refs:
            rows[ref][name], bodies[name][ref] = desk.works[ref].rows[name], body_of(ref, name)
            for figure in bodies[name][ref].figures:
                html, figure.html = figure.html, digest(figure.html)
                pictures[figure.html] = html
    whole = {
        "questions": {
            name: replace(question, order=share[name])
            for name, question in desk.questions.items()
            if name in share
        },
        "rubrics": {name: desk.rubrics[name] for name in share},
        "itemHtml": desk.item_html(share),
        "works": {
            ref: replace(desk.works[ref], name="", rows=own, doubts=[], late="", total="")
            for ref, own in rows.items()
        },
    }
    start = {"key": desk.key, "lesson": desk.lesson.name, "marker": marker, "whole": whole}
    # A later file for the same marker starts from the record as it is by then.
    start["file"] = digest(marker, desk.lesson.record.last_step, share)
    return page_html(start | {"bodies": bodies, "pictures": pictures})


def read_saved(name: str, content: bytes) -> Saved:
    text = saved_part(content.decode(errors="replace"))
    if not text:
        raise Refusal(
            f"{name} holds no marks. Ask for the file that the page's Save button makes, not the "
            "one that you sent."
        )
    try:
        return msgspec.convert(json.loads(text), Saved)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{name} is damaged: {error}. Ask for it to be saved again.") from error


def merge(office: Office, name: str, saved: Saved) -> list[str]:
    """As one step. Returns what to tell the instructor."""
    with office.changing(saved.lesson) as desk:
        recorder = Recorder(desk, saved.marker)
        for edit in net_edits(saved.edits, desk.edits):
            recorder.add(edit)
        recorder.commit("merge")
    facts = recorder.facts
    others = len(of_kind(OtherMark, facts))
    marked = len({fact.edit for fact in facts if isinstance(fact, Mark | Comment)})
    lines = [f"{name}: {saved.marker} marked {marked} answers in {saved.lesson}."]
    if not facts:
        lines = [f"{name}: nothing new from {saved.marker}."]
    if others:
        lines.append(
            f"  {others} more await you on the marking page: someone else marked them "
            "differently, or the answer has changed."
        )
    for change in of_kind(RubricChange, facts):
        what = "removed" if change.item.is_removed else f"now worth {change.item.points:g}"
        lines.append(f"  Rubric of {change.cell[1]}, {what}: {change.item.text}")
    return lines + [f"  {sentence}" for sentence in dict.fromkeys(recorder.refused)]
