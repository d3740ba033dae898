"""The report of `rubricary diff`."""

from collections import Counter
from collections.abc import Mapping

from rubricary.model.changes import Change, Difference, Section
from rubricary.model.english import count
from rubricary.review.report import Report, Row, Table

# The published page of each task, grade and round, by task and round. Either may be empty.
Pages = Mapping[tuple[str, str], str]

_COUNTED = {
    "regraded": ("grade", "regraded"),
    "rubric": ("rubric", "edited"),
    "carried-over": ("grade", "carried over"),
    "rescored": ("grade", "rescored"),
    "left-behind": ("grade", "left behind"),
    "transcript": ("transcript", "changed"),
    "probe": ("probe", "changed"),
    "annotated": ("grade", "with edited notes"),
    "round-added": ("round", "added"),
    "round-removed": ("round", "removed"),
    "task-added": ("task", "added"),
    "task-removed": ("task", "removed"),
    "task-renamed": ("task", "renamed"),
    "grade-added": ("grade", "added"),
    "grade-removed": ("grade", "removed"),
}


def diff_report(revision: str, found: Difference, pages: Pages, about_links: str) -> Report:
    ranks = [Row((rank.round, rank.summary), link=pages.get(("", rank.round), "")) for rank in found.ranks]
    tables = [Table("Leaderboard", ("Round", "Standing"), ranks), *(_table(each, pages) for each in found.sections)]
    has_links = any(row.link for table in tables for row in table.rows)
    paragraphs = (_summary(found), found.doubt, about_links if has_links else "")
    return Report(f"Grades since {revision}", tuple(filter(None, paragraphs)), tables, "rubricary diff")


def _summary(found: Difference) -> str:
    kinds: Counter[str] = Counter(change.kind for change in (*found.changes, *found.left_behind))
    kinds.update(rank.kind for rank in found.ranks)
    parts = [f"{count(kinds[kind], noun)} {verb}" for kind, (noun, verb) in _COUNTED.items() if kinds[kind]]
    if parts:
        return f"{', '.join(parts)}."
    return "Only the leaderboard moved." if found.ranks else "No changes to tasks, rubrics or grades."


def _table(section: Section, pages: Pages) -> Table:
    details = "Why" if section.changes[0].kind == "left-behind" else "What changed"
    return Table(section.title, section.columns, [_row(change, pages) for change in section.changes], details)


def _row(change: Change, pages: Pages) -> Row:
    verb = (change.verb,) if change.verb else ()
    link = pages.get((change.task, change.round or ""), "")
    return Row((change.name, *verb, change.summary), change.details, link)
