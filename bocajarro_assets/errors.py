"""Errors whose message is meant for the user."""


class BocajarroError(Exception):
    """Work failed. The command prints the message and exits 1."""


class UsageError(BocajarroError):
    """The call or a setting is wrong. The command prints the message and exits 2."""

    def __init__(self, message: str, spanish: str | None = None) -> None:
        """`spanish` is for a mistake that a visitor of the reader can make."""
        super().__init__(message)
        self.spanish = spanish
