"""Where the server listens, and under which names."""

import ipaddress
import os
import socket

import ifaddr

from sim.errors import Argument, Fault, InputError

LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # a TypeError for a name that cannot be encoded
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code).lower() if code > 0 else "this computer has no such address"
        place = f"{Argument('host', host)} {Argument('port', port)}"
        raise InputError(Fault(f"cannot listen there: {cause}", place)) from None


def host_names(host: str, port: int) -> list[str]:
    """Each with its port, as a Host header spells it. The first is the one to give to a phone."""
    names = _own_addresses(":" in host) if host in _EVERYWHERE else [host.lower()]
    names += ["localhost"] * (LOOPBACK in names or "::1" in names)
    return [(f"[{name}]" if ":" in name else name) + f":{port}" * (port != 80) for name in names]


def _own_addresses(version_6: bool) -> list[str]:
    found = [
        ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv6 == version_6
    ]
    # A home network's addresses are likelier to reach a phone than a container's or a VPN's.
    found.sort(key=lambda a: (a.is_loopback, a.is_link_local, not str(a).startswith("192.168.")))
    return list(map(str, found))
