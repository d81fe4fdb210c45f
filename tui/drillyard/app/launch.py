"""Starting the app in this process's own terminal."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from drillyard.app.app import Drillyard
from drillyard.app.board import Board
from drillyard.app.host import Host
from drillyard.app.news import Item, telling
from drillyard.app.picker import Picker
from drillyard.app.process import on_ending_signals, tune_interpreter
from drillyard.app.seat import Seat
from drillyard.app.stage import Root, Stage
from drillyard.campaign import journal
from drillyard.campaign.language import Command
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.views.campaign_view import CampaignView
from drillyard.session.open_campaign import OpenCampaign

TERMINAL_CHECK_SECONDS = 0.5
RECALLED_EVENTS = 200  # Searched, for the few that are told.
MOST_RECALLED = 3


class Guest(NamedTuple):
    """Someone in whose place the GM opens the app."""

    actor: Actor
    greeting: Callable[[CampaignView], Item]


def local_app(
    game: OpenCampaign | None,
    verbs: Mapping[str, Command],
    equip: Callable[[Host], object] = lambda host: None,
    guest: Guest | None = None,
) -> Drillyard:
    """The GM's own app, on a campaign or on the picker. `equip` may give the host verbs of its own."""

    def sit_down(stage: Stage, game: OpenCampaign) -> Board:
        equip(host := Host(game))
        seat = Seat(host, stage, guest.actor if guest else LOCAL_GM)
        if guest:
            seat.news.add(guest.greeting(seat.view))
        else:
            seat.news.add(welcome(seat))
            seat.news.fresh = False
        stage.endings.append(host.close)
        return Board(seat)

    def first_screen(stage: Stage) -> Root:
        return (
            sit_down(stage, game)
            if game
            else Picker(stage, verbs, lambda chosen: stage.show(sit_down(stage, chosen)))
        )

    return Drillyard(first_screen)


def welcome(seat: Seat) -> Item:
    """Where the campaign was left: its latest notes, rolls and gains, newest first."""
    view, last = seat.view, seat.view.book.mark.events
    recent = journal.events(view, range(max(0, last - RECALLED_EVENTS), last))
    told = [event for event in recent if event.kind in ("note", "roll", "level")]
    return Item(
        "Lately" if told else f"Day {view.day}",
        telling(view, told[::-1][:MOST_RECALLED], dated=True),
    )


async def _leave(app: Drillyard, asked: asyncio.Event) -> None:
    """End on a signal, or when the terminal goes away without one."""
    while os.isatty(0) and not asked.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(asked.wait(), TERMINAL_CHECK_SECONDS)
    if os.isatty(0):
        app.stage.quit()
        return
    # Textual would spin on the dead input, and cannot restore a terminal that is gone. All is saved.
    await app.shut_down()
    os._exit(0)


def launch(
    game: OpenCampaign | None,
    verbs: Mapping[str, Command],
    equip: Callable[[Host], object],
    guest: Guest | None = None,
) -> int:
    async def play() -> int:
        app, asked = local_app(game, verbs, equip, guest), asyncio.Event()
        watch = asyncio.create_task(_leave(app, asked))
        tune_interpreter()
        on_ending_signals(asked.set)
        await app.run_async(mouse=False)  # The mouse stays the terminal's, for copying a digest.
        watch.cancel()
        if app.stage.failure:
            raise app.stage.failure
        return app.return_code or 0

    return asyncio.run(play())
