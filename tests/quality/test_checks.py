"""Every check passes, fails and does not apply, on evidence made for it."""

from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from bocajarro_assets.boc.addresses import bulletin_address, known_address
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.quality.contracts import CheckOutcome, Skip, run_check
from bocajarro_assets.quality.evidence import (
    BulletinEvidence,
    Clock,
    History,
    Link,
    Measure,
    PageRead,
    Profile,
    YearArticle,
    YearEvidence,
)
from bocajarro_assets.quality.registry import CHECKS
from bocajarro_assets.quality.report import ReportBuilder

GAZETTE = Gazette([2020], 1, 1)
ID, DAY = "2020/001/001", date(2020, 1, 2)


def read(address):
    content = GAZETTE.page(address.path)
    return PageRead(address, content, parse_page(address, content))


INDEX = read(bulletin_address(2020, 1))
PAGE = read(known_address(f"/boc/{ID}.html"))
ENTRY = PAGE.record.entry
ROW = {
    **{"id": ID, "year": 2020, "number": 1, "published_on": DAY, "listed": True},
    **{"title": ENTRY.title, "section": ENTRY.section, "issuer_label": ENTRY.issuer},
    **{"cve": ENTRY.cve, "body": PAGE.record.body, "page_id": 2, "index_page_id": 1},
    **{"text_missing": False, "text_source": "html", "missing_pdfs": None, "act_date": None},
}
EMPTY = BulletinEvidence("2020-001")
ONLY_A_PDF = replace(EMPTY, index=INDEX._replace(record=replace(INDEX.record, entries=())))
NO_YEAR = YearEvidence(2020)


def bulletin(**changes):
    return BulletinEvidence("2020-001", [ROW | changes], 1, [INDEX, PAGE], INDEX, {ID: PAGE})


def headed(**changes):
    record = replace(INDEX.record, heading=replace(INDEX.record.heading, **changes))
    return replace(EMPTY, index=INDEX._replace(record=record))


def year(**fields):
    return YearEvidence(2020, has_index=True, **fields)


def numbered(*bulletins, of=2020):
    """Each bulletin is its number and its articles' numbers; a negative one is an announcement."""
    articles = [
        YearArticle(f"{of}/{key:03d}/{place:03d}", key, abs(n), "Anuncios" if n < 0 else "", None)
        for key, numbers in bulletins
        for place, n in enumerate(numbers, 1)
    ]
    return YearEvidence(of, whole=frozenset(key for key, _ in bulletins), articles=articles)


def pages(*digests):
    return year(articles=[YearArticle(str(n), 1, n, None, each) for n, each in enumerate(digests)])


def beside(bulletins, **sections):
    usual = Profile(2019, 200, Counter(a=2000, b=2000), True)
    return year(profile=Profile(2020, bulletins, Counter(sections), True), neighbours=[usual])


def linked(state):
    return year(links=[Link(ID, state)])


def measured(now, *, parser_changed=True):
    return History(measures=[(ID, Measure(3, 1000), now)], parser_changed=parser_changed)


