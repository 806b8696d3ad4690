"""Let a campaign filter its poems, and give each sample its own rows for its source files."""

from typing import Any

from django.db import migrations, models
from django.db.models import F


def give_samples_their_own_sources(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    poems = apps.get_model("corpora", "Poem")._base_manager.using(alias)
    sources = apps.get_model("corpora", "Source")._base_manager.using(alias)
    borrowing = poems.filter(visible=True, source__isnull=False).exclude(source__corpus=F("corpus"))
    for corpus_id, source_id in sorted(set(borrowing.values_list("corpus", "source"))):
        source = sources.get(pk=source_id)
        source.pk, source.corpus_id = None, corpus_id
        source.options = source.options | {"drawn_from": source_id}
        source.save(using=alias, force_insert=True)
        poems.filter(corpus=corpus_id, source=source_id).update(source=source.pk)


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0007_details_changes"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="poem_filter",
            field=models.JSONField(blank=True, default=dict, help_text="The fields' values that its poems must have"),
        ),
        migrations.RunPython(give_samples_their_own_sources, migrations.RunPython.noop),
    ]
