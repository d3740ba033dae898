"""Deductions and totals at sizes far past the usual, where work that grows as a square would not finish."""

from itertools import islice, product

import pytest
from reading_support import findings_of, reading_of, result_of

MARKS = "- (2/2) Names the range\n\n"
FAULTS = ["".join(letters) + "ox" for letters in islice(product("bcdfghjklmnp", repeat=3), 1500)]


def rubric_with(faults):
    rules = "".join(f"- −1 each {fault}\n" for fault in faults)
    return f"### Facts (2)\n- (2) Names the range\n\n### Deductions\n{rules}"


def test_every_one_of_many_deductions_is_ruled_on():
    boxes = "".join(f"- [{'x' if index % 2 else ' '}] −1 each {fault}\n" for index, fault in enumerate(FAULTS))
    rulings = reading_of(f"{MARKS}### Deductions\n{boxes}", rubric_with(FAULTS)).worksheet.rulings
    assert [ruling.times for ruling in rulings] == [index % 2 for index in range(len(FAULTS))]


def test_a_total_that_none_of_many_deductions_explains_is_a_slip():
    assert findings_of(f"{MARKS}Total: 1.5/2", rubric_with(FAULTS)) == [(3, "warning", "total-mismatch")]


@pytest.mark.parametrize("line", ["Total: 2/2", "Subtotal: 2", "<!-- seen -->"])
def test_thousands_of_like_lines(line):
    assert result_of(MARKS + f"{line}\n\n" * 2000, rubric_with(FAULTS[:1])) == "2"


@pytest.mark.parametrize("run", ["(", "[", '"', "total 2 sum 2 ", "2 = ", "<!--"])
def test_a_long_run_in_a_note(run):
    note = run * (40_000 // len(run))
    assert result_of(f"{MARKS}## Notes\n\nSo {note}", rubric_with(FAULTS[:1])) == "2"
