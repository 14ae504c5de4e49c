"""Keeps slow work off the event loop, which serves everyone's drags."""
