"""Where students should go to join: an address that their phones can reach, and its QR code."""

from dataclasses import dataclass
from ipaddress import ip_address

import segno
from pydantic import HttpUrl

from whysquared.settings import Settings
from whysquared.web.serving.addresses import addresses_for_others

RESTART = (
    "Only this computer can join. To let phones join, stop Why Squared and start it again with\n"
    "whysquared --host 0.0.0.0\nThe class will still be here."
)


@dataclass(frozen=True)
class Invitation:
    """A link with its QR code as an image's address; or, if phones could reach none, what to do about it."""

    link: str | None = None
    qr: str | None = None
    advice: str | None = None


def invitation(settings: Settings, code: str, site: HttpUrl) -> Invitation:
    found = addresses_for_others(settings, site)
    if not found.sites:
        return Invitation(advice=RESTART if ip_address(settings.host).is_loopback else found.advice)
    link = f"{found.sites[0]}class#{code}"
    qr = segno.make(link, error="m", micro=False).svg_data_uri(light="white", border=3, omitsize=True)
    return Invitation(link, qr)
