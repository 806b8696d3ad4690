import pytest
from django.db import connection
from django.urls import reverse

from abbacus.backups import databases
from annotator.accounts import erasure
from annotator.counts import freshness, storing, updating
from annotator.library import deletion, purging, samples
from annotator.models.counts import Uncounted
from annotator.models.sounds import EstimatedSounds, SoundCorrection
from annotator.sounds import corrections, estimates
from scoring import kinds
from tests import factories
from tests.annotator import traces
from tests.annotator.counts.helpers import assert_as_from_scratch, count
from tests.annotator.explore.helpers import Reader, gold_corpus, records, run_counting, select
from tests.annotator.sounds.helpers import POEMS, counts, heard, texts

GLUECK = {"word": "Glück", "language": "de"}


def send(reader, page, action):
    """Press the button of a page that has been loaded, with what its form holds."""
    (form,) = select(page, f"//form[.//button[@value='{action}']]")
    return reader.client.post(form.action, dict(form.form_values(), action=action), follow=True)


def proposing(reader, sounds):
    return reader.get("word_sounds", **GLUECK, sounds=sounds)


def test_a_correction_is_shown_saved_counted_undone_and_redone(reader):
    other = Reader(reader.client, gold_corpus(*POEMS, name="Other")).counted()
    poem = reader.corpus.poems.get(title="Früh")
    link = select(reader.client.get(poem.get_absolute_url()), "//a[text()='[ʏk]']/@href")[0]
    assert texts(reader.client.get(link), "//dd") == ["[ˈɡlʏk]"]

    page = proposing(reader, "g.l.'ɪ.k")
    assert texts(page, "//table[@class='changes']//td")[1:] == [
        "masculine, imperfect (ü : i)",
        "masculine, perfect",
        "1",
    ]
    assert not SoundCorrection.objects.exists()
    saved = send(reader, page, "save")
    assert list(Uncounted.objects.filter(source="gold").values_list("poem_id", flat=True)) == [poem.pk]
    assert heard(reader.client.get(poem.get_absolute_url()))[0] == "Blick [ɪk] : Glück [ɪk] masculine, perfect"
    run_counting()
    assert (counts(reader, "vowels"), counts(other, "vowels")) == ({"ü : i": 1}, {"ü : i": 2})
    assert_as_from_scratch(reader.corpus, "gold")
    (row,) = records(reader.get("sound_corrections_table"))
    assert (row["language"], row["word"], row["sounds"]) == ("de", "glück", "ˈɡlɪk")

    undone = send(reader, saved, "undo")
    run_counting()
    assert counts(reader, "vowels") == {"ü : i": 2}
    assert records(reader.get("sound_corrections_table")) == []
    assert texts(undone, "//button[@value='undo']") == ["Redo"]
    assert texts(send(reader, undone, "undo"), "//dd")[0] == "[ˈɡlɪk]"

    send(reader, reader.get("word_sounds", **GLUECK, estimate="on"), "save")
    assert corrections.sounds_by_word(reader.corpus, "de") == {}


def test_a_second_click_or_an_older_tab_saves_nothing(reader):
    first, second = proposing(reader, "glɪk"), proposing(reader, "glʊk")
    saved = send(reader, first, "save")
    send(reader, first, "save")
    assert "changed meanwhile" in send(reader, second, "save").text
    assert list(SoundCorrection.objects.values_list("sounds", flat=True)) == ["ɡ l ˈɪ k"]
    for _ in range(2):
        send(reader, saved, "undo")
    assert list(SoundCorrection.objects.order_by("step").values_list("sounds", flat=True)) == ["ɡ l ˈɪ k", ""]


