"""Numbers as spreadsheets format them, turned into numbers as the command language reads them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from drillyard.base.text import number

DECIMAL_COMMA = re.compile(r"-?[0-9]+,([0-9]{1,2}|[0-9]{4})|-?0,[0-9]+")
GROUPED_BY_DOTS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?")
SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]{1,20})?[Ee][-+]?[0-9]{1,2}")
CURRENCY_AND_GAPS = re.compile(r"[$€£\s'’]")


def has_decimal_commas(numbers: Sequence[str], separator: str) -> bool:
    """Whether a file with these numbers writes a half as 0,5."""
    bare = [CURRENCY_AND_GAPS.sub("", text) for text in numbers]
    if any(map(DECIMAL_COMMA.fullmatch, bare)):
        return True
    # Where the comma is the decimal sign, spreadsheets separate cells with semicolons.
    return separator == ";" and not any("." in text for text in bare)


def as_typed(text: str, *, decimal_commas: bool) -> str:
    """What remains ambiguous is left so, for the command language to refuse."""
    if "/" in text:  # A fraction needs its spaces.
        return text
    text = _with_minus_in_front(CURRENCY_AND_GAPS.sub("", text))
    if SCIENTIFIC.fullmatch(text):
        return number(Decimal(text.replace(",", ".")))
    if GROUPED_BY_DOTS.fullmatch(text):
        if "," in text or text.count(".") > 1:
            return text.replace(".", "").replace(",", ".")
        if decimal_commas:
            return text.replace(".", ",")  # 1.250 could be either, as 1,250 could.
    if decimal_commas and text.count(",") == 1 and "." not in text:
        return text.replace(",", ".")
    return text


def _with_minus_in_front(text: str) -> str:
    """Accountants write -5 as (5) or as 5-."""
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if text.endswith("-") and len(text) > 1:
        text = f"-{text[:-1]}"
    return text
