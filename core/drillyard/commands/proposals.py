"""Answering the commands that players propose."""

from dataclasses import replace

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, positional
from drillyard.base.value_types import Whole
from drillyard.campaign.saved_campaign import Proposal
from drillyard.commands.declaration import ChangingCommand, Hotkey
from drillyard.commands.parser import parse
from drillyard.commands.reply import AnsweredProposal, Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.commands.words import split_line
from drillyard.views.campaign_view import proposal_row

NUMBER = positional("N", Whole(1, 10**9), "The proposal's number. The oldest if left out.", required=False)


def _take(transaction: Transaction, arguments: Arguments) -> Proposal:
    """The proposal that the line names, which then no longer waits."""
    number = arguments.get(NUMBER)
    saved = transaction.saved
    for proposal in saved.proposals:
        row = proposal_row(proposal, transaction.actor)
        if row and number in (None, row.number):
            others = tuple(each for each in saved.proposals if each is not proposal)
            transaction.saved = replace(saved, proposals=others)
            return proposal
    raise Refusal(f"Proposal {number} is not waiting." if number else "No proposal is waiting.")


@transaction_command(
    "approve",
    "Carry out a player's proposal.",
    adds_step=True,
    names=(NUMBER,),
    hotkeys=(Hotkey("y", "", "Approve", at_once=True),),
)
def approve(transaction: Transaction, arguments: Arguments) -> Reply:
    proposal = _take(transaction, arguments)
    try:
        command, proposed = parse(split_line(proposal.line), transaction.verbs)
        if not isinstance(command, ChangingCommand):
            raise Refusal(f"{command.verb} cannot be proposed.")
        reply = transaction.add_step(
            command, proposed, by=f"{proposal.by}, approved by {transaction.actor.name}"
        )
    except Refusal as refusal:
        raise refusal.at(f"{proposal.by}'s proposal can only be declined") from None
    reply.answered = AnsweredProposal(proposal.by, f"The GM approved: {proposal.line}")
    return reply


@transaction_command(
    "decline",
    "Turn down a player's proposal, or withdraw your own.",
    names=(NUMBER,),
    hotkeys=(Hotkey("Y", "", "Decline", at_once=True),),
    access="player",
)
def decline(transaction: Transaction, arguments: Arguments) -> Reply:
    proposal = _take(transaction, arguments)
    if not transaction.actor.is_gm:
        return Reply([f"Withdrawn: {proposal.line}"])
    answered = AnsweredProposal(proposal.by, f"The GM declined: {proposal.line}")
    return Reply([f"Declined: {proposal.line}"], answered=answered)
