"""A page in MediaWiki's markup, where `#` starts an item and not a heading."""

import re

from rubricary.reading.lazy import lazy_pattern

_HEADING = lazy_pattern(r"^(={1,6}) ?([^=\n]{1,200}?) ?\1[ \t]*$", re.MULTILINE)
_NUMBERED_ITEM = lazy_pattern(r"^# ", re.MULTILINE)
_MARKDOWN_HEADING = lazy_pattern(r"^##+ ", re.MULTILINE)


def from_wiki(text: str) -> str:
    """The page as Markdown, line for line. Any other text is left as it is."""
    if "== " not in text or "''" not in text or not _HEADING.search(text) or _MARKDOWN_HEADING.search(text):
        return text
    text = _NUMBERED_ITEM.sub("- ", text).replace("'''", "**").replace("''", "")
    return _HEADING.sub(lambda heading: f"{'#' * len(heading[1])} {heading[2]}", text)
