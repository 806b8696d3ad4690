import pytest
from django.urls import reverse

from annotator.editing import changes, edits
from annotator.library import poem_page
from annotator.models.sounds import EstimatedSounds
from annotator.sounds import estimates
from tests import factories
from tests.annotator.counts.helpers import assert_as_from_scratch
from tests.annotator.explore.helpers import Reader, columns, gold_corpus, run_counting, select, whole
from tests.annotator.sounds.helpers import POEMS, counts, german, heard, texts

VERSES = "explore_compare_verses"


def test_each_number_of_the_tab_leads_to_its_verses(reader):
    assert counts(reader, "kinds") == {"imperfect": 3, "perfect": 2, "identical": 1}
    assert counts(reader, "cadences") == {"masculine": 10, "feminine": 2}
    assert counts(reader, "vowels") == {"ü : i": 2}
    assert counts(reader, "consonants") == {"m : n": 1}

    page = reader.get("explore_kinds")
    assert "today’s standard pronunciation" in page.text
    assert "today’s standard" in reader.get("explore_kinds", to="svg").getvalue().decode()
    listed = reader.client.get(select(page, "//tr[th='ü : i']//a/@href")[0])
    assert texts(listed, "//li[@class='pair heard']") == [
        "Blick [ɪk] : Glück [ʏk] masculine, imperfect (ü : i)",
        "Stück [ʏk] : Blick [ɪk] masculine, imperfect (ü : i)",
    ]
    assert texts(listed, "//mark")[:4] == ["ick", "onne", "ück", "onne"]

    (left_out,) = page.context["chart"].left_out
    assert (left_out.label, left_out.number) == ("Without a language, or in one whose sounds are not known", 1)
    assert heard(reader.client.get(left_out.url)) == [f"noc : moc {left_out.label}"]
    assert select(page, "//a[contains(@href, '/purity/')]/text()") == ["The model’s confidence"]


def test_compare_follows_a_poets_cadence_and_a_correspondence(reader):
    table = reader.table("explore_compare", count="cadences", share="feminine", author="Ann", years=50)
    assert columns(table, "lines_counted", "count_feminine")[1:3] == [("4", "2"), ("4", "0")]
    table = reader.table("explore_compare", count="vowels", share="ü : i", by="author")
    assert columns(table, "group", "pairs_counted", "count_ü : i")[1:3] == [("Ann", "4", "2"), ("Ben", "2", "0")]
    listed = reader.get(VERSES, count="cadences", share="feminine")
    assert heard(listed) == ["Sonne [ɔnə] feminine", "Wonne [ɔnə] feminine"]


def test_every_row_of_a_table_of_sounds_says_that_they_are_estimates(reader):
    table = reader.table("explore_compare", count="cadences", by="author", group1="Ann")
    assert all(list(row)[-1] == "caution" and "estimates" in row["caution"] for row in table)
    assert "caution" not in reader.table("explore_compare", count="schemes")[0]


def test_a_corpus_without_known_sounds_is_not_told_to_train_the_model(curator):
    corpus = gold_corpus(factories.poem(["pieni talo", "kirkas valo"], schemes=["aa"], language="fi"))
    page = Reader(curator, corpus).counted().get("explore_kinds")
    assert "Sounds are known only in" in page.text and "fine-tune" not in page.text


def test_an_eye_rhyme_is_imperfect_and_a_rhyme_can_cover_two_words(curator):
    lines = ["The ferry leaves without my love,", "the tide will never move.", "The gulls all know it,", "and show it."]
    reader = Reader(curator, gold_corpus(factories.poem(lines, schemes=["aabb"]))).counted()
    assert counts(reader, "eye_rhymes") == {"eye_rhyme": 1, "no_eye_rhyme": 1}
    assert counts(reader, "kinds") == {"imperfect": 1, "perfect": 1}
    page = reader.get("explore_stanzas")
    assert heard(page)[0] == "love [ʌv] : move [uːv] masculine, imperfect (STRUT : GOOSE, eye rhyme)"
    assert texts(page, "//mark") == ["ove", "ove", "ow", "it", "ow", "it"]
    assert texts(page, "//*[@class='rhyme-end']/i")[2:] == ["know it", "show it"]


def test_a_chart_of_correspondences_says_that_perfect_rhymes_have_none(curator):
    poems = [whole("aa", [f"{name} saw the light", "and then the night"], author=name) for name in ("Ann", "Bea")]
    reader = Reader(curator, gold_corpus(*poems)).counted()
    assert "without any" in reader.get("explore_kinds", what="consonants").text
    assert columns(reader.table("explore_compare", count="vowels"), "pairs_counted", "count_(none)")[0] == ("2", "2")
    for query in ({"by": "author", "group1": "Ann"}, {"by": "none"}, {"by": "none", "to": "svg"}, {"to": "svg"}):
        assert reader.get("explore_compare", count="vowels", **query).status_code == 200


