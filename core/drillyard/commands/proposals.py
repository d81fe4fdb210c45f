"""Listing and answering the commands that players propose."""

from dataclasses import replace

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import Verbatim, Whole
from drillyard.campaign.model.player_messages import Letter, LetterKind, with_letter
from drillyard.campaign.model.roles import Actor
from drillyard.campaign.saved_campaign import Proposal
from drillyard.commands.declaration import ChangingCommand, Hotkey, Invocation
from drillyard.commands.parameters import SHORT_TEXT
from drillyard.commands.parser import check_keys, parse
from drillyard.commands.reply import Reply
from drillyard.commands.shorthand import written_out
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.commands.words import split_line
from drillyard.views.campaign_view import CampaignView, proposal_row

NUMBER = positional("N", Whole(1, 10**9), "The request's number. The oldest if left out.", required=False)
WHY = Parameter("why", SHORT_TEXT, "Your reason, if you want to give one.", gm_only=True)
INSTEAD = Parameter("instead", Verbatim("a command"), "A whole line to carry out in place of the request.")


@transaction_command(
    "requests",
    "Print the requests that wait for the GM, with their time, cost and warnings.",
    access="player",
    writes=False,
)
def requests(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.commands.request_reviews import review_request  # Forecasts are slow to import.
    from drillyard.forecast.forecaster import Forecaster, finish

    forecaster = Forecaster()
    lines = []
    data = []
    for row in transaction.view.proposals:
        work = review_request(transaction.saved, transaction.actor, transaction.verbs, row.line, forecaster)
        review = finish(work)
        warnings = [*filter(None, [review.refusal]), *review.warnings]
        details = [row.why and f'"{row.why}"', review.figures, *(f"! {each}" for each in warnings)]
        lines.append(f"{row.number}  {row.by}: {row.sentence}")
        lines += [f"   {detail}" for detail in details if detail]
        asked = {"number": row.number, "by": row.by, "line": row.line, "words": row.sentence, "why": row.why}
        data.append(asked | {"time": review.time, "cost": review.cost, "warnings": warnings})
    return Reply(lines or ["No request is waiting."], data)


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
    raise Refusal(f"Request {number} is not waiting." if number else "No request is waiting.")


def _answer(
    transaction: Transaction, proposal: Proposal, kind: LetterKind, why: str, outcome: str = ""
) -> None:
    saved = transaction.saved
    request = (
        f"{proposal.who}'s request to {proposal.deed}" if proposal.deed else f"the request {proposal.line}"
    )
    letter = Letter(proposal.by, kind, saved.state.day, why, request, outcome)
    transaction.saved = replace(saved, letters=with_letter(saved.letters, letter))


@transaction_command(
    "approve",
    "Carry out a player's request. Any other key=value changes that term of it first.",
    adds_step=True,
    names=(NUMBER,),
    keys=(WHY, INSTEAD),
    dynamic_parameters=lambda lookup, arguments: (WHY,),
    hotkeys=(Hotkey("y", "", "Approve", at_once=True),),
)
def approve(transaction: Transaction, arguments: Arguments) -> Reply:
    why = arguments.get_or(WHY, "")
    proposal = _take(transaction, arguments)
    is_as_asked = not arguments.without([WHY]).has_keys
    try:
        invocation = _with_changes(transaction, proposal, arguments)
        command = invocation.command
        if not isinstance(command, ChangingCommand) or command.access != "proposal":
            raise Refusal(f"{command.verb} is nothing that a player can ask for.")
        by = f"{proposal.by}, approved by {transaction.actor.name}"
        reply = transaction.add_step(command, invocation.arguments, by=by)
    except Refusal as refusal:
        if not is_as_asked:
            raise
        raise refusal.at(f"{proposal.by}'s request can only be declined or changed") from None
    if is_as_asked or invocation.arguments.texts == _asked(transaction, proposal).arguments.texts:
        _answer(transaction, proposal, "approved", why)
    else:
        _answer(transaction, proposal, "changed", why, _outcome_for_player(transaction, proposal, reply))
    return reply


def _asked(transaction: Transaction, proposal: Proposal) -> Invocation:
    return parse(split_line(proposal.line), transaction.verbs)


def _with_changes(transaction: Transaction, proposal: Proposal, arguments: Arguments) -> Invocation:
    """A key with no value takes that term away."""
    changes = arguments.without([WHY, INSTEAD]).texts
    if INSTEAD in arguments and changes:
        raise Misunderstood("Give instead= or the terms to change, not both.")
    command, asked = parse(split_line(arguments.get_or(INSTEAD, proposal.line)), transaction.verbs)
    texts = {key: text for key, text in {**asked.texts, **changes}.items() if text or key not in changes}
    invocation = command.invoked_with(texts)
    check_keys(invocation)
    return written_out(transaction.saved.lookup, invocation)


def _outcome_for_player(transaction: Transaction, proposal: Proposal, reply: Reply) -> str:
    """It is taken from the player's own view of the log, so that it tells nothing hidden."""
    view = CampaignView(transaction.saved, Actor(proposal.by, "player"))
    first = next(iter(view.log.rows(reply.events)), None)
    return first.text if first else ""


@transaction_command(
    "decline",
    "Turn down a player's request, or withdraw your own.",
    names=(NUMBER,),
    keys=(WHY,),
    hotkeys=(Hotkey("Y", "", "Decline", at_once=True, gm_only=True),),
    access="player",
)
def decline(transaction: Transaction, arguments: Arguments) -> Reply:
    why = arguments.get_or(WHY, "")
    if why and not transaction.actor.is_gm:
        raise Refusal("Only the GM can give why= here. To tell the GM something, use message.")
    proposal = _take(transaction, arguments)
    if not transaction.actor.is_gm:
        return Reply([f"Withdrawn: {proposal.sentence}"])
    _answer(transaction, proposal, "declined", why)
    return Reply([f"Declined: {proposal.sentence}"])
