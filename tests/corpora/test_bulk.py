import pytest

from annotator.models import GoldChange
from corpora import bulk
from corpora.verse import notation
from tests import factories

pytestmark = pytest.mark.django_db


def test_appended_entries_are_stored_whole_and_in_order(monkeypatch):
    monkeypatch.setattr(bulk, "_ROWS_AT_ONCE", 2)
    unit = factories.stanzas(factories.corpus_of(factories.EBB))[0]
    given = [(notation.parse("abab"), "it's 100% so; %s"), (None, ""), (notation.parse("abAb"), "ſchoͤn")]
    entries = [
        GoldChange(unit=unit, scheme=scheme, note=note, line_ids=[n], text_revision=n)
        for n, (scheme, note) in enumerate(given)
    ]
    bulk.append(GoldChange, entries)
    bulk.append(GoldChange, [])
    names = ("unit_id", "scheme", "note", "line_ids", "text_revision", "saved_at", "by_id")
    stored = GoldChange.objects.order_by("pk").values_list(*names)
    assert list(stored) == [tuple(getattr(entry, name) for name in names) for entry in entries]
