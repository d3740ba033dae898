"""What tasks and grades are grouped and matched by."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from rubricary.model.corpus import Grade, Task
from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import Value
from rubricary.model.worksheet import Mark
from rubricary.reading.inline import plain


class Marked(Value, frozen=True):
    criterion: Criterion
    mark: Mark

    @property
    def evidence(self) -> str:
        return self.mark.evidence


class Ruled(Value, frozen=True):
    """In a grade that is a mean, `times` and `cost` are means too."""

    deduction: Deduction
    times: Decimal
    cost: Decimal
    evidence: str = ""


def domain(task: Task) -> str:
    return plain(task.rubric.fact("Domain"))


def marks_by_key(task: Task, grade: Grade) -> dict[str, Marked]:
    """Each criterion of the grade's own rubric, with its mark. Keys match across rubrics, where positions do not.

    A mean has the mean award of those of its worksheets that marked the line.
    """
    criteria = task.rubric_of(grade).criteria
    if grade.worksheet or grade.score.value is None:
        lines = zip(criteria, grade.worksheet.marks if grade.worksheet else (), strict=False)
        return {criterion.key: Marked(criterion, mark) for criterion, mark in lines}
    awards: dict[tuple[str, Decimal], list[tuple[Decimal, Fraction]]] = defaultdict(list)
    for part, weight in grade.counted:
        for key, line in marks_by_key(task, part).items():
            if line.mark.award is not None:
                awards[key, line.criterion.points].append((line.mark.award, weight))
    return {each.key: Marked(each, Mark(_mean(awards[each.key, each.points]))) for each in criteria}


def rulings_by_key(task: Task, grade: Grade) -> dict[str, Ruled]:
    rules = task.rubric_of(grade).deductions
    if grade.worksheet or grade.score.value is None:
        lines = zip(rules, grade.worksheet.rulings if grade.worksheet else (), strict=False)
        decided = ((rule, each) for rule, each in lines if not each.undecided)
        return {rule.key: Ruled(rule, Decimal(r.times), rule.cost(r.times), r.evidence) for rule, r in decided}
    parts = [(rulings_by_key(task, part), weight) for part, weight in grade.counted]
    found = {}
    for rule in rules:
        own = [(ruled[rule.key], weight) for ruled, weight in parts if rule.key in ruled]
        times, costs = _mean([(each.times, w) for each, w in own]), _mean([(each.cost, w) for each, w in own])
        if times is not None and costs is not None:
            found[rule.key] = Ruled(rule, times, costs)
    return found


def _mean(weighted: Sequence[tuple[Decimal, Fraction]]) -> Decimal | None:
    if len({amount for amount, _ in weighted}) < 2:
        return weighted[0][0] if weighted else None
    # Whole weights, since a large corpus has very many of these and fractions are slow.
    scale = math.lcm(*(weight.denominator for _, weight in weighted))
    whole = [(amount, weight.numerator * scale // weight.denominator) for amount, weight in weighted]
    return sum((amount * weight for amount, weight in whole), Decimal(0)) / sum(weight for _, weight in whole)


def grader_name(grade: Grade) -> str:
    return grade.grader or "grade.md"


def part_name(whole: Grade, part: Grade) -> str:
    """What one of a grade's runs or graders is called there: `run2`, `sam` or `sam in run2`."""
    if not whole.runs:
        return grader_name(part)
    return f"{part.grader} in {part.run}" if part.grader else part.run


def left_out_text(grade: Grade) -> str:
    """`run2 failed; sam in run3 is unreadable`."""
    return "; ".join(unscored_text(part_name(grade, each), each) for each in grade.left_out)


def unscored_text(name: str, grade: Grade | None) -> str:
    """`v2 failed` or `v2 is missing`."""
    return f"{name} failed" if grade and grade.failed else f"{name} is {state_of(grade)}"


def state_of(grade: Grade | None) -> str:
    """Its status, or else `missing` or `failed`, which no grader can mend."""
    return "missing" if grade is None else "failed" if grade.failed else grade.score.status


def gap_text(task: Task, round_names: Iterable[str]) -> str:
    """`missing in v1, v2; unreadable in v3`."""
    reasons: dict[str, list[str]] = {}
    for name in round_names:
        reasons.setdefault(state_of(task.grade(name)), []).append(name)
    return "; ".join(f"{reason} in {', '.join(names)}" for reason, names in reasons.items())
