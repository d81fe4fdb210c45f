"""Making campaigns: a new one, and the demo."""

from collections.abc import Mapping
from pathlib import Path

from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import fold
from drillyard.base.value_types import NAME, Verbatim
from drillyard.campaign.model.state import State
from drillyard.commands.days import TODAY, with_calendar
from drillyard.commands.declaration import Command
from drillyard.saves.folder import holds_campaign
from drillyard.session.open_campaign import OpenCampaign
from drillyard.systems.registry import BUILT_IN_RULES, DEFAULT_SYSTEM

SYSTEM = Parameter(
    "system",
    BUILT_IN_RULES.system_names,
    "The system of new characters and skills, unless they name another.",
    DEFAULT_SYSTEM,
)
SEED = Parameter("seed", NAME, "Fixes the dice. Secret and random if left out.")
CALENDAR = Parameter(
    "calendar",
    Verbatim("none, gregorian or a file", "none", "gregorian"),
    "Dates beside the days. A file is one from Simple Calendar.",
    "none",
)
DEMO_NAME = "demo"
DEMO_SEED = "pilgrim"

# There is no open campaign for these to act on, so the shell and the picker call the functions below.
NEW = Command(
    verb="new", help="Create a campaign, never over an existing one.", keys=(SYSTEM, CALENDAR, TODAY, SEED)
)
DEMO = Command(verb="demo", help="Open the app on a sample campaign, made on first use.")


def blank_state(system: str) -> State:
    return State(system, rule_files=BUILT_IN_RULES.files_lacking(system))


def create_campaign(path: Path, arguments: Arguments) -> OpenCampaign:
    arguments.allow_only(NEW.keys, NEW.verb)
    state = blank_state(arguments[SYSTEM])
    calendar = arguments[CALENDAR] or "none"
    built_in = fold(calendar) if fold(calendar) in CALENDAR.type.choices else None
    if built_in is None:
        from drillyard.exchange.calendars.simple_calendar import calendar_in_file

        state = replace(state, calendar=calendar_in_file(calendar, CALENDAR.type.choices))
    state = with_calendar(state, built_in, arguments.get(TODAY))
    return OpenCampaign.create(path, state, arguments.get(SEED))


def open_demo(path: Path, verbs: Mapping[str, Command]) -> OpenCampaign:
    """Open the sample campaign, making it on first use."""
    if not holds_campaign(path):
        script = Path(__file__).with_name("demo.txt").read_text(encoding="utf-8")
        OpenCampaign.create(path, State(DEFAULT_SYSTEM), DEMO_SEED, script)
    return OpenCampaign.open(path, verbs)