# Passing, failing, not applicable.
CASES = {
    "title_present": (bulletin(), bulletin(title=" "), EMPTY),
    "number_present": (bulletin(), bulletin(number=None), EMPTY),
    "section_present": (bulletin(), bulletin(section=None), bulletin(section=None, year=1980)),
    "issuer_present": (
        bulletin(),
        bulletin(issuer_label=""),
        bulletin(issuer_label=None, listed=False),
    ),
    "body_present": (bulletin(), bulletin(body=None), bulletin(body=None, page_id=None)),
    "cve_present": (bulletin(), bulletin(cve=None), bulletin(cve=None, year=2009)),
    "date_plausible": (bulletin(), headed(published_on=date(2002, 1, 2)), EMPTY),
    "weekday_matches": (bulletin(), headed(weekday="lunes"), headed(weekday=None)),
    "heading_sound": (bulletin(), replace(EMPTY, pages=[headed(misprint="BOC").index]), EMPTY),
    "contents_sound": (
        bulletin(text_source="bulletin_pdf", misprint=None),
        bulletin(text_source="bulletin_pdf", misprint="the page"),
        bulletin(),
    ),
    "act_precedes_publication": (
        bulletin(act_date=DAY),
        bulletin(act_date=date(2020, 1, 3)),
        bulletin(),
    ),
    "no_replacement_characters": (bulletin(), bulletin(body="a\ufffdo"), EMPTY),
    "no_mojibake": (bulletin(body="SÃO BRÁS"), bulletin(title="ResoluciÃ³n"), EMPTY),
    "no_markup": (bulletin(body="m<sup>2</sup> < 3 & I+D;"), bulletin(body="a&ntilde;o"), EMPTY),
    "section_known": (bulletin(), bulletin(section="Pasatiempos"), bulletin(section=None)),
    "cve_agrees": (bulletin(), bulletin(cve="BOC-A-2020-001-11"), bulletin(cve=None)),
    "page_identity": (bulletin(), replace(EMPTY, pages=[PAGE._replace(record=None)]), EMPTY),
    "entries_parsed": (bulletin(), replace(bulletin(), listed=0), EMPTY),
    "agrees_with_index": (
        bulletin(title=ENTRY.title.upper().rstrip(".")),
        bulletin(number=2),
        bulletin(index_page_id=None),
    ),
    "body_keeps_text": (
        bulletin(body=ROW["body"].replace("\n\n", "\n\nAnexo\n\n")),
        bulletin(body=ROW["body"].replace(" de ", " ", 1)),
        replace(bulletin(), sources={}),
    ),
    "annexes_in_hand": (bulletin(text_source="html+pdf"), bulletin(text_missing=True), bulletin()),
    "pdf_bulletin_read": (replace(ONLY_A_PDF, from_its_pdf=3), ONLY_A_PDF, bulletin()),
    "year_page_identity": (year(), year(index_defect="it is empty"), NO_YEAR),
    "rows_derived": (year(derived={"2020-001": None}), year(derived={"2020-001": "no"}), NO_YEAR),
    "bulletins_consecutive": (
        year(dates={1: DAY, 2: DAY}),
        year(dates={1: DAY, 3: DAY}),
        YearEvidence(2020, dates={3: DAY}),
    ),
    "dates_in_order": (
        year(dates={1: DAY, 2: DAY}),
        year(dates={1: DAY, 2: date(2020, 1, 1)}),
        year(dates={1: DAY, 2: None}),
    ),
    "articles_consecutive": (
        numbered((1, [1, 2]), (2, [3]), (9, [70, 71])),
        numbered((1, [1, 2]), (2, [4])),
        replace(numbered((1, [1, 5])), whole=frozenset()),
    ),
    "links_accounted": (linked("gone"), linked("lost"), linked("pending")),
    "links_served": (linked("stored"), linked("forbidden"), linked("pending")),
    "pages_distinct": (pages("a", "b"), pages("a", "a"), pages(None, None)),
    "volume_in_line": (beside(210, a=5000), beside(210, a=1000), beside(3, a=9)),
    "mix_in_line": (beside(200, a=600, b=400), beside(200, a=950, b=50), year()),
    "still_served": (History(served=[(ID, None)]), History(served=[(ID, "gone")]), History()),
    "still_allowed": tuple(
        year(stored=[PAGE.address], allows=allows) for allows in (bool, lambda page: False, None)
    ),
    "text_unchanged": tuple(History(texts=[(ID, list(texts))]) for texts in ("aa", "aba", "a")),
    "entries_kept": tuple(History(entries=[(ID, listed)]) for listed in (True, False, None)),
    "bulletins_kept": (year(listed={1: True}), year(listed={1: False}), year()),
    "parser_loses_nothing": (
        measured(Measure(7, 990)),
        measured(Measure(1, 1000)),
        measured(Measure(3, 1000), parser_changed=False),
    ),
    "bulletins_keep_coming": tuple(
        Clock(date(2020, 1, day), follows, ("2020-001", DAY))
        for day, follows in ((9, True), (10, True), (10, False))
    ),
}


def report_of(check, evidence):
    summary = ReportBuilder([check], (), 5)
    summary.add_runs("2020", [run_check(check, evidence)], {})
    return summary.checks[check.name]


@pytest.mark.parametrize("name", CHECKS)
def test_a_check_passes_fails_and_does_not_apply(name):
    passing, failing, idle = (report_of(CHECKS[name], evidence) for evidence in CASES[name])
    assert (passing.outcome, failing.outcome) == (CheckOutcome.PASSED, CheckOutcome.FAILED)
    assert idle.outcome is CheckOutcome.NOT_APPLICABLE and idle.reasons
    for example in filter(lambda each: each.seen, passing.passing + failing.failing):
        for says in CHECKS[name].says:
            assert "{" not in says.format(*example.seen)


@pytest.mark.parametrize(
    ("evidence", "faults"),
    [
        (numbered((254, [1967, -5195]), (255, [1968, 1969, -5196]), of=2009), []),
        (numbered((1, [1, 2, -1]), (2, [3, -2]), of=2009), []),
        (numbered((1, [1, 2, -3]), (2, [4, -5]), of=1982), []),
        (numbered((254, [1967, -5195]), (255, [1968, -5197]), of=2009), ["2009/255/002"]),
        (numbered((7, [30, 31, -5196])), ["2020/007/003"]),
        (numbered((7, [30, 31]), (8, [31, 32])), ["2020/008/001"]),
        (numbered((1, [2, 3])), ["2020/001/001"]),
    ],
)
def test_numbers_are_followed_within_each_series(evidence, faults):
    failures = run_check(CHECKS["articles_consecutive"], evidence).failures
    assert [each.subject for each in failures] == faults


@pytest.mark.parametrize("now", [None, Measure(3, 900)])
def test_a_lost_row_or_lost_text_is_an_error(now):
    assert report_of(CHECKS["parser_loses_nothing"], measured(now)).errors == 1


def test_a_year_cut_short_is_out_of_line():
    assert report_of(CHECKS["volume_in_line"], beside(50, a=1000)).outcome is CheckOutcome.FAILED


def test_a_crash_is_an_error_that_says_why():
    def examine(evidence):
        yield Skip.BLANK
        raise KeyError("issuer")

    report = report_of(replace(CHECKS["section_known"], examine=examine), EMPTY)
    assert (report.outcome, report.errors) == (CheckOutcome.CRASHED, 1)
    assert report.failing[0].describe() == "KeyError: 'issuer'"
