"""A rubric, prepared once for all the worksheets that are read against it."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from rubricary.model.rubric import Criterion, Deduction, Rubric
from rubricary.model.settings import Policy
from rubricary.model.value import format_points
from rubricary.reading.inline import simplify
from rubricary.reading.worksheet.categories import CategoryNames
from rubricary.reading.worksheet.similarity import Wordings

# Any deduction may have these words, so they point to none.
_COMMON_TO_RULES = "score total mark point pts cap capped max maximum minus deduct automatic auto fail set wide result"
_END_OF_NAME = re.compile(r"(?<=\w)(?::| -+ |\?|\. |  |\t| \(| →|, )")  # the colon of `invented port: yes`
_LONGEST_NAME = 200
_RULE_SHARE = 0.5


class Guide:
    def __init__(self, task: str, rubric: Rubric, policy: Policy) -> None:
        self.task, self.rubric, self.policy = task, rubric, policy
        criteria, rules = rubric.criteria, rubric.deductions
        self.criteria = _wordings(criteria)
        self.rules = _wordings(rules, ignored=_COMMON_TO_RULES)
        self.labels = frozenset(_labels(criteria) + _labels(rules)) - {""}
        own = set(_labels(criteria))
        self.labels_are_unique = len(own) == len(criteria)
        # The codes, such as `d1`, that can only mean a deduction.
        self.rule_labels = {
            label: index for index, label in enumerate(_labels(rules)) if _is_code(label) and label not in own
        }
        self.category_names = [simplify(category.name) for category in rubric.categories]
        self.categories = CategoryNames(self.category_names, self.labels)
        # What marks a figure as the total: the `/10` of `7/10`.
        self.out_of_all = f"/{format_points(rubric.max)}"

    @cached_property
    def category_of(self) -> list[int]:
        """The index of each criterion's category. Two categories can share a name, so this goes by their sums."""
        indexes: list[int] = []
        category, owed = -1, Decimal(0)
        for criterion in self.rubric.criteria:
            if owed <= 0:
                category += 1
                owed = self.rubric.categories[category].max
            owed -= criterion.points
            indexes.append(category)
        return indexes

    def members(self, category: int) -> list[int]:
        """The indexes of a category's criteria."""
        return self._members.get(category, [])

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        members: dict[int, list[int]] = {}
        for index, category in enumerate(self.category_of):
            members.setdefault(category, []).append(index)
        return members

    def speaks_of_rule(self, label: str, text: str) -> bool:
        """Whether a line's opening words are those of a deduction more than of any criterion."""
        if label in self.rule_labels:
            return True
        name = _END_OF_NAME.split(text[:_LONGEST_NAME], maxsplit=1)[0]
        share = self.rules.best_share(name)
        return share >= _RULE_SHARE and share > self.criteria.best_share(name)


def _wordings(lines: Sequence[Criterion | Deduction], ignored: str = "") -> Wordings:
    texts, sources = [line.text for line in lines], [line.source for line in lines]
    return Wordings(texts, sources, [line.guidance for line in lines], ignored)


def _labels(lines: Sequence[Criterion | Deduction]) -> list[str]:
    return [line.label for line in lines]


def _is_code(label: str) -> bool:
    return len(label) > 1 and not label.isdigit()
