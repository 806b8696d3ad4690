"""What the check found, what curators decided, audits and noise samples. Change them through `annotator.review`."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts import User
from annotator.models.gold import Basis
from corpora.fields import SchemeField
from corpora.models import Corpus, Poem, Unit


class Item(models.Model):
    """The last check of a unit that has answers or gold. It is in the review queue while it is open."""

    class Judge(models.TextChoices):
        UNSEEN = "unseen"  # the active model, which was not trained on the poem
        SEEN = "seen"  # the active model, which was
        AUDIT = "audit"

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="review_item")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="review_items")
    text_revision = models.PositiveIntegerField(help_text="Out of date unless it is the unit's revision")
    open = models.BooleanField(default=False)
    doubt = models.FloatField(default=0)
    flags = models.JSONField(default=list, help_text="Gravest first. They stay when a curator closes the item")
    # The flags' codes and annotators' ids, each between spaces, for filters that work on every database.
    codes = models.TextField(blank=True)
    people = models.TextField(blank=True)
    scheme = SchemeField(null=True, help_text="The gold, or else the best supported answer")
    proposal = SchemeField(null=True)
    contested = models.BooleanField(default=False, help_text="A stanza whose poem's scheme says otherwise")
    judge = models.CharField(max_length=6, choices=Judge)
    model_version = models.CharField(max_length=64)
    deaf = models.BooleanField(default=False, help_text="The model does not know the poem's language or script")
    holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["corpus", "open", "-doubt"])]


class Skip(models.Model):
    """Puts an item at the end of one curator's queue."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    skipped_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("item", "user", name="one_skip")]


class PairUse(models.Model):
    """An index from word pairs to the units that label them."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    key = models.BigIntegerField(db_index=True, help_text="A hash of the language and the two folded words")
    rhymes = models.BooleanField()


class Decision(models.Model):
    """One action of a curator, which can be undone."""

    class Kind(models.TextChoices):
        CONFIRM = "confirm", _("Confirmed a scheme")
        APPLY = "apply", _("Applied a fix to other occurrences")
        ACCEPT = "accept", _("Accepted unflagged source labels")
        WITHDRAW = "withdraw", _("Withdrew gold")
        ADOPT = "adopt", _("Made a noise sample's readings gold")
        READ = "read", _("Annotated without a campaign")

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=10, choices=Kind)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    token = models.CharField(max_length=64, blank=True, db_index=True, help_text="From the browser, to know a repeat")


class Step(models.Model):
    """What a decision did to one unit's gold."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="steps")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="review_steps")
    line_ids = models.JSONField()
    old_scheme = SchemeField(null=True)
    old_basis = models.CharField(max_length=10, choices=Basis, blank=True)
    scheme = SchemeField(null=True)
    basis = models.CharField(max_length=10, choices=Basis, blank=True)
    was_open = models.BooleanField(default=False)
    dismissed = models.JSONField(default=list, help_text="The reports of broken lines that the curator has seen")
    undone = models.BooleanField(default=False)
    shown_scheme = SchemeField(null=True, help_text="Annotating without a campaign: the grey letters, if any")
    shown_model = models.CharField(max_length=64, blank=True, help_text="Empty unless those were a model's")


class Verdict(models.Model):
    """A curator's label for two lines. It holds while they keep their end words, until a later one replaces it."""

    step = models.ForeignKey(Step, models.CASCADE, related_name="verdicts")
    first_line = models.PositiveIntegerField(help_text="A line's id")
    second_line = models.PositiveIntegerField()
    first_word = models.TextField(help_text="Folded")
    second_word = models.TextField()
    label = models.CharField(max_length=10)


class Fold(models.Model):
    """A model that an audit trained without some poems, so that it can judge them. Its file is in `corpora.store`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="folds")
    version = models.CharField(max_length=64)
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)


class HeldOut(models.Model):
    poem = models.OneToOneField(Poem, models.CASCADE, primary_key=True, related_name="held_out")
    fold = models.ForeignKey(Fold, models.CASCADE, related_name="held_out")


class NoiseSample(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="noise_samples")
    seed = models.PositiveIntegerField()
    population = models.PositiveIntegerField(help_text="The number of units that it was drawn from")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    drawn_at = models.DateTimeField(default=timezone.now)
    adoption = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")
    figures = models.JSONField(null=True, help_text="As they stood when the readings were made gold")


class Reading(models.Model):
    """A unit in a noise sample, with the scheme that a curator finds in its bare text."""

    sample = models.ForeignKey(NoiseSample, models.CASCADE, related_name="readings")
    number = models.PositiveIntegerField()
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    line_ids = models.JSONField()
    answers = models.JSONField(help_text="[annotator's id, rhyme groups] for each answer, when the sample was drawn")
    scheme = SchemeField(null=True)
    standing = SchemeField(null=True, help_text="The unit's gold or best supported answer when it was first read")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    read_at = models.DateTimeField(null=True)
