"""Reads an uploaded file. This is a module apart, so that its process need not load the engine."""

import orjson

from whysquared.tables import Reading, read_table


def table_as_json(content: bytes, reading: Reading) -> bytes:
    return orjson.dumps(read_table(content, reading))
