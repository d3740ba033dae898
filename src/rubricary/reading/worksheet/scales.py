"""A line that lists every mark it could have, with one picked out: `0 · **1** · 2`, `yes / **no**`, `0 (1) 2`."""

import re

from rubricary.reading.lazy import lazy_pattern

_NUMBER = r"(?:\d?½|\d{1,2}(?:\.\d\d?)?)"
_WORD = r"(?:yes|no|none|once|twice|one|two(?: or more)?|pass|fail|half|full|part(?:ly|ial)?|(?:not )?met)"
_BETWEEN = r"(?: ?[·•|/] ?| {1,6})"
_SCALES = tuple(
    lazy_pattern(
        rf"(?<![\w.*/(\[])(?:{option}{_BETWEEN}){{0,12}}(?P<picked>\*\*{option}\*\*|\({option}\)|\[{option}\])"
        rf"(?:{_BETWEEN}{option}(?![\w/]|\.\d)){{0,12}}(?= *(?:$|\n|[-–—,;.(])|  )",
        re.IGNORECASE,
    )
    for option in (_NUMBER, _WORD)
)
_EACH_OPTION = lazy_pattern(f"{_NUMBER}|{_WORD}", re.IGNORECASE)
_SIGN_OF_A_SCALE = re.compile(r"(?:\b0|yes|no|pass|fail|none|met)[*)\]]{0,2} ?(?:[·•|/]| +[(\[*\d½])", re.IGNORECASE)
_COUNTS = {"one": "once", "two": "twice", "two or more": "?"}


def with_only_the_pick(markdown: str) -> str:
    for scale in _SCALES if _SIGN_OF_A_SCALE.search(markdown) else ():
        markdown = scale.sub(_pick, markdown)
    return markdown


def _pick(scale: re.Match[str]) -> str:
    picked = scale["picked"].strip("*()[]").lower()
    return f"**{_COUNTS.get(picked, picked)}**" if _is_a_scale(scale) else scale[0]


def _is_a_scale(scale: re.Match[str]) -> bool:
    """Two numbers can be an award and its points, as in `**0** / 2`, unless a dot parts them."""
    options = _EACH_OPTION.findall(scale[0])
    is_parted = "·" in scale[0] or "•" in scale[0]
    if options[0][0].isalpha():
        return len(options) > 1 and (is_parted or "/" in scale[0] or "|" in scale[0])
    if options[0] != "0":
        return False
    values = [float(option.replace("½", ".5")) for option in options]
    is_alone = not scale.string[max(scale.start() - 1, 0) : scale.start()].strip("\n") and "/" not in scale[0]
    return values == sorted(set(values)) and len(values) > (1 if is_parted or is_alone else 2)
