"""Sets are built from small sources of our own, which stand in for the pinned ones."""

import csv
import gzip
import json
import zipfile
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from benchmarks import accuracy
from corpora import fetch, sets
from corpora.sets import ottava, spanish, unlabelled


def tei(author, *stanzas):
    """A stanza is its scheme and its lines, which `|` divides."""
    groups = "".join(
        f'<lg type="stanza" rhyme="{scheme}"><l>{lines.replace("|", "</l><l>")}</l></lg>' for scheme, lines in stanzas
    )
    header = f"<teiHeader><fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc></teiHeader>"
    return f'<TEI>{header}<text><body><lg type="poem">{groups}</lg></body></text></TEI>'


def chicago(author, *stanzas):
    blocks = "".join(f"RHYME {scheme}\n\n" + lines.replace("|", "\n") + "\n\n" for scheme, lines in stanzas)
    return f"AUTHOR {author}\n\nTITLE One\n\n{blocks}"


NIGHT = ("aa", "Der Kahn liegt still in dieser Nacht|kein Fährmann hält am Ufer Wacht")
FIELD = ("aa", "Ein Rabe hockt allein im Feld|und zählt im Schnee sein letztes Geld")
PINNED = {
    "dtr/a.xml": tei("Erste, Anna", NIGHT, ("abab", "Hier fehlt ein Vers|und noch ein Vers"), ("ab", "2.|Ein Vers")),
    "dtr/b.xml": tei("Erste, Anna", NIGHT, ("aa", "Die Katze ſitzt vor ihrem Haus|und wartet lange auf die Maus")),
    "dtr/c.xml": tei(
        "Heine, Heinrich",
        NIGHT,
        ("a", "Ein Vers allein"),
        (
            "aabb",
            "Es brennt ein Licht im Haus|es raſchelt eine Maus|der Tag war ſchoͤn|es kommt der Abend-Föhn",
        ),
    ),
    "antik/d.xml": tei("Zweite, Berta", NIGHT, FIELD),
    "chicago/english_raw/e.txt": chicago("Ann First", ("a a", "The gull flies low|above the snow")),
    "chicago/english_raw/f.txt": chicago(
        "Matthew Prior", ("a a b", "I miss the train|and curse the rain|and walk"), ("a *", "A cat|a hat|" * 13)
    ),
    "chicago/french_raw/g.txt": chicago("Louise Labe", ("a a b", "Voici le jour|sans mon amour|et sans pain")),
}
SONNET = "casa río frío pasa brasa mío estío escasa nave flor mar sabe amor cantar"


def sonnet(words):
    lines = [f"<l>y luego viene {word}</l>" for word in words.split()]
    groups = (lines[:4], lines[4:8], lines[8:11], lines[11:])
    return "<TEI><text><body>" + "".join(f"<lg>{''.join(group)}</lg>" for group in groups) + "</body></text></TEI>"


def dlk(key, author, text):
    metadata = {"author": {"name": author}, "title": "Abend", "pub_year": 1800}
    return json.dumps({key: {"metadata": metadata, "poem": {"stanza.1": {"line.1": {"text": text}}}}})


def write_archive(sources, name, files, commit=None):
    commit = commit or sets.REPOSITORIES[name].commit
    (sources / name).mkdir()
    with zipfile.ZipFile(sources / name / f"{name}.zip", "w") as archive:
        for path, text in files.items():
            archive.writestr(f"repository-{commit}/{path}", text)


@pytest.fixture
def sources(tmp_path, monkeypatch):
    folder = tmp_path / "sources"
    for path, text in (PINNED | {"dtr/unpinned.xml": tei("Dritte, Clara", FIELD)}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    for name, corpus in fetch.CORPORA.items():
        hashes = {fetch.content_hash(text.encode()) for path, text in PINNED.items() if path.startswith(name)}
        monkeypatch.setitem(fetch.CORPORA, name, replace(corpus, hashes=frozenset(hashes)))
    return folder


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def poems(path):
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in text.splitlines()]


def last_words(path):
    return [stanza["lines"][-1].split()[-1] for poem in poems(path) for stanza in poem["stanzas"]]


