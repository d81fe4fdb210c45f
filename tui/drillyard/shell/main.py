"""`drillyard [-c CAMPAIGN] [VERB …] [--json]`."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from drillyard.campaign.language import Command, Line, declared_in, parse, split_arguments
from drillyard.play import founding
from drillyard.play.game import Game
from drillyard.play.guide import explain, summarise
from drillyard.play.verbs import VERBS
from drillyard.remote import commands as remote
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.wording import listing
from drillyard.saves.places import campaigns, locate
from drillyard.shell.output import complain, print_lines, print_reply

ALL_VERBS = VERBS | declared_in(remote)
DEMO = Command("demo", "Open the app on a sample campaign, made on first use.", lambda *_: None)
SHELL_VERBS = {"demo": DEMO, "new": founding.new, **ALL_VERBS}
INTERRUPTED = 130


class Arguments(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Misunderstood(f"{message}. Try drillyard --help.")


def read_arguments(arguments: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = Arguments(add_help=False, allow_abbrev=False)
    parser.add_argument("-c", "--campaign")
    for flags in (["--json"], ["--version"], ["-h", "--help"]):
        parser.add_argument(*flags, action="store_true")
    options, words = parser.parse_known_args(arguments)
    for word in words:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            parser.error(f"There is no option {word}; keys are written key=value")
    return options, words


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
        return locate(name)
    names = listing(folder.path.name for folder in campaigns()[:5])
    raise Misunderstood(
        "Name the campaign, as in: drillyard -c voyage "
        f"{line.command.verb}{f' (there is {names})' * bool(names)}"
    )


def sound(game: Game) -> Game:
    if game.damage:
        raise game.damage
    return game


def open_app(game: Game | None) -> int:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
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
            None if options.campaign is None else sound(Game.open(locate(options.campaign), ALL_VERBS))
        )

    line = parse(split_arguments(words), SHELL_VERBS)
    if line.command is DEMO:
        line.given.allow_only((), "demo")
        return open_app(sound(founding.demo(locate(options.campaign or founding.DEMO_NAME), ALL_VERBS)))
    path = campaign_path(options.campaign, line)
    if line.command is founding.new:
        founding.new.run(path, line.given).close()
        return print_lines([] if options.json else [f"Created {path}."])
    game = Game.open(path, ALL_VERBS)
    if line.command is remote.serve:
        return serve(sound(game), line)
    reply = game.execute(line)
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
