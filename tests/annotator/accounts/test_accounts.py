import re
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.accounts import credentials
from annotator.models import AccessLink, Membership, User
from tests.factories import PASSWORD, annotate, campaign_for, stanzas

pytestmark = pytest.mark.django_db

SIGN_UP = {"name": "Carla", "username": "carla", "password1": PASSWORD, "password2": PASSWORD}


def logs_in(username, password=PASSWORD):
    return Client().post("/login/", {"username": username, "password": password}).status_code == 302


def test_the_first_link_makes_one_curator(client):
    link = credentials.issue_link()
    assert client.post(link, SIGN_UP).url == "/"
    assert Client().post(link, SIGN_UP | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_curator")) == [("carla", True)]


def test_a_mistake_in_the_form_does_not_use_the_link_up(client):
    link = credentials.issue_link()
    assert client.post(link, SIGN_UP | {"password2": "other"}).status_code == 200
    assert client.post(link, SIGN_UP).status_code == 302


def test_a_printed_link_is_void_once_there_is_a_curator(client, carla):
    assert client.get(credentials.issue_link()).status_code == 404
    assert client.get(credentials.issue_link(by=carla)).status_code == 200


def test_links_expire(client):
    link = credentials.issue_link()
    AccessLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404


def test_a_curator_resets_a_password_without_email(curator, alice):
    link = curator.post(f"/people/{alice.pk}/reset/", follow=True).context["link"]
    Client().post(link, {"new_password1": "another-tide-7", "new_password2": "another-tide-7"})
    assert (logs_in("alice"), logs_in("alice", "another-tide-7")) == (False, True)


def test_a_campaigns_curator_resets_only_their_own_students(corpus, carla, alice, bob, dora):
    campaign_for(corpus, alice, bob, dora, carla)
    Membership.objects.filter(user=dora).update(role="curator")
    campaign_for(corpus, bob)
    assert [credentials.may_reset_password(dora, user) for user in (alice, bob, carla)] == [True, False, False]
    assert not credentials.may_reset_password(alice, dora)


def test_a_phones_capital_letter_does_not_spoil_the_login(alice):
    assert logs_in("Alice")


def test_wrong_passwords_lock_one_student_and_not_the_room(alice, bob):
    for _ in range(4):
        logs_in("alice", "wrong")
        logs_in("ALICE", "wrong")
    assert "Wait five minutes" in Client().post("/login/", {"username": "alice", "password": PASSWORD}).text
    assert logs_in("bob")


def test_a_removed_student_keeps_their_work_under_its_pseudonym(curator, corpus, alice):
    annotation = annotate(stanzas(corpus)[0], alice, "abab", campaign_for(corpus, alice))
    curator.post(f"/people/{alice.pk}/remove/")
    annotation.refresh_from_db()
    assert (str(annotation.annotator), annotation.state) == (f"annotator-{alice.pk}", "submitted")
    assert "alice" not in str(vars(annotation.annotator)).lower()
    assert not logs_in("alice")


def shown_secret(page):
    return re.search(r'class="copy".*?value="([^"]+)"', page.text, re.DOTALL)[1]


@pytest.mark.parametrize("route", ["invite_curator", "reset_password", "tokens"])
def test_reloading_shows_the_same_secret_and_the_next_login_sees_none(curator, carla, alice, route):
    url = reverse(route, args=[alice.pk] if route == "reset_password" else [])
    page = curator.post(url, {"name": "script"}).url
    assert shown_secret(curator.get(page)) == shown_secret(curator.get(page))
    assert AccessLink.objects.count() + carla.api_tokens.count() == 1
    curator.post(reverse("logout"))
    curator.force_login(carla)
    assert 'class="copy"' not in curator.get(page).text


def test_an_invitation_can_be_revoked(curator):
    link = shown_secret(curator.post(reverse("invite_curator"), follow=True))
    revoke = reverse("revoke_link", args=[AccessLink.objects.get().pk])
    assert revoke in curator.get(reverse("people")).text
    assert Client().get(link).status_code == 200
    curator.post(revoke)
    assert Client().get(link).status_code == 404


def test_times_are_in_the_zone_that_the_browser_names(curator, carla):
    carla.api_tokens.create(name="script", token_hash="x", created_at=datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
    for zone, day in [("Asia/Tokyo", "March 2, 2026"), ("no/../where", "March 1, 2026")]:
        curator.cookies["abbacus_time_zone"] = zone
        assert day in curator.get(reverse("tokens")).text
