"""Errors whose message is meant for the user."""


class BocajarroError(Exception):
    """Work failed. The command prints the message and exits 1."""


class UsageError(BocajarroError):
    """The call or a setting is wrong. The command prints the message and exits 2."""
