"""Printing replies, so that no user's text can act on the terminal."""

import sys
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import msgspec

from drillyard.campaign.reply import Reply
from drillyard.play.game import Game
from drillyard.play.news import as_data, in_words
from drillyard.rules.wording import number, printable

LONGEST_COMPLAINT = 1_000


def print_lines(lines: Iterable[str]) -> int:
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.buffer.writelines(f"{printable(line)}\n".encode(encoding, "replace") for line in lines)
    sys.stdout.buffer.flush()
    return 0


def complain(*lines: str) -> None:
    for line in lines:
        half = LONGEST_COMPLAINT // 2
        print(
            printable(line if len(line) <= LONGEST_COMPLAINT else f"{line[:half]}…{line[-half:]}"),
            file=sys.stderr,
        )


def _plain(value: Any) -> Any:
    """Amounts as JSON numbers, without trailing zeros."""
    if isinstance(value, Decimal):
        return msgspec.Raw(number(value))
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value


def print_reply(game: Game, reply: Reply, *, as_json: bool) -> int:
    if as_json:
        data = reply.data or [{"messages": list(reply.lines)}] if game.damage else as_data(game.view(), reply)
        sys.stdout.buffer.writelines(msgspec.json.encode(_plain(each)) + b"\n" for each in data)
        sys.stdout.buffer.flush()
    elif reply.failed:
        complain(*reply.lines)
    else:
        print_lines(reply.lines if game.damage else in_words(game.view(), reply))
    return int(reply.failed)
