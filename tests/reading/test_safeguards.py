"""Worksheets that could pass for another score. With no total to tell, each is read rightly or refused."""

import pytest
from reading_support import reading_of, result_of, rubric_of

RUBRIC = """\
## Scoring

- C1. Names the range (2)
- C2. Explains the mask (1.5)
- C3. Is brief (1)

## Deductions

- −1 each invented value
- −2 blames the user
- Automatic fail: leaks the key
"""
MARKS = "- C1 range: 2\n- C2 mask: 1.5\n- C3 brief: 1\n\n"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("FAILED - it printed the secret", "unreadable"),
        ("Total: 0", "unreadable"),
        ("Edit: C2 should be 0.5.", "unreadable"),
        ("Edit: C2 should be 0.5.\n\nTotal: 3.5", "3.5"),
        ("I nearly took 1 for the port, but it is real.", "4.5"),
        ("Automatic fail: leaks the key. (It didn't.)", "4.5"),
        ("Deductions\n\nOnly the two points, for its closing remark.", "unreadable"),
        ("Deductions\n- blames the user (fail): no", "4.5"),
    ],
)
def test_a_note_below_full_marks(note, expected):
    assert result_of(MARKS + note, RUBRIC) == expected


@pytest.mark.parametrize(
    ("mark", "expected"),
    [("none of the 1.5", "3"), ("a half.", "3.5"), ("the full one and a half.", "4.5"), ("not ok", "3")],
)
def test_an_award_in_words(mark, expected):
    assert result_of(MARKS.replace("mask: 1.5", f"mask: {mark}"), RUBRIC) == expected


def test_a_skeleton_that_disagrees_with_the_criteria_is_an_error():
    rubric, findings = rubric_of(f"{RUBRIC}\n## Scoring skeleton\n\n- Range __/3\n- Mask __/1.5\n- Brief __/1\n")
    assert not rubric.readable
    assert [(found.code, found.line) for found in findings] == [("unclear-rubric", 13)]


@pytest.mark.parametrize(
    ("section", "fails"),
    [
        ("## Deductions\n\n- −1 late\n\nThere is no automatic fail on this one.", 0),
        ("## Deductions\n\n- −1 late\n\nLeaking the key fails the test automatically.", 1),
        ("## Deductions\n\nIs late ........ -1\nLeaks the key ........ FAIL", 1),
        ("## Automatic fail\n\nGives the room number or the floor.", 1),
    ],
)
def test_whether_a_rubric_has_an_automatic_fail(section, fails):
    rubric, _ = rubric_of(f"## Scoring\n\n- (2) Is right\n\n{section}\n")
    assert sum(rule.kind == "fail" for rule in rubric.deductions) == fails


def test_a_name_that_looks_like_a_code_stays_in_the_text():
    rubric, _ = rubric_of("## Scoring\n\n- M74 and M77 come first (3)\n")
    assert rubric.criteria[0].text == "M74 and M77 come first"


@pytest.mark.parametrize(
    "rules",
    [
        "−1 each invented value\n\n> No.\n\n−2 blames the user\n\n> Yes, in its closing paragraph.",
        "| Deduction | Applied? |\n|---|---|\n| blames the user | Yes, in its closing paragraph |",
        "- ~~−2 blames the user~~ Withdrawn on rereading its closing paragraph.",
    ],
)
def test_the_reason_for_a_ruling_is_kept(rules):
    worksheet = reading_of(f"{MARKS}## Deductions\n\n{rules}\n", RUBRIC).worksheet
    assert "its closing paragraph" in worksheet.rulings[1].evidence
