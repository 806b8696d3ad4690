import os
import time

import pytest

from corpora.jobs import busy_class


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.ABBACUS_HOME = tmp_path
    busy_class._recent.clear()
    return tmp_path


def test_jobs_give_way_only_while_a_class_is_busy(home, monkeypatch):
    rests = []
    monkeypatch.setattr(time, "sleep", rests.append)
    for _ in range(19):
        busy_class.note_answer()
    busy_class.give_way(0.01)
    assert (busy_class.batch_size(1500), rests) == (1500, [])

    busy_class.note_answer()
    busy_class.give_way(0.01)
    busy_class.give_way(60)
    assert (busy_class.batch_size(1500), rests) == (300, [0.04, 2.0])

    os.utime(home / "busy-class", (0, time.time() - 10))
    assert not busy_class.is_busy()
