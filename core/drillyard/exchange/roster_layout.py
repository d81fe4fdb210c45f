"""The columns of a roster: a row for each character, for each of his skills, and for each definition."""

import re
from typing import Any

from drillyard.commands.characters import FIELDS, STATUS, TRAITS
from drillyard.base.errors import Refusal
from drillyard.systems.gurps.levels import ATTRIBUTES
from drillyard.systems.gurps.play import counted
from drillyard.rules.model import Right
from drillyard.base.parameters import Parameter
from drillyard.systems.registry import SYSTEMS
from drillyard.base.value_types import HIGHEST_LEVEL, LEVEL, NAME, YES_NO, Amount, Kind, Whole
from drillyard.base.text import fold

RIGHT = r"(first|applied|level) ([0-9]{1,3})(?: x([1-9][0-9]{0,8}))? ?"


class Rights(Kind[tuple[Right, ...]]):
    hint = "such as level 1 x3: each right's kind, the game sessions that it lasts, and how many there are"

    def parse(self, text: str) -> tuple[Right, ...]:
        if not re.fullmatch(f"(?:{RIGHT}){{0,100}}", fold(text)):
            raise Refusal(f'"{text}" should be {self.hint}.')
        found = re.findall(RIGHT, fold(text))
        return counted(Right(kind, int(sessions), int(times or 1)) for kind, sessions, times in found)

    def show(self, value: tuple[Right, ...]) -> str:
        words = []
        for right in counted(value):
            words += [right.kind, str(right.sessions)]
            if right.times > 1:
                words.append(f"x{right.times}")
        return " ".join(words)


OTHER_ATTRIBUTE = "attribute "  # Followed by its name.
UNSPENT = "unspent_points"  # `points` is a skill's.
THEN = Parameter("status_after", STATUS.kind, "The status that follows when `for` has run out.")
DRILLED = Parameter("drilled", LEVEL, "A level on loan.")
CHARACTER_COLUMNS = (
    *ATTRIBUTES["gurps4"],
    *(UNSPENT if param.name == "points" else param.name for param in (*FIELDS, *TRAITS)),
    THEN.name,
)
# Each is named for a field of a skill or of a definition, and no command sets it.
SKILL_STATE: tuple[Parameter[Any], ...] = (
    Parameter("attempts", Whole(0, 1_000_000), "Attempts at Quick Learning."),
    Parameter("inspired", YES_NO, "The last attempt was a critical success."),
    Parameter("rights", Rights(), "Rights to buy."),
    Parameter("credit", Amount(0, 10_000), "Points that count toward the level but were never paid."),
    Parameter("hours_per_point", Whole(1, 10_000), "Learning hours for a point."),
)
SHEET_RULES: tuple[Parameter[Any], ...] = (
    Parameter("imported", YES_NO, "It came from a sheet or a library."),
    Parameter("wildcard", YES_NO, "Each level costs three times the points."),
    Parameter("follows", NAME, "The default that counts from its source's whole level."),
    Parameter("defence", YES_NO, "It starts from a parry or a block."),
    Parameter("limit", Whole(0, HIGHEST_LEVEL), "The most levels above its default."),
)
HIDDEN = Parameter("hidden", YES_NO, "Players may not know of it until one of their sheets has it.", "no")
SKILL_KEYS = {param.name: param for system in SYSTEMS.values() for param in system.skill_keys}
SKILL_COLUMNS = (*SKILL_KEYS, *(param.name for param in SKILL_STATE), DRILLED.name)
DEFINITION_COLUMNS = (
    *dict.fromkeys(param.name for system in SYSTEMS.values() for param in system.definition_keys),
    *(param.name for param in SHEET_RULES),
)
FIRST_COLUMNS = ("name", "system", "skill", "level", "points")
COLUMNS = tuple(
    dict.fromkeys((*FIRST_COLUMNS, *CHARACTER_COLUMNS, *SKILL_COLUMNS, *DEFINITION_COLUMNS, HIDDEN.name))
)
NUMBER_COLUMNS = {
    "money", UNSPENT, "wage", "upkeep", "points", "study_points", "study_hours", "task_points", "credit",
    "bonus", "talent", "level", *map(fold, ATTRIBUTES["gurps4"]),
}  # fmt: skip
