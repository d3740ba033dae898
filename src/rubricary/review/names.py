"""Finding what a name on the command line means."""

import difflib
import unicodedata
from collections.abc import Collection

from rubricary.model.diagnostics import RubricaryError

_MOST_LISTED = 12


def choose(wanted: str, names: Collection[str], noun: str, place: str) -> str:
    """The name as it is spelt in `names`. Letter case may differ, where that leaves only one."""
    wanted = unicodedata.normalize("NFC", wanted)
    matches = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
    if len(matches) == 1:
        return matches[0]
    if len(names) <= _MOST_LISTED:
        hint = f"It has: {', '.join(names)}." if names else "It has none."
    else:
        hint = f"The nearest are: {', '.join(difflib.get_close_matches(wanted, names, cutoff=0))}."
    raise RubricaryError(f"{place} has no {noun} {wanted!r}. {hint}")
