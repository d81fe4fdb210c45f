"""Messages between the players and the GM."""

import time
from dataclasses import replace

from drillyard.base.errors import Refusal, suggestion
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.text import count, fold, listing
from drillyard.base.value_types import NAME, TEXT, Whole
from drillyard.campaign.model.player_messages import Letter, LetterKind, marked_read, with_letter
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.commands.declaration import Hotkey, report_command
from drillyard.commands.parameters import SHORT_TEXT
from drillyard.commands.party import EVERYONE
from drillyard.commands.reply import Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.views.campaign_view import CampaignView

MESSAGES_A_MINUTE = 6  # From one player.
MOST_UNREAD = 20  # Messages from or to one player.

WORDS = positional("TEXT", SHORT_TEXT, "What you want to say.")
TO = Parameter("to", NAME, "A player, or all of them.", EVERYONE, source="player", gm_only=True)
NUMBER = Parameter("N", Whole(1, 10**9), "A message's number.")
NUMBERS = positional("N", TEXT, "Their numbers. All if left out.", required=False)


@transaction_command(
    "message",
    "Write to the GM, or as the GM to players. It waits until it has been read.",
    names=(WORDS,),
    keys=(TO,),
    rest=" ",
    free_text=True,
    hotkeys=(Hotkey("m", "home", "Message the GM"), Hotkey("m", "table", "Message")),
    access="player",
)
def message(transaction: Transaction, arguments: Arguments) -> Reply:
    text = arguments[WORDS]
    actor = transaction.actor
    if actor.is_gm:
        players = _players_named(transaction.saved, arguments[TO])
        for player in players:
            _send(transaction, player, "to player", text)
        return Reply([f"Sent to {listing(players)}."])
    if TO in arguments:
        raise Refusal("Only the GM can give to=. Your messages go to the GM.")
    _check_rate(transaction.saved, actor.name)
    _send(transaction, actor.name, "to gm", text)
    return Reply(["Sent to the GM."])


def _players_named(saved: SavedCampaign, name: str) -> list[str]:
    """Someone who plays nobody can be answered once they have written."""
    playing = {fold(player): player for player in saved.lookup.players()}
    known = {fold(letter.player): letter.player for letter in saved.letters} | playing
    if fold(name) in known:
        return [known[fold(name)]]
    if fold(name) != EVERYONE:
        advice = "Give them a character first, with: set CHARACTER player=NAME"
        raise Refusal(f"{name} plays nobody.{suggestion(name, known.values(), advice)}")
    if not playing:
        raise Refusal("No character has a player yet. Give one with: set CHARACTER player=NAME")
    return list(playing.values())


def _messages_of(saved: SavedCampaign, player: str, kind: LetterKind) -> list[Letter]:
    return [each for each in saved.letters if each.kind == kind and fold(each.player) == fold(player)]


def _check_rate(saved: SavedCampaign, player: str) -> None:
    now = time.time()
    recent = [each for each in _messages_of(saved, player, "to gm") if 0 <= now - each.sent_at < 60]
    if len(recent) >= MESSAGES_A_MINUTE:
        raise Refusal(f"The limit is {MESSAGES_A_MINUTE} messages a minute. Send this one a little later.")


def _send(transaction: Transaction, player: str, kind: LetterKind, text: str) -> None:
    saved = transaction.saved
    if sum(not each.is_read for each in _messages_of(saved, player, kind)) >= MOST_UNREAD:
        reader = "The GM" if kind == "to gm" else player
        raise Refusal(f"{reader} has yet to read {MOST_UNREAD} of your messages, which is the limit.")
    letter = Letter(player, kind, saved.state.day, text, sent_at=int(time.time()))
    transaction.saved = replace(saved, letters=with_letter(saved.letters, letter))


@report_command("messages", "Print your messages and the answers to requests, oldest first.", access="player")
def messages(view: CampaignView, arguments: Arguments) -> Reply:
    lines = []
    data = []
    for row in view.letters:
        mark = f" (new, number {row.number})" if row.is_new else ""
        lines.append(f"Day {row.day}  {row.sentence}{mark}")
        data.append(
            {
                "number": row.number,
                "day": row.day,
                "player": row.player,
                "kind": row.kind,
                "text": row.text,
                "new": row.is_new,
            }
        )
    return Reply(lines or ["There are no messages."], data)


@transaction_command(
    "mark-read", "Mark your messages and answers as read.", names=(NUMBERS,), rest=" ", access="player"
)
def mark_read(transaction: Transaction, arguments: Arguments) -> Reply:
    named = {NUMBER.read(word) for word in arguments.get_or(NUMBERS, "").replace(",", " ").split()}
    new = [row.number for row in transaction.view.letters if row.is_new and row.number]
    read = [number for number in new if number in named or not named]
    if not read:
        return Reply(["Nothing is unread."])
    saved = transaction.saved
    transaction.saved = replace(saved, letters=marked_read(saved.letters, transaction.actor, read))
    return Reply([f"Marked {count(len(read), 'message')} as read."])
