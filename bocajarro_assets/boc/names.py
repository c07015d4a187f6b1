"""What people type to name a bulletin or an article: an id, an address, a CVE or an act."""

import datetime
import re
import unicodedata
from dataclasses import dataclass, field

from bocajarro_assets.boc.acts import (
    ACT_NUMBER,
    KIND,
    NUMBER_SIGN,
    TYPED_ABBREVIATION,
    act_number,
    date_after,
    full_year,
    kind_of,
)
from bocajarro_assets.boc.addresses import (
    FIRST_YEAR,
    SEDE,
    Address,
    PageKind,
    parse_address,
    pdf_address,
)
from bocajarro_assets.boc.provisions.anchors import named_anchors
from bocajarro_assets.boc.provisions.numerals import ORDINAL
from bocajarro_assets.boc.spanish import find_date


@dataclass(frozen=True, slots=True)
class BulletinName:
    year: int
    number: int


@dataclass(frozen=True, slots=True)
class ArticleName:
    """An article by its address. `item` has at least three characters, as in its id."""

    year: int
    bulletin: int
    item: str


@dataclass(frozen=True, slots=True)
class NumberName:
    """An article by its printed number, as a CVE gives it."""

    year: int
    bulletin: int
    number: int


@dataclass(frozen=True, slots=True)
class ActName:
    """An act by its number or, if it has none, by its date."""

    kind: str
    number: str | None
    date: datetime.date | None = None
    provision: str | None = None
    """An anchor, where only one part of the act is meant."""
    rest: str = field(default="", compare=False)
    """Whatever else was typed, such as the act's issuer or subject."""
    bulletin: BulletinName | None = None


Name = BulletinName | ArticleName | NumberName | ActName

_LONGEST = 2000
_READER_PATH = re.compile(
    r"(?:^|/)(?:articles|bulletins)/(\d{4}/\d+(?:/\d+[a-z]*)?)"
    r"(?:/history|/(?:pictures|provisions)/[^/?#]+)?/?(?:[?#]\S*)?$"
)
_WRAPPING = " \"'`«»“”‘’<>()[].,;"
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
GAZETTE = r"(?:b\.? ?o\.? ?c\.?|bolet[ií]n(?: oficial de canarias)?)"
_YEAR = r"((?:19|20)\d\d)"
_PART = r"(?: ?[/_-] ?| )"
_ID = re.compile(
    rf"/?(?:{GAZETTE}{_PART}?)?{_YEAR}{_PART}(\d{{1,3}})"
    rf"(?:{_PART}(\d{{1,6}}[a-z]{{0,3}})(?:\.html?)?)?/?"
)
_CVE = re.compile(
    rf"(?:cve:? ?)?boc{_PART}([as]){_PART}{_YEAR}{_PART}(\d{{1,3}})(?:{_PART}(\d{{1,6}}))?"
)
_CITED = re.compile(rf"(?:{GAZETTE},? ?)?{NUMBER_SIGN}?(\d{{1,3}})(?: ?/ ?|,? del? |, )(.+)")
_DATED_YEAR = re.compile(r"\d{1,2}[./-]\d{1,2}[./-](\d\d|\d{4})|(\d{4})")
_ACT = re.compile(
    rf"(?:(?P<before>.{{4,120}}?)(?:,? del?|,)? )??(?:el |la )?"
    rf"(?P<kind>{KIND}|{TYPED_ABBREVIATION}|[dlo](?= ?\d+/))"
    r"(?: territorial| conjunta| canari[ao]| auton[óo]mic[ao])?"
    rf"(?: ?{NUMBER_SIGN}?(?P<ministry>[a-z]{{3}}/)?{ACT_NUMBER}|(?=,? (?:de|n|\d)))"
)
_PART_NAMED = re.compile(
    r"(?:el |la )?(?:art|disp|anexo|base|cl[áa]usula|t[íi]tulo|cap[íi]tulo|apartado|resuelvo|punto"
    r"|letra|párrafo|pre[áa]mbulo)"
)
_IN_BULLETIN = re.compile(rf",? ?\(?({GAZETTE}[^()]{{3,60}})\)?$")
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")


