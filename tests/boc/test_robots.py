"""robots.txt, read by RFC 9309."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.addresses import WWW, known_address
from bocajarro_assets.boc.robots import Rules

PAGE = "/boc/2009/037/008.html"
RULE = f"Disallow: {PAGE}"


def read(lines):
    return Rules.read(lines.replace(" | ", "\n").encode())


@pytest.mark.parametrize(
    ("lines", "forbidden"),
    [
        (f"User-agent: Bocajarro/0.1.0 | {RULE} | User-agent: * | Disallow:", True),
        (f"user-agent:BOCAJARRO # us | {RULE}", True),
        (f"User-agent: boc | {RULE}", False),
        (f"User-agent: Bocajarro-News | {RULE}", False),
        (f"User-agent: boc | Disallow: | User-agent: * | {RULE}", True),
        (f"User-agent: * | {RULE} | User-agent: bocajarro | Disallow:", False),
        (f"User-agent: * | Crawl-delay: 2 | User-agent: other | {RULE}", True),
        (f"User-agent: * | Sitemap: /map.xml | Noindex: /x |  | User-agent: other | {RULE}", True),
        (f"User-agent: * | Disallow: | User-agent: other | {RULE}", False),
        (f"User-agent: * | {RULE} | User-agent: x | Allow: / | User-agent: * | Allow: /a", True),
        (f"User-agent: *\r{RULE}\r", True),
        (f"{RULE} | User-agent: * | Disallow: /other", False),
        ("User-agent: * | Disallow: /boc/2009/ | Allow: /boc/*2009/037/", False),
        ("User-agent: * | Disallow: /boc/2009/037/008 x", False),
    ],
)
def test_which_rules_are_ours(lines, forbidden):
    assert read(lines).allow(known_address(PAGE)) != forbidden


@pytest.mark.parametrize(
    ("lines", "delay"),
    [
        ("User-agent: * | Crawl-delay: 2.5 | User-agent: other | Disallow: /x", 2.5),
        ("User-agent: other | Crawl-delay: 30 | User-agent: * | Disallow: /x", 0),
        ("User-agent: * | Disallow: /x | Crawl-delay: 3 | Crawl-delay: nan | Crawl-delay: -1", 3),
    ],
)
def test_a_crawl_delay_is_for_the_crawlers_named_above_it(lines, delay):
    assert read(lines).crawl_delay == delay


@pytest.mark.parametrize(
    "text",
    [
        "", "# None.", "Service unavailable", '{"allow": "/"}', "User agent denied", "Allow: /",
        "Blocked | User-Agent: Bocajarro/0.1.0 | Allow: GET, HEAD",
    ],
)  # fmt: skip
def test_a_file_without_rules_says_so(text):
    assert not read(text).stated


@pytest.mark.parametrize(
    ("rules", "closed"),
    [
        *((f"Disallow: {all_}", True) for all_ in ("/", "/*", "*", "/boc", "/boc/", "/*.html$")),
        ("Disallow: /boc/1 | Disallow: /boc/2", True),
        ("Disallow: / | Allow: /boc/", False),
        ("Disallow: /*.pdf$ | Disallow: /boc/*/pda/ | Disallow: /boc/19", False),
    ],
)
def test_a_rule_against_the_whole_site(rules, closed):
    assert read(f"User-agent: * | {rules}").close(WWW) == closed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_an_editor_saves_it(encoding):
    content = f"User-agent: * # Protección\r\n{RULE}\r\n".encode(encoding)
    assert Rules.read(content).disallowed == {PAGE}


NOISE = ["", "# note", "Crawl-delay: 1", "Sitemap: /map.xml", "Host: x", "junk", "\0"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(NOISE)), max_size=6))
def test_lines_that_are_no_rules_change_no_group(noise):
    lines = ["User-agent: x", "Disallow: /", "User-agent: *", "User-agent: y", RULE]
    for place, line in noise:
        lines.insert(place, line)
    assert read(" | ".join(lines)).paths == ((False, PAGE),)
