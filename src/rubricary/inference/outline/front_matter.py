"""Front matter as names and values. It is not read as YAML: `title: e01: Hosts` is plain enough, but invalid."""

import re

from rubricary.inference.outline.block import Block

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n"
    r"(?=[\w\"' -]+:|#)"  # a field or a comment comes first, or else the dashes are only a rule
    r"(?:.*\n){1,200}?"
    r"(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_FIELD = re.compile(r"[\"']?(\w[\w -]*)[\"']?:[ \t]*(.*)")  # difficulty: hard
_ENCLOSED = re.compile(r"""^(["'])(.*)\1$|^\[([^\]]*)\]$""")  # "hard", [dns, tls]


def front_matter_length(text: str) -> int:
    """In lines, with the closing dashes."""
    found = _FRONT_MATTER.match(text)
    return found[0].rstrip("\n").count("\n") + 1 if found else 0


def read_fields(lines: list[str]) -> list[Block]:
    fields: list[Block] = []
    for number, line in enumerate(lines[:-1], 1):
        if found := _FIELD.match(line):
            fields.append(Block("field", number, number, found[2].strip().lstrip("|>"), cells=(found[1],)))
        elif fields and line.strip() and not line.startswith("#"):
            # A wrapped line, or an item of a list.
            joint = ", " if fields[-1].text and line.lstrip().startswith("- ") else " "
            fields[-1].text += joint + line.strip().removeprefix("- ")
            fields[-1].last = number
    for field in fields:
        field.cells += (_ENCLOSED.sub(r"\2\3", field.text.strip()),)
        field.text = ": ".join(field.cells)
    return fields
