"""The order of this computer's addresses. The adapters and the socket are made up."""

import socket
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest

from whysquared.web.serving import adapters

WIFI, CABLE = "192.168.1.20", "10.1.2.3"
VIRTUAL = {
    "VirtualBox Host-Only Network": ("192.168.56.1", "11-11-11-11-11-11"),
    "Ethernet 2": ("192.168.57.1", "0A-00-27-00-00-0C"),
    "vboxnet0": ("192.168.58.1", "11:11:11:11:11:11"),
    "vEthernet (WSL)": ("172.20.0.1", "00-15-5D-01-02-03"),
    "VMware Network Adapter VMnet8": ("192.168.99.1", "00-50-56-C0-00-08"),
    "docker0": ("172.17.0.1", "02:42:00:00:00:01"),
}
REAL = {
    "lo": ("127.0.0.1", "00:00:00:00:00:00"),
    "unplugged": ("10.0.0.9", "22:22:22:22:22:22"),
    "Bluetooth": ("169.254.3.4", "33:33:33:33:33:33"),
    "Ethernet": (CABLE, "44:44:44:44:44:44"),
    "Wi-Fi": (WIFI, "55:55:55:55:55:55"),
}
LAST = [address for address, _ in VIRTUAL.values()]


@pytest.fixture
def probe(monkeypatch):
    entries = {
        name: [
            SimpleNamespace(family=psutil.AF_LINK, address=hardware),
            SimpleNamespace(family=socket.AF_INET, address=address),
        ]
        for name, (address, hardware) in (VIRTUAL | REAL).items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in entries}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "socket", MagicMock())
    return socket.socket.return_value.__enter__.return_value


def test_the_default_route_comes_first_and_is_found_without_sending(probe):
    probe.getsockname.return_value = (WIFI, 50000)
    assert adapters.network_addresses() == [WIFI, CABLE, *LAST]
    socket.socket.assert_called_once_with(socket.AF_INET, socket.SOCK_DGRAM)
    assert [name for name, *_ in probe.method_calls] == ["connect", "getsockname"]


def test_a_virtual_switch_that_carries_the_default_route_comes_first(probe):
    probe.getsockname.return_value = ("172.20.0.1", 50000)
    assert adapters.network_addresses()[:3] == ["172.20.0.1", CABLE, WIFI]


def test_with_no_default_route_virtual_adapters_still_come_last(probe):
    probe.connect.side_effect = OSError
    assert adapters.network_addresses() == [CABLE, WIFI, *LAST]
