"""`--as NAME`: finding the guest through whose eyes the GM wants to look."""

from drillyard.base.errors import Refusal, suggestion
from drillyard.base.text import fold, listing
from drillyard.campaign.model.roles import Actor
from drillyard.session.identity import identity_of
from drillyard.session.open_campaign import OpenCampaign
from drillyard.ssh.invitations import GuestList


def guest_named(campaign: OpenCampaign, name: str) -> Actor:
    """Someone who is invited, in that role, or else the player of a character."""
    players = [character.player for character in campaign.view().roster.rows() if character.player]
    invitations = GuestList(identity_of(campaign)).read()
    guests = {fold(player): Actor(player, "player") for player in players}
    guests |= {key: invitation.actor for key, invitation in invitations.items()}
    if fold(name) in guests:
        return guests[fold(name)]
    names = [guest.name for guest in guests.values()]
    advice = f"It takes {listing(names, 'or')}." if names else "Give a character a player= first."
    raise Refusal(f"--as: {name} is not invited, and plays nobody.{suggestion(name, names, advice)}")
