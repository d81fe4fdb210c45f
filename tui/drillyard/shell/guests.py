"""`--as NAME`: finding the guest in whose place the GM wants to look."""

from drillyard.campaign.model.roles import Actor
from drillyard.session.open_campaign import OpenCampaign
from drillyard.ssh.invitations import GuestList
from drillyard.base.errors import Refusal, suggestion
from drillyard.base.text import fold, listing


def guest_list(game: OpenCampaign) -> GuestList:
    return GuestList(game.folder.path, game.book.identity)


def guest_named(game: OpenCampaign, name: str) -> Actor:
    """Someone who is invited, in that role, or else the player of a character."""
    characters = game.book.state.characters.values()
    guests = {fold(each.player): Actor(each.player, "player") for each in characters if each.player}
    guests |= {key: invitation.actor for key, invitation in guest_list(game).read().items()}
    if fold(name) in guests:
        return guests[fold(name)]
    names = [guest.name for guest in guests.values()]
    others = f"It takes {listing(names, 'or')}." if names else "Give a character a player= first."
    raise Refusal(f"--as: {name} is not invited, and plays nobody.{suggestion(name, names, others)}")
