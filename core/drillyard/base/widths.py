"""Text in the columns of a terminal, where some characters take two and some none."""

from unicodedata import combining, east_asian_width


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text if not combining(each))


def cut_to(text: str, width: int) -> str:
    """With an ellipsis if it is too wide."""
    if width_of(text) <= width:
        return text
    kept = text[: max(0, width - 1)]
    while kept and width_of(kept) >= width:
        kept = kept[:-1]
    return f"{kept.rstrip()}…" if width > 0 else ""


def padded_to(text: str, width: int) -> str:
    """Exactly so wide."""
    text = cut_to(text, width)
    return text + " " * (width - width_of(text))
