"""URLs. The scheme, a default port, a closing slash and a fragment make no difference."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from rubricary.evidence.values.terms import Answer, Lookup, Mention, Scanner, mention

_PATH = r"(?::[0-9]{1,5})?(?:[/?#](?>(?:[\w.~:/?#@!$&()*+;=%-]|,(?!http)){0,2000}))?"
_IN_ANSWER = re.compile(
    rf"(?=[hw])(?:https?://(?:[\w.:%-]{{1,80}}@)?|(?=www\.))(?P<place>(?:\[[0-9a-f:]+\]|[\w.-]++){_PATH})"
)
_PLACEHOLDER = re.compile(r"localhost|127\.0\.0\.1|\byour[\w-]|\.\.\.")


def _trimmed(url: str) -> str:
    """Without the punctuation and Markdown around it."""
    depth = 0
    for bracket in re.finditer("[()]", url):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            url = url[: bracket.start()]
            break
    return url.rstrip(".,;:!?*_~(")


def _parts(place: str) -> tuple[str, str, str]:
    address, _, query = place.partition("#")[0].partition("?")
    host, _, path = address.partition("/")
    host = host.removesuffix(":443").removesuffix(":80").rstrip(".")
    return host, unquote(path).rstrip("/"), "&".join(sorted(unquote(query).replace("+", " ").split("&")))


def _keys(found: re.Match[str]) -> Iterator[object]:
    host, path, query = _parts(_trimmed(found[0]))
    yield from ((host, path, query), (host, path, ""), (host, "", ""))


# A source may give a bare host, as a prompt often does.
_SCANNER = Scanner(
    rf"(?<![\w-])(?<!\w\.)(?:[\w-]++(?>(?:\.[\w-]++)+)|(?<=//)[\w-]++|\[[0-9a-f:]{{2,45}}\]){_PATH}", _keys, length=2400
)


def _clues(host: str, path: str) -> tuple[str, ...]:
    """Results often list many pages of one host, so the path's start is a part of the clue."""
    start = re.split("[^0-9a-z/._-]", path)[0]
    return (f"{host}/{start}", f"{host}:") if start else (host,)


def find(answer: Answer) -> Iterator[Mention]:
    if "://" not in answer.lower and "www." not in answer.lower:
        return
    for found in _IN_ANSWER.finditer(answer.lower):
        place = _trimmed(found["place"])
        parts = _parts(place)
        if parts[0]:
            doubtful = bool(_PLACEHOLDER.search(found[0])) or answer.lower.startswith(("{", "<y", "…"), found.end())
            span = (found.start(), found.start("place") + len(place))
            yield mention("URL", span, Lookup(_SCANNER, parts, (place, *_clues(*parts[:2]))), doubtful=doubtful)
