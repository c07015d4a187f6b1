"""One message to one Apprise URL, with nothing of the URL in any log or error."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from bocajarro_assets.errors import UsageError

if TYPE_CHECKING:
    from apprise import NotifyBase

_SECONDS = 60
_WORD = re.compile(r"[^\W_]+")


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
    if len(service) > 1:
        raise UsageError(
            "Give each recipient a URL of its own. If one of several failed, "
            "the others would get the same message at every retry."
        )
    return service


def send(url: str, title: str, body: str) -> str | None:
    """Returns why it failed, if it did."""
    from apprise import Apprise, NotifyFormat

    service = service_of(url)
    result = Apprise(service).notify(
        body, title, body_format=NotifyFormat.TEXT, timeout=_SECONDS, log_level=logging.WARNING
    )
    if result:
        return None
    cause = " ".join(dict.fromkeys(each.message for each in result.logs())) or result.status.name
    # Any long word of a URL may be a token, even in the place of its host.
    secrets = {word for word in _WORD.findall(f"{url} {unquote(url)}") if len(word) > 3}
    secrets.update(_WORD.findall(service.password or ""))
    return _WORD.sub(lambda word: "…" if word[0] in secrets else word[0], cause)[:300]
