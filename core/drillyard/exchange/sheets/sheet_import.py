"""Bringing a sheet into the campaign: its character, its skills for others to learn, and the log's lines."""

from typing import cast

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.text import count, fold
from drillyard.base.value_types import HIGHEST_LEVEL
from drillyard.campaign import messages
from drillyard.campaign.draft import Draft
from drillyard.campaign.roster import add_character
from drillyard.commands.declaration import quote
from drillyard.exchange.names import some_of
from drillyard.exchange.sheets.fitting import FittedSheet
from drillyard.exchange.sheets.merging import Merge
from drillyard.exchange.sheets.sheet import Sheet
from drillyard.systems.gurps.state import FOURTH, GurpsCharacter, GurpsDefinition, GurpsState


def import_sheet(draft: Draft, sheet: Sheet, source: str) -> None:
    """`source` is the file's name, for messages."""
    known = _character_of(draft, sheet.name)
    earlier = known.system_state.last_import if known else None
    fitted = FittedSheet(draft.ruleset.settings, sheet, earlier)
    character = known or cast(GurpsCharacter, add_character(draft, sheet.name, FOURTH))
    overruled = _share_definitions(draft, character.id, fitted)
    merge = Merge(draft, character, fitted)
    draft.put_character(merge.merged(replace(fitted.as_last_import(), definitions=overruled)))
    if known:
        said = messages.UPDATED_FROM_FILE(file=source, changes=merge.summary())
    else:
        title = draft.ruleset.systems[FOURTH].title
        said = messages.JOINS_FROM_FILE(system=title, file=source, values=_in_brief(fitted))
    draft.log("change", said, character=character.id)
    for conflict in merge.conflicts:
        said = messages.IMPORT_CONFLICT(text=conflict.text)
        draft.log("change", said, character=character.id, subject=conflict.skill)
    _tell_what_was_altered(draft, fitted, source)


def _character_of(draft: Draft, sheet_name: str) -> GurpsCharacter | None:
    """The character of that sheet, even one who has been renamed here."""
    renamed = (each for each in draft.roster() if _was_imported_as(each.system_state, sheet_name))
    character = draft.find_character(sheet_name) or next(renamed, None)
    if character is None:
        return None
    if character.system != FOURTH:
        raise Refusal(
            f"{character.name} is already a {draft.ruleset.system_of(character).title} character, and this "
            f"sheet is of the fourth edition. Rename that character first: set {quote(character.name)} name=…"
        )
    return cast(GurpsCharacter, character)


def _was_imported_as(state: object, sheet_name: str) -> bool:
    last_import = state.last_import if isinstance(state, GurpsState) else None
    return last_import is not None and fold(last_import.name) == fold(sheet_name)


def _share_definitions(draft: Draft, character_id: str, fitted: FittedSheet) -> dict[str, GurpsDefinition]:
    """Add the sheet's new skills to the campaign, so that others can learn them.

    Returns, by key, those that another hidden sheet has already defined in some other way.
    """
    system = draft.ruleset.systems[FOURTH]
    new = []
    overruled = {}
    for title, definition in fitted.skill_list.definitions.items():
        present = system.definition(draft.ruleset.settings, title)
        if present is None:
            new.append(replace(definition, hidden_by=character_id))
        elif present.hidden_by not in ("", character_id) and replace(present, hidden_by="") != definition:
            overruled[fold(title)] = definition
    draft.put_definitions(new)
    return overruled


def _in_brief(fitted: FittedSheet) -> str:
    attributes = ", ".join(f"{name} {value}" for name, value in fitted.attributes.items())
    magery = f", magery {fitted.sheet.magery}" if fitted.sheet.magery else ""
    return f"{attributes}{magery}; {count(len(fitted.rows), 'skill')}"


def _tell_what_was_altered(draft: Draft, fitted: FittedSheet, source: str) -> None:
    if too_high := fitted.values_out_of_range():
        draft.tell(f"{source}: levels stop at {HIGHEST_LEVEL}, so that stands for {some_of(too_high)}.")
    if numbered := [title for title, row in fitted.rows.items() if title != row.title]:
        draft.tell(f"{source} lists some skills twice, so there is also {some_of(numbered)}.")
