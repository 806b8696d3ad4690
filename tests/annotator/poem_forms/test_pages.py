from bs4 import BeautifulSoup
from django.urls import reverse

from annotator import verse_forms
from annotator.poem_forms.forms import PATTERN_ERRORS
from corpora.models import Job
from corpora.verse.forms import BUILT_IN, PatternError
from scoring.models import PoemScheme
from tests import factories
from tests.annotator.campaigns.helpers import words


def counts(client, corpus):
    """Each form that has poems, with their number, the regular ones and those by gold, once all are named."""
    client.get(reverse("poem_forms", args=[corpus.pk]))
    factories.run_jobs()
    page = client.get(reverse("poem_forms", args=[corpus.pk]))
    assert page.context["is_complete"]
    return {row.name: tuple(row.counts.values()) for row in page.context["rows"] if row.counts}


def test_every_built_in_form_and_error_can_be_translated():
    assert set(verse_forms.BUILT_IN_NAMES) == {form.key for form in BUILT_IN}
    assert PATTERN_ERRORS == PatternError.MESSAGES


def test_the_list_and_a_poems_page_name_forms_and_say_what_they_rest_on(curator, mixed):
    def state():
        return curator.get(reverse("naming_forms", args=[mixed.pk]), headers={"HX-Request": "true"})

    def page(key):
        return curator.get(mixed.poems.get(key=key).get_absolute_url())

    assert "being named" in curator.get(reverse("poem_forms", args=[mixed.pk])).text
    Job.objects.filter(arguments__source="forms").update(state=Job.State.FAILED)
    assert "has stopped" in state().text
    curator.post(reverse("naming_forms", args=[mixed.pk]))
    assert counts(curator, mixed) == {"Ottava rima": (2, 1, 1), "Couplets": (1, 1, 0), "No form": (2, 2, 0)}
    assert state()["HX-Refresh"] == "true"

    assert "Form: Ottava rima · By the model’s suggestion." in words(page("octave"))
    slipped = page("slipped")
    assert "Ottava rima irregular · By gold. The lines that depart are highlighted: 5 go" in words(slipped)
    assert [end.text for end in BeautifulSoup(slipped.text, "lxml").select(".marked .end")] == ["go"]
    assert "Form:" not in words(page("free"))
    PoemScheme.objects.all().delete()
    assert "Form: Couplets" in words(page("couplets"))


def test_a_curator_tries_saves_changes_removes_and_restores_a_form(curator, mixed):
    def act(action, version):
        address = reverse("change_form", args=[mixed.pk, own.pk])
        return curator.post(address, {"action": action, "version": version})

    factories.run_jobs()
    new, given = reverse("new_form", args=[mixed.pk]), {"name": "Envelope", "pattern": "ABBA …\r\naabb"}
    assert "“+” has no meaning" in curator.post(new, given | {"pattern": "abba+"}).text
    assert "named “couplets” already" in curator.post(new, given | {"name": "couplets"}).text
    shown = words(curator.post(new, given))
    assert "abba (4 lines), or longer, such as abba cddc effe aabb (a whole poem of 4 lines)" in shown
    assert "Poems: 2. Irregular among them: 0. couplets (in place of: Couplets) mill" in shown
    assert "Not saved yet" in curator.post(new, given | {"save": "", "shown": "abba"}).text
    assert not mixed.own_forms.exists()

    curator.post(new, given | {"save": "", "shown": given["pattern"]})
    own = mixed.own_forms.get()
    assert counts(curator, mixed)["Envelope"] == (2, 2, 0)

    changed = {"name": "Embrace", "pattern": "abba", "shown": "abba", "save": ""}
    curator.post(own.get_absolute_url(), changed | {"version": 0})
    assert "changed meanwhile" in curator.post(own.get_absolute_url(), changed | {"name": "Late", "version": 0}).text
    assert counts(curator, mixed)["Embrace"] == (1, 1, 0)
    act("undo", 1)
    assert act("undo", 1).status_code == 400
    assert counts(curator, mixed)["Envelope"] == (2, 2, 0)

    act("remove", 2)
    assert set(counts(curator, mixed)) == {"Ottava rima", "Couplets", "No form"}
    search = curator.get(reverse("poems", args=[mixed.pk]), {"form": own.key})
    assert "has been removed" in search.text
    assert "hits" not in search.context
    act("restore", 3)
    assert counts(curator, mixed)["Envelope"] == (2, 2, 0)
