"""The window on a tape, against a plain list."""

import random

import pytest

from drillyard.app import window as windows
from drillyard.app.window import Window
from drillyard.campaign.history.segmented_log import SEGMENT_RECORDS, SegmentedLog

PAGE = 20
STEPS = {"up": -1, "down": 1, "pageup": -PAGE, "pagedown": PAGE, "home": -(10**9), "end": 10**9}


class SegmentStore(list):
    def seal(self, kind, records):
        self.append(records)
        return str(len(self) - 1)

    def fetch(self, kind, name):
        return self[int(name)]


@pytest.mark.parametrize("every", [1, 7, 900, 10**6])
@pytest.mark.parametrize("length", [0, 3, SEGMENT_RECORDS, 8 * SEGMENT_RECORDS + 17])
@pytest.mark.parametrize("extra", [(), (-1, -2, -3)])
def test_the_cursor_moves_as_it_would_in_a_list(monkeypatch, every, length, extra):
    monkeypatch.setattr(windows, "MOST_ROWS", 2 * SEGMENT_RECORDS)
    dice, tape = random.Random(length + every), SegmentedLog(int, SegmentStore()).extended(range(length + 40))
    rows = [*range(2, length, every), *extra]
    window = Window(
        tape,
        length,
        lambda stretch: [(n, n) for n in stretch.records if (n - 2) % every == 0 and n > 1],
        None,
        extra,
    )
    window.table.page, cursor = PAGE, len(rows) - 1
    list(window.search())
    for _ in range(40):
        key = dice.choice([*STEPS, "jump"])
        for _ in range(dice.choice([1, 60]) if key.startswith("page") else 1):
            if key == "jump":
                window.jump(place := dice.randint(0, length))
                cursor = sum(0 <= row < place for row in rows)
            else:
                window.move(key)
                cursor += STEPS[key]
            list(window.search())
            cursor = max(0, min(cursor, len(rows) - 1))
            assert window.selected == (rows[cursor] if rows else None), key
        held = [row for _, row in window.rows]
        first = cursor - window.table.cursor
        assert held == rows[first : first + len(held)]
        assert len(held) <= windows.MOST_ROWS + SEGMENT_RECORDS + len(extra)
