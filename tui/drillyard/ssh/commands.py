"""The verbs of remote play. They import the SSH library only when they need it."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

from drillyard.campaign.language import command
from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import LOCAL_GM, ROLE_TITLES, Role
from drillyard.base.text_files import read_file
from drillyard.commands.transaction import Transaction
from drillyard.base.errors import Refusal, suggestion
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import NAME, Choice, Verbatim, Whole, Words
from drillyard.base.text import fold, listing

if TYPE_CHECKING:
    from drillyard.ssh.invitations import GuestList

LARGEST_KEY_FILE = 2**20
GUEST = positional(
    "NAME", Words(40), "The name that he connects with, and that player= gives his characters."
)
ROLE = Parameter("role", Choice(*get_args(Role)), "What he may see and do.", "player")
KEY = Parameter("key", Verbatim("a file"), "His public key. Without one, a passphrase is made.", source="file")
STOP = positional("STOP", Choice("stop"), "At the app's prompt, serve stop ends it.", required=False)
HOST = Parameter("host", NAME, "The address to listen on. 0.0.0.0 opens it to the network.", "127.0.0.1")
PORT = Parameter("port", Whole(0, 65_535), "The port to listen on. 0 takes any free one.", "2222")
AT_THE_MACHINE: dict[str, Any] = {
    "works_on": "desk",
    "access": "local",
    "in_scripts": False,
    "read_only": True,
}


@contextmanager
def _guest_list(desk: Transaction) -> Iterator["GuestList"]:
    from drillyard.ssh.invitations import GuestList

    try:
        yield GuestList(desk.folder.path, desk.book.identity)
    except OSError as error:
        raise Refusal(f"The invitations cannot be kept: {error}.") from None


def _fingerprints(path: str) -> tuple[str, ...]:
    """A file has one key a line, or else a single key in a block, as PuTTY saves it."""
    import asyncssh

    content = read_file(Path(path), LARGEST_KEY_FILE)
    if b"PRIVATE KEY" in content:
        raise Refusal(
            f"{path} is a private key, which nobody should hand over. Ask for the .pub file beside it."
        )
    text = content.decode("utf-8-sig", "replace").strip()
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    entries = [text] if text.startswith("----") or not lines else lines
    try:
        return tuple(asyncssh.import_public_key(entry.encode()).get_fingerprint() for entry in entries)
    except ValueError:
        raise Refusal(f"{path} is not an SSH public key. It is usually called id_ed25519.pub.") from None


def connect_line(name: str, address: str, port: int) -> str:
    return f"ssh -p {port} {shlex.quote(name)}@{address}"


@command(
    "invite",
    "Let someone connect to this campaign over SSH.",
    names=(GUEST,),
    keys=(ROLE, KEY),
    **AT_THE_MACHINE,
)
def invite(desk: Transaction, given: Arguments) -> Reply:
    from drillyard.ssh.invitations import Invitation, hashed, new_passphrase

    name, role, salt = given[GUEST], cast(Role, given[ROLE]), os.urandom(16).hex()
    if (
        fold(name) == fold(LOCAL_GM.name)
        or not all(sign.isalnum() or sign in " ._-" for sign in name)
        or name[0] == "-"
    ):
        raise Refusal(
            f'"{name}" cannot be invited. Use letters, digits, dots and dashes, and not the name GM.'
        )
    if KEY in given:
        invitation = Invitation(name, role, salt, _fingerprints(given[KEY]))
        entry = f"with the key {listing(invitation.fingerprints, 'or')}."
    else:
        passphrase = new_passphrase()
        invitation = Invitation(name, role, salt, passphrase_hash=hashed(passphrase, salt))
        entry = f"with this passphrase, which is shown only now: {passphrase}"
    with _guest_list(desk) as guests, guests.changing() as invitations:
        replaces = fold(name) in invitations
        invitations[fold(name)] = invitation
    reply = Reply([f"{name} may connect as a {ROLE_TITLES[role]}, {entry}"], shown_once=KEY not in given)
    if replaces:
        reply.say("The earlier invitation no longer works.")
    reply.say("serve prints the line to send.")
    if role == "player" and not any(
        fold(c.player) == fold(name) for c in desk.book.state.characters.values()
    ):
        reply.say(f'No character is {name}\'s yet. Give one with: set CHARACTER player="{name}"')
    return reply


@command("revoke", "Withdraw an invitation, and end its open connections.", names=(GUEST,), **AT_THE_MACHINE)
def revoke(desk: Transaction, given: Arguments) -> Reply:
    with _guest_list(desk) as guests, guests.changing() as invitations:
        if not (gone := invitations.pop(fold(given[GUEST]), None)):
            names = [each.name for each in invitations.values()]
            others = f"Invited: {listing(names)}." if names else ""
            raise Refusal(f"{given[GUEST]} is not invited.{suggestion(given[GUEST], names, others)}")
    return Reply([f"{gone.name} can no longer connect."])


@command("invitations", "List who may connect.", **AT_THE_MACHINE)
def invitations(desk: Transaction, given: Arguments) -> Reply:
    with _guest_list(desk) as guests:
        listed = [
            (each.name, each.role, "key" if each.fingerprints else "passphrase")
            for each in guests.read().values()
        ]
    return Reply(
        [f"{name}: {role}, by {how}" for name, role, how in listed]
        or ["Nobody is invited. Try: invite NAME"],
        [{"name": name, "role": role, "by": how} for name, role, how in listed],
    )


@command(
    "serve",
    "Serve this campaign over SSH, to those who are invited.",
    names=(STOP,),
    keys=(HOST, PORT),
    **AT_THE_MACHINE,
)
def serve(desk: Transaction, given: Arguments) -> Reply:
    """A server lives in an event loop, so the shell and the app each start it themselves."""
    raise Refusal("serve works in the shell and at the app's prompt.")
