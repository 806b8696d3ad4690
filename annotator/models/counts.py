"""What has been counted in a corpus. Only `annotator.counts` writes it; all of it can be made again."""

from collections.abc import Collection

from django.db import connection, models
from django.utils import timezone
from more_itertools import chunked

from annotator.models.sounds import EstimatedSounds
from corpora.models import Corpus, Poem


class Counting(models.Model):
    """A corpus's counts from one source. It is made when a page first asks for them."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="countings", db_index=False)
    source = models.CharField(max_length=20)
    rules = models.TextField(blank=True, help_text="The rules that all its rows were counted by")
    model_version = models.CharField(max_length=64, blank=True)
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises with each write, which tells workers apart")
    counted_at = models.DateTimeField(null=True, help_text="Empty until every poem has been counted once")

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "source", name="one_counting")]


class _OfPoem(models.Model):
    counting = models.ForeignKey(Counting, models.CASCADE, related_name="+", db_index=False)
    poem = models.ForeignKey(Poem, models.CASCADE, related_name="+")

    class Meta:
        abstract = True


class CountedPoem(_OfPoem):
    """A poem as a whole. It is out of date unless `version`, `language` and `is_duplicate` are still the poem's."""

    version = models.PositiveIntegerField()
    language = models.CharField(max_length=35, blank=True)
    is_duplicate = models.BooleanField()
    catalogue = models.BigIntegerField(help_text="A checksum of the forms that were tried")
    gap = models.CharField(max_length=20, blank=True, help_text="Why its scheme is not counted, if it is not")
    is_suggested = models.BooleanField(help_text="Its scheme is the model's, and not gold")
    scheme = models.TextField(blank=True, help_text="Its letters, without assonance; empty if a stanza has none")
    stanza_lengths = models.TextField()
    form = models.TextField(blank=True)
    irregular = models.BooleanField(default=False)
    presumed = models.BooleanField(default=False, help_text="The form depends on rhymes that the scheme does not give")

    class Meta:
        constraints = [models.UniqueConstraint("counting", "poem", name="one_counted_poem")]


class PoemTally(_OfPoem):
    """How many of a poem's stanzas, lines or pairs have one value of a measure."""

    measure = models.CharField(max_length=20)
    value = models.TextField(blank=True)
    number = models.BigIntegerField()

    class Meta:
        # Without the value, since PostgreSQL cannot index long texts.
        indexes = [models.Index(fields=["counting", "measure"], name="tallies_of_measure")]


class PoemRecord(_OfPoem):
    """A `counts.records.Record`: the stanzas, lines and pairs behind a poem's tallies."""

    record = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("counting", "poem", name="one_poem_record")]


class PoemPairs(_OfPoem):
    """The folded words of a poem's rhyme pairs. A row for each pair would need indexes that are slow to keep."""

    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("counting", "poem", name="one_poem_pairs")]


class RhymeWord(models.Model):
    """One spelling of a word in the rhyme dictionary, with its pairs in the whole corpus."""

    counting = models.ForeignKey(Counting, models.CASCADE, related_name="+", db_index=False)
    folded = models.TextField()
    spelling = models.TextField()
    pairs = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("counting", "folded", "spelling", name="one_rhyme_word")]


class Uncounted(models.Model):
    """Says that a poem must be counted again, for a change that its own row does not show, such as one of its gold.

    Writers only add rows, so they never wait for each other. A worker deletes those that it saw before it read the
    poem. Rows are added even before a source is first counted, which may begin during the writer's transaction.
    """

    GOLD_SOURCES = ("gold", "gold_with_unread", "forms")

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    source = models.CharField(max_length=20)
    poem_id = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "source"], name="uncounted_of_source")]

    @staticmethod
    def add(poem_ids: Collection[int], sources: Collection[str]) -> None:
        """Mark the poems for these sources. Plain SQL, so that a change of gold costs one more query and not two."""
        names = " UNION ALL ".join(["SELECT %s AS name"] * len(sources))
        for ids in chunked(poem_ids, 900):
            with connection.cursor() as cursor:
                cursor.execute(
                    f"""INSERT INTO annotator_uncounted (corpus_id, source, poem_id)
                    SELECT corpus_id, name, id FROM corpora_poem, ({names}) AS sources
                    WHERE id IN ({", ".join(["%s"] * len(ids))})""",
                    [*sources, *ids],
                )


class PairScores(models.Model):
    """The scores behind a poem's heat map."""

    poem = models.OneToOneField(Poem, models.CASCADE, primary_key=True, related_name="+")
    question = models.CharField(max_length=64, help_text="A hash of all that the scores depend on")
    is_guess = models.BooleanField()
    scored_at = models.DateTimeField(default=timezone.now)
    scores = models.BinaryField()


ROWS_OF_POEMS = (CountedPoem, PoemTally, PoemRecord, PoemPairs)
# Backups leave out the rows of these.
DERIVED = (Counting, *ROWS_OF_POEMS, RhymeWord, Uncounted, PairScores, EstimatedSounds)
