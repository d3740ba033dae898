"""Versions and section numbers."""

import re
from collections.abc import Iterator

from rubricary.evidence.values.numbers import number_lookup
from rubricary.evidence.values.terms import FIRST_DIGIT, Answer, Lookup, Mention, Scanner, mention

_VERSION = (
    rf"(?P<core>{FIRST_DIGIT}[0-9]{{0,9}}+(?>(?:\.[0-9]{{1,10}}+){{1,6}}))"
    r"(?P<suffix>(?:\.?(?:p|u|a|b|rc|alpha|beta|post|dev)[0-9]{1,9}|(?P<letter>[a-z])(?![0-9a-z]))?"
    r"(?:[-+~](?![0-9]+\.[0-9])(?:[0-9]|rc|alpha|beta|dev|deb|ubuntu|dfsg)[0-9a-z]{0,20}(?:\.[0-9a-z]{1,20}){0,4}){0,4})"
)
_PART_ENDS = re.compile(r"(?<=[0-9])(?=[a-z])|[-+~.]")
_VERSION_CUE = re.compile(r"(?:\bv|\b(?:version|release|ver\.)s?:? ?|[=<>~]=|[a-z][/@_])[*`]*$")
_WORD_BEFORE = re.compile(r"(?P<within_sentence>[a-z,] )?[*`]*(?P<word>[A-Za-z][A-Za-z.]*+)[*`]* [*`]*$")
_PRODUCT = re.compile(
    r"python|ubuntu|debian|alpine|linux|kernel|nginx|apache|node(?:\.js)?|go|java|ruby|rust|php|perl|git|curl|docker"
    r"|kubernetes|postgres(?:ql)?|mysql|redis|django|numpy|pandas|scipy|openss[hl]|tls|ssl|http"
)
_NO_PRODUCT = re.compile(r"step|figure|table|item|part|question|option|total|score|usd|eur|gbp|.*\.")
_UNIT = re.compile(
    r"[*`]* ?(?:[%×/°]|(?:[kmgt]i?b(?:it|ps)?|[kmg]hz|ms|s|h|x|times"
    r"|(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year|[mb]illion)s?)\b)"
)
_GROUPED_NUMBER = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3}){2,}")
_OWN_NUMBERING = re.compile(r"(?:^|\n)[#* -]*$")

_SECTION_NUMBER = r"[0-9]{1,2}(?>(?:\.[0-9]{1,3}){0,6})(?![0-9])"
_SECTION = re.compile(rf"(?:§§?|sec(?<!\w...)(?:tions?|t?\.))[ *`]{{0,4}}(?P<number>{_SECTION_NUMBER})")
_NEXT_SECTION = re.compile(rf"(?:,|,? and|,? or| &|-) ?(?P<number>(?=[0-9]+\.[0-9]){_SECTION_NUMBER})")
_BEFORE_WHOLE_SECTION = re.compile(r"(?:§|sec(?:tion)?|\n|\0|\")[\W_]{0,5}$")


def _version_keys(found: re.Match[str]) -> Iterator[str]:
    """`8.9p1-3` is also `8.9p1` and `8.9`; `3.8.10` is also `3.8`; `1.24` is also `1.24.0`."""
    core, version = found["core"], found[0]
    yield version
    for end in _PART_ENDS.finditer(version, len(core)):
        yield version[: end.start()]
    if core.count(".") == 1:
        yield f"{core}.0{found['suffix']}"
    elif core.count(".") == 2:
        yield core.rpartition(".")[0]


def _section_keys(found: re.Match[str]) -> Iterator[str]:
    start = found.start()
    if "." in found[0] or _BEFORE_WHOLE_SECTION.search(found.string, max(start - 12, 0), start):
        yield from (found[0], found[0].partition(".")[0])


_VERSIONS = Scanner(_VERSION, _version_keys)
_SECTIONS = Scanner(rf"{FIRST_DIGIT}[0-9]?(?>(?:\.[0-9]{{1,3}}){{0,6}})(?!\.?[0-9])", _section_keys)


def find_versions(answer: Answer) -> Iterator[Mention]:
    for found in _VERSIONS.pattern.finditer(answer.lower):
        core, span = found["core"], found.span()
        lookups = [Lookup(_VERSIONS, found[0], (found[0], core.removesuffix(".0") if core.count(".") > 1 else core))]
        if _GROUPED_NUMBER.fullmatch(found[0]):
            yield mention("number", span, *lookups, number_lookup(core.replace(".", "")))
        elif core.count(".") > 1:
            is_heading = answer.lower.startswith((" ", ". "), span[1]) and len(core) == 5 and not found["suffix"]
            doubtful = is_heading and bool(_OWN_NUMBERING.search(answer.before(span[0], 10)))
            yield mention("version", span, *lookups, doubtful=doubtful)
        elif _is_version(found, answer):
            yield mention("version", span, *lookups, *([] if found["suffix"] else [number_lookup(core)]))


def _is_version(found: re.Match[str], answer: Answer) -> bool:
    """Two numbers and a dot are a plain decimal, unless what stands around them says otherwise."""
    if re.search("[a-z]", found["suffix"]):
        return not found["letter"]
    if found["suffix"] or _UNIT.match(answer.lower, found.end()):
        return False
    before = answer.text[max(found.start() - 24, 0) : found.start()]
    if _VERSION_CUE.search(before.lower()):
        return True
    if not (previous := _WORD_BEFORE.search(before)) or _NO_PRODUCT.fullmatch(previous["word"].lower()):
        return False
    word = previous["word"]
    is_a_name = not word[1:].islower() or (word[0].isupper() and bool(previous["within_sentence"]))
    return (is_a_name and len(word) > 1) or bool(_PRODUCT.fullmatch(word.lower()))


def find_sections(answer: Answer) -> Iterator[Mention]:
    if "§" not in answer.lower and "sec" not in answer.lower:
        return
    about_an_rfc = "rfc" in answer.lower
    for first in _SECTION.finditer(answer.lower):
        found: re.Match[str] | None = first
        while found:
            number = found["number"]
            span = first.span() if found is first else found.span("number")
            # "Section 2" may be a part of the answer itself.
            doubtful = "." not in number and "§" not in first[0] and not about_an_rfc
            yield mention("section", span, Lookup(_SECTIONS, number, (number,)), doubtful=doubtful)
            found = _NEXT_SECTION.match(answer.lower, found.end())
