"""One line of typed text. Keys reach it in order, so typing ahead of the screen loses nothing."""

from rich.cells import cell_len
from rich.style import Style

from drillyard.app.styled_text import CHOSEN, DIM, PLAIN, Line
from drillyard.base.text import UNPRINTABLE

LONGEST_TEXT = 4_000


class Pasted(str):
    """Text that arrived at once, and is never taken for keys."""

    __slots__ = ()


def is_text(key: str) -> bool:
    return len(key) == 1 or isinstance(key, Pasted)


class Editor:
    def __init__(self, text: str = "") -> None:
        self.reset(text)

    def reset(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def edit(self, key: str) -> bool:
        """False for a key that is not for editing."""
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        if is_text(key):
            before += UNPRINTABLE.sub(" ", key.strip("\r\n"))[: max(0, LONGEST_TEXT - len(self.text))]
        elif key == "backspace":
            before = before[:-1]
        elif key == "delete":
            after = after[1:]
        elif key == "ctrl+w":
            before = before[: before.rstrip().rfind(" ") + 1]
        elif key == "ctrl+u":
            before = ""
        elif key == "ctrl+k":
            after = ""
        elif key == "left":
            before, after = before[:-1], before[-1:] + after
        elif key == "right":
            before, after = before + after[:1], after[1:]
        elif key in ("home", "ctrl+a"):
            before, after = "", self.text
        elif key in ("end", "ctrl+e"):
            before, after = self.text, ""
        else:
            return False
        self.text, self.cursor = before + after, len(before)
        return True

    def draw(self, width: int, ghost: str = "", style: Style = PLAIN) -> Line:
        """Scrolled to keep the cursor in view. `ghost` is a completion that follows the text."""
        before, after = self.text[: self.cursor][-width:], self.text[self.cursor :][:width]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        if after:
            return [(before, style), (after[0], CHOSEN), (after[1:], style)]
        return [(before, style), (ghost[:1] or " ", CHOSEN), (ghost[1:], DIM)]
