"""Reading the character files of GURPS Character Assistant 5."""

import re
from math import floor
from xml.etree.ElementTree import Element

from drillyard.exchange.documents import SAVE_AGAIN, Misread
from drillyard.exchange.names import attribute_name, plain
from drillyard.exchange.sheet import (
    DIFFICULTY_LETTERS,
    MOST_DEFAULTS,
    Basis,
    Row,
    Sheet,
    bounded,
    exact,
    require_few,
)
from drillyard.base.errors import Refusal
from drillyard.base.text import fold

NUMBER = re.compile(r"[-+]?[0-9]{1,12}([.,][0-9]{1,20})?")
LIST_ITEM = re.compile(r'(?:"[^"]*+"|\([^()]*+\)|[^,])++')
# Such as `DX - 5`, `"SK:Guns (Rifle)" - 2` or `SK:Karate::parrylevel - 1`.
DEFAULT = re.compile(r'"?(?:(SK|ST|SP):)?([^":@%]+?)(?:::(\w+))?"?(?: ?([-+]) ?([0-9]{1,3}))?', re.IGNORECASE)
LIMIT = re.compile(r"(?:prereq|.*::level\"?)(?: ?([-+]) ?([0-9]{1,3}))?", re.IGNORECASE)


def read_sheet(root: Element) -> Sheet:
    character = root.find("character")
    if character is None or character.find("traits/attributes/trait") is None:
        raise Refusal(f"this GCA file holds no character with attributes. {SAVE_AGAIN}")
    attributes: dict[str, int] = {}
    for trait in character.iterfind("traits/attributes/trait"):
        if NUMBER.fullmatch(_text(trait, "score")):  # Separators and notes are attributes too.
            attributes.setdefault(attribute_name(_text(trait, "name")), floor(_number(trait, "score")))
    skills, spells = (character.findall(f"traits/{kind}/trait") for kind in ("skills", "spells"))
    require_few(max(len(skills), len(spells)))
    by_id = {trait.get("idkey"): trait for trait in skills}
    rows = [_row(trait, by_id, spell=False) for trait in skills]
    rows += [_row(trait, by_id, spell=True) for trait in spells]
    magery = sum(
        floor(_number(trait, "level"))
        for trait in character.iterfind("traits/advantages/trait")
        if fold(_text(trait, "name")) == "magery"
    )
    return Sheet(_text(character, "name"), attributes, bounded(max(0, magery)), [row for row in rows if row])


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "")[:2_000].split())


def _number(trait: Element, path: str) -> float:
    text = _text(trait, path) or "0"
    if not NUMBER.fullmatch(text):
        place = f"line {trait.get('line')}"
        raise Misread(place, f'the {path} of {plain(_text(trait, "name"))} is "{plain(text)}", not a number.')
    return float(text.replace(",", "."))


def _row(trait: Element, by_id: dict[str | None, Element], *, spell: bool) -> Row | None:
    """None for a heading, which has neither a difficulty nor a level."""
    attribute, _, letter = _text(trait, "type").casefold().partition("/")
    letter, level = {"wc": "w"}.get(letter, letter), floor(_number(trait, "level"))
    if letter not in DIFFICULTY_LETTERS or attribute == "n":
        if level <= 0:
            return None
        attribute, letter = "tech", "a"  # A combination, or a kind that a data file made up.
    maneuver = attribute == "tech"
    bases = list(filter(None, map(_basis, LIST_ITEM.findall(_text(trait, "ref/default"))[:MOST_DEFAULTS])))
    row = Row(
        plain(trait.get("idkey", "")),
        _text(trait, "name"),
        _text(trait, "nameext"),
        attribute_name(("iq" if spell else "dx") if maneuver else attribute),
        DIFFICULTY_LETTERS[letter if not maneuver or letter == "h" else "a"],
        "maneuver" if maneuver else "spell" if spell else "skill",
        wildcard=letter == "w" and not maneuver,
        points=exact(min(max(0, _number(trait, "points")), 10_000)),
        level=level if level > 0 else None,
        bases=bases,
        ritual=maneuver and spell,
    )
    if maneuver and (limit := LIMIT.fullmatch(_text(trait, "calcs/upto") or _text(trait, "ref/upto"))):
        row.limit = int(limit[1] + limit[2]) if limit[1] else 0
    if not maneuver and (default := floor(_number(trait, "calcs/deflevel"))) > 0:
        row.default_level = default
        if (source := by_id.get(_text(trait, "calcs/deffromid"))) is not None:
            row.chosen = Basis(_text(source, "name"), 0, True, _text(source, "nameext"))
    return row


def _basis(text: str) -> Basis | None:
    """None for a formula. The recorded level makes up for it."""
    if not (form := DEFAULT.fullmatch(text.strip())):
        return None
    prefix, name, tag = (form[1] or "ST").upper(), form[2].strip(), (form[3] or "").casefold()
    penalty = int(form[4] + form[5]) if form[4] else 0
    if prefix == "ST":
        return Basis(attribute_name(name), penalty)
    return Basis(name, penalty, True, defence=tag.startswith(("parry", "block")))
