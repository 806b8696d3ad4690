import pytest
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from annotator.campaigns import poem_filter, rules
from annotator.metadata import changes, plans
from annotator.metadata.filters import Condition
from annotator.models import Campaign
from tests import factories
from tests.annotator.campaigns.helpers import class_of, csv_rows, numbered_poems, right, words, work

GENRES = ["ode", "ode", "ode", "song", ["ode", "song"], None]


@pytest.fixture
def genre(db):
    poems = [poem | {"genre": value} for poem, value in zip(numbered_poems(6), GENRES, strict=True)]
    return factories.corpus_of(*poems).fields.get()


def keys(campaign):
    return set(campaign.tasks.values_list("poem__key", flat=True))


def odes_campaign(genre, *students):
    return class_of(genre.corpus, *students, poem_filter=poem_filter.to_json([Condition(genre.pk, one_of=("ode",))]))


def save(draft):
    changes.save(change := draft.store())
    return change


def test_a_campaign_takes_the_poems_that_fit_its_filter(curator, genre):
    url, form = reverse("new_campaign", args=[genre.corpus_id]), {"name": "Songs", "filter_shown": "yes"}
    assert "No poem fits this filter." in curator.post(url, form | {f"f{genre.pk}": "hymn"}).text
    dashboard = words(curator.post(url, form | {f"f{genre.pk}": "song"}, follow=True))
    campaign = Campaign.objects.get()
    assert keys(campaign) == {"p3", "p4"}
    assert "Filter: genre: song. Poems that it leaves out: 4." in dashboard
    assert "no value for “genre”: 1." in dashboard

    url = reverse("campaign_rules", args=[campaign.pk])
    curator.post(url, {"name": "Without the filter’s inputs"})
    assert keys(campaign) == {"p3", "p4"}
    curator.post(url, form)
    assert len(keys(campaign)) == 6


def test_poems_join_and_leave_with_their_values_unless_they_are_begun(genre, alice):
    campaign, poems = odes_campaign(genre, alice), genre.corpus.poems
    begun = work(campaign, alice, poems=1)[0].poem.key
    change = save(plans.change_poems(genre.corpus, [poem.pk for poem in poems.all()], {"field:genre": "song"}))
    assert keys(campaign) == {begun}
    changes.undo(change)
    save(plans.change_poem(poems.get(key="p5"), {"field:genre": "ode"}))
    assert keys(campaign) == {"p0", "p1", "p2", "p4", "p5"}


def test_a_campaign_keeps_its_poems_while_the_filters_field_is_deleted(curator, genre):
    campaign = odes_campaign(genre)
    deletion = save(plans.delete_field(genre))
    rules.change(campaign, blind_percent=50)
    assert keys(campaign) == {"p0", "p1", "p2", "p4"}
    assert "no further poems join" in words(curator.get(campaign.get_absolute_url()))
    changes.undo(deletion)
    assert keys(campaign) == {"p0", "p1", "p2", "p4"}
    assert "Filter: genre: ode." in words(curator.get(campaign.get_absolute_url()))


def test_progress_and_agreement_are_given_for_each_value(curator, genre, alice, bob):
    campaign, by = class_of(genre.corpus, alice, bob, blind_percent=100), {"by": f"f{genre.pk}"}
    work(campaign, alice)
    table = csv_rows(curator.get(reverse("campaign_progress", args=[campaign.pk]), by))
    assert [(row["genre"], row["Poems"], row["Answers"], row["Answers needed"]) for row in table] == [
        ("ode", "4", "8", "16"),
        ("song", "2", "4", "8"),
        ("Without a value", "1", "2", "4"),
    ]
    page = curator.get(campaign.get_absolute_url(), by)
    assert "count in each of their rows: 1." in page.text
    assert [len(curator.get(url).context["hits"]) for _row, url in page.context["by_field"].rows] == [4, 2, 1]

    work(campaign, bob, lambda unit: "abba" if (unit.poem.key, unit.position) == ("p3", 0) else right(unit))
    rows = curator.get(reverse("agreement", args=[campaign.pk]), by).context["by_field"].rows
    songs = cohen_kappa_score(["abab", "aabb", "abab", "aabb"], ["abba", "aabb", "abab", "aabb"])
    assert [found["scheme_kappa"].value for _label, found, _url in rows] == pytest.approx([1, songs, 1])
    table = csv_rows(curator.get(reverse("agreement_csv", args=[campaign.pk]), by))
    assert {(row["genre"], row["Stanzas"]) for row in table} == {("ode", "8"), ("song", "4"), ("Without a value", "2")}
