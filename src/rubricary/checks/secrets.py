"""Text that looks like a key or a password. Findings name the kind and the line, and never the text."""

import re
from collections.abc import Iterator

from rubricary.model.diagnostics import Diagnostic, finding

MOST_REPORTED = 20

_ASSIGNED = r"""\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?=[\w+/.!@#%^&*-]{0,80}\d)(?=[\w+/.!@#%^&*-]{0,80}[a-z])"""
# (kind, a lower-case clue, what stands at the clue). Looking for a clue first is many times quicker than a pattern.
_SECRETS = (
    ("a private key", "-----begin ", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY"),
    ("an API key", "sk-", r"(?<![\w-])sk-(?=[\w-]{0,80}\d)[\w-]{20,}"),
    ("an API key", "_live_", r"(?<=\b[sr]k)_live_\w{16,}"),
    ("an AWS access key", "akia", r"\bAKIA[A-Z0-9]{16}\b"),
    ("a Google API key", "aiza", r"\bAIza[\w-]{35}"),
    ("a GitHub token", "ghp_", r"\bghp_\w{30,}"),
    ("a GitHub token", "gho_", r"\bgho_\w{30,}"),
    ("a GitHub token", "ghs_", r"\bghs_\w{30,}"),
    ("a GitHub token", "_pat_", r"(?<=github)_pat_\w{30,}"),
    ("a GitLab token", "glpat-", r"\bglpat-[\w-]{20,}"),
    ("a Hugging Face token", "hf_", r"\bhf_[A-Za-z0-9]{30,}"),
    ("a Slack token", "xox", r"\bxox[abprs]-[\w-]{16,}"),
    ("a web token", "eyj", r"\beyJ[\w-]{10,2000}\.eyJ[\w-]{10,4000}\.[\w-]{10,}"),
    ("a bearer token", "bearer ", r"(?i)bearer (?=[\w.+/-]{0,80}\d)[\w.+/-]{20,}"),
    ("a password in a URL", "://", r"://[^\s:/@\"]{1,60}:(?![$<{*█]|pass(?:word)?@)[^\s:/@\"]{4,80}@"),
    ("a password", "password", rf"(?i)password{_ASSIGNED}[\w+/.!@#%^&*-]{{8,}}"),
    (
        "an API key",
        "key",
        rf"(?i)(?:(?<=api)|(?<=api[_-])|(?<=secret[_-])|(?<=access[_-]))key{_ASSIGNED}[\w+/-]{{16,}}",
    ),
    ("a secret", "secret", rf"(?i)secret{_ASSIGNED}[\w+/-]{{16,}}"),
    ("a token", "token", rf"(?i)token{_ASSIGNED}[\w+/.-]{{20,}}"),
)
# These may be short, so each is sought in any text that has its mark. The others only if a long word has their clue.
_MARKS = {"-----begin ": "-", "://": "@", "password": ""}
_SHAPE = bytes(ord("x" if chr(byte).isalnum() or chr(byte) in "_+/.-?" else " ") for byte in range(256))
_LONG_WORD = b"x" * 16
_NAME_REACH = 20


def likely_secrets(text: str, path: str) -> list[Diagnostic]:
    kinds: dict[int, str] = {}
    for position, kind in _positions(text):
        kinds.setdefault(text.count("\n", 0, position) + 1, kind)
        if len(kinds) == MOST_REPORTED:
            break
    return [finding("likely-secret", path, line, f"This line holds what looks like {kinds[line]}.") for line in kinds]


def _positions(text: str) -> Iterator[tuple[int, str]]:
    # One byte for each character, so that positions hold; bytes also change case faster.
    lowered = text.encode("ascii", "replace").lower()
    long_words = _long_words(lowered)
    for kind, clue, pattern in _SECRETS:
        is_possible = _MARKS[clue] in text if clue in _MARKS else clue in long_words
        position = lowered.find(clue.encode()) if is_possible else -1
        while position >= 0:
            found = re.compile(pattern).match(text, position)
            if found:
                yield position, kind
                position = text.find("\n", position) % (len(text) + 1)
            position = lowered.find(clue.encode(), position + 1)


def _long_words(lowered: bytes) -> str:
    """Each word that is long enough to be a key, with the name that may stand before it."""
    shape, words, end = lowered.translate(_SHAPE), [], 0
    while (start := shape.find(_LONG_WORD, end)) >= 0:
        end = shape.find(b" ", start) % (len(shape) + 1)
        words.append(lowered[max(start - _NAME_REACH, 0) : end])
    return b" ".join(words).decode()
