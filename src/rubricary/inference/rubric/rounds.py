"""The rounds that a rubric lists: `- v2/grade.md — the larger model`."""

import re
from collections.abc import Iterator

from rubricary.inference.outline import Block, walk
from rubricary.model.rubric import ListedRound
from rubricary.reading.inline import plain

_ROUND_FILE = re.compile(
    r"(?<![\w/<.-])(?:\./)?"  # not the end of a longer path, nor the placeholder `<round>`
    r"(?P<round>\w[\w.+@-]{0,254}+)/(?:grade\.md|result\.(?:txt|md|json))",
    re.IGNORECASE,
)


def read_rounds(blocks: list[Block]) -> Iterator[ListedRound]:
    """A round's label is what follows the last of its files."""
    for block in walk(blocks):
        text = plain(block.text)
        if block.is_listed and (files := list(_ROUND_FILE.finditer(text))):
            yield ListedRound(files[0]["round"], text[files[-1].end() :].strip(" :·|–—−-"), block.line)
