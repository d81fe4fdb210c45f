"""Ringing the bell and marking the window's title when something waits for this user."""

from collections.abc import Hashable

from drillyard.app.base_app import BaseApp
from drillyard.base.text import count
from drillyard.session.user_session import UserSession


class Attention:
    """The title says what waits, and the bell rings once for each change that adds to that."""

    def __init__(self, app: BaseApp, session: UserSession) -> None:
        self._app = app
        self._session = session
        self._known: set[tuple[str, Hashable]] = set()
        self._title = ""
        self.update(may_ring=False)

    def _waiting(self) -> dict[str, list[Hashable]]:
        view = self._session.view
        return {
            "request": [each.number for each in view.proposals] if view.actor.is_gm else [],
            "roll": [(each.roller, each.subject, each.day) for each in self._session.rolls_to_answer()],
            "message": [each.number for each in view.letters if each.is_new],
        }

    def update(self, *, may_ring: bool) -> None:
        waiting = self._waiting()
        now = {(noun, each) for noun, items in waiting.items() for each in items}
        if may_ring and now - self._known:
            self._app.bell()
        self._known = now
        marks = ", ".join(count(len(items), noun) for noun, items in waiting.items() if items)
        title = f"{f'({marks}) ' if marks else ''}{self._session.campaign_name} - Drillyard"
        if title != self._title:
            self._title = title
            self._app.set_window_title(title)
