"""A change that a player may not see does not show on their screen, even for one frame."""

import asyncio

import pytest

from drillyard.campaign.model.roles import Actor
from drillyard.forecast.forecaster import Forecaster
from tests.support.screen import PATIENCE_SECONDS, opened

pytestmark = pytest.mark.usefixtures("without_scrollbars")

ANN = Actor("ann", "player")
PARTY = """
    add Fred DX=11 money=500 player=ann
    train Fred Climbing method=quick teacher=npc
    award Fred money=1
    award Fred money=2
    note Land ho
"""
HIDDEN = [
    "note An ambush secret=yes",
    "undo",
    "roll 3d6 secret=yes",
    "use Fred Stealth secret=yes",
    "add Lurker",
    "train Lurker Knife",
    "undo 4",
    "redo 4",
    "remind An ambush in=3 secret=yes",
]
SCREENS = {
    "queue": "2",
    "planner": ":plan Fred Knife\nj",
    "planner with a refusal": ":plan Fred Climbing\n\n",
    "form": "1nKnife\x0f",
    "subjects": "1nkjj",
    "roster": "1\t",
    "timeline": "7j",
    "log": "3kk",
    "ledger": "4\tkk",
}


@pytest.fixture(autouse=True)
def slow_forecasts(monkeypatch):
    """None is ready within the frame that asks for it."""
    forecast = Forecaster.of

    def slowly(*arguments, **options):
        for _ in range(3):
            yield
        return (yield from forecast(*arguments, **options))

    monkeypatch.setattr(Forecaster, "of", slowly)


async def frames_after(screen, table, line):
    """The text of every frame that is drawn for a command from elsewhere."""
    frames = []
    app = screen.app

    def record():
        type(app).redraw(app)
        frames.append(screen.text)

    app.redraw = record
    view = screen.session.view
    table.do(line)
    async with asyncio.timeout(PATIENCE_SECONDS):
        while screen.session.view is view:
            await asyncio.sleep(0.01)
    await screen.settle()
    return frames


@pytest.mark.parametrize("keys", SCREENS.values(), ids=SCREENS)
async def test_no_frame_differs_after_a_hidden_change(table, keys):
    table.do(PARTY)
    async with opened(table, guest=ANN) as screen:
        await screen.type(keys)
        shown = screen.text
        for line in HIDDEN:
            frames = await frames_after(screen, table, line)
            assert frames
            for frame in frames:
                assert frame.splitlines() == shown.splitlines(), line


async def test_old_odds_are_not_shown_after_a_change_that_the_player_sees(table):
    table.do(PARTY)
    async with opened(table, guest=ANN) as screen:
        await screen.type(SCREENS["planner"])
        frames = await frames_after(screen, table, "set Fred DX=14")
        assert "Working out the odds…" in frames[0]
        assert "fastest" in frames[-1]