def test_the_dictionary_marks_its_examples(reader):
    page = reader.get("explore_dictionary", word="Heim")
    assert heard(page) == ["Heim [aɪm] : Wein [aɪn] masculine, imperfect (m : n)"]
    assert texts(page, "//mark") == ["eim", "ein"]


def test_an_edit_pronounces_only_its_new_word(reader, carla, monkeypatch):
    reader.counted(source="suggestions")
    pronouncer, asked = estimates._pronouncer(), []
    real = pronouncer.pronounce
    monkeypatch.setattr(pronouncer, "pronounce", lambda words, language: asked.extend(words) or real(words, language))
    poem = reader.corpus.poems.get(title="Heim")
    edits.edit(poem, changes.Change("correct", 1, "Die Zeile endet mit Reim", "", 0), version=poem.version, by=carla)
    assert "Out of date" in reader.get("explore_kinds").text
    run_counting()
    assert asked == ["reim"]
    page = reader.get("explore_dictionary", word="Heim", source="suggestions")
    assert heard(page) == ["Heim [aɪm] : Reim [aɪm] masculine, perfect"]
    assert_as_from_scratch(reader.corpus, "gold", "suggestions")


@pytest.mark.django_db
def test_estimates_of_another_version_are_made_again():
    EstimatedSounds.objects.create(language="de", word="blick", version="earlier", sounds="b ˈuː")
    assert estimates.stored("de", ["blick"]) == {}
    assert estimates.pronounce("de", ["blick"]) == estimates.stored("de", ["blick"]) == {"blick": "b l ˈɪ k"}


def test_a_poems_page_has_its_words_pronounced_and_then_marks_them(curator):
    stanzas = [["Es geht ein <b> ſchoͤner Blick,", "die Sonne"], ["zu meinem Glück", "und aller Wonne!"]]
    corpus = gold_corpus(whole("abab", *stanzas, language="de"), POEMS[-1])
    poem, slovak = corpus.poems.order_by("pk")
    waiting = reverse("pronouncing", args=[poem.pk])
    assert waiting in curator.get(poem.get_absolute_url()).text
    assert "being estimated" in curator.get(waiting, headers={"HX-Request": "true"}).text
    factories.run_jobs()
    assert 'hx-select="#verse"' in curator.get(waiting, headers={"HX-Request": "true"}).text

    page = curator.get(poem.get_absolute_url())
    pairs = [
        "Blick [ɪk] : Glück [ʏk] masculine, imperfect (ü : i)",
        "Sonne [ɔnə] : Wonne [ɔnə] feminine, perfect",
    ]
    assert heard(page) == pairs * 2  # beside the second stanza, and beside the whole poem
    assert texts(page, "//*[@class='text']")[0] == stanzas[0][0]
    assert "one whose sounds are not known" in curator.get(slovak.get_absolute_url()).text


def test_suggested_rhymes_across_stanzas_do_not_stand_beside_gold(curator):
    stanzas = [
        [f"Die Zeile endet hier mit {word}" for word in words.split()]
        for words in ("Sonne Nacht Land", "Wonne Pracht Hand")
    ]
    plain = factories.corpus_of(factories.poem(*stanzas, language="de")).poems.get()
    gold = gold_corpus(factories.poem(*stanzas, schemes=["abc", "abc"], language="de"), name="Gold").poems.get()
    curator.get(reverse("pronouncing", args=[plain.pk]))
    factories.run_jobs()
    assert [len(heard(curator.get(poem.get_absolute_url()))) for poem in (plain, gold)] == [3, 0]


def test_each_page_of_a_long_poem_has_its_own_pairs(curator, monkeypatch):
    monkeypatch.setattr(poem_page, "_LINES_A_PAGE", 4)
    stanzas = [["Ein Blick", "die Sonne"], ["zum Glück", "und Wonne"], ["Die Hand", "das Land"]]
    poem = Reader(curator, gold_corpus(whole("ababcc", *stanzas, language="de"))).counted().corpus.poems.get()
    pages = [curator.get(poem.get_absolute_url(), {"page": number}) for number in (1, 2, 3)]
    assert texts(pages[1], "//mark") == ["and", "and"]
    assert len(heard(pages[2])) == 3


def test_a_student_is_shown_nothing_of_it(client, alice):
    corpus = factories.corpus_of(german("Früh", "Blick Sonne Glück Wonne", "abab"))
    estimates.pronounce("de", ["blick", "sonne", "glück", "wonne"])
    campaign = factories.campaign_for(corpus, alice, blind_percent=100)
    client.force_login(alice)
    page = client.get(f"/work/{campaign.pk}/")
    assert page.status_code == 200
    assert not any(sign in page.text for sign in ("<mark", "masculine", "ʏ", "\\u028f"))
    assert client.get(reverse("word_sounds", args=[corpus.pk]), {"word": "Blick", "language": "de"}).status_code == 403
