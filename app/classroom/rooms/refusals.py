"""Why a room says no. Each message is a sentence for whoever asked."""


class RoomError(Exception):
    pass


class NoRoomError(RoomError):
    def __init__(self) -> None:
        super().__init__("No class has that code. Either it was mistyped or the class has ended.")


class NotAllowedError(RoomError):
    """The token is not one that may do this."""


class NotNowError(RoomError):
    """The question is closed, or something is full."""


class TooFastError(RoomError):
    """Asking again in a moment may work."""


class NoStorageError(RoomError):
    """The database cannot be used."""
