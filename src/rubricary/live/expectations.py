"""What `expect` can say about a field: a value, a set, or tests such as `{within: 192.0.2.0/24}`."""

import ipaddress
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from rubricary.live import fields
from rubricary.live.fields import Field
from rubricary.live.values import show
from rubricary.reading.yamlfile import suggestion

_NOTHING = ("", "~", "null", "none")


def _members(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _equal(expected: Any, observed: Any, field: Field) -> bool:
    if isinstance(expected, dict):
        return (
            isinstance(observed, dict)
            and expected.keys() == observed.keys()
            and all(_equal(item, observed[key], field) for key, item in expected.items())
        )
    if isinstance(expected, tuple):
        has_no_others = all(any(_equal(item, member, field) for item in expected) for member in _members(observed))
        return has_no_others and _includes(expected, observed, field)
    if observed is None or observed == []:
        return expected.casefold() in _NOTHING
    if isinstance(observed, list):
        return all(_equal(expected, member, field) for member in observed)
    try:
        return field.equal(expected, observed)
    except ValueError:
        return False


def _includes(wanted: Any, observed: Any, field: Field) -> bool:
    members = observed if isinstance(observed, list) else [observed]
    return all(any(_equal(item, member, field) for member in members) for item in _members(wanted))


def _within(block: str, member: Any, _: Field) -> bool:
    outer, inner = ipaddress.ip_network(block), ipaddress.ip_network(str(member))
    return inner[0] in outer and inner[-1] in outer


def _like(pattern: str, member: Any, _: Field) -> bool:
    # Wildcards, since a regular expression from a pull request could stall every build.
    return member is not None and fnmatchcase(show(member).casefold(), pattern.casefold().replace("[", "[[]"))


def _each(test: Callable[[Any, Any, Field], bool]) -> Callable[[Any, Any, Field], bool]:
    """Every observed member must pass for one of the operands. No member at all is a failure."""

    def holds(operands: Any, observed: Any, field: Field) -> bool:
        members = _members(observed) or [None]
        return all(any(test(operand, member, field) for operand in _members(operands)) for member in members)

    return holds


class _Test(NamedTuple):
    holds: Callable[[Any, Any, Field], bool]
    operand: Field | None = None
    joiner: str = " or "


TESTS = {
    "equals": _Test(_equal, joiner=", "),
    "includes": _Test(_includes, joiner=", "),
    "one_of": _Test(_each(_equal), joiner=", "),
    "within": _Test(_each(_within), fields.NETWORK),
    "like": _Test(_each(_like), fields.TEXT),
    "at_least": _Test(_each(lambda least, member, _: fields.number(member) >= fields.number(least)), fields.NUMBER),
    "at_most": _Test(_each(lambda most, member, _: fields.number(member) <= fields.number(most)), fields.NUMBER),
}


def _tests(expected: Any) -> dict[str, Any]:
    return expected if isinstance(expected, dict) else {"equals": expected}


def holds(expected: Any, observed: Any, field: Field) -> bool:
    try:
        return all(TESTS[name].holds(operand, observed, field) for name, operand in _tests(expected).items())
    except ValueError:
        # What was observed is no address or no number, so it is in no range.
        return False


def describe(expected: Any, hide: Callable[[Any], Any]) -> str:
    def phrase(name: str, operand: Any) -> str:
        text = TESTS[name].joiner.join(map(show, _members(hide(operand)))) or "none"
        return text if name == "equals" else f"{name.replace('_', ' ')} {text}"

    return " and ".join(phrase(name, operand) for name, operand in _tests(expected).items())


def faults(expected: Any, field: Field) -> Iterator[tuple[str, str]]:
    """Each message and fix. An expectation that nothing could meet is a mistake, and must not pass for drift."""
    if expected == {}:
        yield "An expectation is empty.", "Give a value, or remove the field."
    for name, operands in _tests(expected).items():
        if name not in TESTS:
            yield f"`{name}` is not a test.", suggestion(name, TESTS)
            continue
        if operands == () and name != "equals":
            yield f"`{name}` has an empty list.", "Give it one value or more."
        wanted = TESTS[name].operand or field
        for operand in _members(operands):
            if not _is_valid(operand, wanted, may_be_nothing=TESTS[name].operand is None):
                yield f"`{show(operand)}` is not {wanted.description}.", f"Write {wanted.description}."


def _is_valid(operand: Any, field: Field, *, may_be_nothing: bool) -> bool:
    if not isinstance(operand, str):
        return field is fields.DATA
    try:
        return (may_be_nothing and operand.casefold() in _NOTHING) or field.equal(operand, operand)
    except ValueError:
        return False
