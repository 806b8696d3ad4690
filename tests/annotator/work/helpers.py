"""A student as the server sees one: the requests that the workbench makes."""

from uuid import uuid4

from django.db import transaction
from django.test import Client
from django.urls import reverse

from annotator import campaigns
from annotator.models import Membership
from corpora.verse import notation
from scoring.models import Suggestion
from tests import factories


def campaign_of(corpus, *students, **rules):
    """Its poems go out in the order of their import."""
    campaign = campaigns.create(corpus, **{"name": "Seminar", "blind_percent": 0, **rules})
    Membership.objects.bulk_create([Membership(campaign=campaign, user=student) for student in students])
    for task in campaign.tasks.all():
        task.order = task.poem_id
        task.save()
    return campaign


def many_poems(count, stanzas=2):
    # Duplicates are found by their letters, so digits would not tell these poems apart.
    poems = [[[f"Oh{'o' * n} {factories.TIDE[0]}", *factories.TIDE[1:]]] * stanzas for n in range(count)]
    return factories.corpus_of(*(factories.poem(*poem, id=f"p{n}") for n, poem in enumerate(poems)))


def suggest(unit, letters, model="model-1", assonance=False):
    fields = {"scheme": notation.parse(letters), "model_version": model, "confidence": 0.9}
    Suggestion.objects.update_or_create(
        unit=unit, assonance=assonance, defaults={**fields, "text_revision": unit.revision}
    )


@transaction.atomic
def change_lines(unit, lines):
    unit.lines, unit.revision = lines, unit.revision + 1
    unit.save()


class Student:
    def __init__(self, user, campaign):
        self.user, self.campaign, self.client = user, campaign, Client(headers={"Accept": "application/json"})
        self.client.force_login(user)

    def post(self, route, **fields):
        return self.client.post(reverse(route, args=[self.campaign.pk]), fields)

    def next(self, **fields):
        response = self.post("work_next", **fields)
        assert response.status_code == 200, response.content
        return response.json()

    def todo(self, **fields):
        return [unit for unit in self.next(**fields).get("sheet", {"units": []})["units"] if unit["todo"]]

    def stop(self):
        return self.next()["stop"]["code"]

    def submit(self, unit, scheme="abab", **fields):
        base = unit["answer"]["number"] if unit["answer"] else 0
        given = {"ticket": unit["ticket"], "token": uuid4().hex, "base": base, "scheme": scheme, **fields}
        return self.post("work_submit", **given).json()

    def do_poem(self):
        units = self.todo()
        assert [self.submit(unit)["state"] for unit in units] == ["submitted"] * len(units)
        return [unit["id"] for unit in units]

    def do_all(self):
        return [unit for units in iter(self.do_poem, []) for unit in units]
