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

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    def sees(self, character: Character | None) -> bool:
        return self.is_gm or bool(character and character.player)

    def owns(self, character: Character) -> bool:
        return self.is_gm or (self.role == "player" and fold(character.player) == fold(self.name))


LOCAL_GM = Actor("GM", "gm", local=True)
