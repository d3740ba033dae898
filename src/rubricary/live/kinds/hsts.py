"""The Strict-Transport-Security header of a URL's own response, read as RFC 6797 section 6.1 says."""

import re
from typing import ClassVar

from rubricary.live.fields import FLAG, NUMBER, TEXT
from rubricary.live.kinds.query import Observed, UrlQuery
from rubricary.live.network import Network

_TOKEN = r"[\w!#$%&'*+.^`|~-]++"
_DIRECTIVE = rf'\s*+(?:({_TOKEN})\s*+(?:=\s*+({_TOKEN}|"(?>(?:[^"\\]|\\.)*)"))?)?\s*+;'


class Hsts(UrlQuery, frozen=True):
    FIELDS: ClassVar = {
        "max_age": NUMBER,
        "include_subdomains": FLAG,
        "preload": FLAG,
        "header": TEXT,
        "status": NUMBER,
    }
    INCIDENTAL = ("header", "status")

    async def observe(self, network: Network) -> Observed:
        reply = await network.web.headers(self.url)
        header = next(iter(reply.headers.get_list("strict-transport-security")), None)
        return read_policy(header or "") | {"header": header, "status": reply.status}


def read_policy(header: str) -> Observed:
    """A header that breaks the grammar sets no policy at all."""
    directives = _directives(header)
    max_age = re.sub(r'\\(.)|"', r"\1", directives.get("max-age", ""))
    if not re.fullmatch("[0-9]{1,100}", max_age) or directives.get("includesubdomains"):
        return {"max_age": None, "include_subdomains": False, "preload": False}
    return {
        "max_age": int(max_age),
        "include_subdomains": "includesubdomains" in directives,
        "preload": "preload" in directives,
    }


def _directives(header: str) -> dict[str, str]:
    text = f"{header};"
    if not re.fullmatch(f"(?>(?:{_DIRECTIVE})*)", text, re.ASCII):
        return {}
    named = [(name.lower(), value) for name, value in re.findall(_DIRECTIVE, text, re.ASCII) if name]
    return dict(named) if len(dict(named)) == len(named) else {}
