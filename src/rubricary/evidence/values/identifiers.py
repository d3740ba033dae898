"""Advisory numbers, package revisions, hashes, fingerprints and the names in a certificate."""

import re
from collections.abc import Iterator

from rubricary.evidence.values.phrases import phrase_needs
from rubricary.evidence.values.terms import Answer, Lookup, Mention, Scanner, mention

_REST_OF_UUID = r"[0-9a-f]{7}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_IN_ANSWER = re.compile(
    rf"[0-9a-f](?<![\w.].)(?:{_REST_OF_UUID}|(?:(?<=0)x[0-9a-f])?[0-9a-f]{{6,}}+|[0-9a-f](?>(?::[0-9a-f]{{2}}){{5,}}))"
    r"(?!\w|:\w)"
)
# A digit beside a letter, or a group between separators. Most answers have neither.
_SIGN_OF_A_HASH = re.compile(r"[0-9:-](?:(?<=[0-9])[a-f]|(?<=[a-f][0-9])|(?<=[:-])[0-9a-f]{2,4}[:-])")
_NO_HASH = re.compile(r"[0-9]+(?:e[0-9]+|[a-f])?|[a-f]+|ed25519")
_ADVISORY = re.compile(r"[A-Z](?<!\w.)(?:[A-Z]{1,6}-[0-9]{3,}[-:][0-9]+(?![\w]|-[0-9])|HSA(?:-[0-9a-z]{4}){3})")
_REVISION = re.compile(r"deb(?<!\w...)[0-9]+u[0-9]+\b")
_WORD = r"[\w*](?:[\w.'*-]*\w)?"
_NAME = re.compile(
    rf"[CO](?<![\w-].)(?:(?<=C)N|(?<=O)U?) ?= ?(?P<name>{_WORD}(?: (?=[A-Z]|20[0-9]{{2}} [A-Z]){_WORD}(?! ?=)){{0,8}})"
)
_SHORT_FORMS = (7, 8, 9, 10, 11, 12, 16, 20, 32)


def _hash_keys(found: re.Match[str]) -> Iterator[str]:
    digits = found[0].replace(":", "")
    yield digits
    yield from (digits[:length] for length in _SHORT_FORMS if length < len(digits))


_HASHES = Scanner(
    r"[0-9a-f](?<![0-9a-wyz].)(?:[0-9a-f]{6,}+|[0-9a-f](?>(?::[0-9a-f]{2}){3,}))(?![0-9a-z])", _hash_keys, length=600
)


def find_advisories(answer: Answer) -> Iterator[Mention]:
    for found in _ADVISORY.finditer(answer.text):
        yield Mention("identifier", *found.span(), tuple(phrase_needs(found[0].lower())))


def find_revisions(answer: Answer) -> Iterator[Mention]:
    for found in _REVISION.finditer(answer.lower):
        yield Mention("version", *found.span(), tuple(phrase_needs(found[0])))


def find_hashes(answer: Answer) -> Iterator[Mention]:
    if not _SIGN_OF_A_HASH.search(answer.lower):
        return
    for found in _IN_ANSWER.finditer(answer.lower):
        written = found[0].removeprefix("0x")
        if "-" in written:
            yield Mention("identifier", *found.span(), tuple(phrase_needs(written)))
        elif not _NO_HASH.fullmatch(written):
            digits = written.replace(":", "")
            clues = (digits[:7], ":".join((digits[:2], digits[2:4], digits[4:6])))
            yield mention("identifier", found.span(), Lookup(_HASHES, digits, clues))


def find_names(answer: Answer) -> Iterator[Mention]:
    if "=" not in answer.text:
        return
    for found in _NAME.finditer(answer.text):
        if len(found["name"]) > 1 and (needs := phrase_needs(found["name"].lower())):
            yield Mention("certificate name", *found.span(), tuple(needs))
