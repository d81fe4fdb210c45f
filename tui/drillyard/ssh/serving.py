"""`serve`, at the app's prompt and in the shell."""

import asyncio
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from drillyard.app.process import on_ending_signals, tune_interpreter
from drillyard.base.errors import Refusal
from drillyard.commands.declaration import Invocation
from drillyard.commands.parser import check_keys
from drillyard.commands.reply import Reply
from drillyard.session.hub import CampaignHub
from drillyard.session.open_campaign import OpenCampaign
from drillyard.ssh.commands import HOST, PORT, STOP, serve

if TYPE_CHECKING:
    from drillyard.ssh.server import SshServer


class ServeVerb:
    """Carries out `serve` for one hub, and stops its server when the hub closes."""

    def __init__(self, hub: CampaignHub, report: Callable[[str], object] | None = None) -> None:
        """`report` is told of faults, in place of the screen of the GM at the machine."""
        self.server: SshServer | None = None
        self._hub = hub
        self._report = report or hub.report_fault
        hub.process_verbs[serve.verb] = self.carry_out
        hub.on_closing.append(self._stop)

    async def carry_out(self, invocation: Invocation) -> Reply:
        check_keys(invocation)
        arguments = invocation.arguments
        if arguments.get(STOP):
            arguments.allow_only((), "serve stop")
            if self.server is None:
                raise Refusal("This Drillyard is not serving.")
            await self._stop()
            return Reply(["No longer serving."])
        if self.server is None:
            return await self._start(arguments[HOST], arguments[PORT])
        if arguments.texts:
            raise Refusal(f"Already serving on port {self.server.port}. End that with: serve stop")
        return Reply(self.server.instructions())

    async def _start(self, address: str, port: int) -> Reply:
        from drillyard.ssh.server import SshServer  # The SSH library is slow to import.

        if not address:
            raise Refusal("host= needs an address, such as 127.0.0.1 or 0.0.0.0.")
        try:
            server = SshServer(self._hub, self._report)
            instructions = await server.start(address, port)
        except (OSError, UnicodeError) as error:
            raise Refusal(
                f"Cannot serve on {address}, port {port}: {_cause(error)}. Try another host= or port=."
            ) from None
        self.server = server
        return Reply(instructions)

    async def _stop(self) -> None:
        server = self.server
        self.server = None
        if server:
            await server.stop()


def _cause(error: OSError | UnicodeError) -> str:
    """A socket's own message repeats the address, so the system's plain words are used where they exist."""
    if isinstance(error, OSError) and error.errno and error.errno > 0 and not error.filename:
        return os.strerror(error.errno)
    return str(error)


async def serve_until_stopped(
    campaign: OpenCampaign, invocation: Invocation, say: Callable[[Iterable[str]], object]
) -> None:
    """Serve with no screen of our own, until a signal ends the process."""

    def report(fault: str) -> None:
        say([fault])

    hub = CampaignHub(campaign)
    hub.on_save_trouble = report
    stopped = asyncio.Event()
    tune_interpreter()
    on_ending_signals(stopped.set)
    try:
        reply = await ServeVerb(hub, report).carry_out(invocation)
        advice = "Ctrl+C stops it. To play as GM, connect too, after: invite NAME role=gm"
        say([*reply.lines, advice, *hub.warnings])
        await stopped.wait()
    finally:
        await hub.close()
