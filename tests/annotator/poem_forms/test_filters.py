import json

from django.core.management import call_command
from django.urls import reverse

from annotator.campaigns import planning
from annotator.models import Membership
from annotator.poem_forms import own_forms
from corpora.models import Corpus
from tests import factories
from tests.annotator.poem_forms.conftest import OCTAVE, SLIPPED

OTTAVA = {"form": "ottava_rima"}


def keys(poems):
    return sorted(poem.key for poem in poems)


def test_search_and_samples_filter_by_form_and_never_draw_on_stale_forms(curator, mixed):
    def search(**asked):
        return keys(hit.poem for hit in curator.get(reverse("poems", args=[mixed.pk]), asked).context["hits"])

    rules = {"first_year": 1700, "last_year": 1719, "stanzas": 2, "max_lines": 8, **OTTAVA}
    address = reverse("sample", args=[mixed.pk], query=rules)
    assert "being named" in curator.get(reverse("poems", args=[mixed.pk]), OTTAVA).text
    assert "sample" not in curator.get(address).context
    factories.run_jobs()
    assert search(**OTTAVA) == ["octave", "slipped"]
    assert search(form=["ottava_rima", "none"], regular="on") == ["free", "mill", "octave"]
    assert search(regular="on") == ["couplets", "octave"]

    saving = {"name": "Octaves", "mark": curator.get(address).context["mark"]}
    own_forms.add(mixed, "Envelope", "abba")
    assert "Nothing was saved" in curator.post(address, saving).text
    accepting = curator.post(reverse("accept_rest", args=[mixed.pk], query=OTTAVA), {"percent": 90, "size": 60})
    assert "still being named" in accepting.text
    factories.run_jobs()
    curator.post(address, saving)
    factories.run_jobs()
    sample = Corpus.objects.get(name="Octaves")
    assert keys(sample.poems.all()) == ["octave", "slipped"]
    assert sample.sample_rules["filter"] == "form by gold or else by suggestion: Ottava rima"
    assert sample.own_forms.get().pattern == "abba"


def test_a_campaign_keeps_the_poems_that_it_chose_and_students_do_not_see_the_form(curator, mixed, alice):
    def tasks():
        campaign.refresh_from_db()
        return keys(task.poem for task in campaign.tasks.all())

    new, rules = reverse("new_campaign", args=[mixed.pk]), {"forms_shown": "yes", "blind_percent": 100, **OTTAVA}
    assert "still being named" in curator.post(new, rules).text
    factories.run_jobs()
    assert "No poem fits" in curator.post(new, rules | {"form": "villanelle"}).text
    curator.post(new, rules)
    campaign = mixed.campaigns.get()
    assert tasks() == ["octave", "slipped"]
    assert "by suggestion: Ottava rima. Poems that it leaves out: 3." in curator.get(campaign.get_absolute_url()).text

    own = own_forms.add(mixed, "Slipped octave", "abab-bcc")
    factories.run_jobs()
    planning.plan(campaign)
    edit = reverse("campaign_rules", args=[campaign.pk])
    assert curator.post(edit, rules | {"name": "Renamed"}).status_code == 302
    assert curator.post(edit, {"name": "Again"}).status_code == 302
    assert tasks() == ["octave", "slipped"]
    curator.post(edit, rules | {"choose_again": "on"})
    assert tasks() == ["octave"]
    curator.post(edit, rules | {"form": own.key})
    own_forms.remove(own, version=0)
    assert curator.post(edit, rules | {"form": own.key}).status_code == 302
    assert tasks() == ["slipped"]

    Membership.objects.create(campaign=campaign, user=alice)
    curator.force_login(alice)
    for address in ("/", reverse("work", args=[campaign.pk])):
        text = curator.get(address, follow=True).text
        assert "Again" in text or "Harbour" in text
        assert "Slipped octave" not in text
        assert own.key not in text


def test_the_sample_command_filters_by_schemes_or_suggestions_and_says_what_it_cannot_judge(tmp_path, capsys):
    poems = [
        factories.poem(OCTAVE, id="suggested", suggestion={"poem_groups": [0, 1, 0, 1, 0, 1, 2, 2]}),
        factories.poem(SLIPPED, id="slipped", schemes=["abab-bcc"]),
        factories.poem(factories.NIGHT, id="couplets", schemes=["aabb"]),
        factories.poem(factories.TIDE, id="bare"),
    ]
    (path := tmp_path / "poems.jsonl").write_bytes(factories.jsonl_file(*(p | {"year": 1700} for p in poems)).data)
    for flags, expected in ([], ["slipped", "suggested"]), (["--regular"], ["suggested"]):
        call_command("sample", str(path), "--form", "ottava_rima", *flags)
        out, err = capsys.readouterr()
        assert sorted(json.loads(line)["id"] for line in out.splitlines()) == expected
        assert "by the model's suggestion: 1." in err
        assert "lack a scheme: 1." in err
