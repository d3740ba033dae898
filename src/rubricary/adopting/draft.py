"""A proposed reading on disk. A person may edit it at any time, so the file is the only state."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rubricary.files import write_atomically
from rubricary.inference.proposals import Doubt
from rubricary.model.diagnostics import UnreadableFileError
from rubricary.model.rubric import Rubric
from rubricary.model.settings import Policy
from rubricary.notation.lines import NOTES, MisfitError
from rubricary.notation.readings import Stored, digest_line, digest_of, reading_path, stored_readings
from rubricary.notation.rubrics import read_scheme
from rubricary.notation.worksheets import read_plain
from rubricary.notation.writer import detail_lines
from rubricary.privacy.comments import without_comments
from rubricary.reading.text import read_document
from rubricary.results.texts import Source
from rubricary.scoring import score_marks

_OPENING = """\
<!--
A proposed reading of {name}. It gives no score until it is confirmed.
Check each line against the source, which is quoted under it, and replace each `?`:
{forms}
Then run `rubricary adopt --confirm NAME`. Editing {name} voids this reading.
-->"""
_FORMS = {
    "worksheet": """\
  - (1/2) text    the award, out of the criterion's points
  - [x] text      a deduction that applies; add ×2 right after its text to repeat it
  - [ ] text      a deduction that does not apply""",
    "rubric": """\
  ### Name                        a category
  - (2) text                      a criterion and its points; indented lines are its guidance
  - (1-5, 30%) text               the same, on a scale and with a weight; either can stand alone, as (5, 30%)
  - (−2) text                     a deduction; or (−2 each), (−2 each, up to −6), (cap 5), (fail)
Add any line that is missing, and delete any that is none of these.""",
}
_CONFIRMER = re.compile(r"^- Confirmed by:.*", re.MULTILINE)
_FROM_EXPORT = "<!-- These figures are from an export. -->"
_EARLIER = "## Notes\n\nThe reading below came before this one.\n\n"


class Draft(NamedTuple):
    """`rubric` is the one that a worksheet's reading is of. A rubric's own reading has none.

    `is_unseen` is a guess that this very run wrote, which nobody can have checked.
    """

    root: Path
    source: Source
    rubric: Rubric | None
    policy: Policy
    doubts: Sequence[Doubt] = ()
    is_unseen: bool = False

    @property
    def path(self) -> str:
        return reading_path(self.source.path)

    @property
    def awaits_rubric(self) -> bool:
        """Whether it is of a rubric whose own reading is only proposed."""
        return self.rubric is not None and self.rubric.read == "confirmed" and not self.rubric.confirmed_by

    def is_from_export(self) -> bool:
        return self.stored() is not None and _FROM_EXPORT in self.text().partition(_EARLIER)[0]

    def confirmed_before(self) -> str:
        """The newest confirmed reading in the file, as it is written; empty if there is none."""
        return next(filter(self._is_confirmed, self.text().split(_EARLIER)), "")

    def is_begun(self) -> bool:
        """Whether the file opens with a proposal, even one that is out of date."""
        return bool(newest := self.text().partition(_EARLIER)[0]) and not self._is_confirmed(newest)

    def _is_confirmed(self, text: str) -> bool:
        return any(each.confirmed_by for each in stored_readings(self.path, text, without_comments(text)))

    def is_damaged(self) -> bool:
        try:
            self.text()
        except UnreadableFileError:
            return True
        return False

    def text(self) -> str:
        file = self.root / self.path
        return read_document(file, self.path) if file.exists() else ""

    def stored(self) -> Stored | None:
        """The newest reading in the file, if it is of today's source and rubric."""
        text = self.text()
        newest = next(stored_readings(self.path, text, without_comments(text)), None)
        if newest is None or newest.digest != digest_of(self.source.written):
            return None
        return newest if self.rubric is None or self.rubric.is_named_by(newest.fingerprint) else None

    def write(self, lines: Iterable[str], fingerprint: str, *, from_export: bool = False) -> None:
        """What the file held goes below, so that no answer is lost and a confirmed reading stands meanwhile."""
        kind = "rubric" if self.rubric is None else "worksheet"
        opening = _OPENING.format(name=self.source.path.rpartition("/")[2], forms=_FORMS[kind])
        head = [opening, digest_line(digest_of(self.source.written))]
        head += [f"<!-- rubric-fingerprint: {fingerprint} -->"] if fingerprint else []
        head += [_FROM_EXPORT] if from_export else []
        doubts = [
            f"  > note: {f'line {each.line}: ' if each.line > 1 else ''}{each.message.replace('<!--', '<!-')}"
            for each in self.doubts
        ]
        body = "\n".join((*head, "", *detail_lines({"Confirmed by": ""}), *doubts, *lines, ""))
        self.save(f"{body}\n{_EARLIER}{earlier}" if (earlier := self.text()).strip() else body)

    def save(self, text: str) -> None:
        write_atomically(self.root / self.path, text)

    def fault(self) -> MisfitError | None:
        """What keeps it from being complete."""
        stored = self.stored()
        assert stored
        try:
            if self.rubric is None:
                read_scheme(stored.text)
                return None
            sheet = read_plain(stored.text, self.rubric)
        except MisfitError as misfit:
            return misfit
        if sheet.unlisted:
            return MisfitError(1, f"The deduction “{sheet.unlisted}” has no line.")
        if score_marks(self.rubric, sheet.marks, sheet.rulings, self.policy).value is not None:
            return None
        lines = [each.line for each in sheet.marks if each.award is None]
        lines += (each.line for each in sheet.rulings if each.undecided)
        return MisfitError(lines[0], f"{len(lines)} `?` to answer.")

    def confirm(self, name: str) -> None:
        """Its instructions and any earlier reading have done their work."""
        text = self.text().partition(f"\n{_EARLIER}")[0]
        text = text[text.index("<!-- source-digest") :]
        (line,) = detail_lines({"Confirmed by": name})
        has_line = _CONFIRMER.search(NOTES.split(text)[0])
        self.save(_CONFIRMER.sub(lambda _: line, text, count=1) if has_line else text.replace("\n", f"\n{line}\n", 1))
