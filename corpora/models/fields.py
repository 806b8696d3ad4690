"""A corpus's own fields. Their values lie in `Poem.fields`, by the field's name."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.models.texts import Corpus, Poem


class Field(models.Model):
    """Metadata that the scholar defines. A field on authors has the same value in all poems of one author."""

    class Kind(models.TextChoices):
        TEXT = "text", _("Text")
        CHOICE = "choice", _("Choice")
        NUMBER = "number", _("Number")
        YEAR = "year", _("Year")

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="fields")
    name = models.TextField()
    kind = models.CharField(max_length=6, choices=Kind, blank=True, help_text="Empty while an import brings it in")
    on_author = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("corpus", "name", name="one_field_of_a_name")]

    def __str__(self) -> str:
        return self.name


class FieldIndex(models.Model):
    """One value of a poem's field, or one item of a list, for filters and groups. `corpora.texts` keeps these rows."""

    # PostgreSQL cannot index long texts.
    LONGEST = 400

    field = models.ForeignKey(Field, models.CASCADE, related_name="values", db_index=False)
    poem = models.ForeignKey(Poem, models.CASCADE, related_name="+")
    text = models.TextField()
    number = models.FloatField(null=True, help_text="The text as a number, or the year of the date in it")

    class Meta:
        indexes = [models.Index(fields=["field", "text", "number", "poem"], name="field_values")]
