"""Every route, as each kind of visitor. A new route is a curator's until it is listed here."""

import re
from copy import deepcopy

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotator import campaigns
from annotator.accounts import credentials
from annotator.editing import removals
from annotator.importing.uploads import steps
from annotator.importing.uploads.receiving import Part
from annotator.metadata import changes, plans
from annotator.metadata.sheets import staging
from annotator.models import AccessLink, Membership
from annotator.models.accepting import BlindTenth
from annotator.releases import making
from annotator.review import decisions, noise
from annotator.review.desk import open_unit
from annotator.sheets import drafts as sheet_drafts
from corpora.formats import SourceFile
from corpora.models import Job
from corpora.verse import notation
from scoring import versions
from scoring.srn.modelfile import SHIPPED_MODEL
from tests import factories

pytestmark = pytest.mark.django_db

MARKUP = "<b id=x>\"'&"
SECRET = "only-bob-wrote-this"
OPEN_TO_ALL = re.compile(r"/(healthz|language/|login/|logout/|welcome/|join/|oidc/|api/v1/(docs|openapi.json|$))")
OPEN_TO_USERS = re.compile(r"/(password/|tokens/|my-data/|(api/v1/)?try/?$|api/v1/campaigns$|$)")
OPEN_TO_MEMBERS = re.compile(r"/(work/|api/v1/campaigns/\d+/(next|annotations))")
GARBAGE = ["x\0", "-1", "9" * 30, "²"]
QUERY_KEYS = "page word q author year year_from year_to scheme state reason annotator first second minimum seed to file"
QUERY_KEYS += " by value no_value campaign sheet name form regular"


def routes(patterns, prefix="/"):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


@pytest.fixture
def urls(carla, alice, bob, dora):
    """A site with one of everything, and markup wherever a user can put text."""
    marked = [f"{MARKUP} {line}" for line in factories.TIDE]
    poem = factories.poem(marked, factories.NIGHT, schemes=["abba"], id=MARKUP, title=MARKUP, author=MARKUP, year=2026)
    poem[MARKUP] = MARKUP
    corpus = factories.corpus_of(poem, name=MARKUP, annotator=MARKUP, licence=MARKUP, label_origin=MARKUP)
    campaign = campaigns.create(corpus, name=MARKUP, guidelines=MARKUP, blind_percent=100)
    Membership.objects.bulk_create([Membership(campaign=campaign, user=user) for user in (alice, bob)])
    Membership.objects.create(campaign=campaigns.create(corpus, name="Other"), user=dora, role="curator")
    for user in (carla, alice, bob):
        user.name = f"{MARKUP} {user.username}"
        user.save()
    first, second = factories.stanzas(corpus)
    factories.annotate(first, alice, "abab", campaign, blind=True, comment=MARKUP)
    factories.annotate(first, bob, "aabb", campaign, blind=True, comment=f"{MARKUP} {SECRET}", doubt=True)
    factories.run_jobs()
    decision = decisions.confirm(second, notation.parse("aabb"), carla, seen=open_unit(second).stamp)
    making.start(corpus, making.Details(creators=MARKUP, licence=MARKUP, description=MARKUP))
    upload = steps.receive(corpus, [Part.from_bytes(MARKUP, factories.jsonl_file(poem).data)])
    factories.run_jobs()
    credentials.issue_token(carla, MARKUP)
    credentials.issue_link(user=bob, by=carla)
    field = corpus.fields.get()
    change = plans.change_field(field, name=f"{MARKUP} 2", kind="year", on_author=True).store(by=carla)
    changes.save(change)
    sheet = staging.stage(corpus, SourceFile(f"{MARKUP}.csv", b"author,<b id=x>\n<b id=x>,<b id=x>\n"))
    gone = factories.corpus_of(factories.poem(marked[:2], id="gone", title=MARKUP, author=MARKUP), name=MARKUP)
    removal = removals.remove(corpus, source_ids=[gone.sources.latest("pk").pk], by=carla)
    table = "word1,word2,label,poem,stanza1,line1,stanza2,line2,note,<b id=x>\ntide,side,r,<b id=x>,1,1,1,3"
    answers = sheet_drafts.receive(corpus, SourceFile(MARKUP, f"{table},<b id=x>,<b id=x>\n".encode()), by=carla)
    acceptance = corpus.acceptances.create(by=carla, scope="stanza", threshold=0.9, population=2, search=MARKUP)
    acceptance.sample.create(unit=second, line_ids=second.line_ids, scheme=notation.parse("abab"))
    BlindTenth.objects.create(campaign=campaign, reader=dora, population=1)
    ids = {
        "answer_sheet_id": answers.pk,
        "removal_id": removal.pk,
        "acceptance_id": acceptance.pk,
        "form_id": corpus.own_forms.create(name=MARKUP, pattern="(abba|abab) aabb", earlier_pattern="aa").pk,
        "field_id": field.pk,
        "change_id": change.pk,
        "sheet_key": sheet,
        "corpus_id": corpus.pk,
        "campaign_id": campaign.pk,
        "poem_id": first.poem_id,
        "unit_id": first.pk,
        "user_id": bob.pk,
        "source_id": corpus.sources.get().pk,
        "upload_id": upload.pk,
        "file_id": upload.files.get().pk,
        "decision_id": decision.pk,
        "sample_id": noise.draw(corpus, carla).pk,
        "release_id": corpus.releases.get().pk,
        "model_id": versions.add(SHIPPED_MODEL, MARKUP).pk,
        "job_id": Job.objects.first().pk,
        "token_id": carla.api_tokens.get().pk,
        "token": campaign.join_token,
        "link_id": AccessLink.objects.get().pk,
        "number": 1,
    }
    filled = [
        re.sub(r"<(?:\w+:)?(\w+)>", lambda m: str(ids[m[1]]), route) for route in routes(get_resolver().url_patterns)
    ]
    filled += [reverse(page, args=[corpus.pk], query={"name": MARKUP}) for page in ("author", "merge_authors")]
    by_field = {"by": f"f{field.pk}", f"f{field.pk}": MARKUP}
    filled += [
        reverse(page, args=[corpus.pk], query=by_field) for page in ("poems", "sample", "explore", "explore_compare")
    ]
    filled += [reverse(page, args=[campaign.pk], query=by_field) for page in ("campaign", "agreement")]
    filled += [reverse("word_sounds", args=[corpus.pk], query={"word": "tide", "language": "en", "sounds": MARKUP})]
    filled += [reverse("change_poems", args=[corpus.pk], query={"poem": first.poem_id})]
    filled += [reverse("remove_poems", args=[corpus.pk], query={"file": ids["source_id"]})]
    filled += [reverse("split_poem", args=[first.poem_id], query={"stanza": second.pk, "title": "line"})]
    return [*filled, f"/campaigns/{campaign.pk}/agreement/pair/?first={alice.pk}&second={bob.pk}"]


