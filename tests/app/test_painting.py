"""A key repaints only what it changes, which matters most over a slow connection."""

from unittest.mock import patch

import pytest

from tests.support.screen import opened

TRIES = 5  # A late layout from the start may fall on one of them.


@pytest.mark.parametrize(("opening", "key"), [("", "d"), ("", "down"), ("N", "a")])
async def test_a_small_change_does_not_repaint_the_whole_screen(ship, opening, key):
    async with opened(ship, size=(120, 40)) as screen:
        await screen.type(opening)
        compositor = screen.app.screen._compositor
        with patch.object(compositor, "render_full_update", wraps=compositor.render_full_update) as whole:
            for _ in range(TRIES):
                await screen.press(key)
        assert whole.call_count < TRIES
