"""The columns of a roster, which has a row for each character, each of their skills, and each definition."""

from typing import Any

from drillyard.base.parameters import Parameter, distinct
from drillyard.base.text import fold
from drillyard.base.value_types import YES_NO
from drillyard.commands.character_values import GENERAL_KEYS, POINTS, STATUS
from drillyard.commands.rates import RATE, Rate
from drillyard.exchange.tables import gurps_columns
from drillyard.exchange.tables.cells import CellValues
from drillyard.rules.characters import Character
from drillyard.rules.system import System
from drillyard.systems.registry import BUILT_IN_RULES

SYSTEMS = BUILT_IN_RULES.systems.values()

OTHER_ATTRIBUTE = "attribute "  # Followed by its name.
UNSPENT_POINTS = "unspent_points"  # The column `points` is a skill's.
STATUS_AFTER = Parameter("status_after", STATUS.type, "The status that follows when `for` has run out.")
HIDDEN = Parameter("hidden", YES_NO, "Players may not know of it until one of their sheets has it.", "no")

CHARACTER_KEYS = (*GENERAL_KEYS, *distinct(key for system in SYSTEMS for key in system.character_keys))
SKILL_KEYS = distinct(key for system in SYSTEMS for key in system.skill_keys)
DEFINITION_KEYS: tuple[Parameter[Any], ...] = (
    *distinct(key for system in SYSTEMS for key in system.definition_keys),
    *gurps_columns.SHEET_RULES,
)

FIRST_COLUMNS = ("name", "system", "skill", "level", "points")
CHARACTER_COLUMNS = (
    *gurps_columns.ATTRIBUTE_COLUMNS,
    *(UNSPENT_POINTS if key is POINTS else key.name for key in CHARACTER_KEYS),
    STATUS_AFTER.name,
)
SKILL_COLUMNS = tuple(key.name for key in (*SKILL_KEYS, *gurps_columns.SKILL_STATE))
DEFINITION_COLUMNS = tuple(key.name for key in DEFINITION_KEYS)
ALL_COLUMNS = tuple(
    dict.fromkeys((*FIRST_COLUMNS, *CHARACTER_COLUMNS, *SKILL_COLUMNS, *DEFINITION_COLUMNS, HIDDEN.name))
)

# In these, a spreadsheet's way of formatting a number is understood.
NUMBER_COLUMNS = {
    "money", UNSPENT_POINTS, "wage", "upkeep", "points", "study_points", "study_hours", "task_points",
    "credit", "bonus", "talent", "level", *map(fold, gurps_columns.ATTRIBUTE_COLUMNS),
}  # fmt: skip
# In these, a dash or n/a is taken as it stands.
TEXT_COLUMNS = ("name", "skill", "player", "background", "follows", "attribute")


def character_values(system: System, character: Character) -> CellValues:
    """A character's values by column, but for the attributes and the days that a status or wound has left."""
    return {
        "dice": character.dice,
        "money": character.money,
        UNSPENT_POINTS: character.points,
        "status": character.status,
        "wounded": character.wounded,
        "player": character.player,
        "wage": _rate_cell(Rate(character.wage, character.wage_per)),
        "upkeep": _rate_cell(Rate(character.upkeep, character.upkeep_per)),
        "place": character.place,
        "npc": character.npc,
        "background": character.background,
        **system.character_values(character.system_state),
        STATUS_AFTER.name: character.status_after,
    }


def _rate_cell(rate: Rate) -> object:
    return rate.amount if rate.per == "day" else RATE.show(rate)
