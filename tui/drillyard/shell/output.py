"""Printing replies, so that no user's text can act on the terminal."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import msgspec

from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import Actor
from drillyard.session.open_campaign import OpenCampaign
from drillyard.session.replies import as_data, in_words
from drillyard.base.errors import Refusal
from drillyard.base.text import number, printable

LONGEST_COMPLAINT = 1_000
PLAIN_SIGNS = str.maketrans({"→": "->", "…": "...", "−": "-", "–": "-", "’": "'"})


def print_lines(lines: Iterable[str]) -> int:
    _write(_legible(line, sys.stdout.encoding) + b"\n" for line in lines)
    return 0


def _legible(line: str, encoding: str) -> bytes:
    """Our own signs are spelled out where an encoding lacks them, and any other is given by its number."""
    text = printable(line)
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(PLAIN_SIGNS).encode(encoding, "backslashreplace")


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


def complain(*lines: str) -> None:
    for line in lines if sys.stderr else ():  # With it closed, print would use standard output.
        half = LONGEST_COMPLAINT // 2
        print(
            printable(line if len(line) <= LONGEST_COMPLAINT else f"{line[:half]}…{line[-half:]}"),
            file=sys.stderr,
        )


def _plain(value: Any) -> Any:
    """Amounts as JSON numbers, without trailing zeros, and text without control characters."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, Decimal):
        return msgspec.Raw(number(value))
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def print_reply(game: OpenCampaign, actor: Actor, reply: Reply, *, as_json: bool) -> int:
    if as_json:
        data = (
            reply.data or [{"messages": list(reply.lines)}]
            if game.damage
            else as_data(game.view(actor), reply)
        )
        _write(msgspec.json.encode(_plain(each)) + b"\n" for each in data)
    elif reply.failed:
        complain(*reply.lines)
    else:
        print_lines(reply.lines if game.damage else in_words(game.view(actor), reply))
    return int(reply.failed)
