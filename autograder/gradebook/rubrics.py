"""Each question's rubric: the master's until marking begins, and from then on the record's."""

from collections import defaultdict

from autograder.gradebook.directory import of_kind
from autograder.model.facts import Fact, RubricChange, RubricCopy
from autograder.model.result import Key
from autograder.model.rubric import Rubric, RubricItem, guide_of
from course.repair.cells import Master


def rubrics_of(masters: list[Master], facts: list[Fact]) -> dict[Key, Rubric]:
    first = {
        (master.name, cell.grade_id): () if cell.is_test else guide_of(cell).items
        for master in masters
        for cell in master.cells
        if cell.is_graded
    }
    first |= {copy.cell: copy.items for copy in of_kind(RubricCopy, facts)}
    items: dict[Key, dict[str, RubricItem]] = defaultdict(dict)
    for key, own in first.items():
        items[key] = {item.id: item for item in own}
    for change in of_kind(RubricChange, facts):
        items[change.cell][change.item.id] = change.item
    return {key: Rubric(tuple(own.values())) for key, own in items.items()}