def parse_name(text: str) -> Name | None:
    """What the text names, or None if it names no bulletin, article or act."""
    if len(text) > _LONGEST:
        return None
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = " ".join(unicodedata.normalize("NFC", visible).split())
    text = text.translate(_DASHES).strip(_WRAPPING).lower()
    if act := _from_act(_ISO_DATE.sub(r"\3.\2.\1", text)):
        return act
    name = _from_digits(text) or _from_url(text)
    if name is None or name.year < FIRST_YEAR:
        return None
    return name if (name.number if isinstance(name, BulletinName) else name.bulletin) else None


def name_of(address: Address) -> BulletinName | ArticleName | NumberName | None:
    """What an address names. An annex's PDF doesn't say whose it is, so it names its bulletin."""
    year, bulletin = address.year, address.bulletin
    if address.kind is PageKind.ARTICLE_PDF and address.origin == SEDE:
        return NumberName(year, bulletin, int(address.item))
    if address.kind in (PageKind.BULLETIN_ARTICLE, PageKind.ARTICLE_PDF):
        return ArticleName(year, bulletin, address.item.zfill(3))
    return BulletinName(year, bulletin) if bulletin else None


def _from_act(text: str) -> ActName | None:
    found = _ACT.match(text)
    if not found:
        return None
    number = (found["ministry"] or "").upper() + act_number(found) if found["serial"] else None
    day, end = date_after(text, found.end(), number)
    if not (number or day):
        return None
    issuer = re.split(r",? (?:de (?:fecha )?)?\d", text[found.end() : end])[0]
    rest, bulletin = text[end:], None
    if cited := _IN_BULLETIN.search(rest):
        name = _from_digits(cited[1].strip())
        rest, bulletin = rest[: cited.start()], name if isinstance(name, BulletinName) else None
    rest, part = rest.strip(" ,."), found["before"]
    if not part and _PART_NAMED.match(rest) and len(rest) < 60:
        rest, part = "", rest
    if part and re.fullmatch(ORDINAL, part):
        part = f"apartado {part}"
    anchors = named_anchors(part) if part and _PART_NAMED.match(part) else []
    if part and len(anchors) != 1:
        if found["before"]:
            return None
        rest, anchors = part, []
    rest = f"{issuer} {rest}".strip(" ,")
    return ActName(kind_of(found["kind"]), number, day, next(iter(anchors), None), rest, bulletin)


def _from_digits(text: str) -> BulletinName | ArticleName | NumberName | None:
    if found := _ID.fullmatch(text):
        year, bulletin, item = int(found[1]), int(found[2]), found[3]
        return ArticleName(year, bulletin, item.zfill(3)) if item else BulletinName(year, bulletin)
    if found := _CVE.fullmatch(text):
        year, bulletin = int(found[2]), int(found[3])
        if found[1] == "s":
            return BulletinName(year, bulletin)
        return NumberName(year, bulletin, int(found[4])) if found[4] else None
    if found := _CITED.fullmatch(text):
        if dated := _DATED_YEAR.fullmatch(found[2]):
            return BulletinName(full_year(dated[1] or dated[2]), int(found[1]))
        if day := find_date(found[2]):
            return BulletinName(day.year, int(found[1]))
    return None


def _from_url(text: str) -> BulletinName | ArticleName | NumberName | None:
    if in_reader := _READER_PATH.search(text):
        return _from_digits(in_reader[1])
    text = text.replace(".xsign", ".pdf")
    if text.startswith("boc/"):
        text = "/" + text
    elif "://" not in text and not text.startswith("/"):
        text = "https://" + text if "/" in text else text
    address = pdf_address(text) or parse_address(text)
    return name_of(address) if address else None
