"""Which entries mark which criterion."""

from dataclasses import dataclass, field

from rubricary.reading.worksheet.entries import Entry


@dataclass(slots=True)
class Alignment:
    """Criteria are known by their index in the rubric."""

    # Each criterion's lines, the main one first.
    entries: dict[int, list[Entry]] = field(default_factory=dict)
    # The criteria that were paired by position, with no word to vouch for it.
    by_order: set[int] = field(default_factory=set)
    # The criteria that were paired only because their category's paragraph gives as many awards as it has criteria.
    by_count: set[int] = field(default_factory=set)
    # The criteria that their category's line marks: `Facts: 2 + 1`.
    reserved: set[int] = field(default_factory=set)
    # Lines that mark a criterion which the rubric does not have.
    extra: list[Entry] = field(default_factory=list)

    @property
    def main_entries(self) -> list[Entry]:
        return [found[0] for found in self.entries.values()]

    @property
    def all_entries(self) -> set[Entry]:
        return {entry for found in self.entries.values() for entry in found}

    def unpaired(self, count: int) -> list[int]:
        return [index for index in range(count) if index not in self.entries and index not in self.reserved]
