import pytest
from django.core.management import CommandError, call_command

from corpora.models import Corpus
from tests.annotator.releases.helpers import records
from tests.factories import TIDE


def load(path, name, *flags):
    call_command("import_poems", "--corpus", name, "--no-suggest", *flags, path)
    return Corpus.objects.get(name=name)


def test_the_readers_guesses_can_be_corrected(db, tmp_path):
    lines = "".join(f"<l>{line}</l>" for line in TIDE)
    (path := tmp_path / "ebb.xml").write_text(f'<TEI><text><body><lg rhyme="abAB">{lines}</lg></body></text></TEI>')
    (poem,) = records(load(path, "Harbour", "--gold", "--notation", "caseless"))
    assert poem["stanzas"][0]["scheme"] == "abab"


def test_gold_without_schemes_and_a_nearly_known_name_get_warnings(corpus, tmp_path, capsys):
    (path := tmp_path / "ebb.txt").write_text("\n".join(TIDE))
    load(path, "harbour", "--gold")
    warnings = capsys.readouterr().err
    assert "no gold was added" in warnings
    assert "it is not “Harbour”" in warnings


def test_an_argument_in_another_encoding_is_refused_before_anything_is_stored(db, tmp_path):
    with pytest.raises(CommandError, match="“M\ufffdhle” has a character that cannot be read"):
        call_command("import_poems", tmp_path, "--corpus", "M\udcfchle")
    assert not Corpus.objects.exists()
