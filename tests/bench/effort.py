"""How much a quick run leaves out. It has every row, from fewer repeats and shorter histories."""

import sys
from math import ceil

QUICK = "--quick"
IS_QUICK = QUICK in sys.argv
LONGEST_QUICK_HISTORY = 100_000


def repeats(in_full):
    return ceil(in_full / 3) if IS_QUICK else in_full


def history(events):
    return min(events, LONGEST_QUICK_HISTORY) if IS_QUICK else events
