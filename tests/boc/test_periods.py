from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.periods import read_period
from bocajarro_assets.boc.spanish import MONTHS


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.dates(date(1980, 1, 1), date(2049, 12, 31)))
def test_every_spelling_of_a_day_is_that_day(day):
    month = MONTHS[day.month - 1]
    for typed in (
        day.isoformat(),
        f"{day:%d/%m/%Y}",
        f"{day.day}.{day.month}.{day:%y}",
        f" {day.day} de {month.upper()}\u00a0del {day.year}",
        f"Sábado, {day.day} {month[:3]}. {day.year}",
        f"{day:%d}-{month[:3]}-{day.year}",
    ):
        assert read_period(typed) == (day, day), typed


@pytest.mark.parametrize("typed", ["febrero de 2008", "Feb 2008", "2008-02", "2/2008"])
def test_a_month_runs_to_its_last_day(typed):
    assert read_period(typed) == (date(2008, 2, 1), date(2008, 2, 29))


@pytest.mark.parametrize("typed", ["", "enero", "30/2/2020", "12/31/2020", "3/20", "0000", "20201"])
def test_other_text_is_no_period(typed):
    assert read_period(typed) is None