def visit(user, urls):
    """Yield each URL's answers to GET and POST. Whatever a request changes is rolled back."""
    client = Client()
    if user.is_authenticated:
        client.force_login(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {credentials.issue_token(user, 'test')}"
    cookies = client.cookies
    for url in urls:
        for method in ("get", "post"):
            client.cookies = deepcopy(cookies)
            with transaction.atomic():
                response = client.get(url) if method == "get" else client.post(url, **well_formed(url))
                text = response.getvalue().decode(errors="replace")
                transaction.set_rollback(True)
            assert response.status_code < 500, url
            assert "<b id=x>" not in text or "html" not in response.get("Content-Type", "") or is_download(response), (
                url
            )
            yield url, response, text


def well_formed(url):
    """The API looks at a request's form before its permission."""
    if url.endswith("/uploads"):
        return {"data": {"files": SimpleUploadedFile("poem.txt", b"tide\nside")}}
    body = dict.fromkeys(["name", "scheme", "stamp", "ticket", "token"], "abab")
    return {"data": body, "content_type": "application/json"} if url.startswith("/api/") else {}


def is_download(response):
    return response.get("Content-Disposition", "").startswith("attachment")


def is_refused(response):
    return response.status_code in (401, 403, 404, 405) or response.get("Location", "").startswith("/login/")


def test_each_visitor_gets_what_is_theirs_and_markup_stays_text(urls, carla, alice, dora):
    visitors = {
        AnonymousUser(): [OPEN_TO_ALL],
        dora: [OPEN_TO_ALL, OPEN_TO_USERS],
        alice: [OPEN_TO_ALL, OPEN_TO_USERS, OPEN_TO_MEMBERS],
    }
    for user, allowed in visitors.items():
        for url, response, text in visit(user, urls):
            assert is_refused(response) or any(pattern.match(url) for pattern in allowed), (user, url)
            assert SECRET not in text, (user, url)
            assert '"suggestion":' not in text or url.startswith("/api/v1/openapi"), (user, url)

    seen = list(visit(carla, urls))
    assert [
        url for url, response, _ in seen if response.status_code in (401, 403) and not OPEN_TO_MEMBERS.match(url)
    ] == []
    assert sum(SECRET in text for _, _, text in seen) >= 5

    nonsense = ["&".join(f"{key}={value}" for key in QUERY_KEYS.split()) for value in GARBAGE]
    pages = {url for url, response, _ in seen if response.status_code == 200 and "?" not in url}
    assert len(list(visit(carla, [f"{url}?{query}" for url in pages for query in nonsense]))) > 100
