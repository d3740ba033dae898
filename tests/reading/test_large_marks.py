"""Marks among very long runs of notations, and very many lines."""

import pytest
from reading_support import findings_of, reading_of, result_of

RUBRIC = "## Scoring\n### Facts (5)\n- (2) Names the range\n- (3) Explains the route\n"
RUNS = ["(", "[", "1", "-", "*", " ", "|", ".", "?", "_", "1/", "✓ ", "(1) a ", "1/3 "]
MANY = 1500


def word(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in f"{number:05}")


def lines(template, numbers=range(MANY)):
    return "".join(template.format(word(number)) + "\n" for number in numbers)


LONG_RUBRIC = "## Scoring\n### Facts\n" + lines("- (2) Names the {}")


@pytest.mark.parametrize("run", RUNS)
def test_a_long_run_in_the_evidence_leaves_the_mark_alone(run):
    sheet = f"- (1/2) Names the range: see {run * (20_000 // len(run))} here\n- (3/3) Explains the route\n"
    assert result_of(sheet, RUBRIC) == "4"


@pytest.mark.parametrize("run", RUNS)
def test_a_long_run_cannot_stand_in_for_a_missing_line(run):
    assert result_of(f"- {run * (20_000 // len(run))} Names the range\n", RUBRIC) == "unreadable"


@pytest.mark.parametrize(
    "sheet",
    [
        lines("- Names the {}: 1/2\nas the answer shows"),
        "| Criterion | Max | Score |\n|---|---|---|\n" + lines("| Names the {} | 2 | 1 |"),
    ],
    ids=["list", "table"],
)
def test_every_one_of_many_criteria_is_read(sheet):
    assert result_of(sheet, LONG_RUBRIC) == str(MANY)


def test_criteria_with_the_same_words_take_their_lines_in_order():
    rubric = "## Scoring\n### Facts\n" + "- (2) Names a host\n" * MANY
    sheet = "".join(f"- ({number % 3}/2) Names a host\n" for number in range(MANY))
    assert [mark.award for mark in reading_of(sheet, rubric).worksheet.marks] == [number % 3 for number in range(MANY)]


def test_each_missing_criterion_is_reported_after_the_one_before_it():
    sheet = lines("- (1/2) Names the {}", range(0, MANY, 2))
    assert findings_of(sheet, LONG_RUBRIC) == [(line, "error", "missing-criterion") for line in range(1, MANY // 2 + 1)]
