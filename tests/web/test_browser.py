"""Searching, reading and coverage, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser, client):
    """Fails a test in which a page asks for anything elsewhere, or breaks its own policy."""
    origin, problems = str(client.base_url).rstrip("/"), []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=origin, locale="en-GB") as context:
        context.route(lambda url: not url.startswith(origin + "/"), refuse)
        tab = context.new_page()
        tab.on("console", lambda said: said.type == "error" and problems.append(said.text))
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        yield tab
    assert problems == []


def test_searching_narrowing_and_paging(tab, client):
    whole = client.get("/api/search?q=subvencion").json()
    tab.goto("/")
    tab.get_by_role("searchbox").fill("subvencion")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(f"{whole['total']} articles")
    expect(tab.locator("mark").first).to_contain_text("ubvenci")
    expect(tab.locator("#held")).to_contain_text("8 of 8 known bulletins")
    first = tab.locator(".hits h2").all_inner_texts()
    tab.get_by_role("link", name="Next").click()
    expect(tab.locator(".pager")).to_contain_text("Page 2 of")
    assert tab.locator(".hits h2").all_inner_texts() != first

    in_2020 = f"{whole['counts']['year']['2020']} articles"
    tab.get_by_role("link", name=f"2020: {in_2020}").click()
    expect(tab.locator("h1")).to_have_text(in_2020)
    tab.get_by_label("Section", exact=True).select_option("Disposiciones generales")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.locator(".chips a")).to_have_count(3)
    tab.get_by_role("link", name="Oldest").click()
    wanted = client.get("/api/search?q=subvencion&from=2020&section=generales&order=oldest").json()
    assert wanted["results"]
    expect(tab.locator(".hits h2")).to_have_text([each["title"] for each in wanted["results"]])


def test_reading_a_corrected_article_by_keyboard_and_on_paper(tab, corrected):
    article, correction = corrected
    tab.goto(f"/search?q={article.cve}")
    expect(tab.locator("h1")).to_have_text(article.title)
    expect(tab.locator("#changes")).to_contain_text("later corrected")
    pdf = tab.get_by_role("link", name="Official PDF").get_attribute("href")
    assert pdf.endswith(article.pdf_path)
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    tab.keyboard.press("Enter")
    expect(tab.locator("main")).to_be_focused()

    tab.emulate_media(media="print")
    expect(tab.locator(".masthead")).to_be_hidden()
    for printed in (tab.locator("#changes"), tab.get_by_text(pdf), tab.locator(".colophon")):
        expect(printed).to_be_visible()
    tab.emulate_media(media="screen")

    tab.locator("#changes").get_by_role("link", name=correction.title).press("Enter")
    expect(tab.locator("h1")).to_have_text(correction.title)
    expect(tab.locator("#references").get_by_role("link", name=article.title)).to_be_visible()


def test_the_coverage_map_leads_to_bulletins_in_the_chosen_language(tab):
    tab.goto("/coverage")
    expect(tab.locator(".q-map rect")).to_have_count(8)
    tab.get_by_role("link", name="Español").click()
    expect(tab.locator("h1")).to_have_text("Cobertura")
    tab.locator(".q-map a[href='/bulletins/2020/002']").click()
    expect(tab.locator("h1")).to_contain_text("BOC n.º 2")
    expect(tab.locator(".entry")).to_have_count(6)
    tab.get_by_role("link", name="Calidad").click()
    expect(tab.locator("h1")).to_have_text("Informe de calidad")


def test_no_page_is_wider_than_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    article = "/articles/2019/001/002"
    browsing = "/", "/years/2019", "/bulletins/2019/001", article, f"{article}/history"
    reports = "/coverage", "/coverage/missing", "/quality", "/quality/failures", "/trends"
    for path in (*browsing, "/search?q=zumaque OR orden", "/pages/3", *reports):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path
