"""What a change to the campaign means to one actor, whoever made it."""

import weakref
from contextlib import suppress
from dataclasses import dataclass, field

from drillyard.campaign.history.segmented_log import MissingHistory
from drillyard.commands.reply import Reply
from drillyard.session.open_campaign import Change
from drillyard.views.campaign_view import CampaignView
from drillyard.views.digest import Digest
from drillyard.views.letters import LetterRow
from drillyard.views.log import EventRow
from drillyard.views.undo_steps import StepRow, step_row

MOST_EVENTS = 200


@dataclass(frozen=True, kw_only=True)
class SeenChange:
    """All that one actor may know of a change."""

    # False if the day, the roster and the log are as they were for this actor. Nothing on their screen
    # may then be reset, or go back to waiting.
    is_visible: bool
    was_replaced: bool = False  # Another version of the save was put in its stead.
    is_undo: bool = False
    undone_step: StepRow | None = None  # The earliest of them. Only for a GM: its line may hold secrets.
    day_changed: bool = False
    digest: Digest | None = None  # Of a run of days.
    events: list[EventRow] = field(default_factory=list)  # The latest that it logged, oldest first.
    letters: list[LetterRow] = field(default_factory=list)  # That it brought this actor.
    _reply: weakref.ref[Reply] | None = field(default=None, repr=False, compare=False)

    @property
    def answers(self) -> list[str]:
        """The new messages, and the answers to this actor's requests, in words."""
        return [letter.sentence for letter in self.letters]

    def came_with(self, reply: Reply) -> bool:
        """Whether the command that gave this reply made the change."""
        return self._reply is not None and self._reply() is reply


def seen_change(change: Change, before: CampaignView, after: CampaignView) -> SeenChange:
    """`before` and `after` are one actor's views of the two sides of the change."""
    if change.replaced:
        return SeenChange(is_visible=True, was_replaced=True)
    reply = change.reply
    is_visible = _is_visible(change, before, after)
    is_undo = is_visible and change.after.in_force.steps < change.before.in_force.steps
    return SeenChange(
        is_visible=is_visible,
        is_undo=is_undo,
        undone_step=_undone_step(change) if is_undo and after.actor.is_gm else None,
        day_changed=after.day != before.day,
        digest=None if is_undo else _digest(reply, after),
        events=[] if is_undo else _events(reply, before, after),
        letters=_new_letters(before, after),
        _reply=weakref.ref(reply) if reply else None,
    )


def _is_visible(change: Change, before: CampaignView, after: CampaignView) -> bool:
    actor = after.actor
    if actor.is_gm or after.day != before.day:
        return True
    # From the last event that both have, since another process may have undone it and logged another.
    start = max(0, min(before.log.length, after.log.length) - 1)
    if _end_of_log(before, start) != _end_of_log(after, start):
        return True
    return change.before.lookup.seen_by(actor).roster() != change.after.lookup.seen_by(actor).roster()


def _end_of_log(view: CampaignView, start: int) -> list[EventRow]:
    """Two rows, so that one which repeats the last is noticed."""
    return view.log.latest(range(start, view.log.length), 2)


def _undone_step(change: Change) -> StepRow | None:
    with suppress(MissingHistory):
        return step_row(change.before.steps[change.after.in_force.steps])
    return None


def _digest(reply: Reply | None, after: CampaignView) -> Digest | None:
    if reply and reply.since and after.day - reply.since.day > 1:
        return after.digest(reply.since)
    return None


def _events(reply: Reply | None, before: CampaignView, after: CampaignView) -> list[EventRow]:
    if reply is None:
        return after.log.latest(range(before.log.length, after.log.length), MOST_EVENTS)
    asides = filter(None, map(after.log.row, reply.asides))
    return [*after.log.latest(reply.events, MOST_EVENTS), *asides]


def _new_letters(before: CampaignView, after: CampaignView) -> list[LetterRow]:
    known = {letter.number for letter in before.letters}
    return [letter for letter in after.letters if letter.is_new and letter.number not in known]
