"""Simulated bulletins and articles: the truth that their pages are drawn from."""

from dataclasses import dataclass
from datetime import date
from random import Random

from bocajarro_assets.boc.addresses import article_id
from bocajarro_assets.demo.bodies import Block, write_annex, write_body
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.titles import ANNOUNCEMENTS, GENERAL, OTHER, STAFF, Headline

_NUMERALS = {GENERAL: "I", STAFF: "II", OTHER: "III", ANNOUNCEMENTS: "IV"}


@dataclass(frozen=True, slots=True)
class InventedArticle:
    """Its text is written each time it is asked for, and never kept."""

    slot: Slot
    position: int
    headline: Headline
    seed: int
    long: bool
    has_annex: bool
    additions: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return article_id(self.slot.year, self.slot.number, self.slot.article_stem(self.position))

    @property
    def path(self) -> str:
        return f"/boc/{self.id}.html"

    @property
    def number(self) -> int:
        return self.slot.article_number(self.position)

    @property
    def section(self) -> str:
        return self.headline.section

    @property
    def section_label(self) -> str:
        if not self.slot.electronic:
            return f"{_NUMERALS[self.section]}. {self.section.upper()}"
        return f"{_NUMERALS[self.section].replace('IV', 'V')}. {self.section}"

    @property
    def subsection(self) -> str | None:
        return self.headline.subsection

    @property
    def issuer(self) -> str:
        """As printed."""
        return self.headline.issuer

    @property
    def title(self) -> str:
        return self.headline.title

    @property
    def reference(self) -> tuple[str, str] | None:
        """The relation to the one earlier article that it names, and that article's id."""
        if self.headline.cited is None:
            return None
        slot = self.headline.cited.slot
        return self.headline.relation, article_id(slot.year, slot.number, slot.article_stem(1))

    @property
    def cve(self) -> str | None:
        return f"BOC-A-{self.slot.key}-{self.number}" if self.slot.electronic else None

    @property
    def pdf_path(self) -> str:
        if self.cve:
            return f"/boc/{self.cve.lower()}.pdf"
        return f"{_folder(self.slot)}boc-{self.slot.key}-{self.position:03d}.pdf"

    @property
    def first_page(self) -> int:
        """The printed number of its PDF's first page."""
        return 10 * (self.slot.articles_before + self.position)

    @property
    def old_annex_page(self) -> int:
        return self.first_page + 9

    @property
    def annex_path(self) -> str | None:
        """The PDF that holds its annex: its own from 2010, and a separate one before."""
        if not self.has_annex:
            return None
        if self.slot.electronic:
            return self.pdf_path
        return f"{_folder(self.slot)}boc-{self.slot.key}-anexo-{self.old_annex_page}.pdf"

    @property
    def blocks(self) -> list[Block]:
        """Paragraphs, lists and tables, in order."""
        rng = self._random(0)
        return [
            *write_body(rng, self.slot, self.position, self.headline, self.long),
            *self.additions,
        ]

    @property
    def paragraphs(self) -> list[str]:
        return [block for block in self.blocks if isinstance(block, str)]

    @property
    def annex(self) -> list[str]:
        """The paragraphs that its page leaves out."""
        return write_annex(self._random(1), self.slot) if self.has_annex else []

    def _random(self, part: int) -> Random:
        bulletin = (self.seed * 10_000 + self.slot.year) * 1000 + self.slot.number
        return Random((bulletin * 10_000 + self.position) * 2 + part)


@dataclass(frozen=True, slots=True)
class InventedBulletin:
    slot: Slot
    articles: tuple[InventedArticle, ...]
    pdf_only: bool
    """Its index lists nothing and its articles have no pages."""

    @property
    def key(self) -> str:
        return self.slot.key

    @property
    def published_on(self) -> date:
        return self.slot.published_on

    @property
    def extraordinary(self) -> bool:
        return self.slot.extraordinary

    @property
    def path(self) -> str:
        return _folder(self.slot)

    @property
    def pdf_path(self) -> str:
        return bulletin_pdf_path(self.slot)


def _folder(slot: Slot) -> str:
    return f"/boc/{slot.year}/{slot.number:03d}/"


def bulletin_pdf_path(slot: Slot) -> str:
    """The whole bulletin up to 2009, its summary from 2010."""
    if slot.electronic:
        return f"/boc/boc-s-{slot.key}.pdf"
    return f"{_folder(slot)}boc-{slot.key}.pdf"
