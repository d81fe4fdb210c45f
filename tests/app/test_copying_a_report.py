"""A report goes to a chat through the clipboard, a part at a time."""

from pathlib import Path

from tests.support.screen import opened


async def test_each_press_copies_the_next_part_of_the_latest_report(table):
    table.do("".join(f"add Hand{number} money=0\n" for number in range(30)) + "award all money=5 points=1")
    async with opened(table) as screen:
        await screen.type(":export report long.md\n")
        first, second = Path("long.md").read_text(encoding="utf-8").rstrip("\n").split("\n\n---\n\n")
        assert "in 2 parts" in screen.prose
        for part in (first, second, first):
            await screen.press("ctrl+y")
            assert screen.app.clipboard == part
        await screen.type(":award Hand7 money=1\n:export report short.md\n")
        await screen.press("ctrl+y")
        assert screen.app.clipboard == Path("short.md").read_text(encoding="utf-8").rstrip("\n")
