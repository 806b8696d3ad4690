import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import corpora.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotator", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("corpora", "0001_initial"),
        ("scoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gold",
            fields=[
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="gold",
                        serialize=False,
                        to="corpora.unit",
                    ),
                ),
                ("scheme", corpora.fields.SchemeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("curator", "Set by a curator"),
                            ("agreed", "Agreed by annotators who saw no suggestion"),
                            ("single", "One annotator, who saw no suggestion"),
                            ("assisted", "From annotators who saw a suggestion"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="groups",
            field=models.ManyToManyField(
                blank=True,
                help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                related_name="user_set",
                related_query_name="user",
                to="auth.group",
                verbose_name="groups",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="user_permissions",
            field=models.ManyToManyField(
                blank=True,
                help_text="Specific permissions for this user.",
                related_name="user_set",
                related_query_name="user",
                to="auth.permission",
                verbose_name="user permissions",
            ),
        ),
        migrations.AddField(
            model_name="accesslink",
            name="issued_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="accesslink",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="annotator",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="annotations", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="unit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="annotations", to="corpora.unit"
            ),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="api_tokens", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="campaigns", to="corpora.corpus"
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="annotations",
                to="annotator.campaign",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="corpora.corpus"
            ),
        ),
        migrations.AddField(
            model_name="finetuning",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="corpora.job"
            ),
        ),
        migrations.AddField(
            model_name="finetuning",
            name="model",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="fine_tunings", to="scoring.modelversion"
            ),
        ),
        migrations.AddField(
            model_name="fold",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="folds", to="corpora.corpus"
            ),
        ),
        migrations.CreateModel(
            name="GoldChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scheme", corpora.fields.SchemeField(null=True)),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("curator", "Set by a curator"),
                            ("agreed", "Agreed by annotators who saw no suggestion"),
                            ("single", "One annotator, who saw no suggestion"),
                            ("assisted", "From annotators who saw a suggestion"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("line_ids", models.JSONField()),
                ("text_revision", models.PositiveIntegerField()),
                ("note", models.TextField(blank=True)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gold_changes", to="corpora.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HeldOut",
            fields=[
                (
                    "poem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="held_out",
                        serialize=False,
                        to="corpora.poem",
                    ),
                ),
                (
                    "fold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="held_out", to="annotator.fold"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review_item",
                        serialize=False,
                        to="corpora.unit",
                    ),
                ),
                (
                    "text_revision",
                    models.PositiveIntegerField(help_text="Out of date unless it is the unit's revision"),
                ),
                ("open", models.BooleanField(default=False)),
                ("doubt", models.FloatField(default=0)),
                (
                    "flags",
                    models.JSONField(default=list, help_text="Gravest first. They stay when a curator closes the item"),
                ),
                ("codes", models.TextField(blank=True)),
                ("people", models.TextField(blank=True)),
                (
                    "scheme",
                    corpora.fields.SchemeField(help_text="The gold, or else the best supported answer", null=True),
                ),
                ("proposal", corpora.fields.SchemeField(null=True)),
                (
                    "contested",
                    models.BooleanField(default=False, help_text="A stanza whose poem's scheme says otherwise"),
                ),
                (
                    "judge",
                    models.CharField(
                        choices=[("unseen", "Unseen"), ("seen", "Seen"), ("audit", "Audit")], max_length=6
                    ),
                ),
                ("model_version", models.CharField(max_length=64)),
                (
                    "deaf",
                    models.BooleanField(
                        default=False, help_text="The model does not know the poem's language or script"
                    ),
                ),
                ("held_until", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="review_items", to="corpora.corpus"
                    ),
                ),
                (
                    "holder",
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
            name="LeftOut",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="left_out",
                        to="annotator.campaign",
                    ),
                ),
                (
                    "poem",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.poem"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("student", "Student"), ("curator", "Curator")], default="student", max_length=7
                    ),
                ),
                (
                    "active",
                    models.BooleanField(
                        default=True, help_text="False for one who dropped out; their answers still count"
                    ),
                ),
                (
                    "set_aside",
                    models.BooleanField(
                        default=False, help_text="Their answers count for nothing, and others redo them"
                    ),
                ),
                (
                    "practice_answers",
                    models.JSONField(default=list, help_text="The present or last try at the practice round"),
                ),
                ("practice_passed", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="annotator.campaign"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NoiseSample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seed", models.PositiveIntegerField()),
                ("population", models.PositiveIntegerField(help_text="The number of units that it was drawn from")),
                ("drawn_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("figures", models.JSONField(help_text="As they stood when the readings were made gold", null=True)),
                (
                    "adoption",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.decision",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="noise_samples", to="corpora.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PairUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.BigIntegerField(db_index=True, help_text="A hash of the language and the two folded words"),
                ),
                ("rhymes", models.BooleanField()),
                (
                    "unit",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.unit"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("line_ids", models.JSONField()),
                (
                    "answers",
                    models.JSONField(
                        help_text="[annotator's id, rhyme groups] for each answer, when the sample was drawn"
                    ),
                ),
                ("scheme", corpora.fields.SchemeField(null=True)),
                (
                    "standing",
                    corpora.fields.SchemeField(
                        help_text="The unit's gold or best supported answer when it was first read", null=True
                    ),
                ),
                ("read_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="readings", to="annotator.noisesample"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.unit"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "format",
                    models.PositiveSmallIntegerField(help_text="The version of the ZIP's layout and of the card's"),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                ("files", models.JSONField(help_text="Name, size and SHA-256 of each file in the ZIP")),
                ("card", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="releases", to="corpora.corpus"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="corpora.job"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="finetuning",
            name="release",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="fine_tunings",
                to="annotator.release",
            ),
        ),
        migrations.CreateModel(
            name="Revision",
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
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("answer", "Answered"),
                            ("import", "Imported"),
                            ("curator", "Changed by a curator"),
                            ("text", "The text changed"),
                            ("kept", "Stands, since the change came too late"),
                        ],
                        max_length=10,
                    ),
                ),
                ("line_ids", models.JSONField()),
                (
                    "token",
                    models.CharField(blank=True, help_text="From the browser, to know a double submit", max_length=64),
                ),
                (
                    "annotation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="annotator.annotation",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("done", models.BooleanField(default=False)),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotation",
            name="seat",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="annotations",
                to="annotator.seat",
            ),
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("skipped_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="annotator.item",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("line_ids", models.JSONField()),
                ("old_scheme", corpora.fields.SchemeField(null=True)),
                (
                    "old_basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("curator", "Set by a curator"),
                            ("agreed", "Agreed by annotators who saw no suggestion"),
                            ("single", "One annotator, who saw no suggestion"),
                            ("assisted", "From annotators who saw a suggestion"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("scheme", corpora.fields.SchemeField(null=True)),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("curator", "Set by a curator"),
                            ("agreed", "Agreed by annotators who saw no suggestion"),
                            ("single", "One annotator, who saw no suggestion"),
                            ("assisted", "From annotators who saw a suggestion"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("was_open", models.BooleanField(default=False)),
                (
                    "dismissed",
                    models.JSONField(default=list, help_text="The reports of broken lines that the curator has seen"),
                ),
                ("undone", models.BooleanField(default=False)),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="annotator.decision"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="review_steps", to="corpora.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("order", models.PositiveIntegerField()),
                ("blind", models.BooleanField(default=False, help_text="Nobody is sent suggestions or source labels")),
                (
                    "calibration",
                    models.BooleanField(default=False, help_text="Goes to everyone, blind, beyond the overlap"),
                ),
                ("begun_at", models.DateTimeField(help_text="When its first seat was claimed", null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="annotator.campaign"
                    ),
                ),
                (
                    "poem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="corpora.poem"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="annotator.task"
            ),
        ),
        migrations.CreateModel(
            name="TextEdit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("action", models.CharField(max_length=20)),
                ("line", models.TextField(blank=True, help_text="The line that it concerned, as it was")),
                (
                    "before",
                    models.JSONField(default=dict, help_text="The stanzas, annotations and gold that it changed"),
                ),
                ("after", models.JSONField(default=dict, help_text="The annotations and gold as it left them")),
                ("outcome", models.JSONField(default=dict)),
                ("undone", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "poem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="corpora.poem"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unchecked",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="unchecked", to="corpora.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.UUIDField(default=uuid.uuid4, help_text="Names its folder", unique=True)),
                (
                    "received",
                    models.JSONField(default=list, help_text="The names of the files as they came, archives unopened"),
                ),
                ("public_name", models.CharField(blank=True, help_text="The public corpus to download", max_length=20)),
                ("licence", models.TextField(blank=True)),
                ("label_origin", models.TextField(blank=True)),
                ("annotator", models.CharField(blank=True, max_length=150)),
                ("as_gold", models.BooleanField(default=False)),
                ("reports", models.JSONField(help_text="A FileReport for each file, once they are saved", null=True)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="corpora.corpus"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        help_text="Its latest",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpora.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.TextField()),
                ("sha256", models.CharField(blank=True, help_text="Empty if it could not be unpacked", max_length=64)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("ticked", models.BooleanField(default=True)),
                ("options", models.JSONField(default=dict, help_text="ReadOptions")),
                ("author", models.TextField(blank=True, help_text="For its poems that name none")),
                ("year", models.IntegerField(blank=True, null=True)),
                ("annotator", models.CharField(blank=True, help_text="In place of the upload's", max_length=150)),
                ("leave_out", models.JSONField(default=dict, help_text="As in `importing.Item`")),
                ("is_read", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
                ("found", models.JSONField(default=dict, help_text="Findings")),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="annotator.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_line", models.PositiveIntegerField(help_text="A line's id")),
                ("second_line", models.PositiveIntegerField()),
                ("first_word", models.TextField(help_text="Folded")),
                ("second_word", models.TextField()),
                ("label", models.CharField(max_length=10)),
                (
                    "step",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="verdicts", to="annotator.step"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["corpus", "open", "-doubt"], name="annotator_i_corpus__1f4654_idx"),
        ),
        migrations.AddConstraint(
            model_name="leftout",
            constraint=models.UniqueConstraint(models.F("campaign"), models.F("poem"), name="left_out_once"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(models.F("campaign"), models.F("user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(models.F("corpus"), models.F("number"), name="one_release_a_number"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(models.F("annotation"), models.F("number"), name="one_revision"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("annotator"), models.F("unit"), name="one_annotation"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                models.F("annotator"), models.F("unit"), condition=models.Q(("campaign", None)), name="one_source_label"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(models.F("seat"), models.F("unit"), name="one_answer_a_seat"),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(models.F("item"), models.F("user"), name="one_skip"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["campaign", "begun_at", "order"], name="annotator_t_campaig_bcf928_idx"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(models.F("campaign"), models.F("poem"), name="one_task"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(models.F("task"), models.F("number"), name="one_seat"),
        ),
        migrations.AddConstraint(
            model_name="uploadfile",
            constraint=models.UniqueConstraint(models.F("upload"), models.F("number"), name="one_upload_file"),
        ),
    ]
