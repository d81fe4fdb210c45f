"""Who issues a command, and what he may see."""

from typing import Literal, NamedTuple

from drillyard.rules.model import Character
from drillyard.rules.wording import fold

Role = Literal["gm", "player", "watcher"]
ROLE_TITLES: dict[Role, str] = {"gm": "GM", "player": "player", "watcher": "watcher"}


class Actor(NamedTuple):
    name: str
    role: Role
    local: bool = False  # At the machine itself, so he may touch its files.
    # What the readers of a report are shown beyond a watcher's share.
    also_sees: frozenset[Literal["party", "everyone", "secrets"]] = frozenset()

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    def sees(self, character: Character | None) -> bool:
        """None stands for someone who has left the roster."""
        if self.is_gm or "everyone" in self.also_sees:
            return True
        if character is None:
            return False
        return not character.npc if "party" in self.also_sees else bool(character.player)

    @property
    def sees_secrets(self) -> bool:
        return self.is_gm or "secrets" in self.also_sees

    def owns(self, character: Character) -> bool:
        return self.is_gm or (self.role == "player" and fold(character.player) == fold(self.name))


LOCAL_GM = Actor("GM", "gm", local=True)
