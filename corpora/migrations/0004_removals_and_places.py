"""Let poems and files be removed, and poems be split and joined."""

import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_own_fields"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Removal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "duplicates",
                    models.JSONField(default=list, help_text="Ids of the poems that lost their duplicate mark by it"),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="poem",
            name="poem_facts",
        ),
        migrations.AddField(
            model_name="poem",
            name="joined_to",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="corpora.poem"
            ),
        ),
        migrations.AddField(
            model_name="poem",
            name="place",
            field=models.FloatField(help_text="If it was split off: where it stands among the others' ids", null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="import_mark",
            field=models.UUIDField(default=uuid.uuid4, help_text="The same for the files that were saved together"),
        ),
        migrations.AddField(
            model_name="unit",
            name="id_shift",
            field=models.PositiveIntegerField(default=0, help_text="What joining poems has added to its lines' ids"),
        ),
        migrations.AddField(
            model_name="unit",
            name="removed",
            field=models.BooleanField(default=False, help_text="Retired only for as long as its poem is removed"),
        ),
        migrations.AddField(
            model_name="removal",
            name="by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="removals", to="corpora.corpus"
            ),
        ),
        migrations.AddField(
            model_name="poem",
            name="removal",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="corpora.removal"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="removal",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="corpora.removal"
            ),
        ),
        migrations.AddIndex(
            model_name="poem",
            index=models.Index(
                fields=[
                    "corpus",
                    "id",
                    "visible",
                    "year",
                    "source",
                    "duplicate_of",
                    "stanza_count",
                    "place",
                    "has_broken_line",
                    "has_repair",
                    "has_unusable_scheme",
                    "has_other_problem",
                ],
                name="poem_facts",
            ),
        ),
    ]
