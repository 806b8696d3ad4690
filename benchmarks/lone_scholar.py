"""A simulated scholar annotates a corpus alone in Chromium, on the real server: by a campaign, and without one.

python -m benchmarks.lone_scholar [FILE.jsonl ...] [--routes campaign sure expected sample]

The file's own schemes are the truth. The scholar knows it for the stanzas on the screen, and decides when to stop only
by what the pages say. Each key and each click counts as one key.
"""

import argparse
import json
import os
import re
import shutil
from itertools import combinations
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import SHARED, temporary_site
from corpora.verse import Scheme, notation
from corpora.verse.comparing import differences
from tests.site import Site, wait_for

GOAL = 0.01
WINDOW = {"width": 1280, "height": 800}
PASSWORD = "for the benchmark only"
READY = "#panel:not([inert]) >> visible=true"
# The stanzas that wait for the reader, as the screen shows them.
OPEN_STANZAS = """() => [...document.querySelectorAll(".stanza.editable")].map((node) => ({
    id: Number(node.dataset.unit),
    letters: [...node.querySelectorAll(".letter")].map((letter) => letter.textContent),
    isCurrent: node.matches(".current"),
    isOnScreen: node.getBoundingClientRect().top < innerHeight && node.getBoundingClientRect().bottom > 0,
    isDoubtful: Boolean(node.querySelector(".suggested")) && Boolean(node.querySelector(".badge.warning")),
}))"""


class Trial:
    """A fresh copy of a file's poems without their schemes, and the errors that the model's suggestions have."""

    def __init__(self, path, name):
        from annotator import importing
        from corpora.formats import SourceFile
        from corpora.models import Corpus, Unit
        from scoring import suggestions

        poems = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
        bare = [poem | {"stanzas": [{"lines": stanza["lines"]} for stanza in poem["stanzas"]]} for poem in poems]
        file = SourceFile(path.name, "".join(json.dumps(poem) + "\n" for poem in bare).encode())
        self.corpus = Corpus.objects.create(name=f"{path.stem} {name}")
        importing.import_files(self.corpus, [importing.Item(file)])
        known = {poem["id"]: poem["stanzas"] for poem in poems}
        units = Unit.objects.filter(poem__corpus=self.corpus).values_list("pk", "poem__key", "position")
        self.truth = {pk: Scheme(known[key][position]["groups"]) for pk, key, position in units}
        wait_for(lambda: len(suggestions.current(self.truth)) == len(self.truth), seconds=600, pause=1)
        self.suggested = {pk: found.scheme for pk, found in suggestions.current(self.truth).items()}
        pairs = [pair for scheme in self.truth.values() for pair in combinations(scheme.groups, 2)]
        self.pairs, self.rhymes = len(pairs), sum(one == other for one, other in pairs)

    def wrong_pairs(self, schemes):
        return sum(len(differences(scheme, self.truth[pk])) for pk, scheme in schemes.items())

    def describe(self, schemes):
        wrong = self.wrong_pairs(schemes)
        return f"{wrong} wrong pairs, {wrong / self.pairs:.2%} of all and {wrong / self.rhymes:.2%} of the rhyme pairs"


class Scholar:
    """Presses keys on a page, and counts them. A wrong suggestion is typed anew, a letter for each line."""

    def __init__(self, page, url, trial):
        self.page, self.url, self.trial = page, url, trial
        self.keys = self.letters = 0
        self.uncorrected = dict(trial.suggested)
        # Only for the report: the keys and stanzas after which the suggestions, as corrected, first met the goal.
        self.goal_met = (0, 0) if self.meets_goal() else None

    def open(self, route, pk):
        from django.urls import reverse

        self.page.goto(self.url + reverse(route, args=[pk]))

    def type(self, keys):
        self.keys += len(keys)
        self.page.keyboard.type(keys)

    def click(self, target):
        self.keys += 1
        target.click()

    def stanzas(self):
        """Wait for the workbench, and return its stanzas: none once it says that nothing is left."""
        self.page.locator(READY).or_(self.page.locator("#stop:not([hidden])")).first.wait_for()
        return [] if self.page.is_visible("#stop") else self.page.evaluate(OPEN_STANZAS)

    def is_right(self, stanza):
        return all(stanza["letters"]) and notation.from_letters(stanza["letters"]) == self.trial.truth[stanza["id"]]

    def correct(self, stanza):
        if not stanza["isCurrent"]:
            self.click(self.page.locator(f"[data-unit='{stanza['id']}'] .line").first)
        letters = "".join(notation.letters(self.trial.truth[stanza["id"]])[0])
        self.type(letters)
        self.letters += len(letters)
        self.uncorrected.pop(stanza["id"], None)

    def stanzas_read(self):
        from annotator.models import Annotation, Gold

        in_corpus = {"unit__poem__corpus": self.trial.corpus}
        return Annotation.objects.filter(**in_corpus).count() or Gold.objects.read().filter(**in_corpus).count()

    def meets_goal(self):
        return self.trial.wrong_pairs(self.uncorrected) < GOAL * self.trial.rhymes

    def note_goal(self):
        if not self.goal_met and self.meets_goal():
            self.stanzas()
            self.page.locator("#status", has_text="Sending").wait_for(state="detached")
            self.goal_met = self.keys, self.stanzas_read()

    def answer_every_stanza(self):
        while stanzas := self.stanzas():
            current = next(stanza for stanza in stanzas if stanza["isCurrent"])
            if self.is_right(current):
                self.type(" \n")
            else:
                self.correct(current)
                self.type("\n")
                self.note_goal()

    def read_poems(self, until=lambda stanzas: False):
        """Correct and accept a screenful at a time. Before each poem, `until` says whether to stop."""
        poem = None
        while stanzas := self.stanzas():
            if self.page.url != poem and until(stanzas):
                return
            poem = self.page.url
            if wrong := next((each for each in stanzas if each["isOnScreen"] and not self.is_right(each)), None):
                self.correct(wrong)
            else:
                self.page.clock.fast_forward(1000)  # the time to read, without which the page accepts nothing
                self.type(",")
                self.note_goal()

    def expected_wrong(self):
        return int(re.search(r"wrong in about ([\d,]+)", self.page.inner_text("#outlook"))[1].replace(",", ""))

    def accept_the_rest(self, percent):
        """Read the sample that the page proposes. Accept, and return True, if its wrong pairs meet the goal."""
        page = self.page
        self.click(page.get_by_role("link", name="Accept the rest").filter(visible=True))
        if not (choice := page.locator(f"[name=percent][value='{percent}']")).is_checked():
            self.click(choice)
        self.click(page.get_by_role("button", name="Draw the sample"))
        page.wait_for_url("**/sample/**")
        self.read_poems()
        self.click(page.locator("#stop a").filter(visible=True).first)
        rate = page.locator(".figures div", has_text="Wrong line pairs").locator("dd").inner_text()
        print(f"    the sample's wrong pairs: {' '.join(rate.split())}")
        if float(rate.partition("%")[0]) >= 100 * GOAL:
            return False
        self.click(page.get_by_role("button", name=re.compile("^Accept .* unread")))
        page.get_by_text("Suggestions that were accepted unread").wait_for()
        return True


