"""HTTP header values. A flag counts only beside its own `max-age`, since the bare word is often in the prompt."""

import re
from collections.abc import Iterator

from rubricary.evidence.values.numbers import number_lookup
from rubricary.evidence.values.phrases import phrase_needs
from rubricary.evidence.values.terms import Answer, Lookup, Mention, Scanner

_HSTS_FLAG = "include[-_ ]?sub[-_]?domains|preload"
_CACHE_FLAG = "public|private|no-cache|no-store|no-transform|must-revalidate|proxy-revalidate|immutable"
_FLAG = re.compile(rf"\b(?:{_HSTS_FLAG}|{_CACHE_FLAG})\b")
_DENIED = r"(?![\w-]|[ *`]*(?:[:=]|(?:is |was )?(?:not|absent|missing)\b|isn't))"
_FLAGS_AFTER = re.compile(rf"(?: ?; ?(?:{_HSTS_FLAG}){_DENIED}| ?, ?(?:{_CACHE_FLAG}){_DENIED}){{0,8}}")
_FLAGS_BEFORE = re.compile(rf"(?:(?:{_HSTS_FLAG}) ?; ?|(?:{_CACHE_FLAG}) ?, ?)+$")
_MAX_AGE = re.compile(r"max-age ?= ?\"?([0-9]++)(?![,.][0-9])")
_DIRECTIVES = re.compile(r"(?:\"? ?[;,] ?[a-z-]+(?:=[\w.-]+)?){0,12}")
_FLAG_FIELD = re.compile(rf"({_FLAG.pattern})[\"']?\s*[:=]\s*[\"']?(?:true|yes)")
_NEARBY = 160

_HYPHENATED = (
    r"x-[a-z-]{2,40}|cf-[a-z-]{2,20}|(?:access-control|cross-origin)-[a-z-]{2,30}|alt-svc|cache-control|set-cookie"
    r"|content-(?:type|length|encoding|language|disposition|security-policy)|(?:referrer|permissions)-policy"
    r"|strict-transport-security|transfer-encoding|retry-after|www-authenticate|accept-ranges"
)
_WORD = r"[\w/+*'\"=:.-]*[\w*'\"]"
# A plain word such as "Server" is a header only in code.
_NAME = re.compile(rf"(?:(?<![\w-])(?:{_HYPHENATED})|(?<=`)(?:server|etag|vary|via|connection|allow))(?=[*`]{{0,3}}$)")
_VALUE = re.compile(rf":(?<=[a-z*`]:)[ *`]{{1,5}}(?P<value>{_WORD}(?:; ?{_WORD}){{0,12}})")
_COMMENTARY = re.compile(r"(?:not?|none|absent|missing|present|yes|set|n/a|enabled|unset)\b(?!-)")
_PROSE = re.compile(r"[a-z]+ [a-z]")
_ADVICE = re.compile(r"(?:\s-h|--header|\bheader (?:always )?set|\badd|\bsend|\buse)[ \"'`*]+$|add_header|recommend")


def _flags(text: str) -> set[str]:
    return {re.sub("[-_ ]", "", flag) for flag in _FLAG.findall(text)}


def _keys(found: re.Match[str]) -> Iterator[tuple[str, str]]:
    """A source gives the header as it was sent, or takes it apart into fields."""
    text, (start, end), seconds = found.string, found.span(), found[1].replace(",", "")
    before = text[max(start - _NEARBY, 0) : start]
    if found[0].startswith("max-age="):
        after, leading = _DIRECTIVES.match(text, end), _FLAGS_BEFORE.search(before)
        flags = _flags(f"{after[0] if after else ''} {leading[0] if leading else ''}")
    else:
        nearby = f"{re.split('[{}]', before)[-1]} {re.split('[{}]', text[end : end + _NEARBY])[0]}"
        flags = _flags(" ".join(_FLAG_FIELD.findall(nearby)))
    yield from ((seconds, flag) for flag in ("", *flags))


_SCANNER = Scanner(r"max[-_ ]?age(?:(?!max[-_ ]?age)[^0-9\n\0]){0,16}([0-9]++(?:,[0-9]{3}\b)*)", _keys, reach=40)


def find_max_age(answer: Answer) -> Iterator[Mention]:
    for found in _MAX_AGE.finditer(answer.lower):
        before = _FLAGS_BEFORE.search(answer.before(found.start(), 60))
        after = _FLAGS_AFTER.match(answer.lower, found.end())
        start, end = found.start() - (len(before[0]) if before else 0), after.end() if after else found.end()
        seconds, flags = found[1], sorted(_flags(answer.lower[start:end]))
        lookups = [Lookup(_SCANNER, (seconds, flag), (seconds, seconds[-3:])) for flag in flags or [""]]
        # So long a number is the same value whatever the source calls it.
        bare = (number_lookup(seconds),) if len(seconds) > 4 and not flags else ()
        yield Mention("header", start, end, tuple((lookup, *bare) for lookup in lookups), _is_advice(answer, start))


def find_others(answer: Answer) -> Iterator[Mention]:
    text = answer.lower
    for found in _VALUE.finditer(text):
        name = _NAME.search(text, max(found.start() - 50, 0), found.start())
        if not name or _COMMENTARY.match(found["value"]):
            continue
        value, value_start = found["value"].rstrip("*"), found.start("value")
        value = value.rstrip('"') if value.count('"') % 2 else value
        # The name is shown too, unless Markdown stands between it and the value.
        start = name.start() if text[name.end() : value_start] == ": " else value_start
        explains = bool(_PROSE.match(text, value_start)) and not answer.text[slice(*found.span("value"))].isupper()
        if needs := tuple(need for part in value.split(";") for need in phrase_needs(part)):
            yield Mention(
                "header", start, value_start + len(value), needs, explains or _is_advice(answer, name.start())
            )


def _is_advice(answer: Answer, start: int) -> bool:
    return bool(_ADVICE.search(re.split(r"\n|\. ", answer.before(start, 60))[-1]))
