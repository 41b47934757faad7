"""Where the server listens, and under which names."""

import ipaddress
import re
import socket

import ifaddr

from sim.errors import Argument, Fault, InputError

LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")
# The adapters of containers, virtual machines and VPNs, which no phone at the table reaches.
_VIRTUAL = re.compile(
    r"(?i)^(br-|docker|lx[cd]|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt)"
    r"|hyper-v|tailscale|virtualbox|vmware|vpn|wireguard|wsl|zerotier"
)


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # a TypeError for a name that cannot be encoded
        said = getattr(error, "strerror", None) or "this computer has no such address"
        cause = said.partition(" (while")[0].lower()
        place = f"{Argument('host', host)} {Argument('port', port)}"
        raise InputError(Fault(f"cannot listen there: {cause}", place)) from None


def host_names(host: str, port: int) -> list[str]:
    """Each with its port, as a Host header spells it. The first is the one to give to a phone."""
    names = _own_addresses(":" in host) if host in _EVERYWHERE else [host.lower()]
    names += ["localhost"] * (LOOPBACK in names or "::1" in names)
    return [(f"[{name}]" if ":" in name else name) + f":{port}" * (port != 80) for name in names]


def _own_addresses(version_6: bool) -> list[str]:
    found = [
        (ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0]), adapter)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv6 == version_6
    ]
    ranked = [
        (
            address.is_loopback,
            address.is_link_local,
            bool(_VIRTUAL.search(adapter.nice_name)),
            address.packed[-1] == 1,  # this computer runs that network, as it does a virtual one
            place,
            str(address),
        )
        for place, (address, adapter) in enumerate(found)
        if not (version_6 and address.is_link_local)  # a browser cannot open one
    ]
    return [each[-1] for each in sorted(ranked)]
