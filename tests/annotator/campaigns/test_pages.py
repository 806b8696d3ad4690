from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.campaigns import invitations
from annotator.models import Campaign, Membership, User
from annotator.work import guidelines, practice_stanzas
from tests import factories
from tests.annotator.campaigns.helpers import class_of, csv_rows, member, work

MARKUP = "<script>alert(1)</script>"
NEXT_YEAR = timezone.now().year + 1
NEWCOMER = {"name": "Emil", "username": "emil", "password1": factories.PASSWORD, "password2": factories.PASSWORD}


@pytest.fixture
def campaign(corpus, alice, bob):
    return class_of(corpus, alice, bob, blind_percent=100)


def send_form(client, url, **changes):
    """Send the form as a browser would, with what it shows unless changed."""
    shown = {field.name: field.value() for field in client.get(url).context["form"] if not field.field.disabled}
    data = {name: value for name, value in (shown | changes).items() if value is not None and value is not False}
    return client.post(url, {k: v.replace("\n", "\r\n") if isinstance(v, str) else v for k, v in data.items()})


def start(client, corpus, **changes):
    return send_form(client, reverse("new_campaign", args=[corpus.pk]), **changes)


def pages(campaign, first, second):
    names = ("campaign", "campaign_rules", "campaign_answers", "agreement", "agreement_csv", "campaign_progress")
    return [
        *(reverse(name, args=[campaign.pk]) for name in names),
        reverse("member", args=[campaign.pk, first.pk]),
        f"{reverse('disagreements', args=[campaign.pk])}?first={first.pk}&second={second.pk}",
    ]


def test_the_untouched_form_starts_a_campaign_with_guidelines_and_a_link(curator, corpus):
    dashboard = curator.get(start(curator, corpus).url)
    campaign = Campaign.objects.get()
    assert (campaign.name, campaign.overlap, campaign.blind_percent, campaign.practice) == ("Harbour", 2, 20, "")
    assert campaign.guidelines == guidelines.default_text("en").strip()
    assert campaign.tasks.count() == 2
    assert f"http://testserver/join/{campaign.join_token}/" in dashboard.text
    assert f'href="{campaign.get_absolute_url()}"' in curator.get(reverse("campaigns", args=[corpus.pk])).text


def test_the_shipped_practice_round_follows_the_assonance_rule(curator, corpus):
    start(curator, corpus, practice_round=True, assonance=True)
    assert Campaign.objects.get().practice == practice_stanzas.default_text("en", assonance=True).strip()


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_the_form_shows_the_practice_schemes_that_students_are_held_to(curator, campaign, language):
    own = "# Mine\nby day\nthe rail\naway\nthe sail\n= baba"
    stored = f"{practice_stanzas.default_text(language).strip()}\n\n{own}"
    Campaign.objects.update(assonance=True, practice=stored)
    shown = curator.get(reverse("campaign_rules", args=[campaign.pk])).context["form"]["practice"].value()
    assert practice_stanzas.parse(shown) == practice_stanzas.for_campaign(stored, assonance=True)
    assert shown.endswith(own)


def test_a_name_is_enough_for_a_campaign(curator, corpus):
    curator.post(reverse("new_campaign", args=[corpus.pk]), {"name": "Seminar"})
    campaign = Campaign.objects.get()
    assert (campaign.name, campaign.overlap, campaign.practice, campaign.unused_practice) == ("Seminar", 2, "", "")
    assert campaign.guidelines == guidelines.default_text("en").strip()


def test_every_other_rule_is_in_a_fold_that_opens_for_an_error(curator, corpus):
    form = start(curator, corpus, quota=0).context["form"]
    folded = [field.name for _title, fields, _has_errors in form.folds() for field in fields]
    assert sorted(["name", *folded]) == sorted(form.fields)
    assert [has_errors for *_rest, has_errors in form.folds()] == [False, True, False, False, False, False]


@pytest.mark.parametrize("own", ["by day\naway\n= aa", "half a stanza, without a scheme"])
def test_own_practice_stanzas_are_kept_while_the_round_is_off(curator, campaign, alice, own):
    url = reverse("campaign_rules", args=[campaign.pk])
    send_form(curator, url, practice_round=True)
    send_form(curator, url, practice_round=False, practice=own)
    send_form(curator, url, quota=50)
    assert len(work(campaign, alice)) == 3
    form = curator.get(url).context["form"]
    assert (form["practice_round"].value(), form["practice"].value()) == (False, own)
    send_form(curator, url, practice_round=True)
    assert Campaign.objects.get().practice == (own if "=" in own else "")


def test_a_rule_that_was_fixed_while_the_form_was_open_is_not_dropped_silently(curator, campaign, alice):
    work(campaign, alice, poems=1)
    response = send_form(curator, reverse("campaign_rules", args=[campaign.pk]), scope="poem")
    assert "Each scheme covers: Fixed, because" in curator.get(response.url).text


