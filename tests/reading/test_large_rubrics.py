"""Rubrics far larger or stranger than real ones. A reader that took quadratic time would stall on them."""

import pytest
from reading_support import rubric_of

SCORING = "## Scoring\n\n- (2) Is polite\n"
MANY = 3000


def test_thousands_of_equal_criteria_get_keys_of_their_own():
    rubric, findings = rubric_of("## Scoring\n\n" + "- (1) Is brief\n" * MANY)
    assert (rubric.max, findings) == (MANY, [])
    assert len({criterion.key for criterion in rubric.criteria}) == MANY


def test_thousands_of_rows_under_a_very_wide_header():
    header = "| Criterion | Points " + "| " * MANY + "|\n|---|---|\n"
    rubric, _ = rubric_of("## Scoring\n\n" + header + "| Is brief | 1 |\n" * MANY)
    assert rubric.max == MANY


def test_thousands_of_deductions():
    rules = "".join(f"- −1 misses host h{number}\n" for number in range(MANY))
    rubric, _ = rubric_of(f"{SCORING}\n## Deductions\n\n{rules}")
    assert [rule.points for rule in rubric.deductions] == [1] * MANY


def test_a_criterion_wrapped_over_thousands_of_lines():
    line = "and it names the host " * 4 + "\n"
    rubric, _ = rubric_of("## Scoring\n\n- (2) " + line * MANY)
    assert (rubric.max, rubric.criteria[0].text.count("host")) == (2, 4 * MANY)


@pytest.mark.parametrize("unit", ["[", "(", "1", "-", "*", " ", "|", ".", "1/", "-1 ", "max ", "; auto fail"])
def test_a_long_run_in_every_kind_of_line(unit):
    run = f"a{unit * (20_000 // len(unit))}z"
    rubric, _ = rubric_of(f"# {run}\n\nTrap: {run}\n\n{SCORING}- (1) {run}\n\n## Deductions\n\n- {run}\n")
    assert [criterion.points for criterion in rubric.criteria] == [2, 1]


def test_a_name_followed_only_by_another_name_is_no_fact():
    rubric, _ = rubric_of(f"# Hosts\n\nTrap: **Domain:**\n\n{SCORING}")
    assert (rubric.facts, rubric.introduction) == ((), "Trap: **Domain:**")
