"""Making campaigns: a new one, and the demo."""

from collections.abc import Mapping
from pathlib import Path

from drillyard.campaign.commands.days import TODAY, set_calendar
from drillyard.campaign.language import Command, command
from drillyard.campaign.state import State
from drillyard.play.game import Game
from drillyard.rules.params import Given, Param
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.values import NAME, Choice, Verbatim
from drillyard.rules.wording import fold
from drillyard.saves.folder import Folder

SYSTEM = Param(
    "system", Choice(*SYSTEMS), "The system of new characters and skills, unless they name another.", "gurps3"
)
SEED = Param("seed", NAME, "Fixes the dice. Secret and random if left out.")
CALENDAR = Param(
    "calendar",
    Verbatim("none, gregorian or a file", "none", "gregorian"),
    "Dates beside the days. A file is one from Simple Calendar.",
    "none",
)
DEMO_NAME = "demo"
DEMO_SEED = "pilgrim"


@command("new", "Create a campaign, never over an existing one.", keys=(SYSTEM, CALENDAR, TODAY, SEED))
def new(path: Path, given: Given) -> Game:
    given.allow_only(new.keys, "new")
    state, calendar = State(given[SYSTEM]), given[CALENDAR] or "none"
    built_in = fold(calendar) if fold(calendar) in CALENDAR.kind.choices else None
    if not built_in:
        from drillyard.exchange.simple_calendar import calendar_in_file

        state.calendar = calendar_in_file(calendar, CALENDAR.kind.choices)
    set_calendar(state, built_in, given.get(TODAY))
    return Game.create(path, state, given.get(SEED))


def demo(path: Path, verbs: Mapping[str, Command]) -> Game:
    """Open the sample campaign, making it on first use."""
    if not Folder(path).exists:
        script = Path(__file__).with_name("demo.txt").read_text(encoding="utf-8")
        Game.create(path, State(SYSTEM.default), DEMO_SEED, script)
    return Game.open(path, verbs)
