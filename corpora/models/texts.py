"""Corpora, their source files, poems and units."""

import uuid
from typing import ClassVar, NotRequired, TypedDict

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class LiveCorpora(models.Manager["Corpus"]):
    def get_queryset(self) -> models.QuerySet["Corpus"]:
        return super().get_queryset().filter(deleted_at=None)


class Corpus(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    is_demo = models.BooleanField(default=False)
    sample_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="samples")
    sample_rules = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[LiveCorpora] = LiveCorpora()
    with_deleted: ClassVar[models.Manager["Corpus"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint("name", condition=models.Q(deleted_at=None), name="corpus_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])


class Removal(models.Model):
    """Poems and files that a curator removed together. They stay in the database, hidden, and can be brought back."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="removals")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    duplicates = models.JSONField(default=list, help_text="Ids of the poems that lost their duplicate mark by it")

    def get_absolute_url(self) -> str:
        return reverse("removal", args=[self.corpus_id, self.pk])


class PresentSources(models.Manager["Source"]):
    def get_queryset(self) -> models.QuerySet["Source"]:
        return super().get_queryset().filter(removal=None)


class Source(models.Model):
    """A file as it was loaded. `corpora.store` keeps its bytes under `sha256`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sources")
    name = models.TextField()
    sha256 = models.CharField(max_length=64)
    format = models.CharField(max_length=20)
    encoding = models.CharField(max_length=60, blank=True)
    notation = models.CharField(max_length=20, blank=True, help_text="How the letters of its schemes were read")
    options = models.JSONField(default=dict, help_text="How it was loaded; `read` holds the ReadOptions")
    licence = models.TextField(blank=True)
    label_origin = models.TextField(blank=True, help_text="Who made the file's schemes")
    warnings = models.JSONField(default=list)
    ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    import_mark = models.UUIDField(default=uuid.uuid4, help_text="The same for the files that were saved together")
    removal = models.ForeignKey(Removal, models.RESTRICT, null=True, related_name="+")

    objects: ClassVar[PresentSources] = PresentSources()
    with_removed: ClassVar[models.Manager["Source"]] = models.Manager()

    def __str__(self) -> str:
        return self.name


class YearOf(models.TextChoices):
    """The values of `corpora.verse.YearOf`, with their names on screen."""

    WRITING = "writing", _("The writing")
    FIRST_PRINT = "first_print", _("The first print")
    EDITION = "edition", _("This edition")


class VisiblePoems(models.Manager["Poem"]):
    def get_queryset(self) -> models.QuerySet["Poem"]:
        return super().get_queryset().filter(visible=True)


class Poem(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="poems")
    source = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="poems")
    origin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="copies")
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="duplicates")
    key = models.TextField(help_text="The poem's id in its file")
    title = models.TextField(blank=True)
    author = models.TextField(blank=True)
    year = models.IntegerField(null=True, blank=True)
    year_of = models.CharField(max_length=11, choices=YearOf, blank=True, default="", help_text="Empty if unknown")
    date = models.TextField(blank=True, default="", help_text="As written, where `year` only stands for it")
    language = models.CharField(max_length=35, blank=True)
    fields = models.JSONField(default=dict, blank=True, help_text="The values of the corpus's own fields, by name")
    problems = models.JSONField(default=list)
    fingerprint = models.CharField(max_length=16)
    first_fingerprint = models.CharField(max_length=16, blank=True, help_text="As imported, once it was edited")
    version = models.PositiveIntegerField(default=0, help_text="Rises with each edit, so that none overwrites another")
    # False while an import or a sample is being written, and for a poem that was removed or joined to another.
    visible = models.BooleanField(default=False)
    removal = models.ForeignKey(Removal, models.RESTRICT, null=True, related_name="+")
    joined_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    place = models.FloatField(null=True, help_text="If it was split off: where it stands among the others' ids")
    next_line_id = models.PositiveIntegerField(default=0)
    # Kept by `corpora.texts.summarise`, so that lists, Table 1 and sampling need no text.
    first_line = models.TextField(blank=True)
    stanza_count = models.PositiveIntegerField(default=0)
    line_count = models.PositiveIntegerField(default=0)
    word_count = models.PositiveIntegerField(default=0)
    longest_stanza = models.PositiveIntegerField(default=0)
    has_broken_line = models.BooleanField(default=False)
    has_repair = models.BooleanField(default=False)
    has_unusable_scheme = models.BooleanField(default=False)
    has_other_problem = models.BooleanField(default=False)

    objects: ClassVar[VisiblePoems] = VisiblePoems()
    with_hidden: ClassVar[models.Manager["Poem"]] = models.Manager()

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "fingerprint"]),
            # All that most counts and filters ask for, so that they need not read the poems' rows.
            models.Index(
                fields=[
                    *("corpus", "id", "visible", "year", "source", "duplicate_of", "stanza_count", "place"),
                    *("has_broken_line", "has_repair", "has_unusable_scheme", "has_other_problem"),
                ],
                name="poem_facts",
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.first_line

    def get_absolute_url(self) -> str:
        return reverse("poem", args=[self.pk])


# The order of a corpus: as imported, with the second half of a split poem right after its first.
POEM_ORDER = Coalesce("place", "pk", output_field=models.FloatField())


class _Index(models.Model):
    """A poem's words as `corpora.search` keeps them. Narrow tables of their own are quick to read through."""

    poem = models.OneToOneField(Poem, models.CASCADE, primary_key=True, related_name="+")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    text = models.TextField()

    class Meta:
        abstract = True


class WordIndex(_Index):
    """All of a poem's words, and those of its title."""


class EndWordIndex(_Index):
    """A poem's end words."""


class Scope(models.TextChoices):
    STANZA = "stanza", _("Stanza")
    POEM = "poem", _("Whole poem")


class StoredLine(TypedDict):
    """`id` is unique in the poem and never used again. Only joining two poems changes it."""

    id: int
    text: str
    end_word: str
    broken: NotRequired[bool]
    # In a whole-poem unit: the line opens a stanza other than the first.
    opens_stanza: NotRequired[bool]


class LiveUnits(models.Manager["Unit"]):
    def get_queryset(self) -> models.QuerySet["Unit"]:
        return super().get_queryset().filter(retired=False, poem__visible=True)


class Unit(models.Model):
    """What a scheme covers. Stanza units hold the text; a whole-poem unit, made when needed, repeats their lines."""

    poem = models.ForeignKey(Poem, models.CASCADE, related_name="units")
    scope = models.CharField(max_length=6, choices=Scope, default=Scope.STANZA)
    position = models.PositiveIntegerField(default=0)
    lines = models.JSONField(help_text="A list of StoredLine")
    revision = models.PositiveIntegerField(default=1, help_text="Rises with each change to the lines")
    # A stanza that was joined to another stays, for the history of its annotations.
    retired = models.BooleanField(default=False)
    removed = models.BooleanField(default=False, help_text="Retired only for as long as its poem is removed")
    id_shift = models.PositiveIntegerField(default=0, help_text="What joining poems has added to its lines' ids")
    source_scheme = models.TextField(blank=True)
    problems = models.JSONField(default=list)
    repairs = models.JSONField(default=list)

    objects: ClassVar[LiveUnits] = LiveUnits()
    with_hidden: ClassVar[models.Manager["Unit"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint("poem", condition=models.Q(scope="poem"), name="one_whole_poem_unit")]

    def get_absolute_url(self) -> str:
        return f"{reverse('poem', args=[self.poem_id])}#unit-{self.pk}"

    @property
    def line_ids(self) -> list[int]:
        return [line["id"] for line in self.lines]
