"""The commands that print a campaign: status, log and ledger."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from drillyard.campaign import accounts, journal
from drillyard.campaign.commands.days import day_named
from drillyard.campaign.digest import digest_title, state_on, summaries
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.records import Entry, Event
from drillyard.campaign.reply import Reply
from drillyard.campaign.status_data import status_data
from drillyard.campaign.view import TrainingView, View
from drillyard.rules.errors import Refusal
from drillyard.rules.model import Character, Training
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.values import NAME, Whole
from drillyard.rules.wording import bracketed, coins, count, number, percent

ONE = name_param("NAME", NAME, "Only this character.", "character", required=False)
SINCE = Param("since", NAME, "The first day or date to show.")
LAST = Param("last", Whole(1, 100_000), "Only this many of the latest lines.")


def attributes_of(view: View, character: Character) -> str:
    params = SYSTEMS[character.system].attribute_keys(view.campaign.known_world, character)
    return "  ".join(f"{param.name} {param.default}" for param in params)


def facts_of(view: View, character: Character) -> Iterator[str]:
    """A character's circumstances, leaving out those that are as usual."""
    yield SYSTEMS[character.system].title
    ends = f" until {view.campaign.when(character.status_ends)}" if character.status_ends else ""
    yield character.status + ends
    if character.wounded:
        healing = f" until {view.campaign.when(character.wounds_end)}" if character.wounds_end else ""
        yield "wounded" + healing
    if character.money is not None:
        yield coins(character.money)
    if character.points:
        yield f"{count(abs(character.points), 'point')} {'owed' if character.points < 0 else 'unspent'}"
    for name in ("wage", "upkeep", "eidetic", "magery", "player"):
        if value := getattr(character, name):
            yield f"{name} {coins(value) if isinstance(value, Decimal) else value}"
    if character.dice != "auto":
        yield f"dice {character.dice}"
    if character.npc:
        yield "npc"


def level_text(level: object) -> str:
    return "-" if level is None else str(level)


def outlook(view: View, row: TrainingView) -> str:
    """A training's next roll, or why it is not running."""
    if row.roll:
        chance = "" if row.roll.chance is None else f" ({percent(row.roll.chance)})"
        when = "Waiting since" if row.state == "pending" else "Next roll on"
        return f"{when} {view.campaign.when(row.roll.day)}: {row.roll.explanation}{chance}."
    return f"{row.state.capitalize()}. {row.reason or 'No roll is needed.'}"


def _status_lines(view: View, roster: list[Character], queue: list[Training]) -> Iterator[str]:
    yield view.campaign.when(view.day).replace("day", "Day", 1)
    for character in roster:
        yield ""
        yield f"{character.name}: {', '.join(facts_of(view, character))}"
        yield from filter(str.strip, [f"  {attributes_of(view, character)}", f"  {character.background}"])
        for learner in view.sheet(character):
            remarks = ", ".join(learner.system.remarks(learner))
            level = level_text(learner.system.level_in_play(learner))
            yield f"  {learner.skill.name} {level}{bracketed(remarks)}"
    if queue:
        yield from ("", "Queue")
    for row in map(view.training, queue):
        lesson, (done, needed, unit) = row.lesson, row.progress
        goal = "" if row.goal is None else f" → {row.goal}"
        yield (
            f"  {lesson.student.name}, {lesson.skill.name} {level_text(row.level)}{goal} "
            f"({lesson.method.name}, {lesson.teacher_name}): {number(done)}/{number(needed)} {unit}. "
            f"{outlook(view, row)}"
        )
    if secret_rolls := view.secret_rolls():
        yield f"Not yet revealed: {count(len(secret_rolls), 'secret roll')}."
    for proposal in view.proposals():
        yield f"Proposal {proposal.number}, from {proposal.by}: {proposal.line}"


@command(
    "status", "Print the day, the characters and the queue.", works_on="view", names=(ONE,), access="everyone"
)
def status(view: View, given: Given) -> Reply:
    campaign = view.campaign
    roster = [campaign.character(given[ONE])] if ONE in given else campaign.roster()
    queue = campaign.trainings_of(roster[0]) if ONE in given else campaign.queue()
    return Reply(_status_lines(view, roster, queue), status_data(view, roster, queue))


