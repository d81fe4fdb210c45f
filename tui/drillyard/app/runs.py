"""A run of days that stopped on the way, and can be taken up again."""

from typing import NamedTuple

from drillyard.commands.days import PENDING, STOP, TO, advance
from drillyard.campaign.language import Line
from drillyard.commands.reply import Reply
from drillyard.campaign.model.state import State
from drillyard.views.campaign_view import CampaignView


class Run(NamedTuple):
    since: State  # Where it first began, for the digest of the whole.
    goal_day: int
    settings: dict[str, str]

    @classmethod
    def of(cls, line: Line, reply: Reply, view: CampaignView) -> "Run | None":
        """The run that a command began, if it has days or rolls left."""
        if not reply.since or not (reply.goal_day or (view.day - reply.since.day > 1 and is_held_up(view))):
            return None
        return cls(reply.since, reply.goal_day or view.day, settings_of(line))

    @property
    def rest(self) -> Line:
        return advance.line({TO.key: str(self.goal_day), **self.settings})

    def is_over(self, view: CampaignView) -> bool:
        return view.day >= self.goal_day and not is_held_up(view)


def settings_of(line: Line) -> dict[str, str]:
    return {param.key: line.given.texts[param.key] for param in (STOP, PENDING) if param in line.given}


def is_held_up(view: CampaignView) -> bool:
    return any(not roll.left for roll in view.campaign.waiting_rolls())
