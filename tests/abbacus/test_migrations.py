from django.core.management import call_command

from annotator.models import Unchecked
from annotator.review import checking, decisions
from tests.annotator.review.helpers import labelled, settle
from tests.factories import stanzas


def test_the_migrations_describe_the_models(db, capsys):
    call_command("makemigrations", check_changes=True, dry_run=True)
    assert capsys.readouterr().out == "No changes detected\n"


def test_an_upgrade_puts_up_for_checking_only_what_a_curators_decision_stands_on(transactional_db, carla):
    corpus = labelled(("still hill", "ab"), ("way day", "ab"), ("tide side", "aa"))
    decided, undone, _accepted = stanzas(corpus)
    decisions.accept_source_labels(corpus, carla)
    settle(decided, "ab", carla), settle(decided, "aa", carla)
    decisions.undo(settle(undone, "aa", carla), carla)
    checking.check(corpus)
    call_command("migrate", "annotator", "0004", verbosity=0)
    assert not Unchecked.objects.exists()
    call_command("migrate", verbosity=0)
    assert list(Unchecked.objects.values_list("unit", flat=True)) == [decided.pk]
