"""`serve`, at the app's prompt and in the shell."""

import asyncio
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from drillyard.app.host import Host
from drillyard.app.process import on_ending_signals, tune_interpreter
from drillyard.campaign.language import Line, check_keys
from drillyard.commands.reply import Reply
from drillyard.session.open_campaign import OpenCampaign
from drillyard.ssh.commands import HOST, PORT, STOP, serve
from drillyard.base.errors import Refusal

if TYPE_CHECKING:
    from drillyard.ssh.server import Server


class Service:
    """Gives a host the verb `serve`."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.server: Server | None = None
        self.report: Callable[[str], object] = host.warn
        host.own_verbs[serve.verb] = self.serve
        host.on_closing.append(self.stop)

    async def serve(self, line: Line) -> Reply:
        from drillyard.ssh.server import Server  # The SSH library is slow to import.

        check_keys(line)
        if line.given.get(STOP):
            line.given.allow_only((), "serve stop")
            if not self.server:
                raise Refusal("This Drillyard is not serving.")
            await self.stop()
            return Reply(["No longer serving."])
        if self.server and not line.given.texts:
            return Reply(list(self.server.instructions()))
        if self.server:
            raise Refusal(f"Already serving on port {self.server.port}. End that with: serve stop")
        address, port = line.given[HOST], line.given[PORT]
        if not address:
            raise Refusal("host= needs an address, such as 127.0.0.1 or 0.0.0.0.")
        try:
            server = Server(self.host, self.report)
            instructions = await server.start(address, port)
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = f"{os.strerror(number)}" if number > 0 and not getattr(error, "filename", None) else error
            raise Refusal(
                f"Cannot serve on {address}, port {port}: {cause}. Try another host= or port=."
            ) from None
        self.server = server
        return Reply(instructions)

    async def stop(self) -> None:
        server, self.server = self.server, None
        if server:
            await server.stop()


async def serve_until_stopped(game: OpenCampaign, line: Line, say: Callable[[Iterable[str]], object]) -> None:
    host, stopped = Host(game), asyncio.Event()
    service = Service(host)
    service.report = lambda fault: say([fault])
    host.on_save_trouble = service.report
    tune_interpreter()
    on_ending_signals(stopped.set)
    try:
        say(
            [
                *(await service.serve(line)).lines,
                "Ctrl+C stops it. To play as GM, connect too, after: invite NAME role=gm",
                *host.warnings,
            ]
        )
        await stopped.wait()
    finally:
        await host.close()
