"""A roll's need and its result, in words."""

from drillyard.rules.dice import Throw, read_dice
from drillyard.rules.rolls import DueRoll, RollRecord


def _are_fudge_dice(roll: DueRoll | RollRecord) -> bool:
    return roll.dice is not None and read_dice(roll.dice).are_fudge_dice


def need(roll: DueRoll | RollRecord) -> str:
    """What the dice must show."""
    if roll.target is None:
        score = sum(modifier.value for modifier in roll.modifiers)
        return f"scores the dice {score:+}" if roll.modifiers else "any total"
    if roll.reading == "under":
        return f"needs {roll.target}"
    if _are_fudge_dice(roll):
        return f"needs {roll.target:+} or more"
    return f"needs {roll.target} or more"


def explanation(roll: DueRoll | RollRecord) -> str:
    """Each modifier by name, and what they come to."""
    if not roll.modifiers and roll.target is None and roll.dice:
        return roll.dice
    if not roll.modifiers:
        return f"{roll.dice} {need(roll)}" if roll.dice else need(roll)
    return f"{modifiers_in_words(roll)}: {need(roll)}"


def modifiers_in_words(roll: DueRoll | RollRecord) -> str:
    parts = [f"{modifier.label} {modifier.value:+}" for modifier in roll.modifiers]
    if parts and roll.reading == "under":  # The first is then the level itself, and takes no sign.
        level = roll.modifiers[0]
        parts[0] = f"{level.label} {level.value}"
    if roll.reading == "over" and roll.target is not None and not _are_fudge_dice(roll):
        parts.append(f"against {roll.target + sum(modifier.value for modifier in roll.modifiers)}")
    return ", ".join(parts)


def spoken_need(roll: DueRoll | RollRecord) -> str:
    """The need as a GM says it at the table: needs 8 or less."""
    rolls_under = roll.reading == "under" and roll.target is not None
    return f"{need(roll)} or less" if rolls_under else need(roll)


def shows_need_when_veiled(roll: DueRoll | RollRecord) -> bool:
    return roll.reading != "under" and not roll.hides_need


def veiled_need(roll: DueRoll | RollRecord) -> str:
    """The need without a hidden teacher's numbers. A target to roll under is one of them."""
    if shows_need_when_veiled(roll):
        return need(roll)
    return "with a hidden score" if roll.reading == "add" else "against a hidden number"


def veiled_explanation(roll: DueRoll | RollRecord) -> str:
    return f"{roll.dice} {veiled_need(roll)}" if roll.dice else veiled_need(roll)


def what_was_thrown(roll: RollRecord) -> str:
    """What the dice showed and how that counts, to follow the explanation."""
    if roll.dice is None or roll.total is None:
        thrown = "which no dice can make."
    else:
        thrown = f"rolled {read_dice(roll.dice).describe(Throw(roll.total, roll.faces))}."
    return f"{thrown} {roll.result.capitalize()}." if roll.result else thrown
