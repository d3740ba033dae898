"""Each value in an answer, and the tool result or prompt that holds it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rubricary.evidence.sources import Sources
from rubricary.evidence.values import addresses, clocks, dates, dotted, headers, identifiers, links, numbers, quotations
from rubricary.evidence.values.terms import Answer, Lookup, Mention
from rubricary.model.evidence import TracedValue
from rubricary.model.transcript import Call, Transcript

# In order: what one finds is hidden from the later ones, so that a URL's digits are no version.
FINDERS: tuple[Callable[[Answer], Iterable[Mention]], ...] = (
    links.find,
    identifiers.find_advisories,
    identifiers.find_hashes,
    headers.find_max_age,
    dotted.find_sections,
    numbers.find_rfcs,
    addresses.find_v6,
    addresses.find_v4,
    dates.find,
    headers.find_others,
    identifiers.find_names,
    numbers.find_as_numbers,
    dotted.find_versions,
    identifiers.find_revisions,
    numbers.find_long,
    quotations.find,
    quotations.find_unclosed,
    clocks.find,
)
_SOURCE_NAMES = {"user": "prompt", "system": "system prompt", "source": "retrieved text"}


class _Source(NamedTuple):
    place: int
    text: str
    name: str
    anchor: str


class _Claim(NamedTuple):
    place: int
    line: int
    spelling: str
    mention: Mention


def trace(transcript: Transcript, prompt: str = "") -> tuple[TracedValue, ...]:
    """The values in each turn's answer, once each. A source counts only if it came before that answer."""
    claims = _claims(transcript) if transcript.calls_known else []
    if not claims:
        return ()
    sources = list(_sources(transcript, prompt))
    found = _locate(claims, sources)
    fetched = None
    values = []
    for claim in claims:
        mention = claim.mention
        holders = [_holder(need, claim, found) for need in mention.needs]
        if holders[0] and all(holders):
            values.append(TracedValue(claim.spelling, mention.kind, claim.line, holders[0].name, holders[0].anchor))
            continue
        # An RFC's number names the text that a call fetched, even if that text does not repeat it.
        if mention.kind == "RFC":
            fetched = _numbers_asked_for(transcript) if fetched is None else fetched
            if mention.needs[0][0].key in fetched:
                continue
        if not mention.doubtful:
            values.append(TracedValue(claim.spelling, mention.kind, claim.line))
    return tuple(values)


def mentions(text: str) -> list[Mention]:
    answer = Answer(text)
    found: list[Mention] = []
    for find in FINDERS:
        if new := list(find(answer)):
            answer.blank(new)
            found += new
    return sorted(found, key=lambda mention: mention.start)


def _claims(transcript: Transcript) -> list[_Claim]:
    claims: dict[tuple[str, bool], _Claim] = {}
    for place, message in transcript.closing_words():
        for mention in mentions(message.text):
            spelling = message.text[mention.start : mention.end]
            claims.setdefault((spelling, mention.doubtful), _Claim(place, message.line, spelling, mention))
    return [claim for (spelling, doubtful), claim in claims.items() if not doubtful or (spelling, False) not in claims]


def _sources(transcript: Transcript, prompt: str) -> Iterator[_Source]:
    """The model's own arguments, reasoning and earlier answers are no sources."""
    for place, entry in enumerate(transcript.entries):
        if isinstance(entry, Call):
            yield _Source(place, entry.result or "", f"call {entry.number}", entry.anchor)
        elif entry.role in _SOURCE_NAMES:
            yield _Source(place, entry.text, _SOURCE_NAMES[entry.role], entry.anchor)
    yield _Source(-1, prompt, "task's prompt", "")


def _locate(claims: list[_Claim], sources: list[_Source]) -> dict[Lookup, _Source]:
    sources.sort(key=lambda source: source.place if source.place >= 0 else claims[0].place)
    searcher = Sources([source.text for source in sources])
    needs = [need for claim in claims for need in claim.mention.needs]
    indexes = searcher.locate(need[0] for need in needs)
    indexes |= searcher.locate(lookup for need in needs if need[0] not in indexes for lookup in need[1:])
    # In a chat of several turns, a quick search may have passed over an earlier source with another spelling.
    late = [lookup for lookup, index in indexes.items() if sources[index].place > claims[0].place]
    indexes |= searcher.locate(late, thorough=True)
    return {lookup: sources[index] for lookup, index in indexes.items()}


def _holder(need: tuple[Lookup, ...], claim: _Claim, found: dict[Lookup, _Source]) -> _Source | None:
    for lookup in need:
        if (source := found.get(lookup)) and source.place < claim.place:
            return source
    return None


def _numbers_asked_for(transcript: Transcript) -> set[str]:
    answered = (call for call in transcript.calls if call.result and not call.failed)
    return {number.lstrip("0") for call in answered for number in re.findall("[0-9]+", call.arguments)}
