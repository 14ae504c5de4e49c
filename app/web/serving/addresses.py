"""The addresses at which other people reach the site: for links, frames and a class's QR code."""

from dataclasses import dataclass
from ipaddress import ip_address

from pydantic import HttpUrl

from whysquared.settings import Settings
from whysquared.web.serving.welcome import for_students


@dataclass(frozen=True)
class Addresses:
    """Roots of the site, the likeliest first. If there is none, `advice` says how to get one."""

    sites: list[str]
    advice: str | None = None


def _is_this_computer(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def addresses_for_others(settings: Settings, site: HttpUrl) -> Addresses:
    """`site` is the root as the asking browser sees it. Only that browser knows of any proxy."""
    if not (settings.public_url or _is_this_computer(site.host or "")):
        return Addresses([f"{str(site).rstrip('/')}/"])
    found = for_students(settings)
    return Addresses([], found) if isinstance(found, str) else Addresses(found)
