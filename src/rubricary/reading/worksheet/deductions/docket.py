"""Writing down each ruling: as a value, a question for the arithmetic, or a finding."""

from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.deductions.counts import Counts, counts_of, drifted_amount
from rubricary.reading.worksheet.deductions.mention import Mention
from rubricary.reading.worksheet.questions import NO_RULE, Notebook, Question, Reading, Trust, shortened

_NAMES = {"points": "deduction", "cap": "cap", "fail": "automatic fail"}
_NAME_LENGTH = 40


class Docket:
    """`ruled` has the mention that speaks for each rule, by the rule's index."""

    def __init__(self, rules: Sequence[Deduction], book: Notebook) -> None:
        self.rules, self.book = rules, book
        self.ruled: dict[int, Mention] = {}
        self._costing_points = {index for index, rule in enumerate(rules) if rule.kind == "points"}

    @property
    def has_ruled_on_all_points(self) -> bool:
        return self._costing_points <= self.ruled.keys()

    def earlier(self, mention: Mention) -> Mention | None:
        return None if mention.rule is None else self.ruled.get(mention.rule)

    def enter(self, mention: Mention) -> None:
        """Let a mention speak for its rule."""
        self.ruled[mention.slot[1]] = mention
        self.book.sources[mention.slot] = mention.entry

    def apply(self, mention: Mention, trust: Trust, *, or_not: bool = False) -> None:
        """Apply a mention's rule. With `or_not`, that it does not apply is a reading too."""
        rule = self._rule(mention)
        if amount := drifted_amount(mention, rule):
            self._report_drift(mention, amount)
            return
        if mention.by_amount:
            self._report_match_by_amount(mention)
        # A fail costs everything, so only a ticked box makes one firm.
        if trust == "firm" and mention.kind == "fail" and mention.verdict.symbol != "ticked":
            trust = "likely"
        if trust == "firm" and mention.repeated:
            trust = "likely"
        counts = counts_of(mention, rule)
        if trust == "firm" and len(counts.meant) == 1 and not counts.rivals:
            self.book.values[mention.slot] = Decimal(counts.meant[0])
        else:
            self.book.questions.append(self._question(mention, counts, trust, or_not=or_not))

    def guess(self, mention: Mention) -> None:
        """Leave it to the arithmetic whether a mention applies its rule."""
        self.apply(mention, "guess", or_not=True)

    def ask(
        self, first: Mention, trust: Trust, readings: list[Reading], doubt: str, *, rivals: Sequence[Reading] = ()
    ) -> None:
        """One question about several lines, put at the first of them."""
        self.book.questions.append(Question(first.entry.line, trust, readings, doubt, self._fix(first), list(rivals)))

    def doubt(self, mention: Mention) -> None:
        """The worksheet stands only if its arithmetic shows that this line takes nothing."""
        doubt = "This line may apply a deduction, or may be only a remark"
        fix = "Write a deduction that applies as `- [x]` and the rubric's line, and state the total."
        question = Question(mention.entry.line, "guess", [{NO_RULE: Decimal(0)}], doubt, fix, is_from_prose=True)
        self.book.questions.append(question)

    def report_unknown(self, mention: Mention, *, harmless: bool = False) -> None:
        message = f"No {_NAMES[mention.kind]} in the rubric matches “{shortened(plain(mention.entry.block.text))}”."
        fix = "Use the rubric's own words, add it to the rubric, or remove it."
        self.book.report("unknown-deduction", mention.entry.line, message, fix, harmless=harmless)

    def _report_drift(self, mention: Mention, amount: Decimal) -> None:
        points = format_points(self._rule(mention).points or Decimal(0))
        message = f"This line deducts {format_points(amount)}, but the rubric says {points}."
        self.book.report("points-drift", mention.entry.line, message, self._fix(mention))

    def _report_match_by_amount(self, mention: Mention) -> None:
        message = "No deduction in the rubric has these words, so the line is read as the only one of this amount."
        self.book.report("unknown-deduction", mention.entry.line, message, self._fix(mention), harmless=True)

    def _question(self, mention: Mention, counts: Counts, trust: Trust, *, or_not: bool) -> Question:
        ordered = counts.meant
        if or_not:
            ordered = [*ordered, 0] if mention.is_asserted else [0, *ordered]
        name = shortened(plain(self._rule(mention).text), _NAME_LENGTH)
        times = " or ".join(f"×{count}" for count in (*counts.meant, *counts.rivals))
        return Question(
            mention.entry.line,
            "guess" if len(counts.meant) > 1 else trust,
            [{mention.slot: Decimal(count)} for count in ordered],
            f"This line may apply “{name}” {times}, or not at all",
            self._fix(mention),
            rivals=[{mention.slot: Decimal(count)} for count in counts.rivals],
            is_from_prose=not mention.listed and mention.entry.heads is None and not mention.is_spelt_out,
            is_plain=mention.verdict.answer == "yes" or (mention.opens and not mention.quotes_rubric),
        )

    def _fix(self, mention: Mention) -> str:
        line = shortened(plain(self._rule(mention).source))
        return f"Write `- [x] {line}` if it applies (with `×2` after it for twice), or `- [ ] {line}` if not."

    def _rule(self, mention: Mention) -> Deduction:
        return self.rules[mention.slot[1]]
