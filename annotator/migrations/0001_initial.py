import django.contrib.auth.models
import django.contrib.auth.validators
import django.utils.timezone
from django.db import migrations, models

import corpora.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("name", models.CharField(blank=True, max_length=150)),
                (
                    "kind",
                    models.CharField(
                        choices=[("person", "Person"), ("source", "Source"), ("simulated", "Simulated")],
                        default="person",
                        max_length=10,
                    ),
                ),
                ("is_curator", models.BooleanField(default=False, help_text="Curates every corpus and campaign")),
                (
                    "oidc_subject",
                    models.TextField(help_text="Issuer and subject of a university login", null=True, unique=True),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="AccessLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("returned", "Sent back for another look"),
                            ("set_aside", "Set aside"),
                            ("surplus", "Came too late to count"),
                        ],
                        default="submitted",
                        max_length=10,
                    ),
                ),
                ("number", models.PositiveIntegerField(default=1, help_text="The revision's number")),
                ("scheme", corpora.fields.SchemeField(help_text="Fits the unit's lines at text_revision", null=True)),
                ("text_revision", models.PositiveIntegerField()),
                ("doubt", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                (
                    "broken_lines",
                    models.JSONField(default=list, help_text="Ids of the lines that the annotator reports"),
                ),
                ("note", models.TextField(blank=True, help_text="Why it was sent back")),
                (
                    "shown_scheme",
                    corpora.fields.SchemeField(
                        help_text="The suggestion that the annotator was sent, if any", null=True
                    ),
                ),
                ("shown_model", models.CharField(blank=True, max_length=64)),
                ("seconds", models.FloatField(null=True)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("blind", models.BooleanField(default=False, help_text="Its poem is blind in the campaign")),
                ("own_scheme", corpora.fields.SchemeField(null=True)),
                ("prompted", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("guidelines", models.TextField(blank=True, help_text="Markdown")),
                (
                    "scope",
                    models.CharField(
                        choices=[("stanza", "Stanza"), ("poem", "Whole poem")], default="stanza", max_length=6
                    ),
                ),
                ("assonance", models.BooleanField(default=False)),
                ("overlap", models.PositiveSmallIntegerField(default=2, help_text="Annotators per unit")),
                ("quota", models.PositiveIntegerField(blank=True, help_text="Units per student", null=True)),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                ("blind_percent", models.PositiveSmallIntegerField(default=20)),
                ("count_source_labels", models.BooleanField(default=False)),
                ("calibration_poems", models.PositiveIntegerField(default=0)),
                ("practice", models.TextField(blank=True, help_text="The practice round's stanzas; empty for none")),
                ("pass_percent", models.PositiveSmallIntegerField(default=80)),
                ("claim_hours", models.PositiveIntegerField(default=48)),
                ("closed", models.BooleanField(default=False)),
                ("join_token", models.CharField(blank=True, db_index=True, max_length=64)),
                ("join_expires_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("confirm", "Confirmed a scheme"),
                            ("apply", "Applied a fix to other occurrences"),
                            ("accept", "Accepted unflagged source labels"),
                            ("withdraw", "Withdrew gold"),
                            ("adopt", "Made a noise sample's readings gold"),
                        ],
                        max_length=10,
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="FineTuning",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("base_version", models.CharField(max_length=64)),
                ("report", models.JSONField(help_text="Sizes and the comparison, from annotator.learning")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Fold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.CharField(max_length=64)),
                ("sha256", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
