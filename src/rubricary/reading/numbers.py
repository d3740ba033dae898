"""Points as people type them: `2`, `.5`, `0,5`, `4½`."""

import re
from decimal import Decimal

_HALF = Decimal("0.5")
_FRACTIONS = {"½": _HALF, "¼": Decimal("0.25"), "¾": Decimal("0.75")}
_WORDS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
COUNT_WORDS = {word: value for value, word in enumerate(_WORDS.split())}

# Pieces for other modules' patterns. None has a capturing group.
NUMBER = (
    r"(?<![\w.$€£§#@])(?<!\d[,:])"  # not the end of `v2`, `$5` or `10:30`
    r"(?!00)"  # nor the end of `168 000`
    r"(?:[0-9]{1,6} ?[½¼¾]"  # 4½
    r"|[0-9]{1,6}(?:\.[0-9]{1,6}|,[0-9]{1,2})?"  # 2, 0.5, 0,5
    r"|\.[0-9]{1,6}|[½¼¾])"  # .5, ½
    r"(?![0-9½¼¾%]|[.,:][0-9])"  # nor the start of `50%` or `10.0.0.1`
)
NUMBER_OR_WORD = (
    rf"(?:{NUMBER}|\b(?:(?:{'|'.join(COUNT_WORDS)})(?: and a half)?|half a|(?<!the )half(?= point\b))\b(?!-))"
)
# `a point` is a number only where it is taken off: elsewhere, someone may be making one.
NUMBER_TAKEN = rf"(?:{NUMBER_OR_WORD}|\ba half\b|\ba(?= (?:point|mark)\b))"
UNIT = r"(?: ?(?:points?|pts?|marks?|p)\b)"

_NUMBER = re.compile(NUMBER)


def to_decimal(text: str) -> Decimal:
    """The value of a match of `NUMBER_TAKEN`, with any minus before it."""
    if text[0] == "-":
        return -to_decimal(text[1:])
    if text[-1] in _FRACTIONS:
        return Decimal(text[:-1].strip() or 0) + _FRACTIONS[text[-1]]
    if text[0].isalpha():
        word, *more = text.lower().split()
        return COUNT_WORDS.get(word, word == "a" and not more) + (_HALF if more or word == "half" else Decimal(0))
    return Decimal(text.replace(",", "."))


def numbers_in(text: str) -> list[Decimal]:
    return [to_decimal(each) for each in _NUMBER.findall(text)]
