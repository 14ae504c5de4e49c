"""This computer's addresses on its networks, in the order in which a phone is likely to reach them."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import psutil

# The names of bridges, tunnels and virtual machines' adapters begin with these.
VIRTUAL_NAMES = (
    *("br", "docker", "hyper-v", "lxc", "lxd", "podman", "tailscale", "tap", "tun", "utun"),
    *("vbox", "veth", "virbr", "virtualbox", "vm", "wg", "zerotier", "zt"),
)
# Windows may call one just "Ethernet 2". Its hardware address still shows VirtualBox, VMware or Hyper-V.
VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0", "00:15:5d")
# This address is reserved for documentation, so only the default route leads to it.
ELSEWHERE = ("203.0.113.1", 9)


def _default_address() -> str | None:
    """Connecting a datagram socket sends nothing. It only makes the system choose a route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(ELSEWHERE)
        return str(probe.getsockname()[0])
    return None


def network_addresses() -> list[str]:
    """The IPv4 addresses: the default route's first, and those of virtual adapters last."""
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    is_virtual = {}
    for name, entries in psutil.net_if_addrs().items():
        hardware = [entry.address for entry in entries if entry.family == psutil.AF_LINK]
        virtual = name.lower().startswith(VIRTUAL_NAMES) or any(
            address.lower().replace("-", ":").startswith(VIRTUAL_HARDWARE) for address in hardware
        )
        for entry in entries:
            if name in working and entry.family == socket.AF_INET and _is_reachable(entry.address):
                is_virtual[entry.address] = virtual
    default = _default_address()
    return sorted(is_virtual, key=lambda address: (address != default, is_virtual[address]))


def _is_reachable(address: str) -> bool:
    parsed = ip_address(address)
    return not (parsed.is_loopback or parsed.is_link_local)
