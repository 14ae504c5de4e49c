"""A fault is logged by its kind and place. Its message is left out, since it may quote a student's data."""

import logging
import traceback
from asyncio import CancelledError

log = logging.getLogger("uvicorn.error")


def _without_messages(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    # Cutting open polls short is the ordinary way to stop, not a fault.
    if error is None:
        return "graceful shutdown" not in str(record.msg)
    if isinstance(error, CancelledError):
        return False
    # The application logs a fault before it replies, and then passes it on to the server.
    if "logged" in vars(error):
        return False
    vars(error)["logged"] = True
    frames = "".join(traceback.format_tb(error.__traceback__))
    record.msg = f"{record.getMessage().strip()}\n{frames}{type(error).__name__}"
    record.args = record.exc_info = None
    return True


def keep_data_out_of_logs() -> None:
    log.addFilter(_without_messages)
