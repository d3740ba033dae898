"""Stage 2, align: which entry marks which criterion. Text decides; order, category and points support it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from rubricary.model.value import format_points
from rubricary.reading.inline import stems
from rubricary.reading.worksheet.clusters import NUMERIC, VERDICTS, clusters, leading
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures import added_terms, is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut, label_of
from rubricary.reading.worksheet.zones import RULE_ZONES

# Past this many pairs of lines and criteria, only exact copies are matched, so that time stays linear.
MOST_PAIRS = 40_000
_CLEAR, _FAINT = 0.5, 0.2
_CONTRACT_LEAD = re.compile(r"\([\d.?]+/[\d.]+\) ")
_NOT_A_CRITERION = re.compile(
    r"\W*(?:(?:task|round|model|grader|graded|date|reviewer|tool calls|score|awarded|marks?|points|evidence|notes?)"
    r"(?: by| on)?\W?(?::| \|)|-[\d.½]|minus |.{0,60}\bno -\d)"
)


@dataclass(slots=True)
class Alignment:
    """`entries` has each criterion's lines, the main one first. `by_order` is those that no word vouches for."""

    entries: dict[int, list[Entry]] = field(default_factory=dict)
    by_order: set[int] = field(default_factory=set)
    reserved: set[int] = field(default_factory=set)
    extra: list[Entry] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class _Candidate:
    entry: Entry
    shares: dict[int, float]
    out_of: set[object]
    is_marked: bool
    word_count: int
    is_like_a_rule: bool


def align(entries: list[Entry], guide: Guide) -> Alignment:
    alignment = Alignment()
    free = _take_copies(entries, guide, alignment)
    count = len(guide.rubric.criteria)
    copies = len(alignment.entries)
    if copies == count:
        shapes = {found[0].shape for found in alignment.entries.values()}
        free = [entry for entry in free if entry.shape in shapes and entry.heads is None]
    if len(free) * count > MOST_PAIRS and copies < count:
        return alignment
    candidates = [found for entry in free if (found := _candidate(entry, guide))]
    if copies < count:
        _reserve_added_up(entries, guide, alignment)
        shape = _usual_shape(candidates, alignment)
        _take_clear(candidates, shape, guide, alignment)
        _take_in_order(_remaining(candidates, alignment), shape, guide, alignment, copies)
    _take_leftovers(_remaining(candidates, alignment), entries, alignment)
    return alignment


def _take_copies(entries: list[Entry], guide: Guide, alignment: Alignment) -> list[Entry]:
    """Match the lines that repeat a criterion word for word, and return the others that could mark one."""
    free = []
    taken: set[Entry] = set()
    for entry in entries:
        if entry.parent in taken:
            taken.add(entry)
            continue
        if entry.block.kind in ("code", "quote", "field") or entry.block.is_header or isinstance(entry.heads, str):
            continue
        same = _copied(entry, guide)
        if not same:
            free += [entry] if entry.zone not in RULE_ZONES and (entry.text or entry.label) else []
            continue
        open_ones = [index for index in same if index not in alignment.entries]
        index = next((i for i in open_ones if guide.category_of[i] == entry.category), (open_ones or same)[0])
        if not open_ones and (
            entry.zone != "marks" or entry.shape != alignment.entries[index][0].shape and entry.block.kind == "text"
        ):
            continue
        alignment.entries.setdefault(index, []).append(entry)
        taken.add(entry)
    return free


def _reserve_added_up(entries: list[Entry], guide: Guide, alignment: Alignment) -> None:
    """`Facts: 2 + 1`, with nothing under it, marks that category's criteria, so no other line may."""
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        members = guide.members(entry.heads) if isinstance(entry.heads, int) else []
        is_alone = (
            following is None
            or following.heads is not None
            or following.block.after_gap
            and following.block.kind == "text"
        )
        if len(members) > 1 and is_alone and len(added_terms(split_name(entry.text)[1])) == len(members):
            alignment.reserved.update(members)


def _copied(entry: Entry, guide: Guide) -> list[int]:
    text = (
        entry.struck
        if len(entry.struck) >= 8 and guide.criteria.copied_at(entry.struck[leading(entry.struck)[1] :])
        else entry.text
    )
    if found := _CONTRACT_LEAD.match(text):
        return guide.criteria.copied_at(text[found.end() :])
    lead, start = leading(text)
    # The criterion `63 octets` starts with what looks like a mark.
    starts = [start, *(token.start for token in reversed(lead) if token.kind != "bracket")]
    return next((same for start in starts if (same := guide.criteria.copied_at(text[start:]))), [])


