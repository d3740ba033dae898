"""A rubric, prepared once for all the worksheets that are read against it."""

from decimal import Decimal
from functools import cached_property

from rubricary.model.rubric import Rubric
from rubricary.model.settings import Policy
from rubricary.reading.inline import simplify, stems
from rubricary.reading.worksheet.similarity import Wordings


class Guide:
    def __init__(self, task: str, rubric: Rubric, policy: Policy) -> None:
        self.task, self.rubric, self.policy = task, rubric, policy
        criteria, rules = rubric.criteria, rubric.deductions
        self.criteria = Wordings([c.text for c in criteria], [c.source for c in criteria], [c.guidance for c in criteria])
        self.rules = Wordings([r.text for r in rules], [r.source for r in rules], [r.guidance for r in rules])
        self.labels = frozenset(label for line in (*criteria, *rules) if (label := line.label))
        self.category_names = [simplify(category.name) for category in rubric.categories]

    @cached_property
    def category_stems(self) -> list[list[str]]:
        return [stems(name) for name in self.category_names]

    @cached_property
    def category_of(self) -> list[int]:
        """The index of each criterion's category. Two categories can share a name, so this goes by their sums."""
        indexes: list[int] = []
        category, owed = -1, Decimal(0)
        for criterion in self.rubric.criteria:
            if owed <= 0:
                category += 1
            owed = (owed if owed > 0 else self.rubric.categories[category].max) - criterion.points
            indexes.append(category)
        return indexes

    def members(self, category: int) -> list[int]:
        return [index for index, owner in enumerate(self.category_of) if owner == category]