def test_clean_stanzas_are_split_by_poet_and_no_training_stanza_is_tested(sources, data, capsys):
    call_command("build_sets", sources, "--to", data)
    assert {path.stem: last_words(path) for path in data.glob("bench/*.jsonl")} == {
        "train-dtr": ["Wacht", "Maus"],
        "dev-dtr": ["Abend-Föhn"],
        "dev-antik": ["Geld"],
        "train-en": ["snow"],
        "dev-en": ["walk"],
        "dev-fr": ["pain"],
    }
    assert sorted(path.name for path in data.glob("corpora/dtr/*")) == ["a.xml", "b.xml", "c.xml"]
    assert (data / "corpora/chicago-french/g.txt").read_bytes() == PINNED["chicago/french_raw/g.txt"].encode()
    printed = capsys.readouterr()
    assert "poems: 2; stanzas: 2" in printed.out
    assert "Nothing is built from dlk" in printed.err


def test_pairs_have_plain_words_and_leave_out_the_training_pairs(sources, data):
    sets.build(sources, data)
    with (data / "bench/dev-dtr.csv").open(encoding="utf-8") as file:
        labels = {(row["word1"], row["word2"]): row["label"] for row in csv.DictReader(file)}
    others = [("haus", "schön"), ("föhn", "haus"), ("maus", "schön"), ("föhn", "maus")]
    assert labels == {("föhn", "schön"): "rhyme"} | dict.fromkeys(others, "none")


@pytest.mark.parametrize(
    ("first", "second", "rhymes"),
    [
        ("nave", "sabe", True),
        ("ley", "rey", True),
        ("cielo", "suelo", True),
        ("corazón", "son", True),
        ("día", "gloria", False),
        ("canto", "cantó", False),
        ("casa", "rama", False),
    ],
)
def test_spanish_words_rhyme_from_the_stressed_vowel_on(first, second, rhymes):
    assert (spanish.rhyming_part(first) == spanish.rhyming_part(second)) is rhymes


def test_only_a_test_poets_regular_sonnets_get_labels(sources, data):
    files = {
        "x/JuanBoscan_1.xml": sonnet(SONNET),
        "x/JuanBoscan_2.xml": sonnet(SONNET.replace("cantar", "cielo")),
        "y/Otra_1.xml": sonnet(SONNET),
    }
    write_archive(sources, "spanish", files)
    sets.build(sources, data)
    (tested,) = poems(data / "bench/languages/dev-es.jsonl")
    assert (tested["id"], tested["poem_groups"]) == ("JuanBoscan_1.xml", [0, 1, 1, 0, 0, 1, 1, 0, 2, 3, 4, 2, 3, 4])
    (trained,) = poems(data / "bench/languages/train-es.jsonl.gz")
    assert trained["author"] == "Otra"
    assert not any(stanza.get("groups") for stanza in trained["stanzas"])


def octave(number):
    return [
        f"verso {number} di {word},"
        for word in ["mare", "sole", "cantare", "parole", "amare", "viole", "vento", "cento"]
    ]


def test_only_the_first_octaves_of_la_spagna_are_tested_and_other_poets_have_no_labels(sources, data):
    def work(*stanzas):
        text = [[{"verse": line} for line in stanza] for stanza in stanzas]
        return json.dumps([{"author": "Prima, Anna", "text": text}])

    files = {
        "json/la_spagna.json": work(["Un argomento"], *map(octave, range(13))),
        "json/benuccio.json": work(["Cade la neve", " "]),
        "json/not_in_the_split.json": work(["Cade la pioggia"]),
    }
    write_archive(sources, "italian", files)
    sets.build(sources, data)
    (tested,) = poems(data / "bench/languages/dev-it.jsonl")
    assert [stanza["lines"] for stanza in tested["stanzas"]] == list(map(octave, range(12)))
    assert tested["stanzas"][0]["groups"] == [0, 1, 0, 1, 0, 1, 2, 2]
    (trained,) = poems(data / "bench/languages/train-it.jsonl.gz")
    assert trained["stanzas"] == [{"lines": ["Cade la neve"]}]


@pytest.mark.parametrize("under_number", ["\n", "\n\n"])
def test_the_lusiads_are_cut_into_passages_once(sources, data, monkeypatch, under_number):
    monkeypatch.setattr(ottava, "_TESTED_IN_THE_LUSIADS", 12)
    stanzas = (f"{number + 1}{under_number}" + "\n".join(octave(number)) for number in range(15))
    book = "Canto Primeiro\n\n" + "\n\n".join(stanzas)
    write_archive(sources, "portuguese", {"3333.txt": book.replace("verso", "copia"), "3333-8.txt": book})
    sets.build(sources, data)
    passages = poems(data / "bench/languages/dev-pt.jsonl")
    assert [poem["id"] for poem in passages] == ["lusiadas-0", "lusiadas-10"]
    assert [stanza["lines"] for poem in passages for stanza in poem["stanzas"]] == list(map(octave, range(12)))


