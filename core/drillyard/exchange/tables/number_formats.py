"""Numbers as spreadsheets format them, turned into numbers as the command language reads them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from drillyard.base.errors import Refusal
from drillyard.base.text import number
from drillyard.exchange.tables.grids import ExactNumber

CURRENCY = re.compile(r"[$€£¥]|(?<![a-z])(?:usd|eur|gbp|chf|gp)(?![a-z])", re.IGNORECASE)
GAPS = re.compile(r"[\s'’%]")
DASHES = ("-", "–", "—", "−")
# Such as 1,250 or 1.250, whose one mark may stand before decimals or between thousands.
EITHER = re.compile(r"-?[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]{3}")
GROUPED = re.compile(
    r"-?[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]{3}(?:(?P=mark)[0-9]{3})*(?:(?!(?P=mark))[.,][0-9]+)?"
)
WITH_DECIMALS = re.compile(r"-?[0-9]*(?P<mark>[.,])[0-9]+")
SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]{1,20})?[Ee][-+]?[0-9]{1,2}")
# What follows the amount in a wage or an upkeep, such as /month.
SPAN = re.compile(r"\s*(?:/|\ba |\bper )\s*[a-z]+\.?$|\s*(?:dai|week|month)ly$", re.IGNORECASE)
OTHER_MARK = {".": ",", ",": "."}
LONGEST_NUMBER = 100


class NumberFormat:
    """How one table writes its numbers. All of them together tell what a dot and a comma mean in it."""

    def __init__(self, numbers: Iterable[str], separator: str) -> None:
        marks = {_decimal_mark_shown_by(_bare(SPAN.sub("", text))) for text in numbers if _is_formatted(text)}
        marks.discard(None)
        self._is_mixed = len(marks) > 1
        self._decimal_mark = marks.pop() if len(marks) == 1 else None
        self._separator = separator

    def as_typed(self, text: str) -> str:
        """What is no number is left as it is, for the command language to refuse."""
        if not _is_formatted(text):
            return text
        if span := SPAN.search(text):
            return f"{self._amount(text[: span.start()])} {span[0].strip()}"
        return self._amount(text)

    def _amount(self, text: str) -> str:
        if "/" in text:  # A fraction needs its spaces.
            return text
        bare = _bare(text)
        if bare in DASHES and CURRENCY.search(text):  # Accountants write 0 so.
            return "0"
        if SCIENTIFIC.fullmatch(bare):
            return number(Decimal(bare.replace(",", ".")))
        if either := EITHER.fullmatch(bare):
            mark = either["mark"]
            return bare.replace(mark, "." if self._is_decimal(text, bare, mark) else "")
        if grouped := GROUPED.fullmatch(bare):
            return bare.replace(grouped["mark"], "").replace(",", ".")
        return text if any(map(str.isalpha, bare)) else bare

    def _is_decimal(self, text: str, bare: str, mark: str) -> bool:
        decimal_mark = self._decimal_mark
        if decimal_mark is None and not self._is_mixed:
            decimal_mark = self._likely_decimal_mark(text, mark)
        if decimal_mark is None:
            raise Refusal(
                f"the {'comma' if mark == ',' else 'dot'} in {bare} could mean two things. "
                f"Write {bare.replace(mark, '')}, or {bare}0 if it has decimals."
            )
        return mark == decimal_mark

    def _likely_decimal_mark(self, text: str, mark: str) -> str | None:
        """For a table in which no number shows it."""
        # Where the comma is the decimal mark, spreadsheets separate cells with semicolons.
        by_separator = {",": ".", ";": ","}.get(self._separator)
        if not CURRENCY.search(text):
            return by_separator if by_separator == mark else None
        if "€" in text and not text.startswith("€"):  # The same countries write it after the amount.
            return ","
        if "$" in text or "£" in text:
            return "." if by_separator != "," else None
        return by_separator


def _is_formatted(text: str) -> bool:
    return not (isinstance(text, ExactNumber) or text.isdecimal() or len(text) > LONGEST_NUMBER)


def _bare(text: str) -> str:
    """Accountants write -5 as (5) or as 5-."""
    text = GAPS.sub("", CURRENCY.sub("", text))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if text.endswith("-") and len(text) > 1:
        text = f"-{text[:-1]}"
    return text


def _decimal_mark_shown_by(bare: str) -> str | None:
    if EITHER.fullmatch(bare):
        return None
    if grouped := GROUPED.fullmatch(bare):
        return OTHER_MARK[grouped["mark"]]
    with_decimals = WITH_DECIMALS.fullmatch(bare)
    return with_decimals["mark"] if with_decimals else None
