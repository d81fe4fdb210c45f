"""What a change to the campaign means to one actor, whoever made it."""

import weakref
from contextlib import suppress
from dataclasses import dataclass, field

from drillyard.campaign.history.segmented_log import MissingHistory
from drillyard.commands.reply import Reply
from drillyard.session.open_campaign import Change
from drillyard.views.campaign_view import CampaignView
from drillyard.views.digest import Digest
from drillyard.views.json_data import status_data
from drillyard.views.log import EventRow
from drillyard.views.player_messages import LetterRow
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
    # The log and the ledger were rewritten, so no index into them still holds, even if nothing is visible.
    was_amended: bool = False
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
    if _was_rewritten(change):
        return _seen_amendment(change, before, after)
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


def _was_rewritten(change: Change) -> bool:
    """Whether an amendment was made, undone or redone."""
    if change.reply:
        return change.reply.rewritten_from is not None
    steps = change.after.steps
    last_shared = min(change.before.in_force.steps, change.after.in_force.steps) - 1
    with suppress(MissingHistory):  # Another process does not say what it did.
        if last_shared < 0 or steps[last_shared] == change.before.steps[last_shared]:
            return False
        return any(step.is_amendment for step in steps.newest_first(range(last_shared, len(steps))))
    return False


def _seen_amendment(change: Change, before: CampaignView, after: CampaignView) -> SeenChange:
    """Only its ruling is news. The replayed events are old ones, or are summed up there."""
    reply = change.reply
    is_gm = after.actor.is_gm
    is_undo = change.after.undone > change.before.undone
    is_visible = is_gm or _what_is_seen(before) != _what_is_seen(after)
    last_step = range(0)
    with suppress(MissingHistory):
        if not is_undo and change.after.in_force.steps:
            last_step = range(*change.after.steps[change.after.in_force.steps - 1].events)
    return SeenChange(
        is_visible=is_visible,
        is_undo=is_undo and is_visible,
        was_amended=True,
        undone_step=_undone_step(change) if is_undo and is_gm else None,
        day_changed=after.day != before.day,
        events=after.log.latest(last_step, MOST_EVENTS),
        letters=_new_letters(before, after),
        _reply=weakref.ref(reply) if reply else None,
    )


def _what_is_seen(view: CampaignView) -> object:
    status = status_data(view, view.roster.rows(), view.queue.ids())
    return status, view.log.latest(range(view.log.length), MOST_EVENTS)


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
    listing_it = change.after if change.after.undone else change.before
    with suppress(MissingHistory, IndexError):
        return step_row(listing_it.steps[change.after.in_force.steps])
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
