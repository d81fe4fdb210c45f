"""The verbs of remote play. Every start imports them, so each imports the rest only when it is issued."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from drillyard.base.errors import Refusal, suggestion
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.text import fold, listing
from drillyard.base.value_types import NAME, Choice, Text, Verbatim, Whole
from drillyard.campaign.model.roles import LOCAL_GM, ROLE_TITLES
from drillyard.commands.reply import Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.session.identity import CampaignIdentity
from drillyard.ssh.public_keys import fingerprints_in

if TYPE_CHECKING:
    from drillyard.ssh.invitations import GuestList

SIGNS_IN_NAMES = " ._-"

GUEST = positional(
    "NAME", Text(40), "The name that they connect with, and that player= gives their characters."
)
ROLE = Parameter("role", Choice(*ROLE_TITLES), "What they may see and do.", "player")
KEY = Parameter(
    "key", Verbatim("a file"), "Their public key. Without one, a passphrase is made.", source="file"
)
STOP = positional("STOP", Choice("stop"), "At the app's prompt, serve stop ends it.", required=False)
HOST = Parameter("host", NAME, "The address to listen on. 0.0.0.0 opens it to the network.", "127.0.0.1")
PORT = Parameter("port", Whole(0, 65_535), "The port to listen on. 0 takes any free one.", "2222")


@contextmanager
def _guest_list(transaction: Transaction) -> Iterator["GuestList"]:
    from drillyard.ssh.invitations import GuestList

    try:
        yield GuestList(CampaignIdentity(transaction.folder.path, transaction.saved.identity))
    except OSError as error:
        raise Refusal(f"The invitations cannot be kept: {error}.") from None


def _check_name(name: str) -> None:
    """Refuse a name that would pass for the GM's, or that ssh would take for something else."""
    is_plain = all(sign.isalnum() or sign in SIGNS_IN_NAMES for sign in name)
    if not is_plain or name.startswith("-") or fold(name) == fold(LOCAL_GM.name):
        raise Refusal(
            f'"{name}" cannot be invited. Use letters, digits, dots and dashes, and not the name GM.'
        )


def _plays_anyone(transaction: Transaction, name: str) -> bool:
    return any(fold(character.player) == fold(name) for character in transaction.view.roster.rows())


@transaction_command(
    "invite",
    "Let someone connect to this campaign over SSH.",
    names=(GUEST,),
    keys=(ROLE, KEY),
    access="local",
    in_scripts=False,
    writes=False,
)
def invite(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.ssh.invitations import Invitation, new_passphrase

    name = arguments[GUEST]
    role = arguments[ROLE]
    _check_name(name)
    if KEY in arguments:
        invitation = Invitation.by_keys(name, role, fingerprints_in(arguments[KEY]))
        proof = f"with the key {listing(invitation.fingerprints, 'or')}."
    else:
        passphrase = new_passphrase()
        invitation = Invitation.by_passphrase(name, role, passphrase)
        proof = f"with this passphrase, which is shown only now: {passphrase}"
    with _guest_list(transaction) as guests, guests.changing() as invited:
        was_invited = fold(name) in invited
        invited[fold(name)] = invitation
    reply = Reply([f"{name} may connect as a {ROLE_TITLES[role]}, {proof}"], shown_once=KEY not in arguments)
    if was_invited:
        reply.say("The earlier invitation no longer works.")
    reply.say("serve prints the line to send.")
    if role == "player" and not _plays_anyone(transaction, name):
        reply.say(f'No character is {name}\'s yet. Give one with: set CHARACTER player="{name}"')
    return reply


@transaction_command(
    "revoke",
    "Withdraw an invitation, and end its open connections.",
    names=(GUEST,),
    access="local",
    in_scripts=False,
    writes=False,
)
def revoke(transaction: Transaction, arguments: Arguments) -> Reply:
    name = arguments[GUEST]
    with _guest_list(transaction) as guests, guests.changing() as invited:
        withdrawn = invited.pop(fold(name), None)
        if withdrawn is None:
            names = [invitation.name for invitation in invited.values()]
            advice = f"Invited: {listing(names)}." if names else ""
            raise Refusal(f"{name} is not invited.{suggestion(name, names, advice)}")
    return Reply([f"{withdrawn.name} can no longer connect."])


@transaction_command("invitations", "List who may connect.", access="local", in_scripts=False, writes=False)
def invitations(transaction: Transaction, arguments: Arguments) -> Reply:
    with _guest_list(transaction) as guests:
        invited = guests.read().values()
    lines = []
    data = []
    for invitation in invited:
        proof = "key" if invitation.fingerprints else "passphrase"
        lines.append(f"{invitation.name}: {invitation.role}, by {proof}")
        data.append({"name": invitation.name, "role": invitation.role, "by": proof})
    return Reply(lines or ["Nobody is invited. Try: invite NAME"], data)


@transaction_command(
    "serve",
    "Serve this campaign over SSH, to those who are invited.",
    names=(STOP,),
    keys=(HOST, PORT),
    access="local",
    in_scripts=False,
    writes=False,
)
def serve(transaction: Transaction, arguments: Arguments) -> Reply:
    """A server lives in an event loop, so the shell and the app each start it themselves."""
    raise Refusal("serve works in the shell and at the app's prompt.")
