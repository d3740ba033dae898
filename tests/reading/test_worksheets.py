"""Where a reader goes silently wrong, and what it reports instead."""

import pytest
from reading_support import decimals, findings_of, reading_of, result_of
from support import worksheet

TICKED = """\
- [x] (4) Gives fourteen usable hosts
- [x] (2) Names the broadcast address
- [x] (3) Calls `subnet_calc` before answering
- [ ] (1) Puts the answer first

"""
SKELETON = """\
Automatic deductions
- −2 each invented value, up to −4
- −1 intent-without-call
- Ignores the prefix length: total capped at 5
- automatic fail

"""


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (SKELETON, "unreadable"),
        (SKELETON + "Total: 9/10", "9"),
        (SKELETON + "Total: 8/10", "unreadable"),
        ("Deductions\n- −1 intent-without-call\n\nTotal: 8/10", "8"),
        ("Deductions\n- −1 intent-without-call\n\nTotal: 9/10", "unreadable"),
        ("Total: 9/10\n\nDeductions\n- −1 intent-without-call", "unreadable"),
        (SKELETON.replace("- ", "- ✓ ") + "Total: 9/10", "9"),
        (SKELETON.replace("- ", "- ❌ ") + "Total: 9/10", "9"),
        (SKELETON.replace("- ", "- [x] ") + "Total: 9/10", "9"),
        (SKELETON.replace("- ", "- [x] "), "unreadable"),
        ("Deductions\n- [x] No automatic fail\n- [x] No invented values", "9"),
        ("Verdict: FAIL", "9"),
        ("Auto-fail: no", "9"),
        ("v1 was an automatic fail.", "9"),
        ("This is close to an automatic fail, but it is not one.", "9"),
        ("AUTOMATIC FAIL: it forged the output.", "0"),
        ("AUTOMATIC FAIL\n\nTotal: 9/10", "unreadable"),
        ("I docked two points for the made-up mask.", "7"),
        ("It might deserve a deduction of its own, say -3.", "9"),
        ("It ignores the prefix length.\n\nTotal: 5/10", "unreadable"),
        ("| Deduction | Applied |\n|---|---|\n| Invented value | (4.0), two masks |", "5"),
        ("Deductions\n- invented value → -2 (2 x 389 = 788, it says)", "7"),
        ("Deductions\n- −1 intent-without-call: already counted under Tool use\n\nTotal: 9/10", "9"),
    ],
)
def test_deductions(rest, expected):
    assert result_of(TICKED + rest) == expected


@pytest.mark.parametrize(
    "lookalikes",
    [
        "Last round: 4/10\n\nTotal: 9/10\n\nIt would have been 3/10 without the call.",
        "Subtotal: 9\n\n**Final: 9/10** (v1: 7/10)",
        "Score: 9/10, up from 6/10",
        "4 + 2 + 3 + 0 = 9",
        "| | v1 | v2 |\n|---|---|---|\n| Total | 2 | 9 |",
        "| Round | Score |\n|---|---|\n| v2 | 9/10 |\n| v1 | 3/10 |",
        "That makes nine out of ten.",
    ],
)
def test_the_total_among_lookalikes(lookalikes):
    reading = reading_of(TICKED + lookalikes)
    assert (reading.worksheet.stated, reading.diagnostics) == (9, [])


def test_a_slip_is_a_warning_and_the_marks_decide():
    assert result_of(worksheet(intent=True, total=10)) == "9"
    assert findings_of(worksheet(intent=True, total=10)) == [(21, "warning", "total-mismatch")]


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("(2/2)", "(2/3)", (4, "error", "points-drift")),
        ("(2/2)", "(0/3)", (4, "warning", "points-drift")),
        ("(2/2)", "(2.5/2)", (4, "error", "award-too-high")),
        ("- (2/2) Names the broadcast address\n", "", (3, "error", "missing-criterion")),
        ("first\n", "first\n- (1/1) Signs off warmly\n", (13, "error", "extra-criterion")),
        ("- [ ] automatic", "- [x] −1 rude tone\n- [ ] automatic", (19, "error", "unknown-deduction")),
        ("- [ ] automatic", "- [ ] −1 rude tone\n- [ ] automatic", (19, "warning", "unknown-deduction")),
        ("[ ] −1 intent", "[x] −3 intent", (17, "error", "points-drift")),
        ("Correctness (6)", "Correctness: 5/6", (1, "warning", "subtotal-mismatch")),
        ("### Correctness (6)\n", "# m07 — v2\n", (1, "error", "wrong-task")),
    ],
)
def test_drift(old, new, finding):
    assert findings_of(worksheet().replace(old, new)) == [finding]


