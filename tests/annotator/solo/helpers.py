import json
from uuid import uuid4

from django.urls import reverse

from annotator.models import Gold
from corpora.verse import notation
from scoring.models import Suggestion
from tests import factories


def suggest(corpus, *entries):
    """Give the first stanzas these (letters, confidence), so that a test decides what is least sure."""
    for unit, (letters, confidence) in zip(factories.stanzas(corpus), entries, strict=False):
        fields = {"scheme": notation.parse(letters), "confidence": confidence, "model_version": "m1"}
        Suggestion.objects.update_or_create(unit=unit, defaults={"text_revision": unit.revision, **fields})


def golds():
    return [(notation.write(gold.scheme), gold.basis) for gold in Gold.objects.order_by("unit")]


def grey(unit):
    return "".join(unit["suggestion"]["scheme"]["letters"]) if "suggestion" in unit else None


class Bench:
    """Makes the requests that the page's script makes."""

    def __init__(self, client, corpus, page="work_through", **query):
        self.client, self.corpus, self.url = client, corpus, reverse(page, args=[corpus.pk], query=query)

    def next(self, **fields):
        return self.client.post(self.url, fields, HTTP_ACCEPT="application/json").json()

    def post(self, action, **fields):
        url = reverse(f"annotate_{action}", args=[self.corpus.pk])
        return self.client.post(url, fields, HTTP_ACCEPT="application/json").json()

    def save(self, sheet, *schemes, token=None, follows=""):
        """Save these schemes for the sheet's first units, or else the grey letters of all."""
        schemes = schemes or map(grey, sheet["units"])
        units = [
            {"ticket": unit["ticket"], "stamp": unit["stamp"], "scheme": scheme, "follows": follows}
            for unit, scheme in zip(sheet["units"], schemes, strict=False)
        ]
        return self.post("save", poem=sheet["poem"], token=token or uuid4().hex, units=json.dumps(units))
