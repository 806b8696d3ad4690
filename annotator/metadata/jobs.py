"""Jobs and signal receivers for fields."""

from typing import Any

from django.dispatch import receiver

from annotator import signals
from annotator.metadata import settling
from corpora.models import Corpus


@receiver(signals.poems_added)
def _settle_new_fields(corpus: Corpus, **kwargs: Any) -> None:
    settling.settle(corpus)
