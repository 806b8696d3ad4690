"""What a campaign's plan must remember beyond its tasks."""

from django.db import models

from annotator.models.campaigns import Campaign
from corpora.models import Poem


class LeftOut(models.Model):
    """A poem that had its gold already when the campaign was told to leave such poems out."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="left_out", db_index=False)
    poem = models.ForeignKey(Poem, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "poem", name="left_out_once")]
