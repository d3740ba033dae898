"""A rubric, arranged for looking up what a grader's line refers to."""

import re
from collections import Counter
from functools import lru_cache
from string import ascii_lowercase

from rubricary.inference.worksheet.wordings import Wordings
from rubricary.model.rubric import Rubric
from rubricary.reading.inline import fold, simplify, stems

_RULE_WORDS = "automatic auto fail set-wide total capped cap score points point deduction penalty max maximum up limit"
_NAME = re.compile(
    r"\W*(?:(?:section|part) \w{1,4}\W+|(?:\d{1,2}|[ivx]{1,4}|[a-z])(?:\W+|$))?"  # its numbering
    r"((?:[^(\[:→=,.\s]|\s(?![-\d½\s]))*)"
)


class RubricIndex:
    def __init__(self, rubric: Rubric) -> None:
        self.rubric = rubric
        self.criteria, self.rules = Wordings(rubric.criteria), Wordings(rubric.deductions, _RULE_WORDS)
        self.rule_labels = {rule.label: index for index, rule in enumerate(rubric.deductions) if rule.label}
        self.category_of = rubric.category_places()
        self.members = Counter(self.category_of)
        self._names = [stems(simplify(category.name)) for category in rubric.categories]
        self._short_names = [{stem[:length] for stem in name for length in (3, 4)} for name in self._names]
        self.codes: dict[str, list[int]] = {}
        for index, criterion in enumerate(rubric.criteria):
            if len(criterion.label) > 1 and not criterion.label.isdigit():
                self.codes.setdefault(criterion.label, []).append(index)
        self.labels = [self._labels(index) for index in range(len(rubric.criteria))]

    def category_named(self, text: str) -> int | None:
        """The category whose name, whole or cut short, is all that stands before any figure."""
        name = _NAME.match(text)
        said = stems(name[1]) if name else []
        short = {stem[:4] for stem in said}
        places = [place for place, own in enumerate(self._short_names) if said and short <= own]
        exact = [place for place in places if self._names[place] == said]
        return (exact or places)[0] if len(exact or places) == 1 else None

    def foreign_words(self, text: str) -> set[str]:
        """Those that cannot have been copied from the rubric."""
        rubric = self.rubric
        own = [rubric.title, rubric.introduction, rubric.ground_truth, rubric.scoring_note]
        own += (f"{each.name} {each.value}" for each in rubric.facts)
        own += (f"{each.name} {each.note}" for each in rubric.categories)
        own += (f"{each.source} {each.guidance}" for each in rubric.lines)
        own += (each.text for each in rubric.sections)
        return set(stems(fold(text))) - set(stems(fold(" ".join(own))))

    def _labels(self, index: int) -> set[str]:
        """Its own label, and the ways of numbering it by its place."""
        category = self.category_of[index]
        within = index - self.category_of.index(category)
        by_place = {f"{category + 1}.{within + 1}", f"{category + 1}{ascii_lowercase[within % 26]}", str(index + 1)}
        return {self.rubric.criteria[index].label, f"{ascii_lowercase[category % 26]}{within + 1}", *by_place} - {""}


@lru_cache(maxsize=4)
def index_of(rubric: Rubric) -> RubricIndex:
    return RubricIndex(rubric)
