"""A scene as the fragment of a link: `scene=` and then its JSON, deflated, in URL-safe base 64."""

import base64
import json
import zlib

import orjson
from pydantic import ValidationError

from whysquared.errors import InputError
from whysquared.scene.scene import Scene

PREFIX = "scene="
MAX_FRAGMENT = 8_000
MAX_UNPACKED = 1_000_000

_DAMAGED = "this link is damaged or was cut short; ask for it again"
_DAMAGED_FILE = "this scene file is damaged or was cut short; ask for it again"
_OTHER_FILE = "this is not a scene file; to open a table of data, press Use your own in the lab"


def to_fragment(scene: Scene) -> str | None:
    """None when the scene is too large for a link. Defaults are written out, so they are free to change."""
    text = scene.model_dump_json().encode()
    if len(text) > MAX_UNPACKED:
        return None
    fragment = PREFIX + base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    return fragment if len(fragment) <= MAX_FRAGMENT else None


def from_fragment(fragment: str) -> Scene:
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(fragment.removeprefix(PREFIX) + "==")
        stored = orjson.loads(unpacker.decompress(packed, MAX_UNPACKED))
    except (ValueError, zlib.error):
        raise InputError("fragment", _DAMAGED) from None
    if not unpacker.eof:  # The checksum comes last.
        raise InputError("fragment", _DAMAGED)
    return from_stored(stored, "fragment")


def from_file(content: bytes) -> Scene:
    try:
        stored = json.loads(content)  # Unlike orjson, this reads a file that an editor saved with a BOM.
    except (ValueError, RecursionError):
        cut_short = content.lstrip().startswith(b"{")
        raise InputError("file", _DAMAGED_FILE if cut_short else _OTHER_FILE) from None
    return from_stored(stored, "file")


def from_stored(stored: object, field: str) -> Scene:
    """Read the JSON of a link or a file. A later format version adds its migration here."""
    version = stored.get("version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(field, "this is not a Why Squared scene")
    if version > Scene().version:
        raise InputError(field, "this scene was made by a newer Why Squared; upgrade to open it")
    try:
        return Scene.model_validate(stored)
    except ValidationError:
        raise InputError(field, "this scene is damaged: it holds a setting that cannot be right") from None
