"""The values in the elements of a GCA5 file."""

import re
from decimal import Decimal
from xml.etree.ElementTree import Element

from drillyard.exchange.file_faults import FileFault
from drillyard.exchange.names import typable
from drillyard.exchange.sheets.sheet import as_decimal

LONGEST_TEXT = 2_000
MOST_POINTS = 10_000
MOST_CATEGORIES = 20
NUMBER = re.compile(r"[-+]?[0-9]{1,12}([.,][0-9]{1,20})?")
LIST_ITEM = re.compile(r'(?:"[^"]*+"|\([^()]*+\)|[^,])++')


def traits_in(character: Element, section: str) -> list[Element]:
    """GCA calls everything on a sheet a trait."""
    return character.findall(f"traits/{section}/trait")


def text_of(element: Element, path: str) -> str:
    text = element.findtext(path) or ""
    return " ".join(text[:LONGEST_TEXT].split())


def number_of(trait: Element, path: str) -> float:
    text = text_of(trait, path) or "0"
    if not NUMBER.fullmatch(text):
        name = typable(text_of(trait, "name"))
        cause = f'the {path} of {name} is "{typable(text)}", not a number.'
        raise FileFault(f"line {trait.get('line')}", cause)
    return float(text.replace(",", "."))


def points_of(trait: Element, path: str = "points") -> Decimal:
    return as_decimal(max(-MOST_POINTS, min(number_of(trait, path), MOST_POINTS)))


def categories_of(trait: Element) -> tuple[str, ...]:
    names = map(typable, text_of(trait, "cat").split(",")[:MOST_CATEGORIES])
    return tuple(filter(None, names))
