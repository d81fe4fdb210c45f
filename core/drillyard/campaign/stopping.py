"""Stopping a long job from outside, as Escape does.

Whoever runs a job wraps it in `stoppable`. Each loop that can take long calls `stop_if_asked`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from drillyard.rules.errors import Refusal

STOPPED = "You stopped it, and nothing was changed."

_asked_to_stop: ContextVar[Callable[[], bool] | None] = ContextVar("asked_to_stop", default=None)


class _Stop(BaseException):
    """Not an Exception, so that no handler on its way takes it for a fault in what was being read."""


@contextmanager
def stoppable(asked_to_stop: Callable[[], bool] | None) -> Iterator[None]:
    """Run a job that ends in a refusal once `asked_to_stop` is true. With None, it cannot be stopped."""
    token = _asked_to_stop.set(asked_to_stop)
    try:
        yield
    except _Stop:
        raise Refusal(STOPPED) from None
    finally:
        _asked_to_stop.reset(token)


def stop_if_asked() -> None:
    asked_to_stop = _asked_to_stop.get()
    if asked_to_stop and asked_to_stop():
        raise _Stop
