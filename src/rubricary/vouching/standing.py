"""Whether a stored reading stands for its source, and what to tell the owner of a file that has no score."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt
from rubricary.model.codes import CODES
from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.notation.lines import MisfitError
from rubricary.notation.readings import Stored

# One layout that is not understood raises a doubt on every line.
_MOST_REPORTED = 3
_WAYS_OUT = {
    "none": "confirm a reading with `rubricary adopt`",
    "unconfirmed": "finish its reading, and confirm that with `rubricary adopt`",
    "void": "run `rubricary adopt` again, since the file has changed under its reading",
}


class Standing(NamedTuple):
    """`confirmed` is the reading that stands, if any. Else `state` says why none does."""

    confirmed: Stored | None = None
    state: Literal["none", "unconfirmed", "void"] = "none"


def standing_of(readings: Sequence[Stored], digest: str) -> Standing:
    current = [each for each in readings if each.digest == digest]
    confirmed = next((each for each in current if each.confirmed_by), None)
    return Standing(confirmed, "unconfirmed" if current else "void" if readings else "none")


def refusals(doubts: Sequence[Doubt], path: str, standing: Standing) -> list[Diagnostic]:
    """Each offers both ways out."""
    shown, left_out = list(doubts[:_MOST_REPORTED]), len(doubts) - _MOST_REPORTED
    if left_out > 0:
        shown[-1] = replace(shown[-1], message=f"{shown[-1].message} {left_out} more doubts follow.")
    return [finding(doubt.kind, path, doubt.line, doubt.message, _fix(doubt, path, standing)) for doubt in shown]


def faulty_reading(reading: Stored, misfit: MisfitError) -> Diagnostic:
    return finding(misfit.code, reading.path, misfit.line, misfit.message, "Correct this reading, or delete it.")


def _fix(doubt: Doubt, path: str, standing: Standing) -> str:
    lacks_maximum = doubt.kind == "no-total" and path.lower().endswith("rubric.md")
    own = "State its total, as in `## Scoring (10 points)`." if lacks_maximum else CODES[doubt.kind].fix
    return own if doubt.kind == "over-limit" else f"{own} Or {_WAYS_OUT[standing.state]}."