def event_line(view: View, event: Event) -> str:
    return view.sentence(event) if event.day < 0 else f"Day {event.day}  {view.sentence(event)}"


def event_data(view: View, event: Event) -> dict[str, Any]:
    data: dict[str, Any] = {"day": event.day, "kind": event.kind}
    if event.character:
        data["character"] = view.campaign.name_of(event.character)
    if event.skill:
        data["skill"] = event.skill
    if event.dice or event.outcome:
        data |= {name: getattr(event, name) for name in ("dice", "faces", "total", "target", "outcome")}
        data["modifiers"] = [{"value": each.value, "label": each.label} for each in event.modifiers]
    extras = {"levels": event.levels, "by": event.by, "secret": event.secret}
    return data | {name: value for name, value in extras.items() if value} | {"text": event.text}


@command(
    "log",
    "Print the log, oldest first.",
    works_on="view",
    names=(journal.WORDS,),
    rest=" ",
    keys=(*journal.FILTER_KEYS, SINCE, LAST),
    access="everyone",
)
def log(view: View, given: Given) -> Reply:
    wanted, last = journal.LogFilter.read(view.campaign, given), given.get(LAST)
    since = day_named(view.campaign, given[SINCE], past=True) if SINCE in given else None
    places = range(0 if since is None else journal.first_place_of(view, since), view.book.mark.events)

    def events() -> Iterator[Event]:
        yield from (
            journal.latest(view, places, last, wanted) if last else journal.events(view, places, wanted)
        )

    return Reply((event_line(view, e) for e in events()), (event_data(view, e) for e in events()))


@command(
    "digest",
    "Sum up, by character, all that has happened since a day.",
    works_on="view",
    keys=(SINCE,),
    hotkeys=(Hotkey("S", "", "Digest", at_once=True),),
    access="everyone",
)
def digest(view: View, given: Given) -> Reply:
    first_day = day_named(view.campaign, given[SINCE], past=True) if SINCE in given else 0
    if first_day > view.day:
        raise Refusal(f"since= lies after today, which is {view.campaign.when(view.day)}.")
    since = state_on(view.book, first_day)
    said = dict(summaries(view, since))
    lines = [f"{name}: {text}" for name, text in said.items()] or ["Nothing has happened."]
    if since.day < first_day:
        lines.append(f"This starts on day {since.day}, because day {first_day} lies inside one run of days.")
    return Reply(
        [f"{digest_title(view, since)}:", *lines], [{"since": since.day, "day": view.day, "characters": said}]
    )


def totals_of(character: Character) -> str:
    purse = "no purse" if character.money is None else f"purse {coins(character.money)}"
    return (
        f"money in {coins(character.money_in)}, out {coins(character.money_out)}, {purse}; "
        f"points in {number(character.points_in)}, out {number(character.points_out)}, left "
        f"{number(character.points)}"
    )


def entry_data(view: View, entry: Entry) -> dict[str, Any]:
    return {
        "day": entry.day,
        "days": entry.days,
        "character": view.campaign.name_of(entry.character),
        "currency": entry.currency,
        "amount": accounts.total(entry),
        "what": entry.what,
    }


@command(
    "ledger",
    "Print money and character points, in and out.",
    works_on="view",
    names=(ONE,),
    access="everyone",
)
def ledger(view: View, given: Given) -> Reply:
    one = view.campaign.character(given[ONE]) if ONE in given else None
    whose = one.id if one else None

    def lines() -> Iterator[str]:
        for entry in accounts.entries(view, whose):
            name = view.campaign.name_of(entry.character)
            yield f"Day {accounts.span(entry)}  {name}: {accounts.signed(entry)}  {accounts.purpose(entry)}"
        yield from (f"{each.name}: {totals_of(each)}" for each in ([one] if one else view.campaign.roster()))

    return Reply(lines(), (entry_data(view, entry) for entry in accounts.entries(view, whose)))
