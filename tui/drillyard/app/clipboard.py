"""Copying text to the clipboard of whoever sits at the terminal."""

import asyncio
from contextlib import suppress

from drillyard.app.base_app import BaseApp
from drillyard.base.text import count, printable


async def copy(app: BaseApp, text: str) -> None:
    """The terminal is asked to do it, which works over SSH too. Some do not, so the desktop is also tried."""
    lines = [printable(line) for line in text.split("\n")]
    app.copy_to_clipboard("\n".join(lines))
    if app.is_at_the_machine and not app.is_headless:
        await asyncio.to_thread(_copy_by_desktop, "\n".join(lines))
    app.notify(f"Copied {count(len(lines), 'line')}.", timeout=2, markup=False)


def _copy_by_desktop(text: str) -> None:
    import pyperclip

    with suppress(pyperclip.PyperclipException, OSError):
        pyperclip.copy(text)
