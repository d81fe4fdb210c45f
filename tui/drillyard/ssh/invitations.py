"""Who may connect to a campaign. It is kept in the user's own configuration, never in the campaign."""

import hashlib
import hmac
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from drillyard.campaign.model.roles import Actor, Role
from drillyard.base.errors import Refusal
from drillyard.rules.model import Value
from drillyard.base.text import fold
from drillyard.saves.storage import reading, sync_folder

# 32 signs that are hard to mix up, so that 20 of them make 100 bits.
ALPHABET = "abcdefghjkmnpqrstuvwxyz123456789"
GROUPS, GROUP_LENGTH = 5, 4
LOCK_SECONDS = 10


class Invitation(Value, frozen=True):
    name: str
    role: Role
    salt: str  # New with each invitation, so it also tells one from its replacement.
    fingerprints: tuple[str, ...] = ()  # SHA-256, of the public keys.
    passphrase_hash: str = ""

    @property
    def actor(self) -> Actor:
        return Actor(self.name, self.role)

    def accepts(self, passphrase: str) -> bool:
        return bool(self.passphrase_hash) and hmac.compare_digest(
            self.passphrase_hash, hashed(passphrase, self.salt)
        )


class Visit(Value, frozen=True):
    """Where the campaign stood when someone last left it."""

    day: int
    events: int
    last_event: int = 0  # A checksum, which tells whether undo has since rewritten what they read.


def new_passphrase() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS))


def hashed(passphrase: str, salt: str) -> str:
    """A fast hash is enough for a secret too long to guess, and cannot stall the server."""
    plain = "".join(filter(str.isalnum, passphrase.casefold()))
    return hashlib.sha256(f"{salt}:{plain}".encode()).hexdigest()


def configuration_folder() -> Path:
    from platformdirs import user_config_path

    # Its own subfolder, since on macOS and Windows the saves share the parent.
    folder = user_config_path("drillyard", appauthor=False) / "remote"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def write_private(path: Path, content: bytes) -> None:
    import tempfile

    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:  # Readable by its owner alone.
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
    sync_folder(path.parent)


class GuestList:
    def __init__(self, campaign: Path, identity: str) -> None:
        # By place as well as identity, so that a copy of a campaign invites nobody.
        name = hashlib.sha256(os.fsencode(campaign.resolve()) + identity.encode()).hexdigest()[:32]
        self.path = configuration_folder() / f"{name}.invitations.json"
        self._visits = self.path.with_name(f"{name}.visits.json")

    def read(self) -> dict[str, Invitation]:
        """The invitations by name. A list that cannot be read is refused, and never taken for empty."""
        return self.read_if_there() or {}

    def read_if_there(self) -> dict[str, Invitation] | None:
        try:
            with reading(self.path):
                try:
                    content = self.path.read_bytes()
                except FileNotFoundError:
                    return None
                return msgspec.json.decode(content, type=dict[str, Invitation])
        except Refusal as damage:
            raise Refusal(f"{damage} Mend it, or delete it and invite everyone again.") from None

    def find(self, name: str) -> Invitation | None:
        """A list that cannot be read admits nobody."""
        with suppress(Refusal):
            return self.read().get(fold(name))
        return None

    @contextmanager
    def changing(self) -> Iterator[dict[str, Invitation]]:
        from filelock import FileLock

        with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS, mode=0o600):
            yield (invitations := self.read())
            write_private(self.path, msgspec.json.encode(invitations))

    def visits(self) -> dict[str, Visit]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._visits.read_bytes(), type=dict[str, Visit])
        return {}

    def save_visits(self, visits: dict[str, Visit]) -> None:
        with suppress(OSError):  # All that is lost is a digest.
            write_private(self._visits, msgspec.json.encode(visits))
