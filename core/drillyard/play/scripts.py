"""Scripts: many lines, saved all together or not at all."""

import re
import sys
from pathlib import Path

from drillyard.campaign.language import command, parse, split_line
from drillyard.campaign.reply import Reply
from drillyard.campaign.textfile import decode, read_file
from drillyard.play.desk import Desk
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, name_param
from drillyard.rules.values import Verbatim

LARGEST_SCRIPT = 8 * 2**20
MOST_LINES = 100_000
STANDARD_INPUT = "-"
FILE = name_param("FILE", Verbatim("a file"), "The script. In the shell, - is standard input.", "file")


def run_script(desk: Desk, script: str, source: str) -> Reply:
    lines = re.split(r"\r\n|\r|\n", script.rstrip(), maxsplit=MOST_LINES)
    if len(lines) > MOST_LINES:
        raise Refusal(f"{source} has more lines than the limit of {MOST_LINES:,}. Split it.")
    whole, first, watcher = Reply(), desk.book.mark.events, desk.watcher
    data: list[object] = []

    def abandon_if_stopped(done: int, asked: int) -> bool:
        if watcher and not watcher(done, asked):
            raise Refusal("The script was stopped, and nothing of it is kept.")
        return True

    desk.watcher = abandon_if_stopped
    for number, text in enumerate(lines, 1):
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        try:
            abandon_if_stopped(number, len(lines))
            line = parse(split_line(text), desk.verbs)
            if not line.command.in_scripts:
                raise Refusal(f"{line.command.verb} cannot be part of a script.")
            reply = desk.perform(line)
            for said in reply.lines:
                whole.say(said)
            data += reply.data or ()
        except Refusal as refusal:
            raise refusal.at(f"{source}, line {number}") from None
        whole.effects += reply.effects
        first = min(first, desk.book.mark.events)
    whole.data, whole.events = data or None, range(first, desk.book.mark.events)
    return whole


@command(
    "run",
    "Run a script, all or nothing. Each line is its own step of undo.",
    works_on="desk",
    names=(FILE,),
    access="local",
    in_scripts=False,
)
def run(desk: Desk, given: Given) -> Reply:
    name = given[FILE]
    if name != STANDARD_INPUT:
        return run_script(desk, decode(read_file(Path(name), LARGEST_SCRIPT), name), name)
    if sys.stdin is None or sys.stdin.isatty():
        raise Refusal("run - needs a script piped to it, in the shell.")
    content = sys.stdin.buffer.read(LARGEST_SCRIPT + 1)
    if len(content) > LARGEST_SCRIPT:
        raise Refusal(f"The script is larger than the limit of {LARGEST_SCRIPT // 2**20} MiB.")
    return run_script(desk, decode(content, "The script"), "Script")
