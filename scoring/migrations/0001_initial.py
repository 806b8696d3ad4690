import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import corpora.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpora", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.CharField(max_length=64, unique=True)),
                ("sha256", models.CharField(max_length=64)),
                ("name", models.TextField()),
                ("active", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("active"), condition=models.Q(("active", True)), name="one_active_model"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("assonance", models.BooleanField(default=False, help_text="Made for a campaign that marks assonance")),
                (
                    "text_revision",
                    models.PositiveIntegerField(help_text="Out of date unless it is the unit's revision"),
                ),
                ("model_version", models.CharField(max_length=64)),
                ("scheme", corpora.fields.SchemeField()),
                ("confidence", models.FloatField()),
                ("warning", models.TextField(blank=True)),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="corpora.unit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(models.F("unit"), models.F("assonance"), name="one_suggestion")
                ],
            },
        ),
    ]
