"""Teach a decoder that a poem's form does not make a rhyme of a word that sounds quite different."""

from itertools import islice
from random import Random

import torch

from corpora.verse import Scheme
from scoring.srn._steps import to_groups
from scoring.srn._submodel import Submodel
from scoring.srn.training._batches import Passage
from scoring.srn.training._examples import Examples
from scoring.srn.training._fitting import fit_decoder, scheme_prior
from scoring.srn.unlabelled._ear import Ear
from scoring.srn.unlabelled._verse import Verse

# Of stanzas. More would cost the imperfect rhymes that only the form shows.
_LAPSE_SHARE = 0.025
_MOST_PIECES = 500
_RATE = 0.004


def fit_to_lapses(submodel: Submodel, language: str, verse: Verse, random: Random) -> None:
    """Fit the decoder to its own schemes, in which now and then a line is replaced by one that does not rhyme."""
    verse = Verse(random.sample(verse.pieces, min(len(verse.pieces), _MOST_PIECES)))
    groups = iter(_own_groups(Ear(submodel, language, verse)))
    examples = Examples()
    for piece in verse.pieces:
        examples.pieces.append([])
        for stanza in piece.stanzas:
            endings, own = [end.ending for end in stanza], list(islice(groups, len(stanza)))
            stranger = verse.endings[random.choice(verse.rows)]
            if random.random() < _LAPSE_SHARE and all(ending[-2:] != stranger[-2:] for ending in endings):
                line = random.randrange(len(endings))
                endings[line], own[line] = stranger, -1
            examples.pieces[-1].append(Passage(endings, Scheme(own)))
    submodel.decoder.prior = scheme_prior([examples], submodel.decoder.prior.counts)
    fit_decoder(submodel, {language: examples}, random, rate=_RATE)


@torch.no_grad()
def _own_groups(ear: Ear) -> list[int]:
    verse, decoder = ear.verse, ear.submodel.decoder
    features = ear.submodel.evidence(ear.vectors, torch.from_numpy(verse.rows), verse.layout, ear.index)
    steps, _ = decoder.search(decoder.band(features, verse.layout.inside), torch.tensor(verse.lengths))
    return list(to_groups(steps[:, 0].tolist()))
