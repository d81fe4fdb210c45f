"""Which character a sheet is of.

Copies of a sheet share its id, and GCS renews ids when it upgrades a file, so the name counts first.
"""

from typing import NamedTuple, cast

from drillyard.base.errors import Refusal
from drillyard.base.text import fold, listing
from drillyard.campaign.draft import Draft
from drillyard.commands.declaration import quote
from drillyard.exchange.sheets.sheet import Sheet
from drillyard.rules.characters import Character
from drillyard.systems.gurps.state import FOURTH, GurpsCharacter, GurpsState, LastImport


class Identity(NamedTuple):
    """The character of a sheet, or else the name for a new one."""

    character: GurpsCharacter | None
    name: str
    remark: str = ""  # To follow the file's name, where the GM might have meant otherwise.


def identify(draft: Draft, sheet: Sheet, chosen: str | None) -> Identity:
    """`chosen` is the name that the GM has given for it."""
    if chosen:
        return Identity(_of_fourth_edition(draft, draft.find_character(chosen)), chosen)
    namesakes = [each for each in draft.roster() if _goes_by(each, sheet.name)]
    free = [each for each in namesakes if not _was_just_taken(draft, each, sheet)]
    if free:
        return Identity(_of_fourth_edition(draft, _best_of(free, sheet)), sheet.name)
    _refuse_if_displaced(draft, sheet)
    if namesakes:
        name = _unused_name(draft, sheet.name)
        return Identity(None, name, f"is another {sheet.name}, who is called {name} here.")
    return _by_id(draft, sheet)


def _last_import(character: Character | None) -> LastImport | None:
    state = character.system_state if character else None
    return state.last_import if isinstance(state, GurpsState) else None


def _goes_by(character: Character, sheet_name: str) -> bool:
    """Even one who has been renamed here."""
    last_import = _last_import(character)
    return fold(sheet_name) in (fold(character.name), fold(last_import.name if last_import else ""))


def _is_from(character: Character | None, sheet: Sheet) -> bool:
    last_import = _last_import(character)
    if last_import is None:
        return False
    return last_import.sheet_id == sheet.id and fold(last_import.name) == fold(sheet.name)


def _was_just_taken(draft: Draft, character: Character, sheet: Sheet) -> bool:
    """By another sheet of this same command."""
    before = draft.saved.state.characters.get(character.id)
    return _last_import(character) is not _last_import(before) and not _is_from(character, sheet)


def _rows_agree(character: Character, sheet: Sheet) -> bool:
    """Whether most of the rows that it had are on this sheet, by their ids."""
    last_import = _last_import(character)
    lines = last_import.skills.values() if last_import else ()
    earlier = {line.row for line in lines if line.row and line.trait_level is None}
    return 2 * len(earlier & {row.id for row in sheet.rows}) > len(earlier)


def _best_of(namesakes: list[Character], sheet: Sheet) -> Character:
    from_this_sheet = [each for each in namesakes if _is_from(each, sheet)]
    with_its_rows = [each for each in namesakes if _rows_agree(each, sheet)]
    for found in (from_this_sheet, with_its_rows, namesakes):
        if len(found) == 1:
            return found[0]
    never_imported = [each for each in namesakes if _last_import(each) is None]
    if never_imported:
        return never_imported[0]
    names = listing([each.name for each in namesakes], "or")
    raise Refusal(f"this could be the sheet of {names}. Import it by itself, and say whose with character=.")


def _refuse_if_displaced(draft: Draft, sheet: Sheet) -> None:
    for before in draft.saved.state.characters.values():
        if _is_from(before, sheet):
            raise Refusal(
                f"this is the sheet of {before.name}, but an earlier file of this command was taken for "
                "that. Name this file first."
            )


def _by_id(draft: Draft, sheet: Sheet) -> Identity:
    """A sheet whose name the player has changed."""
    for each in draft.roster():
        last_import = _last_import(each)
        if not sheet.id or not last_import or last_import.sheet_id != sheet.id:
            continue
        if _was_just_taken(draft, each, sheet):
            continue
        if _rows_agree(each, sheet):
            remark = (
                f"has the id and the skills of the sheet of {each.name}, under the name {sheet.name}. If "
                f"it is of someone else, undo, and give character={quote(sheet.name)}."
            )
            return Identity(_of_fourth_edition(draft, each), each.name, remark)
        remark = (
            f"has the id of the sheet of {each.name}, but other skills, so it is of someone new. If not, "
            f"undo, and give character={quote(each.name)}."
        )
        return Identity(None, sheet.name, remark)
    return Identity(None, sheet.name)


def _unused_name(draft: Draft, name: str) -> str:
    number = 2
    while draft.find_character(f"{name} {number}"):
        number += 1
    return f"{name} {number}"


def _of_fourth_edition(draft: Draft, character: Character | None) -> GurpsCharacter | None:
    if character and character.system != FOURTH:
        raise Refusal(
            f"{character.name} is already a {draft.ruleset.system_of(character).title} character, and this "
            f"sheet is of the fourth edition. Rename that character first: set {quote(character.name)} name=…"
        )
    return cast(GurpsCharacter | None, character)
