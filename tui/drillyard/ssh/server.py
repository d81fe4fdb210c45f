"""The SSH server of one campaign."""

import asyncio
import gc
import ipaddress
import socket
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from typing import Any

import asyncssh

from drillyard.app.host import Host
from drillyard.campaign.model.roles import LOCAL_GM
from drillyard.play import repair
from drillyard.ssh import limits
from drillyard.ssh.commands import connect_line
from drillyard.ssh.door import Door
from drillyard.ssh.invitations import GuestList, Invitation, Visit, configuration_folder, write_private
from drillyard.ssh.sitting import PARTING_SECONDS
from drillyard.base.errors import Refusal

ROUND_SECONDS = 0.5
DEPARTURES_PER_COLLECTION = 8


def host_key() -> asyncssh.SSHKey:
    path = configuration_folder() / "host_key"
    if not path.exists():
        write_private(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    try:
        return asyncssh.read_private_key(path)
    except ValueError:
        raise Refusal(f"{path} is damaged. Delete it to make a new host key, and tell the players.") from None


class Server:
    def __init__(self, host: Host, report: Callable[[str], object]) -> None:
        """`report` tells the GM at the machine of a fault."""
        self.host, self.report = host, report
        self.guests = GuestList(host.game.folder.path, host.game.book.identity)
        self.visits = self.guests.visits()
        self.doors: list[Door] = []
        self.failed_logins = limits.FailedLogins()
        self.key = host_key()
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_unsaved_visits = False
        self._list_was_missing = False
        self._list_was_unreadable = False
        self.departures = 0  # Since the last collection.

    async def start(self, address: str, port: int) -> list[str]:
        """Listen, and return what the GM needs to know."""
        self.guests.read()
        self._listener = await asyncssh.listen(
            address,
            port,
            server_factory=lambda: Door(self),
            server_host_keys=[self.key],
            config=None,
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            kbdint_auth=False,
            gss_host=None,
            compression_algs=["none"],
            max_startups=None,  # It would turn guests away at random. The door has its own rule.
            max_auth_tries=limits.LOGIN_TRIES,
            login_timeout=limits.LOGIN_SECONDS,
            keepalive_interval=limits.KEEPALIVE_SECONDS,
            keepalive_count_max=limits.KEEPALIVES_MISSED,
        )
        self.address, self.port = self._listener.sockets[0].getsockname()[:2]
        try:
            reseeded = await self._hide_seed()
        except Refusal:
            self._listener.close()
            raise
        self._rounds = asyncio.create_task(self._make_rounds())
        self.host.notice = f"Serving on port {self.port}"
        self.host.tell_all()
        gc.collect()
        gc.freeze()  # Or each full collection would walk the libraries, and pause every client.
        said = list(self.instructions())
        if reseeded:
            said.append("The seed could have been guessed from the rolls, so it was replaced.")
        return said

    def instructions(self) -> Iterator[str]:
        ip = ipaddress.ip_address(self.address)
        address = socket.gethostname() if ip.is_unspecified else self.address
        yield f"Serving {self.host.game.folder.path.name} on {self.address}, port {self.port}."
        yield f"Host key, for players to check: {self.key.get_fingerprint()}"
        invitations = list(self.guests.read().values())
        yield from (
            f"Send to {each.name} ({each.role}): {connect_line(each.name, address, self.port)}"
            for each in invitations
        )
        if not invitations:
            yield f"Nobody is invited. After invite NAME, send: {connect_line('NAME', address, self.port)}"
        if ip.is_loopback:
            yield "Only this machine can connect. To open it to the network, serve with host=0.0.0.0 instead."
        else:
            yield f"Players beyond your own network also need port {self.port} forwarded to this machine."

    async def _hide_seed(self) -> bool:
        if guessable := repair.is_guessable(self.host.game.book.seed):
            await self.host.execute(repair.reseed.line({}), LOCAL_GM, lambda done, asked: True)
        return guessable

    def keep(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    def note_visit(self, guest: str, visit: Visit) -> None:
        self.visits[guest] = visit
        self._has_unsaved_visits = True

    async def _make_rounds(self) -> None:
        """Invitations and the seed can be changed by another process, so they are looked at again."""
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self._show_out_the_revoked()
            with suppress(Refusal):
                await self._hide_seed()
            if self._has_unsaved_visits:
                self._has_unsaved_visits = False
                await asyncio.to_thread(self.guests.save_visits, dict(self.visits))
            if self.departures >= DEPARTURES_PER_COLLECTION:
                self.departures = 0
                gc.collect()  # An ended app is full of cycles, and an idle server would never collect them.

    def _show_out_the_revoked(self) -> None:
        seated = [door for door in self.doors if door.invitation]
        invited = self._invited() if seated else None
        if invited is None:
            return
        for door in seated:
            if door.invitation not in invited:
                door.show_out("Your invitation has been withdrawn.")

    def _invited(self) -> set[Invitation] | None:
        """Those who may stay, or None while that is not known."""
        try:
            invitations = self.guests.read_if_there()
        except Refusal as damage:
            if not self._list_was_unreadable:
                self.report(f"{damage} Until then, nobody new can connect.")
            self._list_was_unreadable = True
            return None
        self._list_was_unreadable = False
        # An editor may take the file away for a moment, so it counts as deleted only the second time.
        is_in_doubt = invitations is None and not self._list_was_missing
        self._list_was_missing = invitations is None
        return None if is_in_doubt else set((invitations or {}).values())

    async def stop(self) -> None:
        self._listener.close()
        self._rounds.cancel()
        doors = list(self.doors)
        for door in doors:
            door.show_out("The GM has stopped the server.")
        endings = [*self._tasks, *(asyncio.create_task(door.connection.wait_closed()) for door in doors)]
        if endings:
            await asyncio.wait(endings, timeout=2 * PARTING_SECONDS)
        self.guests.save_visits(self.visits)
        self.host.notice = ""
        self.host.tell_all()
