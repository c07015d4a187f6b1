"""The ways a download ends without a page."""

from bocajarro_assets.errors import BocajarroError


class FetchError(Exception):
    """This page can't be had now, and asking again at once would not help."""


class TransientError(FetchError):
    """Worth another try."""

    def __init__(self, cause: str, *, site_wide: bool = False) -> None:
        super().__init__(cause)
        self.site_wide = site_wide


class CertificateError(FetchError):
    """The host can't prove who it is. The message has the remedy."""


class GoneError(FetchError):
    """The site says that there is no such page."""


class ForbiddenError(FetchError):
    """robots.txt forbids it."""


class SiteUnavailableError(BocajarroError):
    """No page can be had now, so the whole run gives up."""


class StoppedError(Exception):
    """The run was asked to stop."""
