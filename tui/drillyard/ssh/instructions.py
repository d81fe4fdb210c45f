"""What the GM needs to know once a campaign is served, and the message to send to each guest."""

from collections.abc import Collection, Iterator, Sequence

from drillyard.campaign.model.roles import ROLE_TITLES
from drillyard.session.remote_status import Route
from drillyard.ssh.invitations import Invitation
from drillyard.ssh.server_status_file import LiveServer

OTHER_ROUTES_TOLD = 2
FROM_WHERE = {
    "advertised": "",
    "network": "It works from the GM's own network.",
    "machine": "Only the GM's own machine can connect, so far.",
}


def instructions(
    campaign_name: str, server: LiveServer, routes: Sequence[Route], invitations: Collection[Invitation]
) -> Iterator[str]:
    route = routes[0]
    yield f"Serving {campaign_name} on {server.address}, port {server.port}."
    yield f"Host key, for players to check: {server.fingerprint}"
    for invitation in invitations:
        yield f"Send to {invitation.name} ({invitation.role}): {route.ssh_line(invitation.login)}"
    if invitations:
        yield "For a whole message to send, with the steps for every system: invitations NAME"
    else:
        yield f"Nobody is invited. After invite NAME, send: {route.ssh_line('NAME')}"
    if route.reach == "machine" and route.host == server.address:
        yield "Only this machine can connect. To open it to the network, serve with host=0.0.0.0 instead."
    elif route.reach == "machine":
        yield "Only this machine can connect, since it is on no network."
    elif route.reach == "network":
        yield "That works on your own network. For players beyond it, give an address with: advertise ADDRESS"


def message_to_guest(
    campaign_name: str,
    invitation: Invitation,
    routes: Sequence[Route],
    fingerprint: str,
    passphrase: str = "",
) -> list[str]:
    """All that a guest needs. The passphrase is known only when it has just been made."""
    route, *others = routes
    login = invitation.login
    near = [each for each in others if each.reach == "network"][:OTHER_ROUTES_TOLD]
    if passphrase:
        proof = ["When it asks for a password, paste this. Nothing shows as you do.", f"    {passphrase}"]
    elif invitation.passphrase_hash:
        proof = ["When it asks for a password, paste the passphrase that you were sent."]
    else:
        proof = ["Your own SSH key lets you in."]
    return [
        f"You are invited to {campaign_name}, as a {ROLE_TITLES[invitation.role]}.",
        "Open PowerShell on Windows, or Terminal on macOS or Linux, and enter:",
        f"    {route.ssh_line(login)}",
        *filter(None, [FROM_WHERE[route.reach]]),
        *(f"On the GM's own network or VPN, you can also try: {each.ssh_line(login)}" for each in near),
        "The first time, answer yes if it shows this fingerprint:",
        f"    {fingerprint}",
        *proof,
        "On a phone, use an SSH app such as Termius or ConnectBot, with:",
        f"    host {route.host}, port {route.port}, user {login}",
        "Once you are in, ? lists the keys and q leaves.",
    ]
