"""Answering the commands that players propose."""

from dataclasses import replace

from drillyard.campaign.book import Proposal
from drillyard.campaign.language import Hotkey, command, parse, split_line
from drillyard.campaign.reply import Reply
from drillyard.campaign.view import View
from drillyard.play.desk import Desk
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, name_param
from drillyard.rules.values import Whole

NUMBER = name_param("N", Whole(1, 10**9), "The proposal's number. The oldest if left out.", required=False)


def _take(desk: Desk, given: Given) -> Proposal:
    number = given.get(NUMBER)
    view = View(desk.book, desk.actor)
    for proposal in desk.book.proposals:
        seen = view.proposal(proposal)
        if seen and number in (None, seen.number):
            desk.book = replace(
                desk.book, proposals=tuple(p for p in desk.book.proposals if p is not proposal)
            )
            return proposal
    raise Refusal(f"Proposal {number} is not waiting." if number else "No proposal is waiting.")


@command(
    "approve",
    "Carry out a player's proposal.",
    works_on="desk",
    names=(NUMBER,),
    hotkeys=(Hotkey("y", "", "Approve", at_once=True),),
)
def approve(desk: Desk, given: Given) -> Reply:
    proposal = _take(desk, given)
    try:
        reply = desk.step(
            parse(split_line(proposal.line), desk.verbs), f"{proposal.by}, approved by {desk.actor.name}"
        )
    except Refusal as refusal:
        raise refusal.at(f"{proposal.by}'s proposal can only be declined") from None
    reply.answered = proposal.by, f"The GM approved: {proposal.line}"
    return reply


@command(
    "decline",
    "Turn down a player's proposal, or withdraw your own.",
    works_on="desk",
    names=(NUMBER,),
    hotkeys=(Hotkey("Y", "", "Decline", at_once=True),),
    access="player",
)
def decline(desk: Desk, given: Given) -> Reply:
    proposal = _take(desk, given)
    if not desk.actor.is_gm:
        return Reply([f"Withdrawn: {proposal.line}"])
    return Reply([f"Declined: {proposal.line}"], answered=(proposal.by, f"The GM declined: {proposal.line}"))
