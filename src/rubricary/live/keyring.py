"""The keys that `--key` names, each bound to the one origin that may receive it."""

import base64
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from rubricary.live import addresses
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.settings import Redact


class Keyring:
    """`masks` hides the keys wherever a server echoes them."""

    def __init__(self, namings: Iterable[str]) -> None:
        self.headers: dict[addresses.Origin, dict[str, str]] = defaultdict(dict)
        spellings: set[str] = set()
        for origin, header, secret in map(_read_key, namings):
            self.headers[origin] |= {header: secret} if header else {"Authorization": f"Bearer {secret}"}
            spellings |= _spellings(secret)
        self.masks = Redact(patterns=tuple(map(re.escape, sorted(spellings, key=len, reverse=True))), allow=("*",))


def _read_key(naming: str) -> tuple[addresses.Origin, str | None, str]:
    # No message repeats what follows the `=`: it may be the key itself, pasted by mistake.
    form = re.fullmatch(r"(https?://[^/?#=]+)/?=(?:([A-Za-z0-9-]+):)?([A-Za-z_][A-Za-z0-9_]*)", naming)
    try:
        if not form:
            raise ValueError(naming)
        origin = addresses.origin(form[1])
    except ValueError:
        raise RubricaryError(
            "--key takes a server with no path and the name of an environment variable, "
            "as in --key https://tools.example=TOOLS_KEY."
        ) from None
    secret = os.environ.get(form[3], "").strip()
    if not secret:
        raise RubricaryError(f"The environment variable that --key names for {form[1]} is not set, or is empty.")
    if not (secret.isascii() and secret.isprintable()):
        raise RubricaryError(f"The key for {form[1]} holds a line break or a character that no header can carry.")
    return origin, form[2], secret


def _spellings(secret: str) -> set[str]:
    """The forms in which a server is likely to echo a key. `Token abc` holds the key `abc`."""
    token = secret.split()[-1]
    return {secret, token, quote(token, safe=""), json.dumps(token)[1:-1], base64.b64encode(token.encode()).decode()}