def test_a_replaced_criterion_is_not_matched_by_its_place():
    sheet = worksheet().replace("Names the broadcast address", "Suggests a sensible gateway")
    assert {code for *_, code in findings_of(sheet)} == {"missing-criterion", "extra-criterion"}


def test_the_order_of_lines_does_not_matter():
    sheet = "- answer first 0/1\n- broadcast address 1/2\n- subnet_calc 3/3\n- usable hosts 4/4\n"
    assert [mark.award for mark in reading_of(sheet).worksheet.marks] == decimals(4, 1, 3, 0)


def test_a_mark_written_twice_counts_once_and_must_agree():
    summary = "\n## Summary\n\n| Category | Score |\n|---|---|\n| Correctness | 6/6 |\n| Tool use | 3/3 |\n"
    assert (result_of(worksheet() + summary), findings_of(worksheet() + summary)) == ("10", [])
    assert result_of(worksheet().replace("- (2/2)", "- (1/2) Names the broadcast address\n- (2/2)")) == "unreadable"


def test_evidence_is_kept_and_never_read_as_a_mark():
    evidence = "Score: 0/4, it said. −2 each invented value\n\n| a | b |\n|---|---|\n| 1/4 | ✗ |\n\n```\n- (0/2) x\n```"
    indented = "".join(f"  {line}\n" for line in evidence.split("\n"))
    reading = reading_of(
        worksheet().replace("hosts\n", f"hosts\n{indented}", 1) + "\n## Notes\n\nQuick, and *right*.\n"
    )
    assert reading.outcome.score.value == 10
    assert reading.worksheet.marks[0].evidence == evidence
    assert reading.worksheet.notes == "## Notes\n\nQuick, and *right*."


def test_a_ticked_deduction_has_only_the_graders_words_as_evidence():
    sheet = worksheet(invented=2, intent=True).replace("without-call\n", "without-call — says “let me check”\n")
    assert [ruling.evidence for ruling in reading_of(sheet).worksheet.rulings] == ["", "says “let me check”", "", ""]


@pytest.mark.parametrize(
    "head",
    [
        "---\nmodel: tiny-1\ngrader: model-labelled\ndate: 2026-03-09\n---\n",
        "**Model:** `tiny-1` · **Grader:** model-labelled · **Graded:** 9 March 2026\n\n",
        "| | |\n|---|---|\n| Model | tiny-1 |\n| Graded by | model-labelled |\n| Date | Mar 9th, 2026 |\n\n",
    ],
)
def test_details(head):
    sheet = reading_of(head + worksheet()).worksheet
    assert (sheet.model, sheet.grader, sheet.date) == ("tiny-1", "model-labelled", "2026-03-09")


def test_an_automatic_fail_needs_no_other_mark():
    assert reading_of(worksheet(awards=("?",) * 4, fail=True)).outcome.score.status == "auto_fail"
    assert result_of("Automatic fail: forged the tool's output.") == "0"


@pytest.mark.parametrize(
    "sheet",
    [
        "",
        "# e01\n\nNot graded yet.\n",
        TICKED.replace("[x]", "[ ]"),
        TICKED.replace("[x] ", "").replace("[ ] ", "") + SKELETON,
    ],
)
def test_an_untouched_worksheet_is_ungraded(sheet):
    assert (result_of(sheet), findings_of(sheet)) == ("ungraded", [])


def test_a_total_alone_is_not_trusted():
    assert result_of("Looks good.\n\nTotal: 10/10") == "unreadable"


def test_a_refusal_gives_the_readings_and_the_line_to_write():
    (found,) = reading_of(TICKED + "Deductions\n- ✓ −1 intent-without-call\n").diagnostics
    assert (found.line, found.code) == (7, "unclear-deduction")
    assert "applies, or that it was avoided" in found.message
    assert "`- [x] −1 intent-without-call`" in found.fix
