"""One guest's terminal, from its opening to its restoring."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

import asyncssh

from drillyard.app.board import Board
from drillyard.app.seat import Seat
from drillyard.app.stage import Stage
from drillyard.ssh import limits
from drillyard.ssh.invitations import Invitation
from drillyard.ssh.missed import visit_of, what_was_missed
from drillyard.ssh.terminal import RESTORE, Keyboard, RemoteApp
from drillyard.base.errors import Refusal
from drillyard.base.text import fold

if TYPE_CHECKING:
    from drillyard.ssh.server import Server

PARTING_SECONDS = 2  # For the last bytes to go out, before the connection is cut.


class Sitting(asyncssh.SSHServerSession[bytes]):
    """Only a shell on a terminal is granted: exec, subsystems and SFTP are refused by the base class."""

    def __init__(
        self, server: "Server", invitation: Invitation, connection: asyncssh.SSHServerConnection
    ) -> None:
        self.server, self.invitation, self.connection = server, invitation, connection
        self.app: RemoteApp | None = None
        self.keyboard: Keyboard | None = None
        self.task: asyncio.Task[None] | None = None
        self.farewell: str | None = None  # Set once the sitting is ending.
        self.input = limits.Allowance(limits.INPUT_BYTES_A_SECOND, limits.INPUT_BURST)
        self.commands = limits.Allowance(limits.COMMANDS_A_SECOND, 2 * limits.COMMANDS_A_SECOND)

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self.channel = chan

    def shell_requested(self) -> bool:
        return self.task is None

    def session_started(self) -> None:
        if self.channel.get_terminal_type() is None:
            self.end("Drillyard needs a terminal. Try ssh -t.")
            return
        colour = not self.channel.get_environment().get("NO_COLOR")
        self.app = RemoteApp(self._sit_down, self._send, colour=colour)
        self.keyboard = Keyboard(self.app.take_input, self.end)
        self.task = self.server.keep(self._play(self.app))

    def _sit_down(self, stage: Stage) -> Board:
        server, guest = self.server, fold(self.invitation.name)
        seat = Seat(server.host, stage, self.invitation.actor, self._pace)
        if self.farewell is not None:  # He was gone before his first frame, so his digest is still to come.
            stage.quit()
            return Board(seat)
        try:
            seat.news.add(what_was_missed(seat.view, server.visits.get(guest)))
            return Board(seat, lambda: server.note_visit(guest, visit_of(seat.view)))
        except Exception:
            server.host.leave(seat)  # No board exists to do that.
            raise

    def _pace(self) -> None:
        if not self.commands.take():
            raise Refusal(
                f"That is more than {limits.COMMANDS_A_SECOND} commands a second, so this one was dropped."
            )

    async def _play(self, app: RemoteApp) -> None:
        try:
            await app.play(limits.window(*self.channel.get_terminal_size()[:2]))
        finally:
            if failed := app.stage.failure or app.return_code:
                self.server.report(f"{self.invitation.name}'s screen failed: {failed!r}")
            self.end("Your screen failed. Nothing is lost; connect again." if failed else "")
            self.app = self.keyboard = self.task = None

    def _send(self, text: str) -> None:
        if self.farewell is not None:
            return
        if self.channel.get_write_buffer_size() > limits.UNREAD_OUTPUT:
            self.connection.abort()  # Closing the channel would wait for ever on a frozen client.
        with suppress(OSError):
            self.channel.write(text.encode())

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self.farewell is not None or not self.keyboard:
            return
        if not self.input.take(len(data)):
            self.end(f"That was more than {limits.INPUT_BYTES_A_SECOND:,} bytes of input a second.")
            return
        self.keyboard.feed(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if not self.input.take(limits.RESIZE_BYTES):
            self.end("The window changed size too often.")
        elif self.app:
            self.app.resize(*limits.window(width, height))

    def eof_received(self) -> bool:
        self.end("")
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("")

    def end(self, farewell: str) -> None:
        """Stop at once, give the client his terminal back, and say why."""
        if self.farewell is not None:
            return
        self.farewell = farewell
        if self.keyboard:
            self.keyboard.close()
        if self.app:
            self.app.stage.quit()
        with suppress(OSError):
            restore = RESTORE if self.app else ""
            self.channel.write((f"{restore}{farewell}\r\n" if farewell else restore).encode())
            self.channel.exit(1 if farewell else 0)
        self._cutting = asyncio.get_running_loop().call_later(PARTING_SECONDS, self.connection.abort)

    def forget(self) -> None:
        """The whole connection is gone, so no timer need hold on to it."""
        self.end("")
        self._cutting.cancel()