@pytest.mark.parametrize(
    ("site", "is_local"),
    [
        *((host, True) for host in ("127.0.0.1:8000", "localhost", "LOCALHOST.", "[::1]:8000", "0.0.0.0", "127.0.1.1")),
        *((host, False) for host in ("192.168.1.20:8000", "rhyme.example.edu", "localhost.example.edu")),
    ],
)
def test_the_link_says_when_it_works_on_this_computer_only(curator, campaign, settings, site, is_local):
    settings.ABBACUS_URL = f"http://{site}"
    page = curator.get(campaign.get_absolute_url()).text
    assert page.count("on this computer only") == page.count("serve --host 0.0.0.0") == is_local
    assert 'src="data:image/svg+xml' in page


def test_a_deadline_is_read_in_its_time_zone_and_shown_with_one(curator, corpus):
    dashboard = curator.get(start(curator, corpus, deadline=f"{NEXT_YEAR}-07-01T18:00", time_zone="Europe/Berlin").url)
    assert Campaign.objects.get().deadline == datetime(NEXT_YEAR, 7, 1, 16, tzinfo=UTC)
    assert "16:00 UTC" in dashboard.text


@pytest.mark.parametrize(
    "wrong",
    [
        {"overlap": "two"},
        {"overlap": 0},
        {"quota": 10**30},
        {"blind_percent": 101},
        {"name": "a\0"},
        {"deadline": "2001-01-01T00:00"},
        {"deadline": "0001-01-01T00:00", "time_zone": "Asia/Tokyo"},
        {"deadline": "9999-12-31T23:59", "time_zone": "America/Lima"},
        {"time_zone": "../Nowhere"},
        {"practice": "one\ntwo\n= abab", "practice_round": True},
        {"practice": "lake\nfade\n= AA", "practice_round": True},
        {"practice": "", "practice_round": True},
    ],
)
def test_a_wrong_rule_is_marked_and_nothing_is_saved(curator, corpus, wrong):
    assert list(start(curator, corpus, **wrong).context["form"].errors) == [next(iter(wrong))]
    assert not Campaign.objects.exists()


def test_rules_can_change_after_the_deadline_and_the_fixed_ones_say_why_not(curator, campaign, alice):
    work(campaign, alice, poems=1)
    past = timezone.now() - timedelta(days=1)
    Campaign.objects.update(deadline=past)
    url = reverse("campaign_rules", args=[campaign.pk])
    assert "cannot be compared" in curator.get(url).text
    assert send_form(curator, url, quota=50, scope="poem", assonance=True).status_code == 302
    campaign.refresh_from_db()
    assert (campaign.quota, campaign.scope, campaign.assonance, campaign.deadline) == (50, "stanza", False, past)


def test_only_a_campaign_without_answers_can_be_deleted(curator, corpus, campaign, alice):
    work(campaign, alice, poems=1)
    for each in (campaign, class_of(corpus, alice)):
        curator.post(reverse("delete_campaign", args=[each.pk]))
    assert list(Campaign.objects.all()) == [campaign]


def test_a_newcomer_signs_up_by_the_link_and_lands_at_work(client, campaign):
    response = client.post(invitations.link_path(campaign), NEWCOMER | {"is_curator": "on"})
    assert response.url == reverse("work", args=[campaign.pk])
    emil = User.objects.get(username="emil")
    assert (member(campaign, emil).role, emil.is_curator) == ("student", False)
    assert client.get(reverse("home")).context["user"] == emil


def test_someone_with_an_account_logs_in_and_joins_by_a_button(client, campaign, dora):
    path = invitations.link_path(campaign)
    assert f"{reverse('login')}?next={path}" in client.get(path).text
    client.force_login(dora)
    assert "Join as Dora" in client.get(path).text
    assert not dora.memberships.exists()
    client.post(path), client.post(path)
    assert dora.memberships.count() == 1


def test_the_link_does_not_undo_a_drop_out(client, campaign, alice):
    Membership.objects.update(active=False)
    client.force_login(alice)
    client.post(invitations.link_path(campaign))
    assert not member(campaign, alice).active


def test_a_link_is_renewed_while_it_works_and_never_revived(curator, campaign):
    url, old = reverse("campaign_link", args=[campaign.pk]), invitations.link_path(campaign)
    curator.post(url, {"days": 100})
    campaign.refresh_from_db()
    assert (invitations.link_path(campaign), (campaign.join_expires_at - timezone.now()).days) == (old, 99)
    curator.post(url, {"revoke": ""})
    curator.post(url, {"days": 1})
    campaign.refresh_from_db()
    assert [Client().get(path).status_code for path in (old, invitations.link_path(campaign))] == [404, 200]
    assert curator.post(url, {"days": "many"}).status_code == 400


