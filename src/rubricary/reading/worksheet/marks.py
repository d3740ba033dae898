"""Stage 3, read marks: an award, or a question, for each criterion."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import BOLD, plain
from rubricary.reading.worksheet.align import Alignment
from rubricary.reading.worksheet.claims import ZERO, Claim, Marking, read_claim
from rubricary.reading.worksheet.clusters import NUMERIC, clusters
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.evidence import evidence_of
from rubricary.reading.worksheet.figures import added_terms, is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.questions import Notebook, Question, Slot, Trust, shortened
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.verdicts import AMOUNT
from rubricary.reading.worksheet.zones import split_name

_CONTRACT = re.compile(r"\((\d{1,6}(?:\.\d{1,6})?)/(\d{1,6}(?:\.\d{1,6})?)\) ")
_UNFINISHED = re.compile(
    r"(?i)\bwip\b|in progress|unfinished|not (?:yet )?(?:finished|graded)|to be (?:graded|continued)"
)
_REST_IN_FULL = re.compile(
    r"\b(?:rest|else|others?|unlisted|not (?:here|listed))\b[^.]{0,30}\b(?:full|everything|met|pass)|\bfull \w+ (?:apart|except|on all|on whatever|on (?:any|every)thing)|\bin full except"
    r"|\b(?:losses|exceptions) only|\bonly (?:the losses|what it|where)|\bnothing lost\b|\ball criteria (?:met|pass)"
)
_NEGATIVE = re.compile(r"(?:no|not|never|does not|doesn't|avoids?|without)\b")
_UNDECIDED = ("bare", "empty", "undefined", "tick", "cross", "verdict", "loose", "pending")


class MarkReader:
    def __init__(
        self, entries: list[Entry], guide: Guide, rounds: Rounds, source: Sequence[str], book: Notebook
    ) -> None:
        self._entries, self._guide, self._rounds, self._source, self._book = entries, guide, rounds, source, book
        self._claims: dict[int, Claim] = {}
        self._writes_paragraphs = False
        self.is_contract = False

    def read(self, alignment: Alignment) -> None:
        criteria = self._guide.rubric.criteria
        starts = {entry for found in alignment.entries.values() for entry in found} | set(alignment.extra)
        for index, found in sorted(alignment.entries.items(), key=lambda pair: pair[1][0].index):
            self._claims[index] = self._agreed([self._read_entry(entry, index, starts) for entry in found])
            if (
                index in alignment.by_order
                and self._claims[index].trust == "firm"
                and self._claims[index].out_of is None
            ):
                self._claims[index].trust = "likely"
        self.is_contract = all(
            found[0].text[:1] == "(" and "/" in found[0].text[:12] for found in alignment.entries.values()
        )
        self._from_categories()
        for entry in alignment.extra:
            claim = read_claim(cut(entry)[0], Decimal(10**6), "", self._rounds)
            message = f"The rubric has no criterion like “{shortened(plain(entry.markdown))}”."
            is_nothing = claim.options == (ZERO,) or claim.style in ("pending", "bare")
            self._book.report("extra-criterion", entry.line, message, harmless=is_nothing)
        self._ask_about_unlisted()
        for index in range(len(criteria)) if self._claims else ():
            if index not in self._claims:
                near = [
                    self._book.sources[slot].line for i in range(index) if (slot := ("award", i)) in self._book.sources
                ]
                message = f"No line marks “{shortened(plain(criteria[index].text))}”."
                self._book.report("missing-criterion", max(near, default=1), message, _fix(criteria[index], "Add"))

    @property
    def found(self) -> int:
        return len(self._claims)

    @property
    def is_untouched(self) -> bool:
        return all(claim.style in ("bare", "empty", "pending") for claim in self._claims.values())

    def decide(self, has_total: bool) -> None:
        """Read each claim by the habits of the whole worksheet, and hand it to the notebook."""
        styles = [claim.style for claim in self._claims.values()]
        is_blank = self.is_untouched and ("pending" in styles or not has_total)
        is_unfinished = "empty" in styles and not has_total and any(_UNFINISHED.search(line) for line in self._source)
        zeroed = any(claim.style == "overwritten" and claim.options == (ZERO,) for claim in self._claims.values())
        only_overwritten = set(styles) <= {"overwritten", "bare"}
        bare = []
        for index, claim in self._claims.items():
            criterion = self._guide.rubric.criteria[index]
            if not self._is_sound(index, claim) or claim.style == "pending" or is_blank:
                continue
            if claim.style == "cross" and "tick" in styles:
                claim.options, claim.trust = (ZERO,), "likely" if "empty" not in styles else "guess"
            elif claim.style == "loose" and styles.count("number") * 2 >= len(styles):
                claim.trust = "likely"
            elif claim.style == "empty" and not {"cross", "tick"} & set(styles):
                claim.trust = "likely" if has_total and styles.count("number") * 2 > len(styles) else "guess"
            elif only_overwritten and (claim.style == "overwritten" or claim.out_of is not None):
                claim.options, claim.trust = claim.options or (criterion.points,), "likely" if zeroed else "guess"
            elif claim.style == "bare":
                bare += [] if "pending" in styles else [index]
                continue
            if not (claim.style == "empty" and is_unfinished):
                self._enter(index, claim)
        if bare:
            self._ask_about_bare(bare)

    def _read_entry(self, entry: Entry, index: int, starts: set[Entry]) -> Claim:
        criterion, wordings = self._guide.rubric.criteria[index], self._guide.criteria
        own_text = wordings.texts[index]
        following = self._following(entry, starts)
        usual = _CONTRACT.match(entry.text)
        start = usual.end() + len(wordings.texts[index]) if usual else 0
        if (
            usual
            and entry.text.startswith(own_text, usual.end())
            and entry.text[start : start + 2].lstrip(".:")[:1] in ("", "\n")
        ):
            claim = Claim("number", (Decimal(usual[1]),), "firm", Decimal(usual[2]))
        elif own_text in entry.struck and own_text not in entry.text:
            claim, start = Claim("verdict", (ZERO,), "guess"), 0
        else:
            marking, start = cut(entry, own_text, wordings.sources[index])
            claim = read_claim(marking, criterion.points, own_text, self._rounds)
            if claim.style == "overwritten" and entry.struck == format_points(criterion.points):
                claim.trust = "firm"
            start = start + claim.end if claim.end or not marking.reworded else start
            if not marking.is_decided:
                claim = self._with_lines_below(claim, entry, following, criterion)
            if (
                claim.style == "verdict"
                and claim.trust == "firm"
                and _NEGATIVE.match(own_text)
                and re.search(r"\b(?:yes|no)\b", marking.rest)
            ):
                claim.trust = "likely"
        slot: Slot = ("award", index)
        self._book.sources.setdefault(slot, entry)
        evidence = evidence_of(entry, start, own_text, following, self._source)
        self._book.evidence[slot] = "\n\n".join(filter(None, (self._book.evidence.get(slot), evidence)))
        entry.read_as = "criterion"
        for below in (*entry.descendants(), *following):
            below.read_as = "evidence"
        return claim

    def _following(self, entry: Entry, starts: set[Entry]) -> list[Entry]:
        """The unindented lines between this criterion and the next line that plays a part of its own."""
        following: list[Entry] = []
        for place in range(entry.index + 1, len(self._entries)):
            each = self._entries[place]
            if each.block.line <= entry.block.end:
                if each in starts:
                    break
                continue
            if each in starts or each.heads is not None or each.block.kind == "heading" or each.zone != entry.zone:
                break
            if each.parent not in following:
                is_its_mark = re.match(r"\W*(?:score|mark|result|points)", each.text) and not any(
                    map(is_sum_line, following)
                )
                out_of_all = f"/{format_points(self._guide.rubric.max)}" in each.text.replace(" ", "")
                if entry.block.kind == "row" or each.block.indent < entry.block.indent or _stands_alone(each):
                    break
                is_last = not any(later.index > place for later in starts)
                if self._guide.speaks_of_rule(each.label, each.text) or (is_last and AMOUNT.search(each.text)):
                    break
                if is_sum_line(each) and (out_of_all or not is_its_mark):
                    break
                is_new_paragraph = (
                    each.block.after_gap and each.block.kind not in ("quote", "code") and entry.block.kind != "heading"
                )
                if is_new_paragraph and is_last and not ((is_its_mark or self._writes_paragraphs) and not following):
                    break
                self._writes_paragraphs = self._writes_paragraphs or is_new_paragraph
            following.append(each)
        return following

    def _with_lines_below(self, claim: Claim, entry: Entry, following: list[Entry], criterion: Criterion) -> Claim:
        below = [each for each in (*entry.below, *following) if each.block.kind != "code" and not each.block.header]
        texts = (
            [each.text for each in below]
            if not entry.cells
            else entry.cells.get("note", []) * (claim.style in ("bare", "undefined"))
        )
        found = [
            (text, read_claim(Marking([], text), criterion.points, "", self._rounds))
            for text in texts[:20]
            if claim.style in _UNDECIDED or _opens_with_label(text)
        ]
        labelled = [each for text, each in found if _opens_with_label(text) and each.style not in ("bare", "loose")]
        parts = [each for _, each in found if each.out_of and each.out_of < criterion.points and each.options]
        if not labelled and len(parts) > 1 and sum(each.out_of or 0 for each in parts) == criterion.points:
            return Claim("number", (sum((each.options[0] for each in parts), ZERO),), "likely", claim.out_of)
        numbered = [
            each
            for _, each in found
            if each.style == "number" and each.trust == "firm" and each.out_of == criterion.points
        ]
        if not labelled and claim.style in ("bare", "empty", "undefined"):
            marked = [
                each
                for _, each in found
                if each.style not in ("bare", "loose") and (each.end or each.style == "number")
            ]
            marked = [
                each
                for each in marked
                if each.out_of in (None, criterion.points) and each.options[:1] <= (criterion.points,)
            ]
            concluding = [each for _, each in found[-1:] if each.concludes and each.out_of in (None, criterion.points)]
            numbered = numbered or concluding
            labelled = numbered or marked
            for each in labelled if not numbered else ():
                each.trust = (
                    "guess"
                    if claim.style == "empty" and each.style == "number" or len(marked) > 1
                    else "likely"
                    if not each.end
                    else each.trust
                )
        elif not labelled and numbered and claim.style in _UNDECIDED:
            labelled = [each for each in numbered if each.end]
        if not labelled:
            return claim
        numbers = [each for each in labelled if each.style == "number"]
        chosen = self._agreed([*([claim] if claim.style in ("number", "overwritten") else []), *(numbers or labelled)])
        chosen.out_of = chosen.out_of or claim.out_of
        return chosen if numbers or claim.style in ("bare", "empty", "pending") else claim

    @staticmethod
    def _agreed(claims: list[Claim]) -> Claim:
        """One claim for a mark that is written more than once."""
        marked = [claim for claim in claims if claim.style not in ("bare", "empty")] or claims
        marked = [claim for claim in marked if claim.style == "number"] or marked
        options = tuple(dict.fromkeys(option for claim in marked for option in claim.options))
        if len(marked) > 1 and len(options) > 1:
            return Claim(marked[0].style, options, "guess", marked[0].out_of)
        return marked[0]

    def _from_categories(self) -> None:
        """`Tool use: 1/2` marks a category's only criterion; so do full marks, no marks and `2 + 1` for several."""
        is_overwritten = any(claim.style == "overwritten" for claim in self._claims.values())
        for entry in self._entries:
            members = self._guide.members(entry.heads) if isinstance(entry.heads, int) and not entry.read_as else []
            unmarked = [
                i for i in members if i not in self._claims or (self._claims[i].style == "bare" and not is_overwritten)
            ]
            if not members or unmarked != members or (len(members) > 1 and any(i in self._claims for i in members)):
                continue
            points = [self._guide.rubric.criteria[index].points for index in members]
            marking = cut(entry)[0] if entry.cells else Marking([], split_name(entry.text)[1])
            claim = read_claim(marking, sum(points, ZERO), "", self._rounds)
            terms = added_terms(marking.rest)
            if len(members) == 1:
                if claim.style == "bare":
                    continue
                self._claims[members[0]] = claim
            elif len(terms) == len(members):
                self._claims |= {
                    index: Claim("number", (term,), "likely") for index, term in zip(members, terms, strict=True)
                }
            elif (
                claim.style in ("number", "verdict", "tick")
                and claim.trust != "guess"
                and claim.options[0] in (0, sum(points))
                and claim.out_of in (None, sum(points))
                and not terms
            ):
                self._claims |= {
                    index: Claim("number", (most if claim.options[0] else ZERO,), "likely")
                    for index, most in zip(members, points, strict=True)
                }
            else:
                continue
            for index in members:
                self._book.sources.setdefault(("award", index), entry)

    def _ask_about_unlisted(self) -> None:
        """A grader may list only the losses, and say that the rest is in full."""
        criteria = self._guide.rubric.criteria
        says_so = (
            next((each for each in self._entries if not each.read_as and _REST_IN_FULL.search(each.text)), None)
            if len(self._claims) < len(criteria)
            else None
        )
        if says_so and not any(claim.options == (criteria[index].points,) for index, claim in self._claims.items()):
            for index in set(range(len(criteria))) - self._claims.keys():
                self._claims[index] = Claim("number", (criteria[index].points,), "guess")
                self._book.sources["award", index] = says_so

    def _is_sound(self, index: int, claim: Claim) -> bool:
        criterion, line = self._guide.rubric.criteria[index], self._book.sources["award", index].line
        points = format_points(criterion.points)
        is_half = claim.options == (criterion.points / 2,) and claim.trust == "guess" and not self.is_contract
        if claim.out_of not in (None, criterion.points) and not is_half:
            message = f"This line is out of {format_points(claim.out_of or ZERO)}, but the rubric gives it {points}."
            harmless = claim.options == (ZERO,) or claim.style == "pending" or self.is_untouched
            self._book.report("points-drift", line, message, _fix(criterion, "Regrade it as"), harmless=harmless)
            return harmless
        if claim.options and min(claim.options) > criterion.points:
            message = f"{format_points(claim.options[0])} is awarded, but the criterion is worth {points}."
            self._book.report("award-too-high", line, message)
            return False
        if claim.style == "undefined":
            message = "A mark such as PARTIAL or N/A has no value without a number."
            self._book.report("unclear-mark", line, message, _fix(criterion))
            return False
        return True

    def _enter(self, index: int, claim: Claim) -> None:
        criterion = self._guide.rubric.criteria[index]
        slot: Slot = ("award", index)
        options = [option for option in dict.fromkeys(claim.options) if option <= criterion.points]
        if claim.trust == "firm" and len(options) == 1:
            self._book.values[slot] = options[0]
            return
        meanings = " or ".join(map(format_points, options))
        alternative = {
            "overwritten": ", or may have other points than the rubric",
            "empty": ", or may not be marked yet",
        }
        doubt = f"This line may award {meanings}{alternative.get(claim.style, '' if len(options) > 1 else ', or may mean something else')}"
        readings = [{slot: option} for option in options]
        self._book.questions.append(
            Question(self._book.sources[slot].line, claim.trust, readings, doubt, _fix(criterion))
        )

    def _ask_about_bare(self, bare: list[int]) -> None:
        """Some graders mark only what was lost, and others only what was earned."""
        criteria = self._guide.rubric.criteria
        others = [(claim, criteria[index].points) for index, claim in self._claims.items() if index not in bare]
        readings = []
        if not any(claim.options == (points,) for claim, points in others):
            readings.append({("award", index): criteria[index].points for index in bare})
        if others and not any(claim.options == (ZERO,) for claim, _ in others):
            readings.append({("award", index): ZERO for index in bare})
        line = self._book.sources["award", bare[0]].line
        doubt = "This line has no mark: it may earn its full points or none, or may not be marked yet"
        trust: Trust = "guess"
        if readings:
            self._book.questions.append(Question(line, trust, readings, doubt, _fix(criteria[bare[0]])))
        else:
            self._book.report("unclear-mark", line, f"{doubt}.", _fix(criteria[bare[0]]))


def _opens_with_label(text: str) -> bool:
    found = clusters(text[:60])
    return (
        bool(found)
        and found[0].tokens[0].kind in ("label", "arrow")
        and not re.search(r"\w", text[: found[0].start])
        and (found[0].closed or not found[0].has(*NUMERIC))
    )


def _stands_alone(entry: Entry) -> bool:
    return bool(
        re.match(r"\W*(?:no )?(?:deduct|penalt|auto\w*[ -]?fail|cap\b|minus )|" + BOLD + r"?-[\d.½]", entry.text)
    )


def _fix(criterion: Criterion, verb: str = "Write") -> str:
    text = shortened(plain(criterion.text))
    return f"{verb} `- (?/{format_points(criterion.points)}) {text}`, with the award in place of `?`."