def by_campaign(scholar, user):
    """Answer every stanza in a campaign of one's own. It is set up for the fewest keys, and that is not counted."""
    from annotator import campaigns
    from annotator.models import Annotation, Membership

    campaign = campaigns.create(scholar.trial.corpus, overlap=1, blind_percent=0)
    Membership.objects.create(campaign=campaign, user=user)
    scholar.open("work", campaign.pk)
    scholar.answer_every_stanza()
    return dict(Annotation.objects.filter(campaign=campaign).values_list("unit", "scheme"))


def until_sure(scholar, _user):
    """Read until a poem comes in which the page marks no suggestion as doubtful, and accept at the proposed 90%."""
    return alone(scholar, lambda stanzas: not any(stanza["isDoubtful"] for stanza in stanzas), percent=90)


def until_few_expected(scholar, _user):
    """Read until the page expects fewer wrong stanzas than 1% of the corpus, and accept at any confidence."""
    return alone(scholar, lambda _stanzas: scholar.expected_wrong() < GOAL * len(scholar.trial.truth), percent=0)


def sample_first(scholar, _user):
    """Read nothing but the sample, and accept at any confidence."""
    return alone(scholar, lambda _stanzas: True, percent=0)


def alone(scholar, is_enough, percent):
    """Work through the corpus, then accept the rest. After a bad sample, read everything."""
    from annotator.models import Gold

    corpus = scholar.trial.corpus
    scholar.open("work_through", corpus.pk)
    scholar.read_poems(until=is_enough)
    print(f"    stopped after {scholar.keys} keys and {scholar.stanzas_read()} stanzas")
    if scholar.stanzas() and not scholar.accept_the_rest(percent):
        scholar.open("work_through", corpus.pk)
        scholar.read_poems()
    golds = dict(Gold.objects.filter(unit__poem__corpus=corpus).values_list("unit", "scheme"))
    # A stanza that is left without gold misses all its rhymes.
    missing = {pk: Scheme(range(len(scheme))) for pk, scheme in scholar.trial.truth.items() if pk not in golds}
    print(f"    left without gold: {len(missing)} stanzas")
    return golds | missing


ROUTES = {"campaign": by_campaign, "sure": until_sure, "expected": until_few_expected, "sample": sample_first}


def measure(page, url, user, path, route):
    trial = Trial(path, route)
    print(f"{path.stem}, {route}: {len(trial.truth)} stanzas; suggested: {trial.describe(trial.suggested)}")
    scholar = Scholar(page, url, trial)
    schemes = ROUTES[route](scholar, user)
    print(f"    in all {scholar.keys} keys and {scholar.stanzas_read()} stanzas read: {trial.describe(schemes)}")
    print(f"    letters typed to correct suggestions: {scholar.letters}")
    if scholar.goal_met:
        print("    under 1% of the rhyme pairs after {} keys and {} stanzas".format(*scholar.goal_met), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[SHARED / f"bench/dev-{n}.jsonl" for n in ("dtr", "en")])
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    options = parser.parse_args()
    # Playwright keeps an event loop running, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with temporary_site() as home, sync_playwright() as playwright:
        from annotator.models import User

        user = User.objects.create_user("scholar", password=PASSWORD, is_curator=True)
        site = Site(home)
        try:
            site.start()
            browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
            page = browser.new_page(viewport=WINDOW, locale="en-GB", reduced_motion="reduce")
            page.set_default_timeout(120_000)
            page.clock.install()
            page.goto(f"{site.url}/login/")
            page.fill("[name=username]", user.username)
            page.fill("[name=password]", PASSWORD)
            page.press("[name=password]", "Enter")
            page.wait_for_url(f"{site.url}/")
            for path in options.files:
                for route in options.routes:
                    measure(page, site.url, user, path, route)
        finally:
            site.stop()


if __name__ == "__main__":
    main()
