"""A fault is logged by its kind and place. Its message is left out, since it may quote a student's data."""

import logging
import traceback
from asyncio import CancelledError


def _without_messages(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if error is not None:
        frames = "".join(traceback.format_tb(error.__traceback__))
        record.msg = f"{record.getMessage().strip()}\n{frames}{type(error).__name__}"
        record.args = record.exc_info = None
    # Cutting open polls short is the ordinary way to stop, not a fault.
    return not (isinstance(error, CancelledError) or "graceful shutdown" in str(record.msg))


def keep_data_out_of_logs() -> None:
    logging.getLogger("uvicorn.error").addFilter(_without_messages)
