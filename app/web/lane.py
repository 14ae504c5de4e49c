"""Keeps slow requests away from the event loop that serves everyone's drags."""


def expect(seconds: float) -> None:
    """Declare, before doing it, roughly how long this request will compute for."""
