"""A rubric, prepared once for all the worksheets that are read against it."""

import re
from decimal import Decimal
from functools import cached_property

from rubricary.model.rubric import Rubric
from rubricary.model.settings import Policy
from rubricary.reading.inline import simplify, stems
from rubricary.reading.worksheet.similarity import Wordings

_COMMON_TO_RULES = "score total mark point pts cap capped max maximum minus deduct automatic auto fail set wide result"


class Guide:
    def __init__(self, task: str, rubric: Rubric, policy: Policy) -> None:
        self.task, self.rubric, self.policy = task, rubric, policy
        criteria, rules = rubric.criteria, rubric.deductions
        self.criteria = Wordings(
            [c.text for c in criteria], [c.source for c in criteria], [c.guidance for c in criteria]
        )
        self.rules = Wordings(
            [r.text for r in rules], [r.source for r in rules], [r.guidance for r in rules], _COMMON_TO_RULES
        )
        self.labels = frozenset(label for line in (*criteria, *rules) if (label := line.label))
        own = {criterion.label for criterion in criteria}
        self.labels_are_unique = len(own) == len(criteria)
        self.rule_labels = {
            r.label: i for i, r in enumerate(rules) if len(r.label) > 1 and not r.label.isdigit() and r.label not in own
        }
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

    def speaks_of_rule(self, label: str, text: str) -> bool:
        """Whether a line's opening words are those of a deduction more than of any criterion."""
        if label in self.rule_labels:
            return True
        name = re.split(r"(?<=\w)(?::| -+ |\?|\. |  |\t| \(| →|, )", text[:200], maxsplit=1)[0]
        share = max(self.rules.resemblance(name).values(), default=0)
        return share >= 0.5 and share > max(self.criteria.resemblance(name).values(), default=0)

    def members(self, category: int) -> list[int]:
        return [index for index, owner in enumerate(self.category_of) if owner == category]