def test_nonsense_is_refused_with_its_cause(reader):
    address = reverse("word_sounds", args=[reader.corpus.pk], query=GLUECK)
    causes = {"": "one vowel", "glk": "one vowel", "gl7k": "“7” is not", "glɪkə": "stressed", "a" * 300: "at most 200"}
    for sounds, cause in causes.items():
        page = proposing(reader, sounds)
        assert cause in texts(page, "//*[@class='errorlist']")[0]
        assert not select(page, "//button[@value='save']")
        reader.client.post(address, {"action": "save", "steps": 0, "sounds": sounds})
    reader.client.post(address, {"action": "undo", "steps": 0})
    assert not select(proposing(reader, "glʏk"), "//button[@value='save']")
    assert "No line of this corpus ends in “mond”" in reader.get("word_sounds", word="Mond", language="de").text
    assert "this language’s letters" in reader.get("word_sounds", word="12", language="de").text
    assert "not known" in reader.get("word_sounds", word="noc", language="sk").text
    assert not SoundCorrection.objects.exists()


@pytest.mark.parametrize("language", kinds.LANGUAGES)
def test_the_buttons_sounds_are_read_as_themselves(language):
    sounds = [sound.ipa for sound in kinds.inventory(language)]
    for sound in sounds:
        built = [f"ˈ{sounds[0]}", sound, sounds[2], sound]
        stored = kinds.parse_sounds(".".join(built), language)
        assert stored.split() == built
        assert kinds.parse_sounds(kinds.show_sounds(stored, language), language) == stored


def test_a_word_can_be_corrected_before_anything_is_counted(curator):
    reader = Reader(curator, gold_corpus(*POEMS))
    assert "being estimated" in reader.get("word_sounds", **GLUECK).text
    factories.run_jobs()
    send(reader, proposing(reader, "glɪk"), "save")
    assert counts(reader.counted(), "vowels") == {"ü : i": 1}


def test_a_correction_during_the_first_count_is_not_lost(carla, monkeypatch):
    corpus, replace = gold_corpus(*POEMS), storing.replace

    def correct_first(*arguments):
        corrections.correct(corrections.Word(corpus, "de", "glück"), "ɡ l ˈɪ k", seen_steps=0, by=carla)
        replace(*arguments)

    with monkeypatch.context() as patch, pytest.raises(storing.Overtaken):
        patch.setattr(storing, "replace", correct_first)
        list(updating.steps(corpus, "gold"))
    assert not freshness.complete_counting(corpus, "gold")
    assert_as_from_scratch(count(corpus, "gold"), "gold")


@pytest.mark.django_db(transaction=True)
def test_a_correction_outlasts_its_author_and_goes_with_its_corpus(reader, carla):
    dora = factories.person("dorothea", is_curator=True)
    corrections.correct(corrections.Word(reader.corpus, "de", "glück"), "ɡ l ˈɪ k", seen_steps=0, by=dora)
    erasure.erase_person(dora)
    page = reader.get("sound_corrections")
    assert "ˈɡlɪk" in page.text
    assert "dorothea" not in page.text.lower()

    assert estimates.stored("de", ["glück"])
    deletion.delete_corpus(reader.corpus)
    purging.start(reader.corpus, by=carla)
    factories.run_jobs()
    assert traces.tables_with("glück") == set()


def test_a_sample_takes_the_corrections_that_hold(carla):
    corpus = gold_corpus(*POEMS)
    for key, sounds, seen in (("glück", "ɡ l ˈɪ k", 0), ("heim", "h ˈaɪ n", 0), ("heim", "", 1)):
        corrections.correct(corrections.Word(corpus, "de", key), sounds, seen_steps=seen, by=carla)
    sample = samples.save(corpus, [corpus.poems.first().pk], name="Part", rules={})
    assert corrections.sounds_by_word(sample, "de") == {"glück": "ɡ l ˈɪ k"}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="a test may open no second database")
@pytest.mark.django_db(transaction=True)
def test_a_backup_has_the_corrections_and_no_estimates(reader, tmp_path):
    send(reader, proposing(reader, "glɪk"), "save")
    databases.snapshot(tmp_path / "copy")
    databases.load(tmp_path / "copy")
    assert not EstimatedSounds.objects.exists()
    assert counts(reader.counted(), "vowels") == {"ü : i": 1}