def test_russian_poems_are_split_by_their_place_and_need_a_scheme_that_fits(sources, data):
    fits = {"poem_text": "Идёт снег\nза окном\nспит река\nподо льдом\n\nТишина\nи луна", "rhyme_scheme": "-A-A BB"}
    too_short = {"poem_text": "Идёт дождь\nна дворе", "rhyme_scheme": "A"}
    tested = {"poem_text": "Спит кот\nу ворот", "rhyme_scheme": "AA"}
    write_archive(sources, "russian", {"poems.json": json.dumps([fits, *[too_short] * 13, tested])})
    sets.build(sources, data)
    (trained,) = poems(data / "bench/languages/train-ru.jsonl.gz")
    assert [stanza["groups"] for stanza in trained["stanzas"]] == [[0, 1, 2, 1], [0, 0]]
    assert [poem["id"] for poem in poems(data / "bench/languages/dev-ru.jsonl")] == ["rifma-14"]


def test_dlk_loses_test_poets_test_poems_and_copies(sources, data):
    files = {
        "a/1.json": dlk("poem.1", "Erste, Anna", "Der Mond geht auf"),
        "b/1.json": dlk("poem.1", "Erste, Anna", "Der Mond geht auf"),
        "a/2.json": dlk("poem.2", "Heine, H.", "Die Sonne sinkt"),
        "a/3.json": dlk("poem.3", "Zweite, Berta", "Ein Rabe hockt, allein, im Feld!"),
        "settings.json": '{"version": 1}',
    }
    write_archive(sources, "dlk", files)
    built = sets.build(sources, data)
    assert [(poem["id"], poem["year"]) for poem in poems(data / "corpora/dlk.jsonl.gz")] == [("poem.1", 1800)]
    assert "known format: 1." in built.notes[0]


def test_the_same_czech_books_are_drawn_each_time(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(unlabelled, "CZECH_BOOKS", 3)
    book = json.dumps([{"poem_id": "1", "p_author": {"identity": "První, Anna"}, "body": [[{"text": "Padá sníh"}]]}])
    write_archive(sources, "czech", {f"books/{number:04}.json": book for number in range(20)})
    for name in "ab":
        sets.build(sources, tmp_path / name)
    first, second = (poems(tmp_path / name / "bench/languages/train-cs.jsonl.gz") for name in "ab")
    assert first == second
    assert [poem["stanzas"][0]["lines"] for poem in first] == [["Padá sníh"]] * 3


def test_an_archive_in_another_format_is_reported_and_the_rest_is_built(sources, data):
    write_archive(sources, "czech", {"1.json": "[1, 2]", "2.json": "{"})
    built = sets.build(sources, data)
    assert any("czech.zip holds no poems" in note for note in built.notes)
    assert not (data / "bench/languages/train-cs.jsonl.gz").exists()
    assert "bench/dev-dtr.jsonl" in built.contents


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda sources: (sources / "antik").rename(sources / "other"), "abbacus fetch antik"),
        (lambda sources: (sources / "dtr/a.xml").write_text("Changed"), "1 of its 3 known files"),
        (lambda sources: write_archive(sources, "dlk", {"a.json": "{}"}, "0" * 40), "dlk.zip: .* not an archive of"),
    ],
)
def test_wrong_sources_are_refused_and_nothing_is_left(sources, data, spoil, words):
    spoil(sources)
    with pytest.raises(CommandError, match=words):
        call_command("build_sets", sources, "--to", data)
    assert list(data.parent.iterdir()) == [sources]


def test_the_benchmark_measures_a_built_folder(sources, data, monkeypatch, capsys):
    sets.build(sources, data)
    monkeypatch.setattr(accuracy, "BENCH", data / "bench")
    monkeypatch.setattr("sys.argv", ["accuracy", "en", "hiphop"])
    accuracy.main()
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1:3] == ["dev-en.jsonl whole scheme right 1.000 n = 1", "dev-en.csv pair accuracy 1.000 n = 3"]
    assert lines[-1] == "Not in this folder: hiphop."
