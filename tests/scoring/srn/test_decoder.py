from itertools import product

import pytest
import torch

from scoring.srn._decoder import BEAM, Decoder
from scoring.srn._links import FEATURES, Layout
from scoring.srn._prior import Prior
from scoring.srn._steps import to_steps


def scored(lines):
    """A decoder, random evidence for one stanza, and the log-probability of each of the stanza's schemes."""
    torch.manual_seed(lines)
    decoder = Decoder(Prior({(0, 0, 2, 2): 5, (0, 1, 0): 2})).eval().requires_grad_(False)
    decoder.verdict.weight.normal_()
    inside = Layout.of([[lines]]).inside
    band = decoder.band(torch.randn(int(inside.sum()), FEATURES), inside)
    every = {to_steps(groups) for groups in product(range(lines), repeat=lines)}
    return decoder, band, {steps: float(decoder.follow(band, decoder.path([steps])).sum()) for steps in every}


@pytest.mark.parametrize("lines", [1, 2, 4, 5])
def test_the_chances_of_all_schemes_add_up_to_one(lines):
    assert torch.tensor(list(scored(lines)[2].values())).exp().sum() == pytest.approx(1, abs=1e-5)


def test_the_search_finds_what_trying_every_scheme_finds():
    decoder, band, scores = scored(4)
    steps, totals = decoder.search(torch.cat([band[:2], band, band[:1]]), torch.tensor([2, 4, 1]))
    best = sorted(scores, key=scores.get, reverse=True)[:BEAM]
    assert [tuple(beam) for beam in steps[2:6].T.tolist()] == best
    assert totals[1].tolist() == pytest.approx([scores[scheme] for scheme in best], abs=1e-4)
