"""What the GM needs to know, and to send to the guests, once a campaign is served."""

import ipaddress
import shlex
import socket
from collections.abc import Collection, Iterator

from drillyard.ssh.invitations import Invitation


def instructions(
    campaign_name: str, address: str, port: int, fingerprint: str, invitations: Collection[Invitation]
) -> Iterator[str]:
    """`address` is the one that is listened on, and `fingerprint` is the host key's."""
    ip_address = ipaddress.ip_address(address)
    machine = socket.gethostname() if ip_address.is_unspecified else address

    def line_to_connect(name: str) -> str:
        return f"ssh -p {port} {shlex.quote(name)}@{machine}"

    yield f"Serving {campaign_name} on {address}, port {port}."
    yield f"Host key, for players to check: {fingerprint}"
    for invitation in invitations:
        yield f"Send to {invitation.name} ({invitation.role}): {line_to_connect(invitation.name)}"
    if not invitations:
        yield f"Nobody is invited. After invite NAME, send: {line_to_connect('NAME')}"
    if ip_address.is_loopback:
        yield "Only this machine can connect. To open it to the network, serve with host=0.0.0.0 instead."
    else:
        yield f"Players beyond your own network also need port {port} forwarded to this machine."
