from random import Random

import pytest
import torch

from scoring.srn import paper


def examples(count, seed):
    random = Random(seed)
    ends = [random.choices("aeiou", k=2) for _ in range(count)]
    return [(random.choice("bdfg") + a, random.choice("klmn") + b, a == b) for a, b in ends]


def fit(path, schedule, validation=(), layers=1):
    return paper.fit(
        examples(640, 0), validation, layers=layers, units=8, margin=0.3, schedule=schedule, seed=0, checkpoint=path
    )


def test_the_network_has_the_papers_shape():
    network = paper.PaperNetwork("abc", layers=4, units=30, margin=0.3)
    lstm = network.lstm
    assert (network.letters.embedding_dim, lstm.num_layers, lstm.hidden_size, lstm.bidirectional) == (100, 4, 30, True)
    assert (network.project.in_features, network.dropout.p, network.languages) == (60, 0, None)


def test_it_reads_thirty_letters():
    network, word = paper.PaperNetwork("abc", layers=1, units=8, margin=0.3), "ab" * 15
    same, other = network.similarities([("c" + word, "a" + word), ("c" + word[1:], word)])
    assert same == pytest.approx(1, abs=1e-6)
    assert other < 0.9999


def test_the_contrastive_loss():
    loss = paper.contrastive_loss(torch.tensor([0.2, 0.6, 0.1]), torch.tensor([True, False, False]), 0.3)
    assert float(loss) == pytest.approx((0.8**2 / 4 + 0.6**2 + 0) / 3)


def test_it_learns_and_a_resumed_run_equals_an_unbroken_one(tmp_path):
    test = examples(100, 1)
    fit(tmp_path / "broken", paper.Schedule(4))
    resumed, whole = (fit(tmp_path / name, paper.Schedule(12)).similarities(test) for name in ("broken", "whole"))
    assert resumed == whole
    assert [cosine > paper.THRESHOLD for cosine in whole] == [rhymes for _, _, rhymes in test]


def test_it_stops_early_and_keeps_the_best_epoch(tmp_path):
    contrary = [(first, second, True) for first, second, rhymes in examples(100, 1) if not rhymes]
    assert fit(tmp_path / "run", paper.Schedule(50, patience=20), contrary).epochs == 1
    assert torch.load(tmp_path / "run")["epoch"] == 3
