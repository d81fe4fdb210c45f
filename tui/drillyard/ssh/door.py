"""One connection's login. Forwarding of every kind is refused by the base class."""

from typing import TYPE_CHECKING

import asyncssh

from drillyard.ssh import limits
from drillyard.ssh.invitations import Invitation
from drillyard.ssh.sitting import Sitting

if TYPE_CHECKING:
    from drillyard.ssh.server import Server


class Door(asyncssh.SSHServer):
    def __init__(self, server: "Server") -> None:
        self.server = server
        self.address = ""
        self.invitation: Invitation | None = None  # Once he is in.
        self.sitting: Sitting | None = None
        self._matched: dict[str, Invitation] = {}  # An offered key may still fail to be proved.
        self._tried = False
        self._counted = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection, server = conn, self.server
        self.address = (conn.get_extra_info("peername") or [""])[0]
        strangers = [door for door in server.doors if not door.invitation]
        from_here = sum(door.address == self.address for door in strangers)
        if server.failed_logins.bars(self.address) or from_here >= limits.MOST_LOGGING_IN_PER_ADDRESS:
            conn.abort()
            return
        if len(strangers) >= limits.MOST_CONNECTIONS:
            strangers[0].connection.abort()  # Idle strangers must not be able to keep guests out.
        server.doors.append(self)

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self.server.doors:
            self.server.doors.remove(self)
            self.server.departures += bool(self.invitation)
        if self._tried and not (self.invitation or self._counted):  # All his keys are one failure.
            self.server.failed_logins.count(self.address)
        if self.sitting:
            self.sitting.forget()

    def public_key_auth_supported(self) -> bool:
        return True

    def password_auth_supported(self) -> bool:
        return True

    def _candidate(self, username: str) -> Invitation | None:
        self._tried = True
        if self.server.failed_logins.bars(self.address):
            self.connection.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many failed logins")
            return None
        return self.server.guests.find(username)

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        invitation = self._candidate(username)
        if invitation and key.get_fingerprint() in invitation.fingerprints:
            self._matched[username] = invitation
            return True
        return False

    def validate_password(self, username: str, password: str) -> bool:
        invitation = self._candidate(username)
        if invitation and invitation.accepts(password):
            self._matched[username] = invitation
            return True
        self.server.failed_logins.count(self.address)
        self._counted = True
        return False

    def auth_completed(self) -> None:
        invitation = self._matched[self.connection.get_extra_info("username")]
        seated = [door.invitation for door in self.server.doors if door.invitation]
        self.invitation = invitation
        if (
            len(seated) >= limits.MOST_CONNECTIONS
            or seated.count(invitation) >= limits.MOST_CONNECTIONS_PER_GUEST
        ):
            self.connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, "Too many connections")

    def session_requested(self) -> Sitting | bool:
        if (
            self.sitting
            or not self.invitation
            or self.server.guests.find(self.invitation.name) != self.invitation
        ):
            return False
        self.sitting = Sitting(self.server, self.invitation, self.connection)
        return self.sitting

    def show_out(self, why: str) -> None:
        if self.sitting:
            self.sitting.end(why)
        else:
            self.connection.abort()
