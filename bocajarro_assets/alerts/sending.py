"""One message to one Apprise URL, with nothing of the URL in any log or error."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from bocajarro_assets.errors import UsageError

if TYPE_CHECKING:
    from apprise import NotifyBase

_SECONDS = 60


def service_of(url: str) -> "NotifyBase":
    from apprise import Apprise

    for quoting_urls in ("apprise", "urllib3"):
        logging.getLogger(quoting_urls).propagate = False
    service = Apprise.instantiate(url.strip())
    if service is None or not service.enabled:
        raise UsageError(
            "Apprise can't use that URL. Write it like mailtos://user:password@example.org, "
            "tgram://TOKEN/CHAT, slack://TOKEN/CHANNEL or, for a webhook, jsons://HOST/PATH."
        )
    return service


def send(url: str, title: str, body: str) -> str | None:
    """Returns why it failed, if it did."""
    from apprise import Apprise, NotifyFormat

    result = Apprise(service_of(url)).notify(
        body, title, body_format=NotifyFormat.TEXT, timeout=_SECONDS, log_level=logging.WARNING
    )
    if result:
        return None
    cause = " ".join(dict.fromkeys(each.message for each in result.logs())) or result.status.name
    secrets = set(re.findall(r"[^\W_]+", f"{url} {unquote(url)}"))
    return re.sub(r"[^\W_]+", lambda word: "…" if word[0] in secrets else word[0], cause)[:300]
