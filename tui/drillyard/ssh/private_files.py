"""Remote play's own files. They are kept in the user's configuration, never in a campaign."""

import hashlib
import os
from pathlib import Path

from drillyard.saves.storage import sync_folder
from drillyard.session.identity import CampaignIdentity

NAME_LENGTH = 32


def configuration_folder() -> Path:
    from platformdirs import user_config_path

    # Its own subfolder, since on macOS and Windows the saves share the parent.
    folder = user_config_path("drillyard", appauthor=False) / "remote"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def file_for(identity: CampaignIdentity, suffix: str) -> Path:
    """It is named by the campaign's path as well as its token, so that a copy invites nobody."""
    digest = hashlib.sha256(os.fsencode(identity.path.resolve()) + identity.token.encode())
    return configuration_folder() / f"{digest.hexdigest()[:NAME_LENGTH]}.{suffix}"


def write_private(path: Path, content: bytes) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    import tempfile

    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
    sync_folder(path.parent)
