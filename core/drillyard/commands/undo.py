"""Undo, redo, and the list of steps."""

from collections.abc import Iterator
from typing import Literal

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.text import count
from drillyard.base.value_types import Whole
from drillyard.campaign.saved_campaign import SavedCampaign, history_does_not_fit
from drillyard.commands.declaration import Hotkey, report_command
from drillyard.commands.reply import Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.saves.validation import Unsound, check_parts_fit
from drillyard.views.campaign_view import CampaignView
from drillyard.views.pages import LOST_DAY
from drillyard.views.undo_steps import StepRow, step_row

HOW_MANY = positional("N", Whole(1, 10**9), "How many steps.", required=False)
TO_STEP = Parameter(
    "to", Whole(0, 10**9), "Instead, the step to stand at, as the History screen numbers them."
)
STEPS_LISTED = 20


def _steps_asked(saved: SavedCampaign, arguments: Arguments, verb: Literal["undo", "redo"]) -> int:
    now = saved.in_force.steps
    if TO_STEP not in arguments:
        steps = arguments.get_or(HOW_MANY, 1)
    elif HOW_MANY in arguments:
        raise Misunderstood("Give a number of steps or to=, not both.")
    else:
        steps = now - arguments[TO_STEP] if verb == "undo" else arguments[TO_STEP] - now
    if steps < 1:
        raise Refusal(f"The campaign stands at step {now}, so {verb} does not lead there.")
    available = now if verb == "undo" else saved.undone
    if not available:
        raise Refusal(f"There is nothing to {verb}.")
    if steps > available:
        raise Refusal(f"Only {count(available, 'step')} to {verb}.")
    return steps


def _go_to(transaction: Transaction, target: int) -> Reply:
    before = transaction.saved
    after = before.at_step(target)
    try:
        check_parts_fit(after)
    except Exception as error:
        # After an edit by hand, old patches may lead to any impossible state. Otherwise this is a bug.
        if not isinstance(error, Unsound) and not transaction.folder.was_edited:
            raise
        raise history_does_not_fit(error) from None
    transaction.saved = after
    reply = Reply(
        [_what_was_crossed(before, target)], events=range(before.in_force.events, after.in_force.events)
    )
    if after.state.day != before.state.day:
        reply.say(f"It is {after.lookup.when(after.state.day)} again.")
    return reply


def _what_was_crossed(saved: SavedCampaign, target: int) -> str:
    is_undo = target < saved.in_force.steps
    steps = abs(target - saved.in_force.steps)
    furthest = step_row(saved.steps[target if is_undo else target - 1]).description
    done = "Took back" if is_undo else "Did again"
    return f"{done}: {furthest}" if steps == 1 else f"{done} {steps} steps, as far as: {furthest}"


@transaction_command(
    "undo",
    "Take back the last steps.",
    names=(HOW_MANY,),
    keys=(TO_STEP,),
    hotkeys=(Hotkey("u", "", "Undo", at_once=True),),
)
def undo(transaction: Transaction, arguments: Arguments) -> Reply:
    saved = transaction.saved
    return _go_to(transaction, saved.in_force.steps - _steps_asked(saved, arguments, "undo"))


@transaction_command(
    "redo",
    "Do undone steps again.",
    names=(HOW_MANY,),
    keys=(TO_STEP,),
    hotkeys=(Hotkey("U", "", "Redo", at_once=True),),
)
def redo(transaction: Transaction, arguments: Arguments) -> Reply:
    saved = transaction.saved
    return _go_to(transaction, saved.in_force.steps + _steps_asked(saved, arguments, "redo"))


@report_command(
    "history", "List the latest steps, each with the N that undoes back to before it.", names=(HOW_MANY,)
)
def history(view: CampaignView, arguments: Arguments) -> Reply:
    in_force = view.steps.in_force
    indexes = range(max(0, in_force - arguments.get_or(HOW_MANY, STEPS_LISTED)), in_force)

    def numbered() -> Iterator[tuple[int, StepRow]]:
        for page in view.steps.pages(indexes):
            for index, step in page.rows:
                # A row for lost steps has the number of the latest of them.
                yield in_force - (page.indexes[-1] if step.day == LOST_DAY else index), step

    def lines() -> Iterator[str]:
        for number, step in numbered():
            yield f"{number:>4}  day {'?' if step.day == LOST_DAY else step.day}  {step.description}"

    data = (
        {"undo": number, "day": step.day, "line": step.line, "by": step.by or None}
        for number, step in numbered()
    )
    return Reply(lines(), data)
