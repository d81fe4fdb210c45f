"""Undo, redo, and the list of steps."""

from collections.abc import Iterator

from drillyard.campaign.book import misfit
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.records import Step
from drillyard.campaign.reply import Reply
from drillyard.campaign.view import View
from drillyard.play.desk import Desk
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.values import Whole
from drillyard.rules.wording import count
from drillyard.saves.soundness import Unsound, check_book

HOW_MANY = name_param("N", Whole(1, 10**9), "How many steps.", required=False)
TO_STEP = Param("to", Whole(0, 10**9), "Instead, the step to stand at, as the History screen numbers them.")
STEPS_LISTED = 20


def describe(step: Step) -> str:
    return f"{step.line} (by {step.by})" if step.by else step.line


def _travel(desk: Desk, given: Given, direction: int) -> Reply:
    book, verb = desk.book, "undo" if direction < 0 else "redo"
    if TO_STEP in given and HOW_MANY in given:
        raise Misunderstood("Give a number of steps or to=, not both.")
    steps = (given[TO_STEP] - book.mark.steps) * direction if TO_STEP in given else given.get(HOW_MANY) or 1
    if steps < 1:
        raise Refusal(f"The campaign stands at step {book.mark.steps}, so {verb} does not lead there.")
    available = book.mark.steps if direction < 0 else book.undone
    if steps > available:
        raise Refusal(
            f"Only {count(available, 'step')} to {verb}." if available else f"There is nothing to {verb}."
        )
    desk.book = after = book.at_step(book.mark.steps + direction * steps)
    try:
        check_book(after)
    except Exception as error:
        # After an edit by hand, old patches may lead to any impossible state. Otherwise this is a bug.
        if not isinstance(error, Unsound) and not desk.folder.was_edited:
            raise
        raise misfit(error) from None
    furthest = describe(book.steps[after.mark.steps if direction < 0 else after.mark.steps - 1])
    what = f": {furthest}" if steps == 1 else f" {steps} steps, as far as: {furthest}"
    day = f"It is {after.campaign.when(after.state.day)} again." if after.state.day != book.state.day else ""
    lines = [f"{'Took back' if direction < 0 else 'Did again'}{what}", *filter(None, [day])]
    return Reply(lines, events=range(book.mark.events, after.mark.events))


@command(
    "undo",
    "Take back the last steps.",
    works_on="desk",
    names=(HOW_MANY,),
    keys=(TO_STEP,),
    hotkeys=(Hotkey("u", "", "Undo", at_once=True),),
)
def undo(desk: Desk, given: Given) -> Reply:
    return _travel(desk, given, -1)


@command(
    "redo",
    "Do undone steps again.",
    works_on="desk",
    names=(HOW_MANY,),
    keys=(TO_STEP,),
    hotkeys=(Hotkey("U", "", "Redo", at_once=True),),
)
def redo(desk: Desk, given: Given) -> Reply:
    return _travel(desk, given, 1)


@command(
    "history",
    "List the latest steps, each with the N that undoes back to before it.",
    works_on="view",
    names=(HOW_MANY,),
)
def history(view: View, given: Given) -> Reply:
    done = view.book.mark.steps
    places = range(max(0, done - (given.get(HOW_MANY) or STEPS_LISTED)), done)

    def numbered() -> Iterator[tuple[int, Step]]:
        for stretch in view.book.steps.stretches(places):
            if stretch.damage:
                why = view.why_lost(stretch.damage)
                lost = f"{count(len(stretch.places), 'step')} cannot be shown or undone. {why}"
                yield done - stretch.places[-1], Step(lost, -1, {}, (0, 0), (0, 0))
            yield from zip((done - place for place in stretch.places), stretch.records, strict=False)

    return Reply(
        (
            f"{back:>4}  day {'?' if step.day < 0 else step.day}  {describe(step)}"
            for back, step in numbered()
        ),
        (
            {"undo": back, "day": step.day, "line": step.line, "by": step.by or None}
            for back, step in numbered()
        ),
    )