def _candidate(entry: Entry, guide: Guide) -> _Candidate | None:
    is_detail = not entry.label and _NOT_A_CRITERION.match(entry.text + " |" * bool(entry.cells))
    is_listed = (
        entry.block.kind == "item"
        and not entry.parent
        or bool(re.match(r"\W?[\d.]+ ?/ ?\d+\W?$|\W?[\d.]{1,4}\W?$", entry.cell("award")))
    )
    if (is_detail and not (is_listed and entry.text.startswith(("date", "evidence")))) or re.match(
        r"\W*-[\d.½]", entry.cell("max", "points")
    ):
        return None
    is_verdict_row = (
        re.match(r"\W*(?:verdict|result|outcome)", entry.text)
        and f"/{format_points(guide.rubric.max)}" not in entry.text
    )
    if (
        not (entry.label[1:] or (entry.label and entry.cells))
        and is_sum_line(entry)
        and not (is_verdict_row and guide.criteria.resemblance(entry.text[:7]))
    ):
        return None
    if entry.label in guide.rule_labels or (
        entry.index == 0 and entry.block.kind != "item" and re.search(r"\b(?:v|r|round )\d", entry.text)
    ):
        return None
    marking, _ = cut(entry)
    found = [
        cluster
        for cluster in clusters(marking.rest)
        if cluster.closed or not marking.reworded or cluster.has("fraction")
    ]
    said = [*marking.lead, *(token for cluster in found[:2] for token in cluster.tokens)]
    out_of = {token.values[-1] for token in said if token.kind in ("fraction", "maximum", "bracket") and token.values}
    is_marked = any(token.kind in (*NUMERIC, *VERDICTS, "bracket") for token in said)
    shares: dict[int, float] = {}
    labels = label_of(entry)
    for label in labels:
        for index, share in guide.criteria.resemblance(label).items():
            shares[index] = max(share, shares.get(index, 0))
    if entry.heads is not None:
        shares = {index: share / 2 for index, share in shares.items() if guide.category_of[index] == entry.heads}
        members = guide.members(int(entry.heads))
        if entry.block.kind == "heading" or not is_marked:
            return None
        if len(members) == 1:
            shares = {members[0]: 0.35}
        elif (
            not shares
            or re.search(r"\d ?\+ ?\d", entry.text)
            or guide.rubric.categories[int(entry.heads)].max in out_of
        ):
            return None
    if entry.block.kind == "heading" and max(shares.values(), default=0) < _FAINT and not entry.label:
        return None
    if not is_marked and max(shares.values(), default=0) < _CLEAR and not entry.label and entry.block.kind != "row":
        return None
    return _Candidate(
        entry,
        shares,
        set(out_of),
        is_marked,
        len(stems(labels[0])) if marking.reworded or marking.in_cell else 0,
        entry.heads is None and guide.speaks_of_rule("", entry.text),
    )


def _usual_shape(candidates: list[_Candidate], alignment: Alignment) -> object:
    votes: Counter[object] = Counter()
    for found in alignment.entries.values():
        votes[found[0].shape] += 20
    for each in candidates:
        is_detail = each.entry.parent is not None and each.entry.parent.heads is None
        weight = 10 * max(each.shares.values(), default=0) + 4 * each.is_marked + 3 * bool(each.entry.label)
        votes[each.entry.shape] += round(weight / (2 if is_detail or each.entry.zone != "marks" else 1))
    return votes.most_common(1)[0][0] if votes else None


def _support(candidate: _Candidate, index: int, shape: object, guide: Guide) -> float:
    """How much speaks for a pairing; nothing if it is 0 or less."""
    entry, criterion = candidate.entry, guide.rubric.criteria[index]
    weight = 2 * candidate.shares.get(index, 0) + (0.3 if entry.shape == shape else -0.7) + 0.2 * candidate.is_marked
    if entry.label:
        is_named = entry.label == criterion.label and not criterion.label.isdigit() and guide.labels_are_unique
        weight += (
            2
            if is_named
            else (0.5 if candidate.word_count and "#" not in entry.markdown[:4] else 0.9)
            if entry.label.lstrip("c") in (criterion.label, str(index + 1))
            else 0
        )
    if candidate.out_of:
        weight += 0.3 if criterion.points in candidate.out_of else -0.2
    if entry.category is not None:
        weight += 0.3 if entry.category == guide.category_of[index] else -0.3
    return (
        weight
        - 0.5 * candidate.is_like_a_rule
        - (0.6 if entry.zone != "marks" else 0)
        - (0.45 if entry.heads is not None else 0)
    )