def test_an_expired_link_or_one_to_a_deleted_corpus_lets_nobody_in(client, corpus, campaign):
    expired = class_of(corpus)
    path = invitations.link_path(expired)
    Campaign.objects.filter(pk=expired.pk).update(join_expires_at=timezone.now())
    assert client.post(path, NEWCOMER).status_code == 404
    corpus.deleted_at = timezone.now()
    corpus.save()
    assert client.post(invitations.link_path(campaign), NEWCOMER).status_code == 404
    assert client.get("/join/%00/").status_code == 404
    assert not User.objects.filter(username="emil").exists()


def test_a_curator_can_join_as_an_annotator(curator, carla, campaign):
    curator.post(reverse("take_part", args=[campaign.pk]))
    assert len(work(campaign, carla)) == 3


def test_a_campaigns_own_curator_reaches_all_its_pages_and_no_others(curator, corpus, campaign, alice, bob):
    work(campaign, alice, doubt=True), work(campaign, bob, lambda unit: "aaaa")
    client = Client()
    client.force_login(bob)
    assert {client.get(url).status_code for url in pages(campaign, alice, bob)} == {403}
    curator.post(reverse("change_member", args=[campaign.pk, bob.pk]), {"action": "curator"})
    for url in pages(campaign, alice, bob):
        response = client.get(url)
        assert response.status_code == 200
        assert b'href="/corpora/' not in (content := response.getvalue())
        assert b'href="/poems/' not in content
    assert reverse("reset_password", args=[alice.pk]) in client.get(pages(campaign, alice, bob)[-2]).text
    assert {client.get(url).status_code for url in pages(class_of(corpus, alice, bob), alice, bob)} == {403}


def test_a_students_page_sorts_out_their_doubts_skips_comments_and_reported_lines(curator, anthology, alice):
    campaign = class_of(anthology, alice)
    for said in ({"doubt": True}, {"comment": "Hm"}, {"broken_lines": [1]}, {"letters": lambda unit: None}, {}):
        work(campaign, alice, poems=1, **said)
    url = reverse("member", args=[campaign.pk, alice.pk])
    counts = {"all": 10, "remarks": 7, "doubt": 2, "comment": 2, "broken": 1, "skipped": 2, "returned": 0}
    assert {show: len(curator.get(url, {"show": show}).context["rows"]) for show in counts} == counts
    assert curator.get(url, {"show": "broken"}).context["rows"][0][1] == [1]


def test_markup_and_formulas_stay_text(curator, alice, bob):
    User.objects.filter(pk=alice.pk).update(name=f"={MARKUP}")
    corpus = factories.corpus_of(factories.poem([MARKUP, *factories.TIDE[1:]], title=MARKUP), name=MARKUP)
    campaign = class_of(corpus, alice, bob, name=f'"{MARKUP}\n', guidelines=MARKUP, blind_percent=100)
    work(campaign, alice, comment=MARKUP), work(campaign, bob, lambda unit: "aaaa")
    for url in pages(campaign, alice, bob):
        assert url.endswith(".csv") or MARKUP not in curator.get(url).text
    assert MARKUP not in Client().get(invitations.link_path(campaign)).text
    assert csv_rows(curator.get(reverse("campaign_progress", args=[campaign.pk])))[0]["name"] == f"'={MARKUP}"


@pytest.mark.parametrize("junk", ["x", "-1", "9" * 30, "\0", "²"])
def test_junk_in_a_query_gives_a_page_or_a_404(curator, campaign, alice, bob, junk):
    query = dict.fromkeys(["answers", "minimum", "page", "show"], junk)
    for url in pages(campaign, alice, bob):
        assert curator.get(url, query | {"first": alice.pk, "second": bob.pk}).status_code == 200
    assert curator.get(url, {"first": junk, "second": bob.pk}).status_code == 404
    assert curator.post(reverse("change_member", args=[campaign.pk, bob.pk]), {"action": junk}).status_code == 400


def test_an_unknown_member_or_unit_is_a_404(curator, campaign, alice, dora):
    for ids in ([dora.pk, 1], [10**30, 1], [alice.pk, 10**30]):
        assert curator.post(reverse("return_answer", args=[campaign.pk, *ids]), {"note": "x"}).status_code == 404
    url = reverse("disagreements", args=[campaign.pk])
    assert curator.get(url, {"first": alice.pk, "second": dora.pk}).status_code == 404


def test_guidelines_are_markdown_without_html_images_or_script_links():
    html = guidelines.render(f"*Rhyme* {MARKUP} ![a](/a.png) [b](javascript:alert(1)) [c](/c)")
    assert "<em>Rhyme</em>" in html
    assert '<a href="/c">' in html
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))


@pytest.mark.parametrize(("language", "heading"), [("en", "Assonance"), ("de-AT", "Assonanz"), ("fr", "Assonance")])
def test_guidelines_ship_in_english_and_german(language, heading):
    assert f"<h2>{heading}</h2>" in guidelines.render(guidelines.default_text(language))
