"""A saved conversation, whatever format it came in."""

from rubricary.model.value import Value


class TrailSummary(Value, frozen=True):
    """The little that a grade keeps of its transcript. `expected_called` is `None` where that cannot be told."""

    calls_known: bool
    calls: int
    expected_called: bool | None
    model: str = ""
