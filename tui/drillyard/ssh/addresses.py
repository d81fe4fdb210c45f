"""The addresses at which guests can reach this machine. Finding them sends nothing to anyone."""

import ipaddress
import re

from drillyard.base.errors import Refusal
from drillyard.session.remote_status import Route

LOOPBACK = "127.0.0.1"
# Bridges to containers and virtual machines, which no other computer can reach.
INTERNAL_ADAPTERS = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|lx[cd]br|cni|podman|bridge1|awdl|llw")
INTERNAL_WINDOWS_ADAPTERS = re.compile(r"hyper-v|virtualbox|vmware")
VPN_ADAPTERS = re.compile(r"^(u?tun|tap|wg|zt|ppp|ham)|tailscale|wireguard|zerotier|vpn")
HOST_NAME = re.compile(r"[a-z0-9]([a-z0-9-]{0,62})(\.[a-z0-9][a-z0-9-]{0,62})*")
HOST_AND_PORT = re.compile(r"(?:ssh://)?(?:\[(?P<six>[^\]]+)\]|(?P<host>[^:]+))(?::(?P<port>[0-9]{1,5}))?/?")


def interfaces() -> list[tuple[str, str]]:
    """Each address of this machine, with the name of its adapter."""
    import ifaddr

    return [
        (adapter.nice_name, each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
    ]


def network_addresses(version: int) -> list[str]:
    """Those that another machine can reach: the local network's first, and then a VPN's."""
    is_vpn = {}
    for adapter, text in interfaces():
        name = adapter.casefold()
        address = ipaddress.ip_address(text)
        is_internal = INTERNAL_ADAPTERS.match(name) or INTERNAL_WINDOWS_ADAPTERS.search(name)
        if address.version == version and not (address.is_loopback or address.is_link_local or is_internal):
            is_vpn[text] = bool(VPN_ADAPTERS.search(name))
    return sorted(is_vpn, key=lambda text: is_vpn[text])


def routes_to(listened_on: str, port: int, advertised: str) -> tuple[Route, ...]:
    """The farthest-reaching first. There is always one."""
    routes = []
    if advertised:
        host, own_port = read_address(advertised)
        routes.append(Route("advertised", host, own_port or port))
    address = ipaddress.ip_address(listened_on)
    if address.is_unspecified:
        loopback = LOOPBACK if address.version == 4 else "::1"
        found = [Route("network", each, port) for each in network_addresses(address.version)]
        routes += found or [Route("machine", loopback, port)]
    else:
        routes.append(Route("machine" if address.is_loopback else "network", listened_on, port))
    return tuple(routes)


def read_address(text: str) -> tuple[str, int | None]:
    """A host's name or address, and its port if one is given. It will be pasted into guests' shells."""
    text = text.strip().casefold()
    found = HOST_AND_PORT.fullmatch(text)
    host = (found["six"] or found["host"]) if found else text
    port = int(found["port"]) if found and found["port"] else None
    if port is not None and not 0 < port < 2**16:
        raise Refusal(f"{port} is not a port from 1 to 65,535.")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        address = None
    is_name = HOST_NAME.fullmatch(host) and not host.rpartition(".")[2].isdigit()
    if not (address or is_name) or "%" in host:
        raise Refusal(f'"{text}" is not an address. Write one such as example.org or example.org:2222.')
    if host == "localhost" or (address and (address.is_unspecified or address.is_loopback)):
        raise Refusal(f"No guest can reach you at {host}. Give a public, VPN or tunnel address.")
    return host, port
