"""Skills that players may not know of, because only hidden sheets have them."""

from collections.abc import Iterable

from msgspec.structs import replace

from drillyard.campaign.draft import Draft
from drillyard.rules.model import Character, Definition
from drillyard.rules.wording import fold


def show_players_skills(draft: Draft) -> None:
    """Open the definition of each skill that has just come onto a sheet with a player."""
    if draft.world.without_hidden is draft.world:
        return
    opened: dict[str, Definition] = {}
    for character in draft.state.characters.values():
        if not _has_news_for_players(character, draft.book.state.characters.get(character.id)):
            continue
        own = character.last_import.definitions if character.last_import else {}
        for key in character.skills:
            present = draft.state.definitions.get(f"{character.system}/{key}")
            if present and present.hidden_by:
                # A hidden sheet's version could name its other skills among the defaults.
                opened.setdefault(present.id, replace(own.get(key, present), hidden_by=""))
    if opened:
        replace_definitions(draft, opened.values())


def _has_news_for_players(now: Character, before: Character | None) -> bool:
    if not now.player or now is before:
        return False
    return before is None or not before.player or now.skills.keys() != before.skills.keys()


def replace_definitions(draft: Draft, definitions: Iterable[Definition]) -> None:
    """Put definitions in the campaign. Whoever had a different hidden one made up for them keeps it."""
    definitions = list(definitions)
    for definition in definitions:
        present = draft.state.definitions.get(definition.id)
        if present and present.hidden_by and definition.imported and not present.imported:
            _copy_to_sheets(draft, present)
    draft.put_definitions(*definitions)


def _copy_to_sheets(draft: Draft, definition: Definition) -> None:
    key = fold(definition.name)
    for character in list(draft.state.characters.values()):
        skill = character.skills.get(key)
        if character.system == definition.system and skill and not skill.definition:
            own = replace(skill, definition=replace(definition, hidden_by="", imported=True))
            draft.change_character(character.id, skills=character.skills | {key: own})
