"""Keeping a line with the characters whom it meant, whatever they are called where it is now given."""

from collections.abc import Mapping

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.base.text import fold
from drillyard.campaign.history.patches import NEW
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.records import UndoStep
from drillyard.campaign.model.state import State
from drillyard.commands.declaration import Invocation

NAMING_SOURCES = ("character", "party", "teacher")


class Names:
    """What everyone is called at one point of a history."""

    def __init__(self, state: State) -> None:
        self._names = {each.id: each.name for each in state.characters.values()}
        self.ids = self._by_name()

    def _by_name(self) -> dict[str, str]:
        return {fold(name): character_id for character_id, name in self._names.items()}

    def follow(self, step: UndoStep) -> None:
        """Move on to the point after a step."""
        changes = step.patch.get("characters")
        renamed: dict[str, str] = {}
        for character_id, change in changes.items() if isinstance(changes, dict) else ():
            if isinstance(change, list):
                renamed[character_id] = change[NEW]["name"] if change[NEW] else ""
            elif "name" in change:
                renamed[character_id] = change["name"][NEW]
        if renamed:
            self._names = {key: name for key, name in (self._names | renamed).items() if name}
            self.ids = self._by_name()


def with_present_names(invocation: Invocation, ids: Mapping[str, str], lookup: CampaignLookup) -> Invocation:
    """`ids` says whom each folded name meant where the line was written."""

    def present(name: str) -> str:
        if fold(name) not in ids:
            return name
        character = lookup.state.characters.get(ids[fold(name)]) or lookup.find_character(name)
        if character is None:  # Left as it is, the name might be taken for the start of another.
            raise Refusal(f"{name.strip()} is not on the roster on {lookup.when(lookup.state.day)}.")
        return name if fold(name) == fold(character.name) else character.name

    command, arguments = invocation
    texts = dict(arguments.texts)
    for parameter in (*command.names, *command.keys):
        if parameter.source in NAMING_SOURCES and parameter in arguments:
            text = texts[parameter.key]
            is_list = parameter.source == "party" and fold(text) not in ids
            texts[parameter.key] = ",".join(map(present, text.split(",") if is_list else [text]))
    return Invocation(command, Arguments(texts))
