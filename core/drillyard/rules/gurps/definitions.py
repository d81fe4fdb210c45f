"""Reading skill definitions: the GM's own, and the built-in catalogue."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import Literal, cast

from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.gurps.costs import DIFFICULTIES
from drillyard.rules.gurps.levels import ATTRIBUTES
from drillyard.rules.model import Default, Definition
from drillyard.rules.params import Given, Param
from drillyard.rules.values import LEVEL, NAME, TEXT, YES_NO, Choice
from drillyard.rules.wording import fold

USUAL_DEFAULT = {"easy": -4, "average": -5, "hard": -6}
MENTAL_ATTRIBUTES = ("IQ", "Will", "Per")
DEFAULT_FORM = re.compile(r"(.*?) ?(?:([-+−–]) ?([0-9]+))?")

ATTRIBUTE = {
    system: Param("attribute", Choice(*names), "The attribute that the skill is based on.")
    for system, names in ATTRIBUTES.items()
}
DIFFICULTY = Param("difficulty", Choice(*DIFFICULTIES), "Give easy, average, hard or very-hard.")
DEFAULTS = Param("default", TEXT, "Such as DX-5,ST-5, or none. The usual one for the difficulty if left out.")
KIND = Param("kind", Choice("skill", "spell", "maneuver"), "A technique is a maneuver.", "skill")
PHYSICAL = Param("physical", YES_NO, "Whether it is a physical skill. Follows the attribute if left out.")


def read_definition(system: str, name: str, given: Given) -> Definition:
    kind = cast(Literal["skill", "spell", "maneuver"], given[KIND])
    difficulty = given[DIFFICULTY]
    spell = kind == "spell"
    attribute = (given.get(ATTRIBUTE[system]) or "IQ") if spell else given[ATTRIBUTE[system]]
    physical = given[PHYSICAL] if PHYSICAL in given else not spell and attribute not in MENTAL_ATTRIBUTES
    if DEFAULTS in given:
        defaults = read_defaults(system, given[DEFAULTS])
    elif kind == "skill" and difficulty in USUAL_DEFAULT:
        defaults = (Default(attribute, USUAL_DEFAULT[difficulty]),)
    else:
        defaults = ()

    if spell and (physical or defaults or difficulty not in ("hard", "very-hard")):
        raise Refusal("A spell is mental, is hard or very-hard, and has no default.")
    if kind == "maneuver" and (not defaults or difficulty not in ("average", "hard")):
        raise Refusal("A maneuver is average or hard, and needs its default, such as default=Karate-2.")
    if system == "gurps3" and physical and difficulty == "very-hard":
        raise Refusal("The third edition has no physical very-hard skill. Try hard, or physical=no.")
    if any(fold(default.source) == fold(name) for default in defaults):
        raise Refusal(f"{name} cannot default to itself.")
    return Definition(system, name, attribute, difficulty, defaults, kind, physical)


def read_defaults(system: str, text: str) -> tuple[Default, ...]:
    if fold(text) in ("none", ""):
        return ()
    attributes = {fold(name): name for name in ATTRIBUTES[system]}
    defaults = []
    for part in re.split(r"[,;](?![^(]*\))", text):
        form = DEFAULT_FORM.fullmatch(part.strip())
        if not form or not form[1] or form[1][-1] in "+-":
            raise Misunderstood(f'default: "{part}" should look like DX-5 or Physician-5.')
        penalty = LEVEL.parse(form[2] + form[3]) if form[2] else 0
        defaults.append(Default(attributes.get(fold(form[1])) or NAME.parse(form[1]), penalty))
    return tuple(defaults)


def show_defaults(definition: Definition) -> str:
    return ",".join(f"{default.source}{default.penalty:+}" for default in definition.defaults) or "none"


@cache
def catalogue(system: str) -> dict[str, Definition]:
    with Path(__file__).with_name(f"{system}_skills.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {fold(row["name"]): read_definition(system, row["name"], Given(row)) for row in rows}
