from corpora.verse import Scheme
from scoring.srn._model import Model
from scoring.srn.modelfile import SHIPPED_MODEL
from scoring.srn.training._mining import mine, strophes
from tests.scoring.srn.verse import poem

CROSSED = ["tide stone side alone", "night rain light plain", "deep hill sleep still", "gold door cold floor"]


def mined(*stanzas):
    submodel = Model.load(SHIPPED_MODEL)[0].submodel("en")
    found = mine(submodel, strophes(poem(*stanzas), "en"), "en")
    return {" ".join(passage.endings): passage.scheme for passage in found}


def test_a_poems_form_labels_its_imperfect_rhymes_but_not_its_exceptions():
    found = mined(*CROSSED, *CROSSED, "breath dark earth spark", "spring wing dark spark")
    assert found["breath dark earth spark"] == Scheme("abab")
    assert "spring wing dark spark" not in found


def test_a_poem_without_one_form_gives_no_labels():
    assert mined(*CROSSED[:2], "spring wing dark spark", "deep sleep hill still") == {}
