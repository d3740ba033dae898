"""Points as people type them: `2`, `.5`, `0,5`, `4½`."""

from decimal import Decimal

_VULGAR = {"½": Decimal("0.5"), "¼": Decimal("0.25"), "¾": Decimal("0.75")}

# Never a part of an address, version, time, amount of money or percentage.
NUMBER = (
    r"(?<![\w.$€£§#@])(?<!\d[,:])"
    r"(?:[0-9]{1,6} ?[½¼¾]|[0-9]{1,6}(?:\.[0-9]{1,6}|,[0-9]{1,2})?|\.[0-9]{1,6}|[½¼¾])"
    r"(?![0-9½¼¾%]|[.,:][0-9])"
)
UNIT = r"(?: ?(?:points?|pts?|marks?|p)\b)"
_WORDS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
COUNT_WORDS = {word: value for value, word in enumerate(_WORDS.split())}
NUMBER_OR_WORD = rf"(?:{NUMBER}|\b(?:{'|'.join(COUNT_WORDS)}|half a)\b(?!-))"


def to_decimal(text: str) -> Decimal:
    """The value of a match of `NUMBER_OR_WORD`."""
    if text[-1] in _VULGAR:
        return Decimal(text[:-1].strip() or 0) + _VULGAR[text[-1]]
    if text[0].isalpha():
        return Decimal(COUNT_WORDS.get(text.lower(), "0.5"))
    return Decimal(text.replace(",", "."))
