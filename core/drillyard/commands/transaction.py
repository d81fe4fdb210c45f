"""One transaction: the commands that it performs, for one actor, on a campaign that is not yet committed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Unpack

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.campaign.draft import ProgressCallback
from drillyard.campaign.model.roles import Actor
from drillyard.campaign.saved_campaign import Proposal, SavedCampaign
from drillyard.commands.declaration import ChangingCommand, Command, Details, Invocation, ReportCommand
from drillyard.commands.drafting import drafted, try_out, without_reason
from drillyard.commands.parser import check_keys
from drillyard.commands.permissions import authorise
from drillyard.commands.reply import Reply
from drillyard.commands.request_wording import request_in_words
from drillyard.commands.shorthand import written_out
from drillyard.saves.folder import Folder
from drillyard.views.campaign_view import CampaignView
from drillyard.views.digest import Checkpoint

MOST_PROPOSALS = 20  # From one player, at one time.


class Transaction:
    """Its commands replace `saved`. Whoever opened it commits the last one, or on a refusal none."""

    def __init__(
        self,
        loaded: SavedCampaign | Refusal,
        folder: Folder,
        verbs: Mapping[str, Command],
        actor: Actor,
        on_progress: ProgressCallback | None = None,
    ) -> None:
        """`loaded` is a refusal if the save cannot be read, which leaves only the commands that repair it."""
        self.loaded = loaded
        self.folder = folder
        self.verbs = verbs
        self.actor = actor
        self.on_progress = on_progress
        self.branch_points: list[int] = []  # Each step after which undone steps were dropped.

    @property
    def saved(self) -> SavedCampaign:
        if isinstance(self.loaded, Refusal):
            raise self.loaded
        return self.loaded

    @saved.setter
    def saved(self, saved: SavedCampaign) -> None:
        self.loaded = saved

    @property
    def view(self) -> CampaignView:
        return CampaignView(self.saved, self.actor)

    def perform(self, invocation: Invocation) -> Reply:
        authorise(self.actor, invocation)
        invocation, why = without_reason(self.actor, invocation)
        check_keys(invocation)
        if not isinstance(self.loaded, Refusal):
            invocation = written_out(self.loaded.lookup.seen_by(self.actor), invocation)
        command, arguments = invocation
        if isinstance(command, ReportCommand):
            return command.action(self.view, arguments)
        if isinstance(command, TransactionCommand):
            return command.action(self, arguments)
        if not isinstance(command, ChangingCommand):
            raise Refusal(f"{command.verb} does not act on an open campaign.")
        if self.actor.is_gm or command.access == "player":
            return self.add_step(command, arguments)
        if command.access == "aside":
            return Reply(
                asides=drafted(self.saved, self.actor, command, arguments, seed=self.saved.seed).events
            )
        return self._propose(invocation, why)

    def add_step(self, command: ChangingCommand, arguments: Arguments, by: str | None = None) -> Reply:
        """Run a command as one step of undo. `by` is whom the log names for it, if not the actor."""
        before = self.saved
        draft = drafted(
            before, self.actor, command, arguments, seed=before.seed, on_progress=self.on_progress, by=by
        )
        if before.undone:
            self.branch_points.append(before.in_force.steps)
        self.saved = draft.finish(str(Invocation(command, arguments)))
        reply = Reply(draft.told, events=range(before.in_force.events, self.saved.in_force.events))
        if draft.run:
            reply.since = Checkpoint(before.state)
            reply.goal_day = draft.run.goal_day
        return reply

    def _propose(self, invocation: Invocation, why: str) -> Reply:
        saved = self.saved
        try_out(saved, self.actor, invocation)
        own = self.view.proposals
        if len(own) >= MOST_PROPOSALS:
            raise Refusal(f"You have {MOST_PROPOSALS} requests waiting. Let the GM answer, or withdraw some.")
        own_number = 1 + max((each.number for each in own), default=0)
        who, deed = request_in_words(saved.lookup.seen_by(self.actor), invocation)
        proposal = Proposal(saved.proposed + 1, self.actor.name, str(invocation), own_number, who, deed, why)
        self.saved = replace(saved, proposals=(*saved.proposals, proposal), proposed=proposal.number)
        return Reply([f"Asked the GM: {proposal.sentence}"])


TransactionAction = Callable[[Transaction, Arguments], Reply]


@dataclass(frozen=True, kw_only=True, eq=False)
class TransactionCommand(Command):
    """It has the whole save, for what is no step of undo: undo itself, scripts, backups and the like."""

    action: TransactionAction
    may_write: bool | Callable[[Arguments], bool] = True

    def writes(self, arguments: Arguments) -> bool:
        return self.may_write(arguments) if callable(self.may_write) else self.may_write


def transaction_command(
    verb: str, help: str, *, writes: bool | Callable[[Arguments], bool] = True, **details: Unpack[Details]
) -> Callable[[TransactionAction], TransactionCommand]:
    return lambda action: TransactionCommand(verb=verb, help=help, action=action, may_write=writes, **details)
