"""The forms that were sent lately. `annotator.web.sent_forms` keeps them, so that none is carried out twice."""

from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    digest = models.CharField(max_length=64, primary_key=True, help_text="Of its address and all its fields")
    reply = models.TextField(blank=True, help_text="Encrypted; empty while the form is being carried out")
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
