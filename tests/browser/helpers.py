from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
SERIOUS = ("serious", "critical")


def log_in(page, live_server, user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
    return page


def serious_violations(page):
    """What axe finds on the page as it is now: each rule that is broken, with the first element that breaks it."""
    # The script and the whole report are both large, so the one goes in once a page and the other stays there.
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(Axe().axe_script)
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(report => report.violations)")
    return [(found["id"], found["nodes"][0]["html"]) for found in violations if found["impact"] in SERIOUS]


def serious_problems(page):
    """What axe finds, in the light and the dark."""
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += [(scheme, *violation) for violation in serious_violations(page)]
    return found
