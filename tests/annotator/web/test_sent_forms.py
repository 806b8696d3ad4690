"""A form that arrives twice is carried out once."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from annotator import campaigns
from annotator.models import AccessLink, Membership, User
from annotator.models.sent_forms import SentForm
from annotator.web import sent_forms
from corpora.models import Corpus
from tests.factories import PASSWORD


def token_on(client, url):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]


def send(client, url, token, **fields):
    body = urlencode({"csrfmiddlewaretoken": token, **fields})
    return client.post(url, body, content_type="application/x-www-form-urlencoded")


def test_a_second_send_gets_the_first_reply_but_a_new_page_sends_anew(curator):
    url, token = reverse("invite_curator"), token_on(curator, reverse("people"))
    first, second = send(curator, url, token), send(curator, url, token)
    assert (second.url, AccessLink.objects.count()) == (first.url, 1)
    send(curator, url, token_on(curator, reverse("people")))
    assert AccessLink.objects.count() == 2


def test_a_form_with_errors_can_be_corrected_and_sent_again(curator):
    url = reverse("new_corpus")
    token = token_on(curator, url)
    assert [send(curator, url, token, name=name).status_code for name in ("", "", "Odes")] == [200, 200, 302]
    assert Corpus.objects.get().name == "Odes"


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_join_makes_one_student_who_is_logged_in(corpus):
    url = reverse("join", args=[campaigns.create(corpus).join_token])
    clicks = [Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)]
    token = token_on(clicks[0], url)
    clicks[1].cookies.load({"abbacus_csrf": clicks[0].cookies["abbacus_csrf"].value})
    together = threading.Barrier(2)

    def click(client):
        together.wait()
        response = send(client, url, token, name="Erin", username="erin", password1=PASSWORD, password2=PASSWORD)
        status = client.get(response.url).status_code
        connection.close()
        return status

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(click, clicks)) == [200, 200]
    assert (User.objects.filter(username="erin").count(), Membership.objects.count()) == (1, 1)
    assert clicks[0].session.session_key not in SentForm.objects.get().reply


def test_an_upload_sent_twice_is_received_once(curator, corpus):
    url = reverse("upload", args=[corpus.pk])
    token = token_on(curator, url)
    for _ in range(2):
        curator.post(url, {"csrfmiddlewaretoken": token, "files": SimpleUploadedFile("tide.txt", b"tide\nside")})
    assert corpus.uploads.count() == 1


def test_a_form_whose_first_sending_never_ended_is_not_carried_out_again(curator, monkeypatch):
    monkeypatch.setattr(sent_forms, "_LONGEST_WAIT_SECONDS", 0.2)
    url, token = reverse("invite_curator"), token_on(curator, reverse("people"))
    send(curator, url, token)
    SentForm.objects.update(reply="")  # as if the server had died before it could note the reply
    again = send(curator, url, token)
    assert (again.status_code, "sent already" in again.text, AccessLink.objects.count()) == (409, True, 1)


def test_switching_the_language_on_a_refused_form_leads_back_to_that_form(curator, corpus):
    for url in (reverse("new_release", args=[corpus.pk]), reverse("fine_tune")):
        assert curator.post(url).status_code == 200
        page = curator.post(reverse("set_language"), {"language": "de"}, headers={"Referer": url}, follow=True)
        assert (page.status_code, '<html lang="de"' in page.text) == (200, True)
