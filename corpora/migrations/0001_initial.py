import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Poem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(help_text="The poem's id in its file")),
                ("title", models.TextField(blank=True)),
                ("author", models.TextField(blank=True)),
                ("year", models.IntegerField(blank=True, null=True)),
                ("language", models.CharField(blank=True, max_length=35)),
                ("problems", models.JSONField(default=list)),
                ("fingerprint", models.CharField(max_length=16)),
                (
                    "first_fingerprint",
                    models.CharField(blank=True, help_text="As imported, once it was edited", max_length=16),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each edit, so that none overwrites another"
                    ),
                ),
                ("visible", models.BooleanField(default=False)),
                ("next_line_id", models.PositiveIntegerField(default=0)),
                ("first_line", models.TextField(blank=True)),
                ("stanza_count", models.PositiveIntegerField(default=0)),
                ("line_count", models.PositiveIntegerField(default=0)),
                ("word_count", models.PositiveIntegerField(default=0)),
                ("longest_stanza", models.PositiveIntegerField(default=0)),
                ("has_broken_line", models.BooleanField(default=False)),
                ("has_repair", models.BooleanField(default=False)),
                ("has_unusable_scheme", models.BooleanField(default=False)),
                ("has_other_problem", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("sample_rules", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "sample_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="samples",
                        to="corpora.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EndWordIndex",
            fields=[
                (
                    "poem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpora.poem",
                    ),
                ),
                ("text", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WordIndex",
            fields=[
                (
                    "poem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpora.poem",
                    ),
                ),
                ("text", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="poem",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="poems", to="corpora.corpus"
            ),
        ),
        migrations.AddField(
            model_name="poem",
            name="duplicate_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="duplicates", to="corpora.poem"
            ),
        ),
        migrations.AddField(
            model_name="poem",
            name="origin",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="copies", to="corpora.poem"
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("title", models.TextField()),
                ("queue", models.CharField(max_length=20)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("result", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="corpora.corpus"
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("sha256", models.CharField(max_length=64)),
                ("format", models.CharField(max_length=20)),
                ("encoding", models.CharField(blank=True, max_length=60)),
                (
                    "notation",
                    models.CharField(blank=True, help_text="How the letters of its schemes were read", max_length=20),
                ),
                (
                    "options",
                    models.JSONField(default=dict, help_text="How it was loaded; `read` holds the ReadOptions"),
                ),
                ("licence", models.TextField(blank=True)),
                ("label_origin", models.TextField(blank=True, help_text="Who made the file's schemes")),
                ("warnings", models.JSONField(default=list)),
                ("ready", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="corpora.corpus"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="poem",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="poems", to="corpora.source"
            ),
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "scope",
                    models.CharField(
                        choices=[("stanza", "Stanza"), ("poem", "Whole poem")], default="stanza", max_length=6
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("lines", models.JSONField(help_text="A list of StoredLine")),
                ("revision", models.PositiveIntegerField(default=1, help_text="Rises with each change to the lines")),
                ("retired", models.BooleanField(default=False)),
                ("source_scheme", models.TextField(blank=True)),
                ("problems", models.JSONField(default=list)),
                ("repairs", models.JSONField(default=list)),
                (
                    "poem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="corpora.poem"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("queue", models.CharField(max_length=20)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(models.F("name"), models.F("queue"), name="worker_queue")],
            },
        ),
        migrations.AddConstraint(
            model_name="corpus",
            constraint=models.UniqueConstraint(
                models.F("name"), condition=models.Q(("deleted_at", None)), name="corpus_name"
            ),
        ),
        migrations.AddField(
            model_name="endwordindex",
            name="corpus",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.corpus"),
        ),
        migrations.AddField(
            model_name="wordindex",
            name="corpus",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.corpus"),
        ),
        migrations.AddIndex(
            model_name="poem",
            index=models.Index(fields=["corpus", "fingerprint"], name="corpora_poe_corpus__53f6bd_idx"),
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
                    "has_broken_line",
                    "has_repair",
                    "has_unusable_scheme",
                    "has_other_problem",
                ],
                name="poem_facts",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(
                models.F("poem"), condition=models.Q(("scope", "poem")), name="one_whole_poem_unit"
            ),
        ),
    ]
