"""What one client may ask of the server. Each limit lies well above real play."""

from collections import OrderedDict
from time import monotonic

MOST_CONNECTIONS = 64
MOST_CONNECTIONS_PER_GUEST = 8
MOST_LOGGING_IN_PER_ADDRESS = 16
LOGIN_SECONDS = 60
LOGIN_TRIES = 12  # In one connection. A client may offer several keys before the right one.
FAILED_LOGINS_A_MINUTE = 20  # From one address.
ADDRESSES_REMEMBERED = 4_096
KEEPALIVE_SECONDS, KEEPALIVES_MISSED = 15, 3

COMMANDS_A_SECOND = 60  # A held key repeats at about half of this.
INPUT_BYTES_A_SECOND, INPUT_BURST = 2_048, 32_768
RESIZE_BYTES = 32  # What a change of window size counts as.
LONGEST_PASTE = 16_384
LARGEST_WINDOW = (400, 120)
UNREAD_OUTPUT = 2**20


class Allowance:
    """So much a second, with a little saved up."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate, self.burst = rate, burst
        self._left, self._counted = burst, monotonic()

    @property
    def left(self) -> float:
        now = monotonic()
        self._left, self._counted = min(self.burst, self._left + (now - self._counted) * self.rate), now
        return self._left

    def take(self, amount: float = 1) -> bool:
        if enough := self.left >= amount:
            self._left -= amount
        return enough


class FailedLogins:
    def __init__(self) -> None:
        self._by_address: OrderedDict[str, Allowance] = OrderedDict()

    def count(self, address: str) -> None:
        fresh = Allowance(FAILED_LOGINS_A_MINUTE / 60, FAILED_LOGINS_A_MINUTE)
        self._by_address.setdefault(address, fresh).take()
        self._by_address.move_to_end(address)
        if len(self._by_address) > ADDRESSES_REMEMBERED:
            self._by_address.popitem(last=False)

    def bars(self, address: str) -> bool:
        return address in self._by_address and self._by_address[address].left < 1


def window(columns: int, rows: int) -> tuple[int, int]:
    return min(columns or 80, LARGEST_WINDOW[0]), min(rows or 24, LARGEST_WINDOW[1])
