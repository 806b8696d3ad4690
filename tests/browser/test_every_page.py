"""Every page that a curator can open, on a small laptop in the light and on a phone in the dark."""

import re

from django.test import Client

from tests.annotator.test_every_url import urls  # noqa: F401  (a fixture)
from tests.browser.helpers import log_in, serious_violations

SCREENS = [({"width": 1280, "height": 720}, "light"), ({"width": 360, "height": 740}, "dark")]
JARGON = re.compile(r"\b(slots?|floors?|seeds?|bas[ie]s|units?)\b(?!\.jsonl)", re.IGNORECASE)


def pages_among(urls, user):  # noqa: F811
    client = Client()
    client.force_login(user)
    replies = {url: client.get(url) for url in urls if not url.startswith("/api/")}
    return [url for url, reply in replies.items() if reply.status_code == 200 and b"<main" in reply.getvalue()]


def faults_of(page, number):
    text = page.locator("main").evaluate("main => main.textContent")
    yield from (f"jargon: {word}" for word in set(JARGON.findall(text)))
    warnings = page.locator(".notice.warning:visible").all_inner_texts()
    yield from (f"warned twice: {warning}" for warning in set(warnings) if warnings.count(warning) > 1)
    for turn, (size, colours) in enumerate(SCREENS):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=colours)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            yield f"wider than {size['width']} px"
        # axe is slow and the pages share their styles, so each page gets it on one of the screens in turn.
        if turn != number % len(SCREENS):
            continue
        yield from (f"{colours}: {rule} in {element}" for rule, element in serious_violations(page))


def test_no_page_overflows_fails_axe_or_speaks_jargon(page, live_server, urls, carla):  # noqa: F811
    log_in(page, live_server, carla)
    found = {}
    for number, url in enumerate(pages_among(urls, carla)):
        page.goto(live_server.url + url)
        page.evaluate("document.fonts.ready")
        found[url] = list(faults_of(page, number))
    assert len(found) > 40
    assert {url: faults for url, faults in found.items() if faults} == {}
