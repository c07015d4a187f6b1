"""A standing in plain words, in either language. They can quote no article."""

from dataclasses import replace

from bocajarro_assets.coverage.standing import DERIVE, Presence, Standing
from bocajarro_assets.wording import in_words, say


def cause_of(standing: Standing, language: str = "en") -> str:
    day = in_words(language, standing.tried_at.date()) if standing.tried_at else None
    code = f" (HTTP {standing.http_status})" if standing.http_status else ""
    if standing.unreadable:
        key = "cause unreadable on" if day else "cause unreadable"
    elif standing.remedy == DERIVE:
        key = "cause unread"
    else:
        key = f"cause {standing.status}"
    parts = [say(language, key, day, code)]
    if standing.is_of_a_pdf and not standing.held:
        parts.insert(0, say(language, "in a pdf"))
    if standing.held and standing.is_refusal:
        parts.append(say(language, "copy kept"))
    return " ".join(parts)


def remedy_of(standing: Standing, language: str = "en") -> str:
    """Backticks mark a command."""
    if standing.status is Presence.FORBIDDEN:
        return say(language, "save by hand" if standing.remedy else "obeyed", standing.remedy)
    if standing.remedy is None:
        return ""
    if not standing.is_refusal:
        return say(language, "brings it", standing.remedy)
    parts = [say(language, "tries again", standing.remedy)]
    if standing.next_try:
        parts.append(say(language, "next try", in_words(language, standing.next_try.date())))
    if standing.status is Presence.GONE and not standing.held:
        parts.append(say(language, "import a copy"))
    return " ".join(parts)


def why_no_pdf_helps(awaits_scans: bool, language: str = "en") -> str:
    """For an article that lacks part of its text, though it has every PDF that it links to."""
    return say(language, "in unread scans" if awaits_scans else "in no pdf")


def for_anyone(standing: Standing) -> Standing:
    """With a reason that is safe to publish."""
    return replace(standing, reason=cause_of(standing))
