"""Where every deduction has a box, in the notation that `new-round` writes, a note cannot undo the boxes."""

import pytest
from reading_support import reading_of, result_of

RUBRIC = """\
### Facts (6)
- (6) Names the range

### Deductions
- −1 each invented value
- −2 blames the user
- Never searches: total capped at 3
- automatic fail
"""
SHEET = """\
### Facts (6)
- (6/6) Names the range

### Deductions
- [x] −1 each invented value
- [ ] −2 blames the user
- [ ] Never searches: total capped at 3
- [ ] automatic fail

"""


@pytest.mark.parametrize(
    "note",
    [
        "#",
        "✓ tidy answer",
        "- a little long",
        "- blames the user a little, but in jest",
        "- the invented value is the port",
        "- quick, and capped by nothing",
        "- close to an automatic fail",
    ],
)
def test_a_loose_note_is_kept_and_changes_nothing(note):
    reading = reading_of(SHEET + note, RUBRIC)
    assert (reading.outcome.score.value, reading.diagnostics) == (5, [])
    assert note in reading.worksheet.notes


@pytest.mark.parametrize(
    "note",
    [
        "- −3 too long",
        "- [x] too long",
        "- too long: applied",
        "- blames the user: applied",
        "- too long, so capped at 4",
        "- this is an automatic fail",
        "AUTOMATIC FAIL",
    ],
)
def test_a_note_that_adds_a_deduction_or_asserts_a_fail_is_refused(note):
    assert result_of(SHEET + note, RUBRIC) == "unreadable"


def test_a_note_is_still_in_doubt_while_a_deduction_has_no_box():
    assert result_of(SHEET.replace("- [ ] −2 blames the user\n", "") + "- a little long", RUBRIC) == "unreadable"
