"""`drillyard [-c CAMPAIGN] [--as PLAYER] [VERB …] [--json]`."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from drillyard.campaign.language import Command, Line, declared_in, parse, split_arguments, split_line
from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.play import founding
from drillyard.session.open_campaign import OpenCampaign
from drillyard.commands.help import explain, summarise
from drillyard.session.verbs import VERBS
from drillyard.ssh import commands as remote
from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.text import fold, listing
from drillyard.saves.locations import campaigns, locate, locate_existing, names_to_open
from drillyard.shell.output import complain, print_lines, print_reply

ALL_VERBS = VERBS | declared_in(remote)
DEMO = Command("demo", "Open the app on a sample campaign, made on first use.", lambda *_: None)
SHELL_VERBS = {"demo": DEMO, "new": founding.new, **ALL_VERBS}
INTERRUPTED = 130


VALUE_OPTIONS = {"-c": "campaign", "--campaign": "campaign", "--as": "guest"}
NEEDED = {"campaign": "a campaign's name or path", "guest": "a player's name"}


class Options(NamedTuple):
    campaign: str | None
    guest: str | None
    json: bool
    version: bool
    help: bool


def read_arguments(arguments: Sequence[str]) -> tuple[Options, list[str]]:
    """Only whole words are options, so that a note may say `-cold`. argparse would take that for `-c old`."""
    values: dict[str, str] = {}
    flags: set[str] = set()
    words: list[str] = []
    rest = iter(arguments)
    for word in rest:
        option, equals, attached = word.partition("=")
        if word == "--":
            words += rest
        elif word in VALUE_OPTIONS or (option in VALUE_OPTIONS and option.startswith("--")):
            name = VALUE_OPTIONS[option]
            value = attached if equals else next(rest, None)
            if value is None:
                raise Misunderstood(f"{option} needs {NEEDED[name]}. Try drillyard --help.")
            values[name] = value
        elif word in ("--json", "--version", "--help", "-h"):
            flags.add(word)
        elif re.fullmatch(r"--[a-z]\S*", word):
            raise Misunderstood(
                f"There is no option {word}; keys are written key=value. Try drillyard --help."
            )
        else:
            words.append(word)
    wants_help = bool(flags & {"--help", "-h"})
    options = Options(
        values.get("campaign"), values.get("guest"), "--json" in flags, "--version" in flags, wants_help
    )
    return options, words


def usage(verb: str | None) -> list[str]:
    if verb:
        return list(explain(parse(split_arguments([verb]), SHELL_VERBS).command))
    return [
        "drillyard [-c CAMPAIGN] [--as PLAYER] [VERB NAME… key=value…] [--json]",
        "",
        "Training and downtime for tabletop RPGs. With no verb, the app opens.",
        "CAMPAIGN is a path, or a name in the saves folder. drillyard help VERB explains one verb.",
        "--as shows a report, or the app, exactly as that player gets it.",
        "",
        *summarise(list(SHELL_VERBS.values())),
    ]


def campaign_path(name: str | None, line: Line) -> Path:
    if name is not None:
        return locate(name) if line.command is founding.new else locate_existing(name)
    names = listing(names_to_open(campaigns()))
    known = f" (there is {names})" if names else ""
    raise Misunderstood(f"Name the campaign, as in: drillyard -c voyage {line.command.verb}{known}")


def sound(game: OpenCampaign) -> OpenCampaign:
    if game.damage:
        raise game.damage
    return game


def actor_for(game: OpenCampaign, options: Options) -> Actor:
    if options.guest is None:
        return LOCAL_GM
    from drillyard.shell.guests import guest_named

    return guest_named(game, options.guest)


def open_app(game: OpenCampaign | None, options: Options) -> int:
    actor = actor_for(game, options) if game else LOCAL_GM
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise Refusal("The app needs a terminal. Give a verb, such as status, or see drillyard --help.")
    gc.disable()  # Importing Textual makes many objects, and no garbage.
    from drillyard.app.launch import Guest, launch  # It is slow to import, and verbs do not need it.
    from drillyard.ssh.serving import Service

    if game is None or actor.local:
        return launch(game, ALL_VERBS, Service)
    from drillyard.ssh.missed import what_was_missed
    from drillyard.shell.guests import guest_list

    last_visit = guest_list(game).visits().get(fold(actor.name))
    return launch(game, ALL_VERBS, Service, Guest(actor, lambda view: what_was_missed(view, last_visit)))


def serve(game: OpenCampaign, line: Line) -> int:
    import asyncio

    from drillyard.ssh.serving import serve_until_stopped

    asyncio.run(serve_until_stopped(game, line, print_lines))
    return 0


def refuse_options(options: Options, what: str, *, json: bool = True, guest: bool = True) -> None:
    """Refuse those that would have no effect on `what`."""
    if json and options.json:
        raise Misunderstood(f"{what} prints no JSON. Leave out --json.")
    if guest and options.guest is not None:
        raise Misunderstood(f"{what} is not something that a player gets. Leave out --as.")


def dispatch(arguments: Sequence[str]) -> int:
    options, words = read_arguments(arguments)
    if options.version:
        from importlib.metadata import version

        if len(arguments) > 1:
            raise Misunderstood("--version stands alone. Leave out the rest.")
        return print_lines([f"drillyard {version('drillyard')}"])
    asks_help = [word.casefold() for word in words[:1]] == ["help"]
    if options.help or (asks_help and options.guest is None):
        refuse_options(options, "Help")
        topics = words[1:] if asks_help else words[:1]
        if len(topics) > 1:
            raise Misunderstood(f'help explains one verb at a time, and did not expect "{topics[1]}".')
        return print_lines(usage(topics[0] if topics else None))
    if not words and options.campaign is None:
        refuse_options(options, "The list of campaigns")
        return open_app(None, options)
    if not words:
        refuse_options(options, "The app", guest=False)
        return open_app(sound(OpenCampaign.open(locate_existing(options.campaign or ""), ALL_VERBS)), options)

    # One argument alone is a whole line, as the prompt would take it.
    line = parse(split_arguments(words) if words[1:] else split_line(words[0]), SHELL_VERBS)
    if line.command is DEMO:
        line.given.allow_only((), "demo")
        refuse_options(options, "demo", guest=False)
        return open_app(
            sound(founding.demo(locate(options.campaign or founding.DEMO_NAME), ALL_VERBS)), options
        )
    path = campaign_path(options.campaign, line)
    if line.command is remote.serve:
        refuse_options(options, "serve")
        return serve(sound(OpenCampaign.open(path, ALL_VERBS)), line)
    actor = LOCAL_GM
    if line.command is founding.new:
        refuse_options(options, "new", json=False)
        game, reply = founding.new.run(path, line.given), Reply([f"Created {path}."])
    else:
        game = OpenCampaign.open(path, ALL_VERBS)
        actor = actor_for(game, options)
        reply = game.execute(line, actor)
    game.close()
    if actor.local and not reply.failed:
        complain(*game.warnings())
    return print_reply(game, actor, reply, as_json=options.json)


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
