"""Printing replies, so that no user's text can act on the terminal."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

import msgspec

from drillyard.base.errors import Refusal
from drillyard.base.text import number, printable
from drillyard.commands.reply import Reply
from drillyard.session.replies import reply_as_data, reply_in_words
from drillyard.views.campaign_view import CampaignView

LONGEST_COMPLAINT = 1_000
PLAIN_PUNCTUATION = str.maketrans({"→": "->", "…": "...", "−": "-", "–": "-", "’": "'"})
PLAIN_TIMELINE_MARKS = str.maketrans("█▒░·▶▄│▼╷", "#+:.>=|v|")


def print_reply(view: CampaignView | None, reply: Reply, *, as_json: bool) -> None:
    """`view` is None if the save cannot be read, which leaves only what the reply itself says."""
    if as_json and view:
        _print_json(reply_as_data(view, reply))
    elif as_json:
        _print_json(reply.data or [{"messages": list(reply.lines)}])
    elif reply.failed:
        complain(*reply.lines)
    else:
        print_lines(reply_in_words(view, reply) if view else reply.lines)


def print_lines(lines: Iterable[str]) -> None:
    _write(_encoded(line, sys.stdout.encoding) + b"\n" for line in lines)


def complain(*lines: str) -> None:
    """Print to standard error."""
    if sys.stderr is None:  # It was closed, and print would use standard output instead.
        return
    for line in lines:
        print(printable(_shortened(line)), file=sys.stderr)


def _shortened(line: str) -> str:
    if len(line) <= LONGEST_COMPLAINT:
        return line
    half = LONGEST_COMPLAINT // 2
    return f"{line[:half]}…{line[-half:]}"


def _print_json(values: Iterable[object]) -> None:
    _write(msgspec.json.encode(_for_json(value)) + b"\n" for value in values)


def _for_json(value: object) -> object:
    """Amounts as JSON numbers, without trailing zeros, and text without control characters."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, Decimal):
        return msgspec.Raw(number(value))
    if isinstance(value, dict):
        return {key: _for_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(each) for each in value]
    return value


def _encoded(line: str, encoding: str) -> bytes:
    """Our own signs are spelled out where an encoding lacks them, and any other is given by its number."""
    text = printable(line)
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        plain = text.translate(PLAIN_PUNCTUATION).translate(PLAIN_TIMELINE_MARKS)
        return plain.encode(encoding, "backslashreplace")


def _write(lines: Iterable[bytes]) -> None:
    if sys.stdout is None:  # It was closed.
        return
    try:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try to flush it again at exit, and complain.
        raise Refusal(f"The command was done, but its output cannot be written: {error.strerror}.") from None
