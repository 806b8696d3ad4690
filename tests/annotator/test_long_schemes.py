"""A scheme that is far too long is refused before any work on it, wherever it comes in."""

from urllib.parse import urlencode

import pytest
from django.urls import reverse

from annotator.accounts import credentials
from annotator.models import Annotation, Gold
from annotator.review.desk import open_unit
from annotator.sheets import letters
from annotator.sheets.findings import Options, Unusable
from corpora import formats
from corpora.verse import notation
from corpora.verse.forms import PatternError, VerseForm
from tests import factories
from tests.annotator.work.helpers import Student, campaign_of

pytestmark = pytest.mark.django_db

LONG = "ab" * 300_000
HUGE = "ab" * 5_000_001
FORM = "application/x-www-form-urlencoded"
TOO_LONG = "The scheme is too long"


@pytest.fixture(autouse=True)
def _no_long_scheme_is_built(monkeypatch):
    build = notation.from_letters

    def only_short(tokens, joins=()):
        assert len(tokens) < 100
        return build(tokens, joins)

    monkeypatch.setattr(notation, "from_letters", only_short)


@pytest.mark.parametrize(("scheme", "cause"), [(LONG, TOO_LONG), (HUGE, "more than 10 MB")], ids=["long", "huge"])
def test_pages_and_the_api_refuse_it_and_save_nothing(corpus, carla, curator, alice, scheme, cause):
    student = Student(alice, campaign_of(corpus, alice))
    unit, stanza = student.todo()[0], factories.stanzas(corpus)[0]
    stamp = open_unit(stanza).stamp

    def api(user, path, **given):
        token = {"Authorization": f"Bearer {credentials.issue_token(user, 'test')}"}
        return curator.post(f"/api/v1/{path}", given | {"scheme": scheme}, "application/json", headers=token)

    answer = {"scheme": scheme, "ticket": unit["ticket"], "token": "t"}
    desk = {"scheme": scheme, "base": "abab", "shown": "abab", "stamp": stamp}
    for reply in (
        student.client.post(reverse("work_submit", args=[student.campaign.pk]), urlencode(answer), FORM),
        api(alice, f"campaigns/{student.campaign.pk}/annotations", ticket=unit["ticket"], token="t"),
        api(carla, f"corpora/{corpus.pk}/units/{stanza.pk}/gold", stamp=stamp),
        curator.post(reverse("review_unit", args=[corpus.pk, stanza.pk]), urlencode(desk), FORM),
    ):
        # The desk's own limit is lower.
        assert cause in reply.text or "at most 100000 characters" in reply.text
    assert not Annotation.objects.exists() and not Gold.objects.exists()
    assert student.submit(unit)["state"] == "submitted"


def test_a_spreadsheet_or_a_file_loses_only_that_scheme():
    with pytest.raises(Unusable, match=TOO_LONG):
        letters.read(LONG, 4, Options())
    stanzas = [{"lines": factories.TIDE, "scheme": LONG}, {"lines": factories.NIGHT, "scheme": "aabb"}]
    file = factories.jsonl_file({"stanzas": stanzas})
    (poem,) = formats.read(file).poems
    assert [stanza.scheme for stanza in poem.stanzas] == [None, notation.parse("aabb")]
    assert TOO_LONG in str(poem.stanzas[0].problems)


def test_a_search_and_a_pattern_refuse_it(corpus, curator):
    assert "at most 1000 characters" in curator.get(reverse("poems", args=[corpus.pk]), {"scheme": LONG}).text
    with pytest.raises(PatternError, match="too long"):
        VerseForm.read("long", LONG)
