"""Reading the public keys that a guest has sent to the GM."""

from pathlib import Path

from drillyard.base.errors import Refusal
from drillyard.base.text_files import read_file

LARGEST_KEY_FILE = 2**20


def fingerprints_in(path: str) -> tuple[str, ...]:
    import asyncssh  # It is slow to import, and most verbs do not need it.

    content = read_file(Path(path), LARGEST_KEY_FILE)
    if b"PRIVATE KEY" in content:
        raise Refusal(
            f"{path} is a private key, which nobody should hand over. Ask for the .pub file beside it."
        )
    entries = _entries(content.decode("utf-8-sig", "replace").strip())
    try:
        return tuple(asyncssh.import_public_key(entry.encode()).get_fingerprint() for entry in entries)
    except ValueError:
        raise Refusal(f"{path} is not an SSH public key. It is usually called id_ed25519.pub.") from None


def _entries(text: str) -> list[str]:
    """A file has one key a line, or else a single key in a block, as PuTTY saves it."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    is_block = text.startswith("----")
    return [text] if is_block or not lines else lines
