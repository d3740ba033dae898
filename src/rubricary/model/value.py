"""The base of every value, and the one way to print points."""

from decimal import Decimal

import msgspec


class Value(msgspec.Struct, frozen=True, gc=False):
    """Immutable, compact and quick to send between processes. Values never form cycles."""


def format_points(points: Decimal) -> str:
    """`7.50` as `7.5` and `1E+2` as `100`, with nothing rounded."""
    text = f"{points:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
