"""Quotations. An ellipsis, an insertion in brackets or a value that is traced by itself splits one into pieces."""

import re
from collections.abc import Iterator

from rubricary.evidence.values.phrases import phrase_needs, words
from rubricary.evidence.values.terms import BLANK, Answer, Mention

_QUOTED = re.compile(
    r"""```[^\n`]*\n(?P<fenced>(?s:.*?))(?:```|\Z)
      | `(?P<code>[^`\n]+)`
      | "(?<![\w\\].)(?P<double>[^"\s](?>(?:\\"|[^"\n]|\n(?!\n)){0,2000}))"(?![0-9a-z])
      | '(?<!\w.)(?P<single>[^'\s](?>(?:[^'\n]|(?<=\w)'(?=\w)){0,600}))'(?!\w)
      | >(?:(?<![^\n].)|(?<=\n[ ]{2}.)|(?<=\n[ ]{3}.))[ ]?(?P<block>[^"\n]++(?>(?:\n[ ]{0,3}>[^"\n]{2,}+)*))(?!")
    """,
    re.VERBOSE,
)
_JSON_VALUE = re.compile(r'":\s*"([^"\n]+)"')
_BREAK = re.compile(
    rf"(?:\b[a-z0-9]{{1,20}}+)?{BLANK}+[a-z0-9]*|\.\s?\.\s?\.|…|\[[^\[\]]{{0,80}}\](?:\([^()\s]*\))?|\s/\s"
)
_CHANGED_LETTER = re.compile(r"\[([a-z])\](?=[a-z])")
_ATTRIBUTION = re.compile(r"\s(?:—|--|-)\s*[*_(\[]*(?:\0|rfc|from|source).{0,120}$|\s\(\0[^()]{0,80}\)\W*$")
_CUE_END = r"(?: that| is| as)?[\s:,*—-]*$"
_SAYS = re.compile(rf"\b(?:says|said|states|stated|reads|quotes?|quoting|verbatim|wording){_CUE_END}")
_REPORTS = re.compile(rf"\b(?:returned|reported|responded with|issuer|issued by|owner|owned by){_CUE_END}")
_RETURNED_FIELD = re.compile(r'returned[\s:]*\{[^{}]*": ?$')
_SUGGESTS = re.compile(
    r"\b(?:like|such as|e\.g\.|for example|say|try|run|ask(?: \w+)?|tell \w+|type|reply|write|search(?:ing)? for"
    r"|click|select|choose|think of it as|means?|meaning|i\.e\.|echo)[\s:,*(]*$|\s--?[a-z]+ $"
)
_CALLOUT = re.compile(
    r"\W*(?:note|warning|tip|important|caution|caveat|summary|tl;dr|disclaimer)\b|\W*\*\*|[^\x00-\u2000]"
)
_LEAST_WORDS = 4


def find(answer: Answer) -> Iterator[Mention]:
    text = answer.lower
    for found in _QUOTED.finditer(text):
        form = found.lastgroup or ""
        before = answer.before(found.start())
        says = bool(_SAYS.search(before))
        reported = says or bool(_REPORTS.search(before))
        start, end = found.span(form)
        if form in ("fenced", "code") and (values := list(_JSON_VALUE.finditer(text, start, end))):
            for value in values if reported else ():
                yield from _quotation(text, *value.span(1), claimed=True)
        elif form == "block" and not _CALLOUT.match(found[form]):
            credit = _ATTRIBUTION.search(found[form])
            yield from _quotation(text, start, start + credit.start() if credit else end, claimed=reported)
        elif form == "double" and not _is_key(found, before):
            is_reported_field = bool(_RETURNED_FIELD.search(answer.before(found.start(), 300)))
            suggested = not reported and bool(_SUGGESTS.search(before) or before.endswith(("=", '": ')))
            yield from _quotation(text, start, end, claimed=reported or is_reported_field, suggested=suggested)
        elif says if form == "fenced" else reported:
            yield from _quotation(text, start, end, claimed=True)


def find_unclosed(answer: Answer) -> Iterator[Mention]:
    """An answer that was cut off inside a quotation. Its last word may be cut too."""
    text, start = answer.lower, answer.lower.rfind('"') + 1
    if text.count('"') % 2 and "\n\n" not in text[start:] and _SAYS.search(answer.before(start - 1)):
        yield from _quotation(text, start, max(text.rfind(" "), start), claimed=False)


def _is_key(found: re.Match[str], before: str) -> bool:
    return found.string.startswith(":", found.end()) and " " not in found["double"] and not before.endswith(": ")


def _quotation(text: str, start: int, end: int, *, claimed: bool, suggested: bool = False) -> Iterator[Mention]:
    """A few words in quotes are more often a term than a claim, unless they are `claimed` to come from somewhere."""
    quoted = text[start:end].rstrip()
    pieces = _BREAK.split(_CHANGED_LETTER.sub(r"\1", quoted))
    count = len(words(" ".join(pieces)))
    if count < (1 if claimed else 2) or (BLANK in quoted and count < _LEAST_WORDS):
        return
    needs = tuple(need for piece in pieces for need in phrase_needs(piece))
    doubtful = not claimed and (suggested or count < _LEAST_WORDS)
    yield Mention("quotation", start, start + len(quoted), needs, doubtful)
