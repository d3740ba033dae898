"""Live lookups and what they observed."""

from rubricary.model.value import Value


class ProbeState(Value, frozen=True):
    id: str
    kind: str
