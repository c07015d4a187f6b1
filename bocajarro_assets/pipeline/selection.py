"""The part of the gazette that a command is about."""

from dataclasses import dataclass

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.pipeline.windows import Calendar, Grain


@dataclass(frozen=True)
class Scope:
    """Some years and some bulletins. With neither, everything."""

    years: frozenset[str] = frozenset()
    bulletins: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.years or self.bulletins)

    @property
    def all_years(self) -> list[str]:
        return sorted(self.years | {key[:4] for key in self.bulletins})

    def holds(self, grain: Grain, key: str, calendar: Calendar) -> bool:
        """A coarser window is in scope when one of its bulletins is."""
        if not self or key == WHOLE or key[:4] in self.years:
            return True
        if grain is Grain.BULLETIN:
            return key in self.bulletins
        if grain is Grain.YEAR:
            return key in self.all_years
        return not self.bulletins.isdisjoint(calendar.bulletins_in(grain, key))


@dataclass(frozen=True)
class Selection:
    """What a sync is asked to do. With nothing chosen, whatever was asked before."""

    scope: Scope = Scope()
    latest: int | None = None
    everything: bool = False
    pdfs: bool = False
    refresh: bool = False
    offline: bool = False

    @property
    def asks(self) -> bool:
        return bool(self.scope or self.latest or self.everything)

    @property
    def identity(self) -> str:
        """The same for the same command, so that an interrupted refresh can resume."""
        chosen = sorted(self.scope.years | self.scope.bulletins)
        return f"{chosen} latest={self.latest} all={self.everything} pdfs={self.pdfs}"
