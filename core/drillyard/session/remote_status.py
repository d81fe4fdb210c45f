"""What a GM's screen is told of remote play. The SSH layer keeps it up to date."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from drillyard.base.text import fold
from drillyard.campaign.model.roles import Actor, Role
from drillyard.views.campaign_view import CampaignView

Reach = Literal["machine", "network", "advertised"]


class Route(NamedTuple):
    """An address at which a guest can reach the server, and from where."""

    reach: Reach
    host: str
    port: int

    def ssh_line(self, login: str) -> str:
        """It needs no quotes, so it is the same in every shell."""
        return f"ssh -p {self.port} {login}@{self.host}"


class Invited(NamedTuple):
    """One invitation, without what proves it."""

    name: str
    login: str
    role: Role
    last_day: int | None  # Of their last visit.


class RemoteStatus(NamedTuple):
    """The invitations and the server, whichever process runs that."""

    invited: tuple[Invited, ...] = ()
    served_by: Literal["nobody", "this process", "another process"] = "nobody"
    routes: tuple[Route, ...] = ()  # The farthest-reaching first. None unless it is served.
    advertised: str = ""
    resumes: bool = False
    present_elsewhere: tuple[Actor, ...] = ()
    trouble: str = ""


class GuestRow(NamedTuple):
    """Someone who is invited, or who plays a character and could be."""

    name: str
    role: Role
    characters: tuple[str, ...]
    is_invited: bool
    is_here: bool
    presence: str
    waiting_rolls: int
    unread: int  # Messages and answers that they have yet to see.


def guest_rows(view: CampaignView, status: RemoteStatus, present: Sequence[Actor]) -> list[GuestRow]:
    """Empty for anyone but a GM."""
    if not view.actor.is_gm:
        return []
    played = view.roster.names_by_player()
    invited = {fold(each.name): each for each in status.invited}
    names = {fold(player): player for player in played} | {key: each.name for key, each in invited.items()}
    characters = {fold(player): tuple(own) for player, own in played.items()}
    here = {fold(actor.name) for actor in present if not actor.local}
    rollers = [roll.roller for roll in view.queue.waiting_rolls()]
    unread = [fold(each.player) for each in view.letters if each.kind != "to gm" and not each.is_read]
    return [
        GuestRow(
            name=name,
            role=invited[key].role if key in invited else "player",
            characters=characters.get(key, ()),
            is_invited=key in invited,
            is_here=key in here,
            presence="here" if key in here else _absence(view, invited.get(key)),
            waiting_rolls=sum(roller in characters.get(key, ()) for roller in rollers),
            unread=unread.count(key),
        )
        for key, name in sorted(names.items())
    ]


def _absence(view: CampaignView, invited: Invited | None) -> str:
    if invited is None:
        return "not invited"
    if invited.last_day is None:
        return "never joined"
    return "away" if invited.last_day >= view.day else f"left on day {invited.last_day}"
