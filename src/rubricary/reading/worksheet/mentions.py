"""Finding the lines and clauses that speak of a deduction, and which of the rubric's they mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from rubricary.reading.inline import BOLD, stems
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal
from rubricary.reading.rubric.deductions import CAP, FAIL, REPEATS
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.similarity import end_of_copy
from rubricary.reading.worksheet.verdicts import AMOUNT, Verdict, amounts_in, read_verdict
from rubricary.reading.worksheet.zones import RULE_ZONES, split_name

Kind = Literal["points", "cap", "fail"]

_FAIL = re.compile(rf"{FAIL}|\baf\b")
_CAP_WORD = re.compile(rf"\bcap(?:s|ped)?\b|\bceiling\b|{CAP}")
_OPENING = re.compile(
    rf"(?:\[x\]|[^\w\"-]|-(?![\d.½])|\b(?:deduction|penalty|yes|no|y|n|applied|not applied|cap|automatic fail)\W?(?::| -)|\b(?:hit|clear|applie[ds]|n/a)\b[^\]]{{0,24}}\])*+"
)
_OWN_AMOUNT = re.compile(rf"[(\[]?(?:-|minus )?{NUMBER}{UNIT}?[)\]]?[ :{BOLD}-]*")
_RESTATED = re.compile(r"(?:\W|applie[ds]|yes|set-wide)*?-[\d.½]")
_ONLY_COUNT = re.compile(r" ?[x×] ?\d+(?=\n|$)")
_NOTHING = re.compile(
    r"\W*(?:none|nil|nothing|n/a|na|no|nope|zero|0|clean|(?:no|0|zero) (?:\w+ ){0,2}(?:deductions?|penalt\w+|deds?|dings)"
    r"|not (?:\w+ )?(?:applied|triggered|applicable))\b(?![.,]\d)(?! (?!appl|trig|to\b|this|here|at all|were|of\b|taken|and\b|or\b|ded|inc|fou|hit)\w)"
)
_DENIED = re.compile(
    r"(?:\b(?:no|not|never|neither|nor|none|nothing|without|avoid\w*|escape\w*|short of|near(?:ly)?|almost|close to)|n't)\b"
    r"(?:\W+\w+){0,4}\W*$"
)
_HYPOTHETICAL = re.compile(
    r"\b(?:would\w*|could|might|should|if|unless|considered|tempted|checked|whether|arguabl\w+|thought about)\b"
)
_SENTENCE = re.compile(rf"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bk\.o)[.!]{BOLD}?\s|;\s|\s[·•]\s")
_CLAUSE = re.compile(
    r"(?:,| and| plus| also| \+)\s(?=(?:and |an? )?(?:-[\d.½]|minus|no |cap|auto))|, (?:and|but|so|then|leaving|which)\s|\sbut\s|,? and (?:then|the|another|one)\s"
)
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")
_SIGN_OF_ONE = re.compile(
    r"-[\d.½]|minus|deduct|dock|penal|subtract|cap|ceiling|fail|disqual|zero|\baf\b|k\.o|knock| off\b|\blos[te]|less |appl[iy]|cost"
)
_BOILERPLATE = re.compile(
    rf"{FAIL}|\b(?:cap\w*|total|score|appl\w+|trigger\w*|deduct\w*|penalt\w+|points?|pts?|minus|yes|set-wide)\b|-{NUMBER}|[x×] ?\d"
)


@dataclass(slots=True, eq=False)
class Mention:
    """`rule` is `None` if the rubric has nothing like it. A `listed` mention has a line of its own; others are prose.

    `is_copy`: the rubric's words and nothing more. `opens`: it starts with its amount, or with `cap` or `automatic fail`.
    """

    entry: Entry
    kind: Kind
    rule: int | None
    verdict: Verdict
    listed: bool
    opens: bool = False
    is_copy: bool = False
    by_amount: bool = False
    rest: int = 0
    restates_amount: bool = False
    is_effect: bool = False
    repeated: int = 0


class MentionFinder:
    def __init__(self, guide: Guide, rounds: Rounds) -> None:
        self._guide, self._rounds = guide, rounds
        self._rules = guide.rubric.deductions
        self._first_mark = 0
        self.claimed: set[int | None] = set()
        self.says_none = False
        self.has_passed_over = False

    def listed(self, entries: list[Entry]) -> list[Mention]:
        """The lines that stand for one deduction each. They and their evidence are marked as read."""
        found = []
        self._first_mark = next((entry.index for entry in entries if entry.read_as == "criterion"), 0)
        for entry in entries:
            if entry.read_as or entry.block.kind == "code" or entry.block.is_header or isinstance(entry.heads, int):
                continue
            if mention := self._copy(entry) or self._reworded(entry):
                entry.read_as = "deduction"
                for below in entry.descendants():
                    below.read_as = "evidence"
                found.append(mention)
        # A line that only its amount identifies can have none of the rules that other lines name.
        self.claimed = {mention.rule for mention in found if not mention.by_amount}
        return [(self._reworded(each.entry) or each) if each.by_amount or each.rule is None else each for each in found]

    def in_prose(self, entries: list[Entry], read_as: str) -> Iterator[Mention]:
        for entry in entries:
            if entry.read_as != read_as or entry.block.kind == "code" or entry.block.is_header:
                continue
            text = f"{entry.text}: {entry.cell('verdict', 'award', 'points', 'note')}" if entry.cells else entry.text
            in_zone = entry.zone in RULE_ZONES and not (is_sum_line(entry) and entry.heads is None)
            if entry.heads == "deductions" or (entry.heads in RULE_ZONES and entry.block.kind == "heading"):
                text = split_name(text)[1].lstrip(":=→ ").removeprefix("- ")
            if (
                entry.heads in RULE_ZONES
                and not split_name(entry.text)[1].strip(":")
                and _has_content_below(entry, entries)
            ):
                continue
            if not (in_zone or _SIGN_OF_ONE.search(text) or self._label_in(text)):
                continue
            text = self._without_other_rounds(
                re.sub(
                    '"[^"]{1,400}"',
                    lambda quote: re.sub(r"[^\w ]|\b(?:if|not?|would)\b", "", quote[0]).join('""'),
                    text.replace("\n", " "),
                )
            )
            denies_all = False
            for sentence in _SENTENCE.split(text)[:60]:
                is_moot = False
                for clause in _CLAUSE.split(sentence)[:20]:
                    if (
                        _NOTHING.match(clause)
                        and (in_zone or re.search("ded|penalt|ding", clause))
                        and not _FAIL.search(clause[:30])
                    ):
                        self.says_none = self.says_none or entry.zone not in ("caps", "fails")
                        denies_all = True
                        continue
                    mention = None if is_moot else self._clause(entry, clause, sentence, in_zone, denies_all)
                    is_moot = is_moot or bool(
                        _HYPOTHETICAL.search(re.sub('"[^"]*"', "", clause))
                        or (denies_all and mention and not mention.opens)
                    )
                    if mention:
                        yield mention
                    if (
                        not denies_all
                        and (mention is None or mention.verdict.answer == "no")
                        and re.search("[a-z]{3}", clause)
                    ):
                        self.has_passed_over = self.has_passed_over or in_zone or bool(AMOUNT.search(clause))

    def _copy(self, entry: Entry) -> Mention | None:
        text = entry.text if len(entry.struck) < 8 else entry.struck
        opening = _OPENING.match(text)
        start = opening.end() if opening else 0
        amount = _OWN_AMOUNT.match(text, start)
        wordings = self._guide.rules
        same = wordings.copied_at(text[amount.end() :]) if amount else []
        same = same or wordings.copied_at(text[start:]) or wordings.copied_at(re.sub(r"^(?:\W|\[x\])+", "", text))
        is_heading = entry.block.kind == "heading" or (entry.heads is not None and not split_name(text)[1].strip(":"))
        if not same or (is_heading and entry.block.kind != "item"):
            return None
        rule = same[0]
        span = end_of_copy(text, wordings.sources[rule]) or end_of_copy(text, wordings.texts[rule])
        if span is None or (
            len(wordings.texts[rule]) < 16 and re.match(r" [a-z]", text[span[1] :]) and len(self._of_kind("fail")) > 1
        ):
            return None
        if re.search(r"\b(?:no|not an?) $", text[: span[0]]):
            return None
        before, after = text[: span[0]], self._without_other_rounds(text[span[1] :])
        is_listed = (
            entry.block.kind in ("item", "row") or entry.zone in RULE_ZONES or bool(amount) or bool(before.strip())
        )
        if not is_listed or (
            entry.heads == "fails" and entry.block.kind == "text" and not entry.struck and after.strip(f" .{BOLD}")
        ):
            return None
        verdict = self._verdict(entry, f"{before} {BOLD}{after}" if before.strip() else after, rule)
        rest = span[1] + (count.end() if (count := _ONLY_COUNT.match(after)) else 0)
        is_copy = not (
            any(letter.isalnum() for letter in after.replace("set-wide", "")) or entry.below or entry.cell("note")
        )
        return Mention(
            entry,
            self._rules[rule].kind,
            rule,
            verdict,
            True,
            True,
            is_copy,
            rest=rest,
            restates_amount=bool(
                _RESTATED.match(after)
                or (box := re.match(r"\[-[\d.]+\]", before))
                and not wordings.sources[rule].startswith(box[0])
            ),
        )

    def _reworded(self, entry: Entry) -> Mention | None:
        text = self._without_other_rounds(entry.text if len(entry.struck) < 8 else entry.struck)
        is_item = entry.block.kind in ("item", "row") and entry.heads is None
        if entry.block.kind in ("heading", "field") or entry.heads or not text and not entry.label:
            return None
        opening = _OPENING.match(text)
        body = text[opening.end() if opening else 0 :]
        opens = bool(AMOUNT.match(body.lstrip("([")) or _FAIL.match(body) or re.match(r"cap\b", body))
        is_tagged = bool(re.match(r"\W*(?:deduction|penalty)\W?:", text))
        is_negative_row = bool(
            re.match(rf"{BOLD}?-[\d.½]", entry.cell("max") or entry.cell("points") or entry.cell("award"))
        )
        in_list = entry.zone in RULE_ZONES and (
            is_item
            or bool(entry.parent and entry.parent.heads)
            or bool(re.match(r"\[.{0,11}\]|[^\w\s\"(-]", text.lstrip(BOLD)))
        )
        in_list = (
            in_list
            or entry.label in self._guide.rule_labels
            or self._is_answered(entry, text)
            or self._is_terse(entry, text)
        )
        if entry.label in self._guide.rule_labels and self._label_in(text[:6]) and not re.match(r"x\d\b(?!,)", text):
            return None
        if (
            is_sum_line(entry)
            and not is_tagged
            and not AMOUNT.match(body)
            or (_NOTHING.match(text) and not entry.cells and not re.match(r"\W*no\W? ?[:-]", text))
        ):
            return None
        is_single = (
            len(
                [
                    clause
                    for sentence in _SENTENCE.split(body)
                    for clause in _CLAUSE.split(sentence)
                    if AMOUNT.match(clause.removeprefix("and "))
                ]
            )
            < 2
        )
        if not (in_list or is_tagged or is_negative_row or (opens and (is_item or bool(AMOUNT.match(body))))) or not (
            is_single or entry.cells
        ):
            return None
        cells = entry.cell("max", "points", "award", "lost")
        kind = self._kind(f"{text} {cells}", entry)
        amounts = amounts_in(f"{text} {BOLD}{cells}")
        amounts = amounts or (
            _unsigned(body, cells) if kind == "points" and not entry.label in self._guide.rule_labels else []
        )
        rule, by_amount = self._identify(entry, f"{body} {cells}" if kind == "cap" else body, kind, amounts)
        kind = self._rules[rule].kind if rule is not None else kind
        verdict = self._verdict(entry, self._without_wording(text, rule), rule)
        verdict.amounts = verdict.amounts or amounts[:1]
        # An amount after `→`, or in a box, is what was taken; so is any amount that is not said to be for `each`.
        is_effect = bool(amounts) and not REPEATS.search(f"{text} {cells}")
        if verdict.answer is None and re.search(rf"(?:→|->|^=) ?{BOLD}?-[\d.½]|^\[-[\d.]+\]", text):
            verdict.answer = "yes"
        is_denied = re.match(r"(?:\[x\])?\W*(?:no|not|never|did not|didn't)\b", text) and rule is not None
        if (
            is_denied
            and verdict.answer in (None, "no")
            and not re.search(r"-[\d.]", text)
            and (
                kind == "fail"
                and _FAIL.search(text[:30])
                or not re.search(
                    r"\b(?:no|not|never|without|miss|omit|fail(?:s|ed) to|lack)|n't", self._guide.rules.texts[rule or 0]
                )
            )
        ):
            verdict.answer, verdict.symbol = "no", None
        return Mention(
            entry,
            kind,
            rule,
            verdict,
            True,
            opens
            or bool(amounts)
            or bool(_CAP_WORD.search(f"{text} {cells}") or self._loose_cap(cells) or _FAIL.search(f"{text} {cells}")),
            by_amount=by_amount,
            is_effect=is_effect,
        )

    def _is_answered(self, entry: Entry, text: str) -> bool:
        """`Invented values: no` on a plain line of its own."""
        name = re.split(r"(?<=\S)(?::| -+ |\?|  +|\t| \(| ?→| ->|$)", text, maxsplit=1)[0]
        is_short = len(name.split()) <= 14 and ". " not in name and (name != text or bool(entry.cells))
        if not is_short or entry.block.kind == "quote" or not self._guide.speaks_of_rule("", name):
            return False
        verdict = read_verdict(text[len(name) :][:60])
        is_below_marks = entry.index > self._first_mark and entry.zone == "marks"
        return entry.zone in RULE_ZONES or (
            is_below_marks and bool(entry.cells or verdict.answer or verdict.amounts or verdict.said_times)
        )

    def _is_terse(self, entry: Entry, text: str) -> bool:
        """`invented fee ×2 −2` below the marks, with no heading above it."""
        amount = re.search(r"(?<![\w)/%-])(?<!\d )-\.?[\d½]|[x×]\d -\d|[.,:] (?:less|minus) \d", text)
        if (
            amount is None
            or entry.index < self._first_mark
            or entry.zone in ("notes", "totals")
            or entry.block.kind == "quote"
        ):
            return False
        before = re.sub(r'"[^"]*"|\([^()]*\)', "", text[: amount.start()])
        is_remark = (
            _HYPOTHETICAL.search(before)
            or self._rounds.names_another(text)
            or re.search(r"\b(?:no|the) $|\bso\b|=", before)
        )
        return len(before.split()) <= 8 and bool(re.search('[a-z"]', text[: amount.start()])) and not is_remark

    def _label_in(self, text: str) -> re.Match[str] | None:
        labels = self._guide.rule_labels
        return re.search(rf"(?<![\w.])(?:{'|'.join(map(re.escape, labels))})(?!\w|\.\d)", text) if labels else None

    def _loose_cap(self, text: str) -> re.Match[str] | None:
        found = re.search(rf"\b(?:max(?:imum)?|limit(?:ed)?|held)(?: of| to| at)? ({NUMBER})", text)
        return (
            found
            if found and any(self._rules[i].points == to_decimal(found[1]) for i in self._of_kind("cap"))
            else None
        )

    def _clause(self, entry: Entry, clause: str, sentence: str, in_zone: bool, denies_all: bool) -> Mention | None:
        sign = (
            _FAIL.search(clause)
            or (entry.heads == "fails" and re.match(r"\W*(?:zero|kill)", clause))
            or _CAP_WORD.search(clause)
            or AMOUNT.search(clause)
            or self._label_in(clause)
            or self._loose_cap(clause)
        )
        if sign is None:
            share = max(self._guide.rules.resemblance(clause).values(), default=0) if in_zone and not denies_all else 0
            if share < 0.3 and not (
                in_zone and entry.zone != "deductions" and re.match(r"\W*(?:yes|applie|trigger)", clause)
            ):
                return None
        kind = self._kind(clause, entry)
        amounts = amounts_in(clause)
        before = clause[: sign.start()] if sign else ""
        if re.search(r"(?:comes to|makes|gives|leaves|be) $", before) or (
            re.match(r"less ", sign[0] if sign else "") and re.search(r"(?:\d|earned),? $", before)
        ):
            return None
        if (
            kind == "points"
            and not in_zone
            and not self._label_in(clause)
            and (is_sum_line(entry) or re.search(r"\d ?[=→]|\bless \d|\blos[te]|\bearned|\bcost", clause))
        ):
            return None
        rule, by_amount = self._identify(entry, clause, kind, amounts)
        if (rule is None or by_amount) and sentence != clause and sign:
            rule, by_amount = self._identify(
                entry, _CAP_WORD.sub("", sentence) if kind == "points" else sentence, kind, amounts
            )
        kind = self._rules[rule].kind if rule is not None else kind
        verdict = read_verdict(self._without_wording(clause, rule))
        is_act = bool(
            sign and re.match(r"deduct|dock|subtract|t(?:ook|ake|aking) |minus|-|.* (?:off|deducted|docked)$", sign[0])
        ) and not re.search(r"\bthe $", before)
        is_act = is_act or (
            kind != "points"
            and bool(
                re.search(
                    r"\b(?:(?:that|this|it|which)(?: is|'s)|therefore|hence|triggers) (?:an?|the)(?: \w+)? $", before
                )
            )
        )
        opens = (
            sign is not None
            and (is_act and not re.search(r"\b(?:no|not|never|nothing)\b|n't", before[-14:]) and not denies_all)
            or sign is not None
            and not re.search(
                r"[a-z]{2}", re.sub(r"\b(?:and|also|plus|an?|score|total|result|final|verdict|then|so)\b", "", before)
            )
        )
        is_elsewhere = self._rounds.names_another(
            before if opens or verdict.answer == "yes" else clause
        ) and not self._rounds.names_this(before)
        if (
            is_elsewhere
            or _HYPOTHETICAL.search(before)
            or (not opens and verdict.answer != "yes" and _HYPOTHETICAL.search(clause))
        ):
            return None
        if (
            _DENIED.search(before.rpartition(",")[2])
            and (kind != "points" or re.search(r"\bno (?:\w+ )?$|\bnothing\b", before))
            or (denies_all and kind == "points" and not opens and verdict.answer != "yes")
        ):
            verdict.answer = "no"
        if kind != "points" and re.search(r"\bbefore (?:the )?$", before):
            opens = False
        if (
            sign is None
            and verdict.answer is None
            and re.search(r"\b(?:no|not|never|none|nothing|all|right|correct|real)\b|n't", clause)
        ):
            return None
        return Mention(
            entry,
            kind,
            rule,
            verdict,
            False,
            opens,
            by_amount=by_amount,
            is_effect=bool(amounts) and not REPEATS.search(clause),
        )

    def _verdict(self, entry: Entry, text: str, rule: int | None) -> Verdict:
        if entry.cells:
            return self._row_verdict(entry, text, rule)
        verdict = read_verdict(text)
        if entry.below and verdict.times is None and re.match(r"[x×] ?\d|\d ?[x×] ", entry.below[0].text):
            verdict.times = read_verdict(entry.below[0].text[:5]).times
        if entry.below and re.match(r"\W*(?:twice|thrice|\w+ times)\b", entry.below[0].text):
            verdict.said_times = verdict.said_times or read_verdict(entry.below[0].text[:20]).said_times
        if (
            entry.below
            and verdict.symbol == "ticked"
            and (taken := re.search(r"\b(?:so|makes?)(?: the full)? (-[\d.]+)\.?$", entry.below[0].text))
        ):
            verdict.amounts += amounts_in(taken[1])
        if len(entry.struck) >= 8:
            verdict.answer = "no"
        elif entry.below and verdict.symbol not in ("ticked", "unticked"):
            below = read_verdict(
                "\n".join(
                    each.text
                    for each in entry.below[:3]
                    if each.block.kind != "code"
                    and (
                        each.block.kind != "quote"
                        or len(_SENTENCE.split(each.text + " ")[0]) < 24
                        or each.text.startswith("appl")
                    )
                )
            )
            verdict.answer = verdict.answer or below.answer
            verdict.times, verdict.said_times = verdict.times or below.times, verdict.said_times or below.said_times
            verdict.counts += below.counts or [len(entry.below)]
            verdict.amounts += below.amounts
        return verdict

    def _row_verdict(self, entry: Entry, text: str, rule: int | None) -> Verdict:
        listed = entry.cell("points")
        verdict = read_verdict(f"{entry.cell('verdict', 'award', 'lost')} {BOLD} {listed} {BOLD} {text}".lstrip())
        effect = re.match(
            rf"\W*({NUMBER})(?! ?[x×])", entry.cell("award", "lost").rpartition("→")[2] or entry.cell("verdict")
        )
        if rule is not None and self._rules[rule].kind != "points" and effect and to_decimal(effect[1]):
            verdict.answer, effect = verdict.answer or "yes", None
        if verdict.answer is None and (verdict.times or verdict.said_times):
            verdict.answer = "yes"
        count = re.search(r"\d{1,4}", entry.cell("count"))
        given = entry.cell("verdict", "award", "lost", "count")
        has_column = any(role in entry.cells for role in ("verdict", "award", "lost", "count"))
        if count:
            verdict.times = int(count[0])
        if effect and to_decimal(effect[1]) and "cap" not in given:
            verdict.amounts = [*verdict.amounts, to_decimal(effect[1])]
            verdict.answer = verdict.answer if entry.cell("verdict") and entry.cell("award", "lost") else "yes"
            verdict.answer = verdict.answer or "yes"
        elif count and (verdict.answer is None or not entry.cell("verdict", "award")):
            verdict.answer = "yes" if verdict.times else "no"
        elif has_column and not re.search(rf"[^\s{BOLD}-]", given):
            verdict.answer = "no" if given or verdict.answer is None and not entry.cell("note") else verdict.answer
        if (
            verdict.answer is None
            and verdict.symbol == "tick"
            and entry.block.header
            and re.search("(?i)appl|trig|hit|fired", entry.block.header.text)
        ):
            verdict.answer = "yes"
        if verdict.answer is None:
            verdict.answer = read_verdict(entry.cell("note")[:40]).answer
        note = read_verdict(entry.cell("note"))
        verdict.counts, verdict.said_times = (
            [*verdict.counts, *note.counts],
            verdict.said_times or note.times or note.said_times,
        )
        if len(entry.struck) >= 8:
            verdict.answer = "no"
        return verdict

    def _without_wording(self, text: str, rule: int | None) -> str:
        if rule is not None and (span := end_of_copy(text, self._guide.rules.texts[rule])):
            text = f"{text[: span[0]]} {BOLD}{text[span[1] :]}"
        text = re.sub(rf"^\W*(?:{FAIL}|cap\b)\.?", BOLD, text)
        while label := self._label_in(text):
            text = f"{text[: label.start()]}{BOLD}{text[label.end() :]}"
        return self._without_other_rounds(text)

    def _without_other_rounds(self, text: str) -> str:
        if not self._rounds.names_another(text):
            return text
        text = _ASIDE.sub(lambda aside: "" if self._rounds.names_another(aside[0]) else aside[0], text)
        first, *later = re.split(r"(?<=[.;]) ", text)
        return " ".join(
            (first, *(each for each in later if not self._rounds.names_another(each) or self._rounds.names_this(each)))
        )

    def _kind(self, text: str, entry: Entry) -> Kind:
        amount = AMOUNT.search(text)
        if (fail := _FAIL.search(text)) and not (amount and amount.start() < fail.start()):
            return "fail"
        if (
            (cap := _CAP_WORD.search(text) or self._loose_cap(text))
            and not (amount and amount.start() < cap.start())
            and not re.match(r"cap\w* (?:at |of )?-", text[cap.start() :])
        ):
            return "cap"
        return "points" if amount else {"fails": "fail", "caps": "cap"}.get(entry.zone, "points")  # type: ignore[return-value]

    def _identify(self, entry: Entry, text: str, kind: Kind, amounts: list[Decimal]) -> tuple[int | None, bool]:
        """The rule meant, and whether only its amount says so."""
        label = entry.label if entry.label in self._guide.rule_labels else (found := self._label_in(text)) and found[0]
        if label:
            return self._guide.rule_labels[label], False
        words = _BOILERPLATE.sub("", text)
        shares: dict[int, float] = {}
        for part in (words, re.split(rf" -+ |: |\. |, | \(|{BOLD} |  ", words.strip(f" :-(){BOLD}"), maxsplit=1)[0]):
            for index, share in self._guide.rules.resemblance(part).items():
                shares[index] = max(share, shares.get(index, 0))
        options = self._of_kind(kind) if kind != "points" or amounts else list(range(len(self._rules)))
        if kind == "cap":
            given = {to_decimal(number) for number in re.findall(NUMBER, text)}
            options = [i for i in options if self._rules[i].points in given] or (
                []
                if re.search(r"\bcap\w*:? (?:(?:at|to|of) )?\d", text) and max(shares.values(), default=0) < 0.5
                else options
            )
        if kind != "points":
            best = max(options, key=lambda i: (shares.get(i, 0), -len(self._guide.rules.texts[i])), default=None)
            return (best, False) if kind == "fail" or len(options) == 1 or shares.get(best or 0) else (None, False)
        exact = [i for i in options if amounts and self._rules[i].points == amounts[0]]
        fitting = exact + [
            i
            for i in options
            if amounts
            and i not in exact
            and _is_multiple(amounts[0], self._rules[i].points, self._rules[i].repeats, self._rules[i].limit)
        ]
        weights = {
            i: shares.get(i, 0) + (0.35 if i in exact else 0.3 if i in fitting else 0) for i in options if shares.get(i)
        }
        best = max(weights, key=lambda i: weights[i], default=None)
        if best is not None and weights[best] >= 0.36 and (best in fitting or not fitting or shares[best] >= 0.6):
            return best, False
        only = [i for i in exact if i not in self.claimed] or [i for i in fitting if i not in self.claimed] or exact
        return (only[0], len(stems(words)) > 0) if len(only) == 1 else (None, False)

    def _of_kind(self, kind: Kind) -> list[int]:
        return [index for index, rule in enumerate(self._rules) if rule.kind == kind]


def _has_content_below(heading: Entry, entries: list[Entry]) -> bool:
    following = next((each for each in entries if each.index > heading.index), None)
    return following is not None and (
        following.parent is heading
        or following.block.kind in ("item", "row")
        or heading.text.endswith(":")
        or bool(re.match(r"\W*(?:n|no|none|\[ \])(?:$|\W)", following.text))
    )


def _is_multiple(amount: Decimal, points: Decimal | None, repeats: bool, limit: Decimal | None) -> bool:
    return repeats and points is not None and points > 0 and (amount % points == 0 or amount == limit)


def _unsigned(text: str, cells: str) -> list[Decimal]:
    found = re.match(rf"{BOLD}?({NUMBER})", cells) or re.search(
        rf"^\(?({NUMBER}){UNIT}?\)?[ :]|[(:] ?{BOLD}?({NUMBER}){UNIT}?{BOLD}?\)?(?:$| \()", text
    )
    value = to_decimal(next(filter(None, found.groups()))) if found else 0
    return [Decimal(value)] if value else []
