"""Links and files. A link's fragment is a name, `=`, and the file's JSON, deflated, in URL-safe base 64."""

import base64
import json
import zlib

import orjson
from pydantic import BaseModel, ValidationError

from whysquared.errors import InputError
from whysquared.scene.scene import Scene

MAX_FRAGMENT = 8_000
MAX_UNPACKED = 1_000_000

_DAMAGED = "this link is damaged or was cut short; ask for it again"
_OTHER_FILE = "this is not a scene file; to open a table of data, press Use your own in the lab"


def pack(name: str, stored: BaseModel) -> str | None:
    """None when it is too large for a link. Defaults are written out, so they are free to change."""
    text = stored.model_dump_json().encode()
    if len(text) > MAX_UNPACKED:
        return None
    fragment = f"{name}=" + base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    return fragment if len(fragment) <= MAX_FRAGMENT else None


def json_in_link(name: str, fragment: str) -> object:
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(fragment.removeprefix(f"{name}=") + "==")
        stored = orjson.loads(unpacker.decompress(packed, MAX_UNPACKED))
    except (ValueError, zlib.error):
        raise InputError("fragment", _DAMAGED) from None
    if not unpacker.eof:  # The checksum comes last.
        raise InputError("fragment", _DAMAGED)
    return stored


def json_in_file(name: str, content: bytes, other_file: str) -> object:
    """`other_file` is the message for a file that does not even begin like JSON."""
    try:
        return json.loads(content)  # Unlike orjson, this reads a file that an editor saved with a BOM.
    except (ValueError, RecursionError):
        damaged = f"this {name} file is damaged or was cut short; ask for it again"
        raise InputError("file", damaged if content.lstrip().startswith(b"{") else other_file) from None


def to_fragment(scene: Scene) -> str | None:
    return pack("scene", scene)


def from_fragment(fragment: str) -> Scene:
    return from_stored(json_in_link("scene", fragment), "fragment")


def from_file(content: bytes) -> Scene:
    return from_stored(json_in_file("scene", content, _OTHER_FILE), "file")


def from_stored(stored: object, field: str) -> Scene:
    """Read the JSON of a link or a file. A later format version adds its migration here."""
    fields = stored if isinstance(stored, dict) else {}
    if fields.get("format") == "lecture":
        raise InputError(field, "this is a lecture, not a scene; open it on the Teachers page")
    if not isinstance(version := fields.get("version"), int):
        raise InputError(field, "this is not a Why Squared scene")
    if version > Scene().version:
        raise InputError(field, "this scene was made by a newer Why Squared; upgrade to open it")
    try:
        return Scene.model_validate(stored)
    except ValidationError:
        raise InputError(field, "this scene is damaged: it holds a setting that cannot be right") from None
