"""Telling what a file is by what it holds, and bringing it into a draft."""

from pathlib import Path
from typing import Any

from drillyard.campaign.draft import Draft
from drillyard.base.stopping import stop_if_asked
from drillyard.base.text_files import decode, read_file
from drillyard.exchange import gca, gcs
from drillyard.exchange.documents import LARGEST_FILE, in_file, parse_json, parse_xml
from drillyard.exchange.library import import_library
from drillyard.exchange.merging import import_sheet
from drillyard.exchange.names import character_name
from drillyard.exchange.roster_in import import_roster
from drillyard.exchange.sheet import Sheet
from drillyard.exchange.simple_calendar import is_calendar, read_calendar
from drillyard.base.errors import Refusal
from drillyard.base.text import printable

KINDS = (
    "Drillyard imports GCS sheets and skill libraries, GCA5 sheets, CSV rosters and Simple Calendar files."
)
OTHER_FORMATS = {
    (
        b"PK\x03\x04",
        b"\xd0\xcf\x11\xe0",
    ): "this is a workbook or an archive. Save the roster as CSV, or unpack it.",
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff"): f"this is a PDF or a picture. {KINDS}",
}


def import_file(draft: Draft, name: str) -> None:
    stop_if_asked()
    path = Path(name)
    content = read_file(path, LARGEST_FILE)
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip()[:8]
    other = next((what for marks, what in OTHER_FORMATS.items() if start.startswith(marks)), None)
    text = "" if other or start.startswith(b"<") else decode(content, name)
    try:
        if other or not start:
            raise Refusal(other or "the file is empty.")
        if start.startswith(b"<"):
            _import_xml(draft, content, path)
        elif start.startswith((b"{", b"[")) and path.suffix.casefold() != ".csv":
            _import_json(draft, parse_json(text), path)
        else:
            import_roster(draft, text, printable(path.name))
    except Refusal as refusal:
        raise in_file(name, refusal) from None


def _import_xml(draft: Draft, content: bytes, path: Path) -> None:
    root = parse_xml(content)
    if root.tag in ("character", "skill_list", "spell_list"):
        raise Refusal(f"this is GCS's old XML format, {gcs.TOO_OLD}")
    if root.tag != "gca5":
        raise Refusal(f"this is HTML or XML, but no GCA5 sheet. {KINDS}")
    _import_sheet(draft, gca.read_sheet(root), path)


def _import_json(draft: Draft, data: Any, path: Path) -> None:
    source = printable(path.name)
    if is_calendar(data):
        draft.state.calendar = calendar = read_calendar(data, path.stem, draft.state.day)
        today = calendar.date(draft.state.day, with_weekday=True)
        draft.log("rule", f"The calendar is now that of {source}. Today is {today}.")
        if len(data.get("calendars", ())) > 1:
            draft.tell(f"{source} holds several calendars. This is the first, {calendar.name}.")
    elif not isinstance(data, dict) or not gcs.is_gcs(data):
        raise Refusal(f"this is JSON, but no sheet, library or calendar. {KINDS}")
    elif "rows" in data:
        import_library(draft, gcs.read_library(data), source)
    else:
        _import_sheet(draft, gcs.read_sheet(data), path)


def _import_sheet(draft: Draft, sheet: Sheet, path: Path) -> None:
    import_sheet(draft, sheet._replace(name=character_name(sheet.name, path.stem)), printable(path.name))
