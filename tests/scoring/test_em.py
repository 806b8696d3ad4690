import itertools
import json
import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from django.core.management import CommandError

from corpora.verse import Poem, Scheme, Stanza
from scoring import em
from tests.scoring.test_model_commands import jsonl

FORMS = [Scheme(letters) for letters in ("abab", "aabb", "abba")]


def corpus(classes, count=200):
    random = Random(0)
    schemes = random.choices(FORMS, k=count)
    stanzas = []
    for scheme in schemes:
        words = [random.sample(group, 2) for group in random.sample(classes, 2)]
        stanzas.append([words[group].pop() for group in scheme.groups])
    return stanzas, schemes


def best(model):
    return [posterior.best for posterior in model.fit().posteriors()]


def test_a_uniform_start_finds_rhymes_that_share_no_letters():
    stanzas, schemes = corpus([[chr(0x4E00 + 4 * group + n) for n in range(4)] for group in range(15)])
    assert best(em.Model(stanzas, schemes=FORMS, start=em.STARTS["uniform"])) == schemes


def test_only_the_orthographic_start_reads_words_that_training_never_met():
    stanzas, _ = corpus([[f"{first}{end}" for first in "bdf"] for end in ("aaa", "eee", "iii", "ooo")])
    found = {
        name: best(em.Model(stanzas, [["kuku", "mysz", "szym", "ukku"]], schemes=FORMS, start=em.STARTS[name]))[-1]
        for name in ("uniform", "orthographic")
    }
    assert found["orthographic"] == Scheme("abba") != found["uniform"]


@pytest.mark.parametrize(("words", "shared"), [(["see", "these"], 3 / 5), (["all", "law"], 1), (["ox", "tree"], 0)])
def test_the_orthographic_start_counts_repeats_over_the_longer_word_in_either_order(words, shared):
    strengths, _ = em.STARTS["orthographic"](words, np.array([0, 1]), np.array([1, 0]))
    assert strengths == pytest.approx([shared + 0.001] * 2)


def test_the_sparse_table_gives_what_a_full_one_would():
    stanzas = [list("abcd"), list("cdab"), list("aebe"), list("dcfa")]
    model = em.Model(stanzas, schemes=FORMS, start=em.STARTS["uniform"])
    schemes, words = model.posteriors()[0].schemes, "abcdef"
    rhymes, leads, prior = Counter(), Counter(), np.ones(len(schemes))

    def chance(stanza, scheme):
        factors = []
        for j, word in enumerate(stanza):
            earlier = [stanza[i] for i in range(j) if scheme.groups[i] == scheme.groups[j]]
            follows = [(rhymes[v, word] + 1 / 6) / (sum(rhymes[v, w] for w in words) + 1) for v in earlier]
            factors += follows or [(leads[word] + 1) / (leads.total() + 6)]
        return math.prod(factors)

    for iteration in range(4):
        joint = np.array([[chance(stanza, scheme) for scheme in schemes] for stanza in stanzas]) * prior
        posteriors = joint / joint.sum(1, keepdims=True)
        ours = model.fit(min(iteration, 1)).posteriors()
        assert np.exp([posterior.log_chances for posterior in ours]) == pytest.approx(posteriors)
        rhymes, leads, prior = Counter(), Counter(), posteriors.sum(0) + 0.01
        for (s, stanza), (k, scheme) in itertools.product(enumerate(stanzas), enumerate(schemes)):
            for j, word in enumerate(stanza):
                earlier = [stanza[i] for i in range(j) if scheme.groups[i] == scheme.groups[j]]
                leads[word] += 0 if earlier else posteriors[s, k]
                for pair in (pair for v in earlier for pair in {(v, word), (word, v)}):
                    rhymes[pair] += posteriors[s, k]


def test_leaving_one_out_keeps_a_stanza_from_vouching_for_itself():
    random, stanzas = Random(0), corpus([[f"{first}{end}" for first in "bdf"] for end in ("ala", "eme", "iti")])[0]
    free = [["".join(random.choices("ghjknpqrsvwxyz", k=5)) + last for last in "ghjk"] for _ in range(100)]
    found = [
        best(em.Model(stanzas + free, schemes=FORMS, start=em.STARTS["endings"], leave_one_out=choice))[-100:]
        for choice in (False, True)
    ]
    assert found[1].count(Scheme("abcd")) == 100 > found[0].count(Scheme("abcd"))


def test_stanzas_of_any_length_and_lines_without_words():
    couplets = [f"{first}{end}" for end in ("ala", "eme", "iti", "ono") * 250 for first in "bd"]
    poems = [Poem([Stanza(couplets), Stanza(["bala"]), Stanza(["* * *", "* * *"])]), Poem([])]
    verse, empty = em.tag(poems)
    expected = [Scheme(n // 2 for n in range(2000)), Scheme("a"), Scheme("ab")]
    assert [stanza.scheme for stanza in verse.stanzas] == expected
    assert (empty.stanzas, list(em.tag([]))) == ([], [])


def test_tag_with_em_needs_no_labels_and_claims_little(run):
    stanzas, schemes = corpus([[first + end for first in "бдкм"] for end in ("ода", "ить", "ень", "ук", "ай")], 60)
    poem = Poem([Stanza(words) for words in stanzas], language="ru")
    poem.stanzas[0].scheme = next(form for form in FORMS if form != schemes[0])
    written, warnings = run("tag", jsonl(poem), "--model", "em")
    tagged = json.loads(written)
    assert [Scheme(stanza["suggestion"]["groups"]) for stanza in tagged["stanzas"]] == schemes
    assert max(stanza["suggestion"]["confidence"] for stanza in tagged["stanzas"]) <= 0.3
    assert tagged["stanzas"][0]["suspicion"] > 3
    assert (tagged["suggestion"]["model"], len(tagged["suggestion"]["poem_groups"])) == ("em-endings", 240)
    assert "1 poem: EM learnt from these poems alone" in warnings
    assert "em-uniform" in run("tag", jsonl(poem), "--model", "em", "--start", "uniform", "--to", "tei")[0]


@pytest.mark.parametrize("flags", [("--model", "em", "--assonance"), ("--start", "uniform")])
def test_flags_that_do_not_go_together_are_refused(run, flags):
    with pytest.raises(CommandError, match="--model em"):
        run("tag", jsonl(Poem([Stanza(["a", "b"])])), *flags)
