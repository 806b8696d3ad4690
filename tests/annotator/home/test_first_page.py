from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotator.campaigns import members, rules
from annotator.models import Membership
from tests import factories
from tests.annotator.campaigns.helpers import class_of, member, numbered_poems, words, work


@pytest.fixture
def campaign(client, alice, bob):
    client.force_login(alice)
    return class_of(factories.corpus_of(*numbered_poems(3)), alice, bob, quota=4)


def first_page(client):
    return words(client.get(reverse("home")))


def test_a_student_sees_their_progress_the_deadline_and_what_was_sent_back(client, campaign, carla, alice, bob):
    rules.change(campaign, deadline=timezone.now().replace(hour=18, minute=0) + timedelta(days=9))
    unit = work(campaign, alice)[0]
    work(campaign, bob, poems=1)
    assert "count: 4. You have reached your quota" in first_page(client)
    members.send_back(member(campaign, alice), unit.pk, "Again", by=carla)
    page = first_page(client)
    for said in ("1 answer was sent back to you", "count: 3 of 4.", "finished: 1 of 3.", "18:00 UTC", "Annotate"):
        assert said in page


def test_practice_waits_until_it_is_passed(client, campaign):
    rules.change(campaign, practice="by day\naway\n= aa")
    assert "passed the practice round" in first_page(client)
    Membership.objects.update(practice_passed=True)
    assert "ractice" not in first_page(client)


@pytest.mark.parametrize(
    ("rule", "said"), [({"closed": True}, "is closed"), ({"deadline": timezone.now()}, "deadline has passed")]
)
def test_a_campaign_that_is_over_says_so_and_asks_for_nothing(client, campaign, carla, alice, rule, said):
    members.send_back(member(campaign, alice), work(campaign, alice)[0].pk, "Again", by=carla)
    rules.change(campaign, **rule)
    page = first_page(client)
    assert said in page
    assert "sent back" not in page
    assert "Annotate" not in page
