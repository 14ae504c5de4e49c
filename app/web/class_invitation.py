"""Where students should go to join: an address that their phones can reach, and its QR code."""

from dataclasses import dataclass
from ipaddress import ip_address

import segno

from whysquared.settings import Settings
from whysquared.web.welcome import for_students

RESTART = (
    "Only this computer can join. To let phones in, stop Why Squared and start it again with\n"
    "whysquared --host 0.0.0.0\nThe class will still be here."
)


@dataclass(frozen=True)
class Invitation:
    """A link with its QR code as an image's address; or, if phones could reach none, what to do about it."""

    link: str | None = None
    qr: str | None = None
    advice: str | None = None


def _is_local(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def invitation(settings: Settings, code: str, site: str, host: str) -> Invitation:
    """`site` is the root as the teacher's browser sees it, which alone knows of any proxy."""
    if settings.public_url or _is_local(host):
        if not settings.public_url and _is_local(settings.host) and settings.host not in ("0.0.0.0", "::"):
            return Invitation(advice=RESTART)
        sites = for_students(settings)
        if isinstance(sites, str):
            return Invitation(advice=sites)
        site = sites[0]
    link = f"{site.rstrip('/')}/class#{code}"
    qr = segno.make(link, error="m", micro=False).svg_data_uri(light="white", border=3, omitsize=True)
    return Invitation(link, qr)
