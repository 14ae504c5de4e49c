"""Keeps a user's table in memory, so that a page need not send it again at every move of a drag.

A request with the header `Keep-Table` gives a random key, under which the worker keeps its body. One with
`Use-Table` and that key leaves its scene's data out. Only the page knows its key. A worker that lacks the
table answers 204, which a browser does not log as an error, and the page then sends the table again.
"""

import re
import secrets
from dataclasses import dataclass

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from whysquared.scene import Table
from whysquared.web import limits, validation
from whysquared.web.computing.recent import Recent

BYTES_IN_CELL, LEAST_BYTES = 32, limits.KB


class _SceneWithTable(BaseModel):
    data: Table


class _RequestWithTable(BaseModel):
    scene: _SceneWithTable


class MissingTableError(Exception):
    """This process does not have the table, and needs the body that holds it."""


_read: Recent[Table] = Recent(limits.KEPT_TABLE_BYTES)


@dataclass(frozen=True)
class KeptTable:
    """`name` belongs to one upload, even if its key is used again. A pool is first sent no `body`."""

    name: str
    body: bytes = b""

    def read(self) -> Table:
        """The same object each time in one process, so that other caches can know it by identity."""
        if not (table := _read.get(self.name)):
            if not self.body:
                raise MissingTableError
            table = validation.parse(_RequestWithTable, self.body).scene.data
            cells = sum(len(column.values) for column in table.columns)
            _read.put(self.name, table, LEAST_BYTES + len(self.body) + BYTES_IN_CELL * cells)
        return table


class KeptTables(Recent[KeptTable]):
    def __init__(self) -> None:
        super().__init__(limits.KEPT_TABLE_BYTES)

    def for_request(self, headers: dict[bytes, bytes], body: bytes) -> KeptTable | None:
        """Does what a request's headers ask, and gives the table that its scene left out, if any."""
        if b"keep-table" in headers:
            self.put(
                _checked(headers[b"keep-table"]),
                KeptTable(secrets.token_hex(), body),
                LEAST_BYTES + len(body),
            )
        elif b"use-table" in headers:
            if table := self.get(_checked(headers[b"use-table"])):
                return table
            raise MissingTableError
        return None


def _checked(key: bytes) -> str:
    if not re.fullmatch(rb"[0-9a-f]{32}", key):
        raise HTTPException(400, "The key in Keep-Table or Use-Table must be 32 random hexadecimal digits.")
    return key.decode()
