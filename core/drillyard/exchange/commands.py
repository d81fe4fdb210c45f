"""The verbs that read and write other programs' files. Their readers and writers load on first use."""

from collections.abc import Callable
from dataclasses import replace
from typing import TextIO

from drillyard.campaign.draft import Draft
from drillyard.commands.declaration import Hotkey, changing_command, report_command
from drillyard.commands.reply import Reply
from drillyard.views.campaign_view import CampaignView
from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import NAME, YES_NO, Choice, Verbatim
from drillyard.base.text import UNPRINTABLE

FILES = replace(
    positional(
        "FILE", Verbatim("files"), "A GCS or GCA5 sheet, a GCS library, a CSV roster or a calendar.", "file"
    ),
    suffixes=(".gcs", ".gca5", ".skl", ".spl", ".csv", ".tsv", ".json"),
)
WHAT = positional(
    "WHAT", Choice("report", "roster", "log", "ledger"), "A report is Markdown; the others are CSV."
)
FILE = positional(
    "FILE",
    Verbatim("a file"),
    "The file to write. If left out, report.md, or the name with .csv.",
    "file",
    required=False,
)
SINCE = Parameter("since", NAME, "The first day or date to include. Not for a roster.")
OVERWRITE = Parameter("overwrite", YES_NO, "Replace the file if there is one.", "no")
NPCS = Parameter("npcs", YES_NO, "Let the report include characters marked npc=yes.", "no")
SECRETS = Parameter("secrets", YES_NO, "Let the report include secrets.", "no")


def _printable_name(name: str) -> str:
    if UNPRINTABLE.search(name):
        raise Refusal(f"The file name {name!r} has a control character, or is not UTF-8. Use another name.")
    return name


@changing_command(
    "import",
    "Import character sheets, skill libraries, rosters or calendars, all or nothing.",
    names=(FILES,),
    rest="\n",
    hotkeys=(Hotkey("I", "", "Import"),),
    access="local",
    previews=False,
)
def import_(draft: Draft, given: Arguments) -> None:
    from drillyard.exchange.importing import import_file

    for name in filter(None, map(str.strip, given[FILES].split("\n"))):
        import_file(draft, _printable_name(name))


@report_command(
    "export",
    "Write the roster, the log or the ledger as CSV, or a report for the group as Markdown.",
    names=(WHAT, FILE),
    keys=(SINCE, OVERWRITE, NPCS, SECRETS),
    hotkeys=(Hotkey("X", "", "Export"),),
    access="local",
    previews=False,
)
def export(view: CampaignView, given: Arguments) -> Reply:
    from drillyard.exchange.writing import target_for, write_whole

    what, overwrite = given[WHAT], given[OVERWRITE]
    name = _printable_name(given.get(FILE) or f"{what}.{'md' if what == 'report' else 'csv'}")
    if what == "roster" and SINCE in given:
        raise Misunderstood("A roster is as it stands today, so it takes no since=.")
    if what != "report" and any(param in given and not given[param] for param in (NPCS, SECRETS)):
        raise Misunderstood(f"The {what} always has everything. Only a report leaves out npcs and secrets.")
    if name == "-":
        raise Misunderstood("export writes only to a file. To print, use status, log or ledger.")
    write, path = _writer(view, what, given), target_for(name, overwrite=overwrite)
    return Reply(
        [f"Wrote the {what} to {name}."],
        effects=[lambda: write_whole(name, path, write, overwrite=overwrite)],
    )


def _first_day(view: CampaignView, text: str) -> int:
    day = day_named(view.campaign, text, past=True)
    if day > view.day:
        raise Refusal(f"since= lies after today, which is {view.campaign.when(view.day)}.")
    return max(0, day)


def _writer(view: CampaignView, what: str, given: Arguments) -> Callable[[TextIO], object]:
    from drillyard.exchange.records_out import ledger_rows, log_rows
    from drillyard.exchange.report import Report
    from drillyard.exchange.roster_out import roster_rows
    from drillyard.exchange.spreadsheet import write_rows

    since = _first_day(view, given.get(SINCE) or "0")
    if what == "report":
        report = Report(view, since, npcs=given[NPCS], secrets=given[SECRETS])
        return lambda file: file.writelines(f"{line}\n" for line in report.lines())
    rows = (
        roster_rows(view) if what == "roster" else (log_rows if what == "log" else ledger_rows)(view, since)
    )
    return lambda file: write_rows(file, rows)
