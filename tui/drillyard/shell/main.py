"""`drillyard [-c CAMPAIGN] [VERB …] [--json]`."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from drillyard.campaign.language import Command, Line, declared_in, parse, split_arguments, split_line
from drillyard.campaign.reply import Reply
from drillyard.play import founding
from drillyard.play.game import Game
from drillyard.play.guide import explain, summarise
from drillyard.play.verbs import VERBS
from drillyard.remote import commands as remote
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.wording import listing
from drillyard.saves.places import campaigns, locate, locate_existing, names_to_open
from drillyard.shell.output import complain, print_lines, print_reply

ALL_VERBS = VERBS | declared_in(remote)
DEMO = Command("demo", "Open the app on a sample campaign, made on first use.", lambda *_: None)
SHELL_VERBS = {"demo": DEMO, "new": founding.new, **ALL_VERBS}
INTERRUPTED = 130


class Options(NamedTuple):
    campaign: str | None
    json: bool
    version: bool
    help: bool


def read_arguments(arguments: Sequence[str]) -> tuple[Options, list[str]]:
    """Only whole words are options, so that a note may say `-cold`. argparse would take that for `-c old`."""
    campaign, flags, words, rest = None, set[str](), list[str](), iter(arguments)
    for word in rest:
        if word == "--":
            words += rest
        elif word in ("-c", "--campaign"):
            if (campaign := next(rest, None)) is None:
                raise Misunderstood(f"{word} needs a campaign's name or path. Try drillyard --help.")
        elif word.startswith("--campaign="):
            campaign = word.partition("=")[2]
        elif word in ("--json", "--version", "--help", "-h"):
            flags.add(word)
        elif re.fullmatch(r"--[a-z]\S*", word):
            raise Misunderstood(
                f"There is no option {word}; keys are written key=value. Try drillyard --help."
            )
        else:
            words.append(word)
    return Options(campaign, "--json" in flags, "--version" in flags, bool(flags & {"--help", "-h"})), words


def usage(verb: str | None) -> list[str]:
    if verb:
        return list(explain(parse(split_arguments([verb]), SHELL_VERBS).command))
    return [
        "drillyard [-c CAMPAIGN] [VERB NAME… key=value…] [--json]",
        "",
        "Training and downtime for tabletop RPGs. With no verb, the app opens.",
        "CAMPAIGN is a path, or a name in the saves folder. drillyard help VERB explains one verb.",
        "",
        *summarise(list(SHELL_VERBS.values())),
    ]


def campaign_path(name: str | None, line: Line) -> Path:
    if name is not None:
        return locate(name) if line.command is founding.new else locate_existing(name)
    names = listing(names_to_open(campaigns()))
    known = f" (there is {names})" if names else ""
    raise Misunderstood(f"Name the campaign, as in: drillyard -c voyage {line.command.verb}{known}")


def sound(game: Game) -> Game:
    if game.damage:
        raise game.damage
    return game


def open_app(game: Game | None) -> int:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise Refusal("The app needs a terminal. Give a verb, such as status, or see drillyard --help.")
    gc.disable()  # Importing Textual makes many objects, and no garbage.
    from drillyard.app.launch import launch  # It is slow to import, and verbs do not need it.
    from drillyard.remote.serving import Service

    return launch(game, ALL_VERBS, Service)


def serve(game: Game, line: Line) -> int:
    import asyncio

    from drillyard.remote.serving import serve_until_stopped

    asyncio.run(serve_until_stopped(game, line, print_lines))
    return 0


def dispatch(arguments: Sequence[str]) -> int:
    options, words = read_arguments(arguments)
    if options.version:
        from importlib.metadata import version

        return print_lines([f"drillyard {version('drillyard')}"])
    if options.help or [word.casefold() for word in words[:1]] == ["help"]:
        return print_lines(usage(next((word for word in words if word.casefold() != "help"), None)))
    if not words:
        return open_app(
            None
            if options.campaign is None
            else sound(Game.open(locate_existing(options.campaign), ALL_VERBS))
        )

    # One argument alone is a whole line, as the prompt would take it.
    line = parse(split_arguments(words) if words[1:] else split_line(words[0]), SHELL_VERBS)
    if line.command is DEMO:
        line.given.allow_only((), "demo")
        return open_app(sound(founding.demo(locate(options.campaign or founding.DEMO_NAME), ALL_VERBS)))
    path = campaign_path(options.campaign, line)
    if line.command is founding.new:
        game, reply = founding.new.run(path, line.given), Reply([f"Created {path}."])
    elif line.command is remote.serve:
        return serve(sound(Game.open(path, ALL_VERBS)), line)
    else:
        reply = (game := Game.open(path, ALL_VERBS)).execute(line)
    game.close()
    if not reply.failed:
        complain(*game.warnings())
    return print_reply(game, reply, as_json=options.json)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except Refusal as refusal:
        complain(str(refusal))
        return 2 if isinstance(refusal, Misunderstood) else 1
    except KeyboardInterrupt:
        complain("Interrupted. The campaign is as it was before the command, or after it.")
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        complain(f"{error.filename or 'Input or output'}: {error.strerror}.")
        return 1
