import numpy as np
import pytest
from safetensors import numpy as safetensors

from corpora.verse import InputError, Poem, Stanza
from scoring.srn import Tagger, _fingerprints, modelfile
from scoring.srn.modelfile import SHIPPED_MODEL, read_info
from tests.scoring.srn.verse import invented

SHIPPED = SHIPPED_MODEL.read_bytes()


def test_the_shipped_model_is_small_and_says_whose_labels_it_learnt_from():
    info = read_info(SHIPPED_MODEL)
    assert (info.format, len(info.version)) == (3, 12)
    people, rule = dict.fromkeys(["de", "en", "fr", "ru"], "people"), dict.fromkeys(["es", "it", "pt"], "rule")
    assert info.labels == people | rule | {"cs": "model"}
    assert len(SHIPPED) < 15_000_000


def test_a_file_of_the_first_release_gives_its_old_answers(tmp_path):
    """That release's network is the first in the shipped model, so its file can be made again from that."""
    info, description, arrays = modelfile._read(SHIPPED_MODEL)
    first = {key: description["experts"][0][key] for key in ("letters", "languages", "hidden", "schemes")}
    old = {"format": 1, "languages": dict.fromkeys(["de", "en", "fr"], 0), "experts": [first]}
    weights = {name: array for name, array in arrays.items() if name.startswith("0.")}
    modelfile._write(tmp_path / "model", old, weights, info._seen)
    tagger = Tagger.load(tmp_path / "model")
    pairs = [("love", "move", "en"), ("Zeit", "Freud", "de"), ("noc", "moc", "cs"), ("вода", "беда", "ru")]
    assert tagger.info.format == 1
    scores = [score.p_rhyme for score in tagger.score_pairs(pairs)]
    assert scores == pytest.approx([0.9979, 0.962, 0.5998, 0.599], abs=2e-4)


@pytest.mark.parametrize("load", [read_info, Tagger.load])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "not an Abbacus model", id="empty"),
        pytest.param(SHIPPED[:-100], "damaged", id="cut"),
        pytest.param(SHIPPED[:500_000] + b"flaw" + SHIPPED[500_004:], "checksum", id="changed"),
        pytest.param(safetensors.save({"weight": np.zeros(2)}), "not an Abbacus model", id="foreign"),
        pytest.param(safetensors.save({}, {"abbacus": '{"format": 99}'}), "newer Abbacus", id="newer"),
        pytest.param(None, "cannot be read", id="missing"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, load, data, cause):
    if data is not None:
        (tmp_path / "model").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "model")


def test_a_poem_is_recognised_in_other_shapes():
    parts = invented(20, seed=0)
    seen, other = (Poem([stanza for poem in half for stanza in poem.stanzas]) for half in (parts[:10], parts[10:]))
    prints = _fingerprints.unpack(_fingerprints.pack(_fingerprints.collect([seen])))
    shapes = [
        Poem([*other.stanzas, seen.stanzas[3]]),
        Poem([Stanza([part for line in seen.lines for part in (line[:3].upper() + "-", line[3:] + "!")])]),
        Poem([Stanza(["A heading", *seen.lines[1:40], *seen.lines[41:]])]),
    ]
    assert [_fingerprints.recognise(prints, poem) for poem in shapes] == [True] * 3
    assert not _fingerprints.recognise(prints, other)
    assert not _fingerprints.recognise(prints, Poem([]))