def _take_clear(candidates: list[_Candidate], shape: object, guide: Guide, alignment: Alignment) -> None:
    """Pairs that are each other's best by a wide margin, in whatever order they stand."""
    wanted = [
        index
        for index in range(len(guide.rubric.criteria))
        if index not in alignment.entries and index not in alignment.reserved
    ]
    usual = [candidate for candidate in candidates if candidate.entry.shape == shape]
    support = {(each, index): _support(each, index, shape, guide) for each in usual for index in wanted}
    for candidate in usual if wanted else ():
        index = max(wanted, key=lambda index: support[candidate, index])
        others = [support[candidate, other] for other in wanted if other != index]
        others += [support[other, index] for other in usual if other is not candidate]
        is_named = (
            candidate.entry.label == guide.rubric.criteria[index].label != "" and not candidate.entry.label.isdigit()
        )
        is_named = is_named or (
            candidate.entry.label == str(index + 1) and f"#{index + 1}" in candidate.entry.markdown[:8]
        )
        if (is_named or candidate.shares.get(index, 0) >= _CLEAR) and support[candidate, index] >= max(
            others, default=0
        ) + 0.6:
            alignment.entries[index] = [candidate.entry]


def _take_in_order(
    candidates: list[_Candidate], shape: object, guide: Guide, alignment: Alignment, copies: int
) -> None:
    """The best pairing of what is left that keeps the order of both files."""
    count = len(guide.rubric.criteria)
    wanted = [index for index in range(count) if index not in alignment.entries and index not in alignment.reserved]
    anchors = sorted((index, found[0].index) for index, found in alignment.entries.items())
    is_ordered = [place for _, place in anchors] == sorted(place for _, place in anchors)
    # A grader who copies the other lines did not reword this one: the rubric has changed.
    copies_all = copies >= 0.6 * (count - 1)
    best: list[tuple[float, tuple[tuple[int, _Candidate], ...]]] = [(0, ())] * (len(candidates) + 1)
    for index in wanted:
        after = max((place for other, place in anchors if other < index), default=-1)
        before = min((place for other, place in anchors if other > index), default=10**9)
        row = best[:1]
        for place, candidate in enumerate(candidates):
            share = candidate.shares.get(index, 0)
            in_place = is_ordered and after < candidate.entry.index < before
            suits_another = (
                max(candidate.shares.values(), default=0) >= max(_CLEAR, share + 0.45) and candidate.word_count > 1
            )
            is_foreign = copies_all and candidate.word_count > 2 and share < 0.4
            options = [row[place], best[place + 1]]
            if (in_place or share >= 0.35) and not is_foreign and not (suits_another and not in_place):
                weight = _support(candidate, index, shape, guide) - (0 if in_place else 0.4) - 0.3 * suits_another
                options += [(best[place][0] + weight, (*best[place][1], (index, candidate)))] if weight > 0 else []
            row.append(max(options, key=lambda option: option[0]))
        best = row
    unvouched = [
        (index, each) for index, each in best[-1][1] if each.shares.get(index, 0) < _FAINT and not each.entry.label
    ]
    is_another_rubric = sum(each.word_count > 2 for _, each in unvouched) * 2 > count
    for index, candidate in () if is_another_rubric else best[-1][1]:
        alignment.entries[index] = [candidate.entry]
    alignment.by_order = {index for index, _ in unvouched}


def _remaining(candidates: list[_Candidate], alignment: Alignment) -> list[_Candidate]:
    taken = {entry for found in alignment.entries.values() for entry in found}
    taken |= {below for entry in taken for below in entry.descendants()}
    return [candidate for candidate in candidates if candidate.entry not in taken]


def _take_leftovers(candidates: list[_Candidate], entries: list[Entry], alignment: Alignment) -> None:
    """A marked line that looks like the criteria, and stands among them, is one too many."""
    places = sorted(found[0].index for found in alignment.entries.values())
    shapes = {found[0].shape for found in alignment.entries.values()}
    tables = {found[0].block.header for found in alignment.entries.values()}
    for candidate in candidates:
        entry = candidate.entry
        if (
            not candidate.is_marked
            or candidate.is_like_a_rule
            or re.search(r"(?<![\w)])-\d", entry.text[:200])
            and not _CONTRACT_LEAD.match(entry.text)
            or re.match(r"\W*-[\d.½]", entry.cell("award"))
            or entry.heads is not None
            or entry.zone != "marks"
            or entry.shape not in shapes
        ):
            continue
        if entry.block.kind == "row":
            is_among = entry.block.header in tables
        else:
            previous = next((each for each in reversed(entries[: entry.index]) if each.parent is entry.parent), None)
            is_listed = entry.block.kind == "item" and (
                not entry.block.after_gap or (previous is not None and previous.block.kind in ("heading", "item"))
            )
            is_among = (places[0] < entry.index < places[-1] and entry.block.kind == "item") or (
                is_listed and entry.index > places[0]
            )
            is_among = (
                is_among
                or bool(_CONTRACT_LEAD.match(entry.text))
                or (not entry.block.after_gap and entry.index - 1 in places and bool(candidate.out_of))
            )
        if is_among:
            alignment.extra.append(entry)
